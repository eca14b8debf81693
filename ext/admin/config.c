/* The settings, which are columns of enroll_state. */
#include "admin/config.h"

#include "db/guard.h"
#include "engine/locking.h"

typedef struct Setting {
  const char *key;
  FieldType type;
  const char *read_sql, *write_sql;
} Setting;

#define SETTING(key, type, stored)                                                                 \
  {                                                                                                \
    key, type, "SELECT " key " FROM main.enroll_state",                                            \
        "UPDATE main.enroll_state SET " key " = " stored ", stamp = random()"                      \
  }

static const Setting settings[] = {
    SETTING("offer_seconds", FIELD_COUNT, "?1"),
    SETTING("max_credits", FIELD_CREDITS, "?1 / 1e6"),
    SETTING("rush", FIELD_FLAG, "coalesce(?1, 0)"),
};

typedef struct SettingAccess {
  const Setting *setting;
  Param new_value; /* its type is 0 to only read */
  sqlite3_value *value;
} SettingAccess;

static void access_setting(Draft *draft, void *argument) {
  SettingAccess *access = argument;
  Db *db = draft->db;
  if (!draft_require_init(draft, "a setting")) return;
  if (access->new_value.type) {
    db_write_exactly(db, 1, "enroll_state", access->setting->write_sql, PARAMS(access->new_value));
  }
  sqlite3_stmt *row = db_query(db, access->setting->read_sql, NULL);
  if (row && !(access->value = sqlite3_value_dup(sqlite3_column_value(row, 0)))) db_fail_memory(db);
  db_done(db, row);
}

static void require_room_for_rush(Db *db) {
  if (guard_is_on_dqlite(db)) {
    db_fail(db, SQLITE_ERROR,
            "rush mode cannot run on dqlite, where every call is in a transaction");
  } else if (!guard_journal_mode_is(db, "wal")) {
    db_fail(db, SQLITE_ERROR, "rush mode needs WAL; run PRAGMA journal_mode=WAL first");
  }
}

static Param read_new_value(Db *db, const Setting *setting, sqlite3_value *value) {
  if (sqlite3_value_type(value) == SQLITE_NULL) return as_text(NULL);
  i64 number = 0;
  Shown shown;
  const char *problem = field_read(db, setting->type, value, &number);
  if (problem) {
    db_fail(db, SQLITE_ERROR, "%s %s %s", setting->key, value_show(db, value, &shown), problem);
  } else if (number && strcmp(setting->key, "rush") == 0) {
    require_room_for_rush(db);
  }
  return as_integer(number);
}

sqlite3_value *admin_config(Ledger *ledger, const char *key, sqlite3_value *value) {
  SettingAccess access = {0};
  for (int i = 0; i < COUNT_OF(settings); i++) {
    if (sqlite3_stricmp(key, settings[i].key) == 0) access.setting = &settings[i];
  }
  if (!access.setting) {
    db_fail(&ledger->db, SQLITE_ERROR, "unknown key %Q; use offer_seconds, max_credits or rush",
            key);
  } else if (value) {
    access.new_value = read_new_value(&ledger->db, access.setting, value);
    engine_transact(ledger, access_setting, &access);
  } else {
    Draft draft;
    draft_open(&draft, ledger, NULL, NULL);
    access_setting(&draft, &access);
    draft_close(&draft);
  }
  return access.value;
}
