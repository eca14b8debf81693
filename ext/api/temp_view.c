/* A script of the sqlite3 shell can compose a query but cannot run it, except as such a view. */
#include "api/temp_view.h"

void sql_enroll_temp_view(Call *call) {
  char name[ID_SIZE];
  if (!call_read_id(call, 0, "name", name)) return;
  const char *query = db_value_text(call->db, call->argv[1]);
  if (!call_accept(call, 1, "select_sql", query ? NULL : "is not a query")) return;
  /* Only the first statement is prepared, so this can do nothing but define a view. */
  sqlite3_stmt *create = db_prepare(call->db, "CREATE TEMP VIEW \"%w\" AS %s", name, query);
  if (create) db_step(call->db, create);
  sqlite3_finalize(create);
  sqlite3_result_int(call->context, 1);
}
