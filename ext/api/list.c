/* JSON lists of class codes, read by SQLite's own JSON functions. */
#include "api/api.h"

/* Room for the longest codes with every byte escaped. Anything longer is refused unread. */
enum { LIST_BYTES_MAX = 2 * 1024 * 1024 };

void list_init(CodeList *list, Db *db) {
  arena_init(&list->arena, db, NULL, 0);
  list->count = 0;
  list->codes = NULL;
}

/* How many items the text has as a JSON array, or -1. */
static i64 count_items(Db *db, const char *json) {
  /* json_valid() refuses JSON5, but must come second: it also says 0 when memory runs out. */
  static const char sql[] =
      "SELECT iif(json_type(?1) = 'array' AND json_valid(?1), json_array_length(?1), -1)";
  if (db->rc) return -1;
  i64 count = db_integer(db, sql, PARAMS(as_text(json)));
  if (db->rc != SQLITE_ERROR || !db->message || !strstr(db->message, "malformed")) return count;
  db_clear_error(db);
  return -1;
}

static void read_items(CodeList *list, const char *json, const char *name) {
  static const char sql[] = "SELECT value, type IN ('true', 'false', 'array', 'object'), key + 1"
                            " FROM json_each(?1)";
  Db *db = list->arena.db;
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(json))); row; row = db_next(db, row)) {
    char code[ID_SIZE];
    const char *problem = sqlite3_column_int(row, 1)
                              ? "is not text or a whole number"
                              : value_read_id(db, sqlite3_column_value(row, 0), code);
    if (problem) {
      db_fail(db, SQLITE_ERROR, "item %d of %s %s", sqlite3_column_int(row, 2), name, problem);
    } else {
      list->codes[list->count++] = arena_copy(&list->arena, code);
    }
  }
}

/* Older SQLites cut a string short at \u0000, which would make it another class's code. */
static bool escapes_nul(const char *json) {
  for (const char *at = json; (at = strchr(at, '\\')) && at[1]; at += 2) {
    if (strncmp(at, "\\u0000", 6) == 0) return true;
  }
  return false;
}

int list_read(CodeList *list, sqlite3_value *value, const char *name) {
  Db *db = list->arena.db;
  const char *json = sqlite3_value_type(value) == SQLITE_TEXT ? db_value_text(db, value) : NULL;
  int size = json ? sqlite3_value_bytes(value) : 0, before = list->count;
  i64 items = json && size <= LIST_BYTES_MAX ? count_items(db, json) : -1;
  if (size > LIST_BYTES_MAX) {
    db_fail(db, SQLITE_TOOBIG, "%s is longer than 2 MiB", name);
  } else if (items > LIST_MAX) {
    db_fail(db, SQLITE_TOOBIG, "%s has more than %d classes", name, LIST_MAX);
  } else if (items < 0) {
    Shown shown;
    db_fail(db, SQLITE_ERROR, "%s %s is not a JSON array like '[\"A\",\"B\"]'", name,
            value_show(db, value, &shown));
  } else if (json && (strlen(json) != (size_t)size || escapes_nul(json))) {
    db_fail(db, SQLITE_ERROR, "%s contains a NUL character", name);
  }
  const char **codes = db->rc ? NULL : ARENA_NEW(&list->arena, const char *, before + items);
  if (!codes) return 0;
  if (before) memcpy(codes, list->codes, (size_t)before * sizeof *codes);
  list->codes = codes;
  read_items(list, json, name);
  return list->count - before;
}
