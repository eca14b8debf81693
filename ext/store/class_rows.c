/* The statements behind what a DBA does to a class. */
#include "store/class_rows.h"

#include "store/words.h"

void class_row_insert(Draft *draft, const char *code, i64 capacity) {
  /* Seats left behind by an earlier class of this code count against the new one. */
  Class empty = {.capacity = capacity, .enrolled = class_count_roster(draft->db, code)};
  db_write_exactly(
      draft->db, 1, schema_name(draft->schema, ROLE_CLASSES),
      "INSERT {or_fail} INTO main.{classes}({class_code}, {seats_left}) VALUES(?1, ?2)",
      PARAMS(as_text(code), as_integer(class_room(&empty))));
}

void class_row_delete(Draft *draft, const char *code) {
  db_write_exactly(draft->db, 1, schema_name(draft->schema, ROLE_CLASSES),
                   "DELETE FROM main.{classes} WHERE {class_code} = ?1", PARAMS(as_text(code)));
}

static void rename_in_rules(Db *db, const Param *codes) {
  const RuleTable *table;
  for (int i = 0; (table = rule_table(i)); i++) {
    for (const Field *field = table->fields; field < table->fields + FIELDS_MAX; field++) {
      if (field->type != FIELD_CLASS) continue;
      sqlite3_stmt *update = db_prepare(db, "UPDATE main.%s SET %s = ?2 WHERE %s = ?1", table->name,
                                        field->name, field->name);
      for (sqlite3_stmt *row = db_start(db, update, codes); row;) row = db_next(db, row);
      sqlite3_finalize(update);
    }
  }
}

/* lop goes first, so that ON UPDATE CASCADE can move the seats, and any other foreign key refuse. */
void class_row_rename(Draft *draft, const char *code, const char *new_code) {
  Db *db = draft->db;
  const Param *codes = PARAMS(as_text(code), as_text(new_code));
  sqlite3_set_last_insert_rowid(db->handle, OWN_WRITE);
  db_write_exactly(db, 1, schema_name(draft->schema, ROLE_CLASSES),
                   "UPDATE {or_fail} main.{classes} SET {class_code} = ?2 WHERE {class_code} = ?1",
                   codes);
  sqlite3_set_last_insert_rowid(db->handle, 0);
  db_write(db,
           "UPDATE {or_fail} main.{enrollments} SET {enrollment_class} = ?2"
           " WHERE {enrollment_class} = ?1 COLLATE {class_collation}",
           codes);
  if (draft->initialised) rename_in_rules(db, codes);
}

void class_rows_move_seat(Draft *draft, Place *from, Place *to) {
  Db *db = draft->db;
  if (db->rc) return;
  db_write_exactly(
      db, 1, schema_name(draft->schema, ROLE_ENROLLMENTS),
      "UPDATE {or_fail} main.{enrollments} SET {enrollment_class} = ?3"
      " WHERE {enrollment_class} = ?1 COLLATE {class_collation} AND {enrollment_student} = ?2",
      PARAMS(as_text(class_code(from->lop)), as_text(from->spelling),
             as_text(class_code(to->lop))));
  if (db->rc) db_explain(db, ", on moving student %Q", from->spelling);
  from->was_seated = false;
  to->was_seated = true;
  class_touch_row(draft, from->lop);
  class_touch_row(draft, to->lop);
}

void class_rows_delete_roster(Draft *draft, Class *lop) {
  db_write_exactly(
      draft->db, (int)lop->enrolled, schema_name(draft->schema, ROLE_ENROLLMENTS),
      "DELETE FROM main.{enrollments} WHERE {enrollment_class} = ?1 COLLATE {class_collation}",
      PARAMS(as_text(class_code(lop))));
  class_touch_row(draft, lop);
}

bool ledger_has_text_id(Ledger *ledger, const char *id) {
  static const char sql[] =
      "SELECT 1 FROM main.{classes} WHERE {class_code} = ?1 AND typeof({class_code}) = 'text' UNION ALL"
      " SELECT 1 FROM main.{enrollments} WHERE {enrollment_student} = ?1 AND typeof({enrollment_student}) = 'text'";
  /* Not by a draft, which would read the rule row that is still being tidied. */
  ledger_refresh_schema(ledger);
  return db_integer(&ledger->db, sql, PARAMS(as_text(id)));
}
