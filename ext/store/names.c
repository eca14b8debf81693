/* Names other than the usual ones are rows of enroll_table_name, which exists only if there are some. */
#include "store/names.h"

static const struct {
  const char *key, *usual;
} roles[ROLE_COUNT] = {
    [ROLE_CLASSES] = {"classes", "lop"},
    [ROLE_CLASS_CODE] = {"class_code", "ma"},
    [ROLE_SEATS_LEFT] = {"seats_left", "con_lai"},
    [ROLE_ENROLLMENTS] = {"enrollments", "dangky"},
    [ROLE_ENROLLMENT_CLASS] = {"enrollment_class", "lop"},
    [ROLE_ENROLLMENT_STUDENT] = {"enrollment_student", "sinh_vien"},
};

const char *role_key(Role role) {
  return roles[role].key;
}

void names_use_usual(Names *names) {
  for (int role = 0; role < ROLE_COUNT; role++) id_copy(names->of[role], roles[role].usual);
}

/* Reads rows of (key, name). A name is an identifier, so its spaces count. */
static void read_name_rows(Names *names, Db *db, sqlite3_stmt *row) {
  for (; row; row = db_next(db, row)) {
    const char *key = db_text(db, row, 0);
    const char *name = sqlite3_column_type(row, 1) == SQLITE_TEXT ? db_text(db, row, 1) : NULL;
    int role = 0;
    while (role < ROLE_COUNT && sqlite3_stricmp(key, roles[role].key) != 0) role++;
    if (role == ROLE_COUNT) {
      db_fail(db, SQLITE_ERROR,
              "unknown key %Q; use classes, class_code, seats_left, enrollments, enrollment_class "
              "or enrollment_student",
              key);
    } else if (!name || !*name || strlen(name) > ID_MAX) {
      db_fail(db, SQLITE_ERROR, "%s must be a name of 1 to %d bytes", key, ID_MAX);
    } else {
      id_copy(names->of[role], name);
    }
  }
}

void names_read(Names *names, Db *db) {
  names_use_usual(names);
  if (db_has_column(db, "enroll_table_name", "name")) {
    read_name_rows(names, db, db_query(db, "SELECT key, name FROM main.enroll_table_name", NULL));
  }
}

static void read_json(Names *names, Db *db, const char *json) {
  static const char is_object_sql[] =
      "SELECT CASE WHEN json_valid(?1) THEN json_type(?1) = 'object' END";
  if (!db_integer(db, is_object_sql, PARAMS(as_text(json)))) {
    db_fail(db, SQLITE_ERROR, "the names are not a JSON object like '{\"classes\": \"section\"}'");
  }
  names_use_usual(names);
  read_name_rows(names, db,
                 db_query(db, "SELECT key, iif(type = 'text', value, NULL) FROM json_each(?1)",
                          PARAMS(as_text(json))));
  const char *const pairs[][2] = {
      {names->of[ROLE_CLASSES], names->of[ROLE_ENROLLMENTS]},
      {names->of[ROLE_CLASS_CODE], names->of[ROLE_SEATS_LEFT]},
      {names->of[ROLE_ENROLLMENT_CLASS], names->of[ROLE_ENROLLMENT_STUDENT]}};
  for (int i = 0; i < COUNT_OF(pairs); i++) {
    if (sqlite3_stricmp(pairs[i][0], pairs[i][1]) != 0) continue;
    db_fail(db, SQLITE_ERROR, "%Q is given for two things that must differ", pairs[i][0]);
  }
}

static bool role_exists(Db *db, const Names *tables, Role role, const char *name) {
  if (role == ROLE_CLASSES || role == ROLE_ENROLLMENTS) return db_has_column(db, name, NULL);
  bool of_classes = role == ROLE_CLASS_CODE || role == ROLE_SEATS_LEFT;
  return db_has_column(db, tables->of[of_classes ? ROLE_CLASSES : ROLE_ENROLLMENTS], name);
}

void names_choose(Db *db, const char *json, bool initialised) {
  Names stored, wanted;
  names_read(&stored, db);
  read_json(&wanted, db, json);
  for (int role = 0; role < ROLE_COUNT && !db->rc; role++) {
    if (sqlite3_stricmp(wanted.of[role], stored.of[role]) == 0) continue;
    bool was_renamed = !role_exists(db, &wanted, (Role)role, stored.of[role]) &&
                       role_exists(db, &wanted, (Role)role, wanted.of[role]);
    if (initialised && !was_renamed) {
      db_fail(db, SQLITE_ERROR, "this database was initialised with %s %Q, which cannot become %Q",
              roles[role].key, stored.of[role], wanted.of[role]);
    }
    db_run_script(
        db,
        "CREATE TABLE IF NOT EXISTS main.enroll_table_name(key TEXT PRIMARY KEY, name TEXT NOT NULL)");
    db_write(db, "REPLACE INTO main.enroll_table_name(key, name) VALUES(?1, ?2)",
             PARAMS(as_text(roles[role].key), as_text(wanted.of[role])));
  }
}
