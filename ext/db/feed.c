/* The private table enroll_feed. Outside feed_write() it is empty. */
#include "db/feed.h"
#include "db/vtab.h"

static int feed_connect(sqlite3 *handle, void *db, int argc, const char *const *argv,
                        sqlite3_vtab **table, char **error) {
  (void)handle, (void)argc, (void)argv, (void)error;
  return vtab_connect(db,
                      "CREATE TABLE x(enroll_1, enroll_2, enroll_3, enroll_4, enroll_5, enroll_6)",
                      SQLITE_VTAB_DIRECTONLY, table);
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
  ((ArrayCursor *)cursor)->end = feed ? feed->rows : 0;
  return SQLITE_OK;
}

static int feed_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column) {
  const Feed *feed = ((Vtab *)cursor->pVtab)->db->feed;
  if (column < feed->width) {
    const char *cell = feed->cells[((ArrayCursor *)cursor)->at * feed->width + column];
    sqlite3_result_text(context, cell, -1, SQLITE_STATIC);
  }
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

void feed_write(Db *db, const char *table, const char *sql, Feed feed, const Param *params) {
  db->feed = &feed;
  db_write_exactly(db, feed.rows, table, sql, params);
  db->feed = NULL;
}
