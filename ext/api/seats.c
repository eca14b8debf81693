/*
** seats(lop, capacity, enrolled, held, waiting, remaining), read. A statement on any table of main
** holds a read transaction, so all its rows come from one snapshot.
*/
#include "api/seats.h"

#include "api/connection.h"
#include "api/declared_ids.h"
#include "api/fault.h"
#include "engine/seat_counts.h"

#include "db/vtab.h"
#include "store/schema.h"

typedef struct SeatsCursor {
  sqlite3_vtab_cursor base;
  SeatCounts seat_counts;
  bool started;
} SeatsCursor;

static int seats_fault(sqlite3_vtab_cursor *cursor) {
  Db *db = ((Vtab *)cursor->pVtab)->db;
  return db->rc ? fault_to_table(db, cursor->pVtab, "seats") : SQLITE_OK;
}

/* The column lop compares as lop.ma does, so that a query means the same under every plan. */
static int seats_connect(sqlite3 *handle, void *db, int argc, const char *const *argv,
                         sqlite3_vtab **table, char **error) {
  (void)handle, (void)argc, (void)argv;
  return declared_ids_connect(
      db, "seats",
      "CREATE TABLE x(lop {class_id} PRIMARY KEY, capacity INTEGER, enrolled INTEGER,"
      " held INTEGER, waiting INTEGER, remaining INTEGER) WITHOUT ROWID",
      SQLITE_VTAB_INNOCUOUS, table, error);
}

static int seats_best_index(sqlite3_vtab *table, sqlite3_index_info *plan) {
  Db *db = ((Vtab *)table)->db;
  vtab_plan_lookup(plan, ((Vtab *)table)->collations[0]);
  plan->idxStr = db_has_attached(db) || db->rc ? "attached" : NULL;
  /* SQLite drops the code of any other error here, and assuming the worst costs only a check. */
  int rc = (db->rc & 0xff) == SQLITE_NOMEM ? SQLITE_NOMEM : SQLITE_OK;
  db_clear_error(db);
  return rc;
}

static int seats_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
  int rc = vtab_open_cursor(sizeof(SeatsCursor), cursor);
  if (rc == SQLITE_OK)
    ((SeatsCursor *)*cursor)->seat_counts.scan.ledger = &connection_of(((Vtab *)table)->db)->ledger;
  return rc;
}

static int seats_close(sqlite3_vtab_cursor *cursor) {
  seat_scan_end(&((SeatsCursor *)cursor)->seat_counts.scan);
  return vtab_close_cursor(cursor);
}

static int seats_filter(sqlite3_vtab_cursor *cursor, int plan, const char *attached, int argc,
                        sqlite3_value **argv) {
  (void)plan;
  SeatsCursor *seats = (SeatsCursor *)cursor;
  if (attached && !seats->started) caller_check_schema_name(((Vtab *)cursor->pVtab)->db, "seats");
  seat_counts_start(&seats->seat_counts, argc ? argv[0] : NULL);
  declared_ids_verify(((Vtab *)cursor->pVtab)->db);
  seats->started = true;
  return seats_fault(cursor);
}

static int seats_next(sqlite3_vtab_cursor *cursor) {
  seat_counts_next(&((SeatsCursor *)cursor)->seat_counts);
  return seats_fault(cursor);
}

static int seats_eof(sqlite3_vtab_cursor *cursor) {
  return !((SeatsCursor *)cursor)->seat_counts.scan.row;
}

/* sqlite3_result_value() would allocate for each row, where this reuses the last row's memory. */
static void return_code(sqlite3_context *context, sqlite3_value *code) {
  const char *text =
      sqlite3_value_type(code) == SQLITE_TEXT ? (const char *)sqlite3_value_text(code) : NULL;
  if (text && strlen(text) == (size_t)sqlite3_value_bytes(code)) {
    sqlite3_result_text(context, text, -1, SQLITE_TRANSIENT);
  } else {
    sqlite3_result_value(context, code);
  }
}

static int seats_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column) {
  static const Count counts[] = {[SEATS_CAPACITY] = COUNT_CAPACITY,
                                 [SEATS_ENROLLED] = COUNT_ENROLLED,
                                 [SEATS_HELD] = COUNT_HELD,
                                 [SEATS_WAITING] = COUNT_WAITING,
                                 [SEATS_REMAINING] = COUNT_REMAINING};
  SeatCounts *seat_counts = &((SeatsCursor *)cursor)->seat_counts;
  if (column == SEATS_LOP) {
    return_code(context, seat_scan_code(&seat_counts->scan));
  } else if (!sqlite3_vtab_nochange(context)) {
    sqlite3_result_int64(context, seat_counts_count(seat_counts, counts[column]));
  }
  return seats_fault(cursor);
}

const sqlite3_module *seats_module(void) {
  static const sqlite3_module module = {
      .xConnect = seats_connect,
      .xBestIndex = seats_best_index,
      .xDisconnect = vtab_disconnect,
      .xOpen = seats_open,
      .xClose = seats_close,
      .xFilter = seats_filter,
      .xNext = seats_next,
      .xEof = seats_eof,
      .xColumn = seats_column,
      .xUpdate = seats_update,
  };
  return &module;
}
