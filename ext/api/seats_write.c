/* seats, written. Each row runs under the guard; if one fails, SQLite undoes the earlier ones. */
#include "api/seats.h"

#include "admin/capacity.h"
#include "api/connection.h"
#include "api/fault.h"
#include "db/program.h"
#include "db/sql_calls.h"
#include "db/sql_text.h"
#include "db/vtab.h"
#include "store/btrees.h"

static bool read_code(Db *db, sqlite3_value *value, char code[ID_SIZE]) {
  const char *problem = value_read_id(db, value, code);
  if (problem) db_fail(db, SQLITE_ERROR, "lop %s", problem);
  return !db->rc;
}

static bool read_capacity(Db *db, const char *code, sqlite3_value *value, i64 *capacity) {
  Shown shown;
  const char *problem = value_read_count(db, value, capacity);
  if (problem) {
    db_fail(db, SQLITE_ERROR, "class %Q: capacity %s %s", code, value_show(db, value, &shown),
            problem);
  }
  return !db->rc;
}

static void refuse_counted_columns(Db *db) {
  db_fail(db, SQLITE_ERROR,
          "enrolled, held, waiting and remaining are counted and cannot be set; set capacity");
}

/* An INSERT that also reads its own table gets all of its rows before it writes the first. */
static bool reads_before_writing(const Program *program) {
  const Op *end = program->ops + program->count, *update = program->ops;
  while (update < end && !op_is(update, " VUpdate ")) update++;
  for (const Op *op = program->ops; update < end && op < end; op++) {
    if (op_is(op, " VOpen ") && strcmp(op->p4, update->p4) == 0) return true;
  }
  return false;
}

/* SQLite does not know that writing seats writes lop, and would go on to read the new rows. */
static void refuse_reading_new_classes(Ledger *ledger, const char *sql) {
  if (!sql_find_calls(sql, NULL).reads_rows) return;
  Program program;
  program_load(&program, &ledger->db, sql);
  int count = reads_before_writing(&program) ? 0 : program.count;
  for (int end = 0; end < count; end++) {
    if (program_loop_feeds(&program, end, -1) &&
        btree_listing(ledger, program_root_page(&program, &program.ops[end])) == LISTS_CLASSES) {
      db_fail(&ledger->db, SQLITE_ERROR,
              "the query could come upon the classes that it adds, so nothing was changed; write "
              "INSERT INTO seats(lop, capacity) SELECT … FROM seats, or fill a temp table first");
    }
  }
  arena_free(&program.arena);
}

static void insert_row(Ledger *ledger, sqlite3_value **columns) {
  Db *db = &ledger->db;
  char code[ID_SIZE];
  i64 capacity = 0;
  for (int i = SEATS_ENROLLED; i < SEATS_WIDTH; i++) {
    if (sqlite3_value_type(columns[i]) != SQLITE_NULL) refuse_counted_columns(db);
  }
  if (!read_code(db, columns[SEATS_LOP], code) ||
      !read_capacity(db, code, columns[SEATS_CAPACITY], &capacity)) {
    return;
  }
  int conflict = sqlite3_vtab_on_conflict(db->handle);
  admin_add_class(ledger, code, capacity,
                  conflict == SQLITE_IGNORE    ? IF_EXISTS_SKIP
                  : conflict == SQLITE_REPLACE ? IF_EXISTS_RESIZE
                                               : IF_EXISTS_FAIL);
}

/* For UPDATE … FROM, older SQLites mark no column as unchanged, so then the text must tell. */
static bool sets_counted_column(sqlite3_value **columns, const char *sql) {
  static const char *const names[] = {"enrolled", "held", "waiting", "remaining"};
  int changed = 0;
  for (int i = SEATS_ENROLLED; i < SEATS_WIDTH; i++) changed += !sqlite3_value_nochange(columns[i]);
  if (changed < COUNT_OF(names) || !sql_updates_from(sql)) return changed > 0;
  for (int i = 0; i < COUNT_OF(names); i++) {
    if (sql_assigns(sql, names[i])) return true;
  }
  return false;
}

static void update_row(Ledger *ledger, const char *code, sqlite3_value **columns) {
  Db *db = &ledger->db;
  char new_code[ID_SIZE];
  i64 capacity = 0;
  if (!sqlite3_value_nochange(columns[SEATS_CAPACITY]) &&
      read_capacity(db, code, columns[SEATS_CAPACITY], &capacity)) {
    admin_resize_class(ledger, code, capacity);
  }
  const char *typed = db_value_text(db, columns[SEATS_LOP]);
  if ((!typed || strcmp(typed, code) != 0) && read_code(db, columns[SEATS_LOP], new_code)) {
    admin_rename_class(ledger, code, new_code);
  }
}

static void write_row(Ledger *ledger, const TableWrite *write, int argc, sqlite3_value **argv) {
  Db *db = &ledger->db;
  const char *sql = sqlite3_sql(write->statement);
  /* The stored code, untrimmed: ' A' is not the class 'A'. */
  const char *code = db_value_text(db, argv[0]);
  if (argc == 1) {
    admin_remove_class(ledger, code ? code : "");
  } else if (code) {
    if (write->first_row && sets_counted_column(argv + 2, sql)) refuse_counted_columns(db);
    update_row(ledger, code, argv + 2);
  } else {
    if (write->first_row) refuse_reading_new_classes(ledger, sql);
    insert_row(ledger, argv + 2);
  }
}

int seats_update(sqlite3_vtab *table, int argc, sqlite3_value **argv, i64 *rowid) {
  (void)rowid;
  Db *db = ((Vtab *)table)->db;
  Ledger *ledger = &connection_of(db)->ledger;
  TableWrite *write = &connection_of(db)->seats_write;
  caller_begin_row(db, write, "seats");
  if (!db->rc) {
    promoted_begin(&ledger->promoted, &ledger->schema, true);
    write_row(ledger, write, argc, argv);
    promoted_end(&ledger->promoted, !db->rc);
  }
  caller_end_row(db, write);
  return fault_to_table(db, table, "seats");
}
