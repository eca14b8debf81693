/* The private table enroll_feed. Outside feed_write() it is empty. */
#include "db/feed.h"
#include "db/vtab.h"

typedef struct Feed {
  const Pair *pairs;
  int count;
} Feed;

static int feed_connect(sqlite3 *handle, void *db, int argc, const char *const *argv,
                        sqlite3_vtab **table, char **error) {
  (void)handle, (void)argc, (void)argv, (void)error;
  return vtab_connect(db, "CREATE TABLE x(enroll_first, enroll_second)", SQLITE_VTAB_DIRECTONLY,
                      table);
}

static int feed_best_index(sqlite3_vtab *table, sqlite3_index_info *plan) {
  (void)table, (void)plan;
  return SQLITE_OK;
}

static int feed_filter(sqlite3_vtab_cursor *cursor, int plan, const char *plan_name, int argc,
                       sqlite3_value **argv) {
  (void)plan, (void)plan_name, (void)argc, (void)argv;
  const Feed *feed = ((Vtab *)cursor->pVtab)->db->feed;
  ((ArrayCursor *)cursor)->at = 0;
  ((ArrayCursor *)cursor)->end = feed ? feed->count : 0;
  return SQLITE_OK;
}

static int feed_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column) {
  const Pair *pair = &((Vtab *)cursor->pVtab)->db->feed->pairs[((ArrayCursor *)cursor)->at];
  sqlite3_result_text(context, column ? pair->second : pair->first, -1, SQLITE_STATIC);
  return SQLITE_OK;
}

const sqlite3_module *feed_module(void) {
  static const sqlite3_module module = {
      .xConnect = feed_connect,
      .xBestIndex = feed_best_index,
      .xDisconnect = vtab_disconnect,
      .xFilter = feed_filter,
      .xColumn = feed_column,
      ARRAY_CURSOR_METHODS,
  };
  return &module;
}

void feed_write(Db *db, const char *table, const char *sql, const Pair *pairs, int count) {
  Feed feed = {pairs, count};
  db->feed = &feed;
  db_write_exactly(db, count, table, sql, NULL);
  db->feed = NULL;
}
