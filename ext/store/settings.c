/* Reads and writes one setting. */
#include "store/settings.h"

#include "db/template.h"

static const Setting settings[] = {
    {"offer_seconds", FIELD_COUNT, "?1"},       {"min_credits", FIELD_CREDITS, "?1 / 1e6"},
    {"max_credits", FIELD_CREDITS, "?1 / 1e6"}, {"rush", FIELD_FLAG, "coalesce(?1, 0)"},
    {"sync", FIELD_FLAG, "coalesce(?1, 1)"},
};

const Setting *setting_named(Db *db, const char *key) {
  for (int i = 0; i < COUNT_OF(settings); i++) {
    if (sqlite3_stricmp(key, settings[i].key) == 0) return &settings[i];
  }
  db_fail(db, SQLITE_ERROR,
          "unknown key %Q; use offer_seconds, min_credits, max_credits, rush or sync", key);
  return NULL;
}

sqlite3_value *setting_read(Draft *draft, const Setting *setting) {
  Db *db = draft->db;
  sqlite3_stmt *row = db_query_with(db, "SELECT {key} FROM {state}",
                                    (const Word[]){{"key", setting->key}, {0}}, NULL);
  sqlite3_value *value = row ? sqlite3_value_dup(sqlite3_column_value(row, 0)) : NULL;
  if (row && !value) db_fail_memory(db);
  db_done(db, row);
  return value;
}

void setting_write(Draft *draft, const Setting *setting, Param value) {
  Db *db = draft->db;
  const Word words[] = {{"key", setting->key}, {"stored", setting->stored}, {0}};
  for (sqlite3_stmt *row =
           db_query_with(db, "UPDATE main.enroll_state SET {key} = {stored}, stamp = random()",
                         words, PARAMS(value));
       row;) {
    row = db_next(db, row);
  }
  if (sqlite3_changes(db->handle) != 1)
    db_fail(db, SQLITE_CONSTRAINT_TRIGGER, "a trigger on enroll_state skipped a write");
}
