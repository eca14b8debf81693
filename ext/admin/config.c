/* enroll_config(): checks a new value, and reads or writes the setting. */
#include "admin/config.h"

#include "db/guard.h"
#include "engine/locking.h"
#include "store/settings.h"

typedef struct SettingAccess {
  const Setting *setting;
  Param new_value; /* its type is 0 to only read */
  sqlite3_value *value;
} SettingAccess;

static void access_setting(Draft *draft, void *argument) {
  SettingAccess *access = argument;
  if (!draft_require_init(draft, "a setting")) return;
  if (access->new_value.type) setting_write(draft, access->setting, access->new_value);
  access->value = setting_read(draft, access->setting);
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
  SettingAccess access = {.setting = setting_named(&ledger->db, key)};
  if (!access.setting) return NULL;
  if (value) {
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
