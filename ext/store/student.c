/* Students in a draft, and the queries that fill in their places. */
#include "store/student.h"

#include "store/place.h"

bool student_id_is_plain(const Schema *schema, const char *id) {
  const IdColumn *column = &schema->student_id;
  if (!column->foldable || column->affinity == AFFINITY_REAL) return false;
  if (!id_column_is_numeric(column) || *id >= 'A') return true;
  /* A numeric column takes 7, 07 and 7.0 for one id, and gives back the first. */
  size_t digits = strspn(id, "0123456789");
  return *id != '0' && digits <= 15 && !id[digits];
}

static void load_claims(Draft *draft, Student *student) {
  static const char sql[] =
      "SELECT l.{class_code}, c.sinh_vien, c.expires_at, c.offered, c.ticket, c.recheck_at, {joined}, {rejected}"
      " FROM main.enroll_claim c CROSS JOIN main.{classes} l ON l.{class_code} = c.lop"
      " WHERE c.sinh_vien = ?1 ORDER BY c.lop";
  Db *db = draft->db;
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(student_id(student)))); row;
       row = db_next(db, row)) {
    Place *place = place_make(draft, class_named(draft, db_text(db, row, 0)), student);
    if (!place) continue;
    place->spelling = arena_copy(student->arena, db_text(db, row, 1));
    place->expires_at = sqlite3_column_int64(row, 2);
    place->offered = sqlite3_column_int(row, 3);
    place->ticket = sqlite3_column_int64(row, 4);
    place->recheck_at = sqlite3_column_int64(row, 5);
    place->joined = sqlite3_column_int64(row, 6);
    place->rejected = (Rejected)sqlite3_column_int(row, 7);
    place->claim_stored = true;
  }
}

/*
** One spelling for all the spellings of an id that C cannot compare. A draft meets a student twice
** only through a hold or a wait, so the spelling there serves.
*/
static const char *spelling_in_claims(Draft *draft, const char *id) {
  sqlite3_stmt *row =
      db_query(draft->db, "SELECT sinh_vien FROM main.enroll_claim WHERE sinh_vien = ?1",
               PARAMS(as_text(id)));
  const char *stored = row ? arena_copy(&draft->arena, db_text(draft->db, row, 0)) : NULL;
  db_done(draft->db, row);
  return stored ? stored : id;
}

Student *student_add(Draft *draft, const char *id) {
  Student *student = id && !draft->db->rc ? map_add(&draft->students, id, sizeof *student) : NULL;
  if (!student) return NULL;
  student->id = map_key(&student->node);
  student->arena = &draft->arena;
  return student;
}

static Student *with_claims(Draft *draft, Student *student) {
  if (student && draft->has_claims) load_claims(draft, student);
  return draft->db->rc ? NULL : student;
}

Student *student_find(Draft *draft, const char *id) {
  if (!id || draft->db->rc) return NULL;
  if (draft->has_claims && !student_id_is_plain(draft->schema, id)) {
    id = spelling_in_claims(draft, id);
  }
  Student *student = map_find(&draft->students, id);
  return student ? student : with_claims(draft, student_add(draft, id));
}

Student *student_borrow(Draft *draft, const char *id, Arena *arena) {
  Student *student = ARENA_NEW(arena, Student, 1);
  if (student) *student = (Student){.id = id, .arena = arena};
  return with_claims(draft, student);
}

void student_load_timetable(Draft *draft, Student *student) {
  if (!draft->has_sections || student->profile) return;
  Db *db = draft->db;
  for (sqlite3_stmt *row = db_query(
           db, "SELECT {enrollment_class} FROM main.{enrollments} WHERE {enrollment_student} = ?1",
           PARAMS(as_text(student_id(student))));
       row; row = db_next(db, row)) {
    const Section *section = catalog_section(draft->catalog, db_text(db, row, 0));
    if (!section || !section->exists) continue;
    place_learn_seat(place_make(draft, class_named(draft, section_code(section)), student), true);
  }
  for (Place *place = student->places; place; place = place->next) place_learn_seat(place, false);
  student->profile = catalog_read_profile(draft->catalog, student->arena, student_id(student));
}

void student_load_roster(Draft *draft, Class *lop, i64 limit) {
  static const char sql[] =
      "SELECT {enrollment_student} FROM main.{enrollments} WHERE {enrollment_class} = ?1 COLLATE {class_collation}";
  Db *db = draft->db;
  bool numeric = id_column_is_numeric(&draft->schema->student_id);
  sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(class_code(lop))));
  for (; row && limit > 0; row = db_next(db, row), limit--) {
    /* An id is text, so it equals no blob, and a number only in a numeric column. */
    int type = sqlite3_column_type(row, 0);
    if (type == SQLITE_BLOB || (type != SQLITE_TEXT && !numeric)) continue;
    place_learn_seat(place_of_row(draft, lop, row), true);
  }
  lop->roster_loaded = !row;
  db_done(db, row);
}
