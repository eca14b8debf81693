/* Fills the catalog, one class at a time as calls ask for them. */
#include "rules/catalog.h"

static i64 or_never(i64 instant) {
  return instant == FIELD_NULL ? NEVER : instant;
}

/* Reads a rule row and makes room for what it will become. NULL after an error. */
static void *read_row(Catalog *catalog, RuleTableId table, sqlite3_stmt *row, i64 *numbers,
                      size_t size) {
  return stored_row_read(catalog->db, table, row, numbers) ? arena_alloc(&catalog->arena, size)
                                                           : NULL;
}

/* Runs a query by key, unless its table is known to be empty. */
static sqlite3_stmt *rows_of(Catalog *catalog, RuleTableId table, const char *sql,
                             const char *key) {
  return catalog_has(catalog, table) ? db_query(catalog->db, sql, PARAMS(as_text(key))) : NULL;
}

static Window *load_windows(Catalog *catalog, const char *code) {
  static const char sql[] = "SELECT lop, cohort, action, opens_at, closes_at"
                            " FROM main.enroll_window WHERE lop IS ?1";
  Db *db = catalog->db;
  Window *windows = NULL;
  i64 field[FIELDS_MAX];
  for (sqlite3_stmt *row = rows_of(catalog, TABLE_WINDOW, sql, code); row; row = db_next(db, row)) {
    Window *window = read_row(catalog, TABLE_WINDOW, row, field, sizeof *window);
    if (!window) continue;
    const char *cohort = arena_copy(&catalog->arena, db_text(db, row, 1));
    *window = (Window){windows, cohort, field[2] == 1, field[3], or_never(field[4])};
    windows = window;
  }
  return windows;
}

static void load_meetings(Catalog *catalog, Section *section) {
  static const char sql[] =
      "SELECT lop, day, starts, ends, weeks FROM main.enroll_meeting WHERE lop = ?1";
  i64 field[FIELDS_MAX];
  for (sqlite3_stmt *row = rows_of(catalog, TABLE_MEETING, sql, section_code(section)); row;
       row = db_next(catalog->db, row)) {
    Meeting *meeting = read_row(catalog, TABLE_MEETING, row, field, sizeof *meeting);
    if (!meeting) continue;
    *meeting = (Meeting){section->meetings, (int)field[1], (int)field[2], (int)field[3],
                         (uint64_t)field[4]};
    section->meetings = meeting;
    section->days |= 1U << meeting->day;
  }
}

static void load_reserves(Catalog *catalog, Section *section) {
  static const char sql[] = "SELECT lop, cohort, seats, until FROM main.enroll_reserve"
                            " WHERE lop = ?1 ORDER BY cohort DESC";
  i64 field[FIELDS_MAX];
  for (sqlite3_stmt *row = rows_of(catalog, TABLE_RESERVE, sql, section_code(section)); row;
       row = db_next(catalog->db, row)) {
    Reserve *reserve = read_row(catalog, TABLE_RESERVE, row, field, sizeof *reserve);
    if (!reserve) continue;
    const char *cohort = arena_copy(&catalog->arena, db_text(catalog->db, row, 1));
    *reserve = (Reserve){section->reserves, cohort, field[2], or_never(field[3])};
    section->reserves = reserve;
    section->reserve_count++;
  }
}

static const Course *load_course(Catalog *catalog, const char *name) {
  static const char credits_sql[] =
      "SELECT course, credits FROM main.enroll_course WHERE course = ?1";
  static const char requisites_sql[] = "SELECT course, needs, kind FROM main.enroll_requisite"
                                       " WHERE course = ?1 ORDER BY rowid DESC";
  Db *db = catalog->db;
  Course *course = map_intern(&catalog->courses, name, sizeof *course);
  if (!course || course->loaded) return course;
  course->loaded = true;

  i64 field[FIELDS_MAX];
  sqlite3_stmt *row = rows_of(catalog, TABLE_COURSE, credits_sql, name);
  if (row && stored_row_read(db, TABLE_COURSE, row, field)) course->credits = field[1];
  db_done(db, row);

  for (row = rows_of(catalog, TABLE_REQUISITE, requisites_sql, name); row; row = db_next(db, row)) {
    Requisite *requisite = read_row(catalog, TABLE_REQUISITE, row, field, sizeof *requisite);
    if (!requisite) continue;
    const Course *needs = map_intern(&catalog->courses, db_text(db, row, 1), sizeof *needs);
    RequisiteKind kind = field[2] == FIELD_NULL ? REQUISITE_PASSED : (RequisiteKind)field[2];
    *requisite = (Requisite){course->requisites, needs, kind,
                             arena_copy(&catalog->arena, db_text(db, row, 1))};
    course->requisites = requisite;
  }
  return course;
}

/* The one Section of this class however the code is spelled, perhaps not yet loaded. */
static Section *identify(Catalog *catalog, const char *code) {
  if (!code) return NULL;
  Section *section = map_find(&catalog->sections, code);
  if (section) return section->same_as ? section->same_as : section;

  Db *db = catalog->db;
  sqlite3_stmt *row = db_query(db, "SELECT ma FROM main.lop WHERE ma = ?1", PARAMS(as_text(code)));
  section = map_intern(&catalog->sections, row ? db_text(db, row, 0) : code, sizeof *section);
  db_done(db, row);
  Section *spelling = map_intern(&catalog->sections, code, sizeof *spelling);
  if (!section || !spelling) return NULL;
  section->exists = row != NULL;
  if (spelling != section) spelling->same_as = section;
  return section;
}

static void load_needs(Catalog *catalog, Section *section, Span list) {
  NeededKind **last = &section->needs;
  for (char name[ID_SIZE]; field_next_kind(&list, name); last = &(*last)->next) {
    *last = ARENA_NEW(&catalog->arena, NeededKind, 1);
    if (!*last) return;
    (*last)->kind = map_intern(&catalog->kinds, name, sizeof(MapNode));
    (*last)->name = arena_copy(&catalog->arena, name);
  }
}

static void load_section(Catalog *catalog, Section *section) {
  static const char sql[] =
      "SELECT lop, course, kind, parent, needs FROM main.enroll_section WHERE lop = ?1";
  Db *db = catalog->db;
  i64 field[FIELDS_MAX];
  sqlite3_stmt *row = rows_of(catalog, TABLE_SECTION, sql, section_code(section));
  if (row && stored_row_read(db, TABLE_SECTION, row, field)) {
    section->course_name = arena_copy(&catalog->arena, db_text(db, row, 1));
    section->course = load_course(catalog, section->course_name);
    section->kind = map_intern(&catalog->kinds, db_text(db, row, 2), sizeof(MapNode));
    section->parent = identify(catalog, db_text(db, row, 3));
    load_needs(catalog, section, value_span(db, sqlite3_column_value(row, 4)));
  }
  db_done(db, row);
  load_meetings(catalog, section);
  load_reserves(catalog, section);
  section->windows = load_windows(catalog, section_code(section));
  section->loaded = true;
}

const Section *catalog_section(Catalog *catalog, const char *code) {
  Section *section = identify(catalog, code);
  if (section && !section->loaded) load_section(catalog, section);
  if (!catalog->db->rc) return section;
  catalog->loaded = false; /* it may be half filled */
  return NULL;
}

void catalog_free(Catalog *catalog) {
  arena_free(&catalog->arena);
  catalog->loaded = false;
}

void catalog_sync(Catalog *catalog, Db *db, i64 stamp, bool codes_ignore_case) {
  static const char sql[] =
      "SELECT EXISTS(SELECT 1 FROM main.enroll_section), EXISTS(SELECT 1 FROM main.enroll_meeting),"
      "  EXISTS(SELECT 1 FROM main.enroll_course), EXISTS(SELECT 1 FROM main.enroll_requisite),"
      "  EXISTS(SELECT 1 FROM main.enroll_window), EXISTS(SELECT 1 FROM main.enroll_reserve),"
      "  max_credits, EXISTS(SELECT 1 FROM main.enroll_permit) FROM main.enroll_state";
  unsigned generation = db->generation;
  if (catalog->loaded && catalog->stamp == stamp && catalog->generation == generation) return;
  catalog_free(catalog);
  *catalog = (Catalog){.db = db, .stamp = stamp, .generation = generation};
  arena_init(&catalog->arena, db, NULL, 0);
  catalog->sections = (Map){&catalog->arena, codes_ignore_case, NULL};
  catalog->courses = catalog->kinds = (Map){&catalog->arena, true, NULL};

  sqlite3_stmt *row = db_query(db, sql, NULL);
  if (!row) return;
  for (int table = 0; table <= TABLE_RESERVE; table++) {
    catalog->tables |= (unsigned)sqlite3_column_int(row, table) << table;
  }
  sqlite3_value *limit = sqlite3_column_value(row, TABLE_RESERVE + 1);
  catalog->has_permits = sqlite3_column_int(row, TABLE_RESERVE + 2);
  catalog->max_credits = FIELD_NULL;
  if (sqlite3_value_type(limit) != SQLITE_NULL &&
      value_read_credits(db, limit, &catalog->max_credits)) {
    db_fail(db, SQLITE_MISMATCH, "enroll_state.max_credits is not a number; correct it");
  }
  db_done(db, row);
  catalog->windows = load_windows(catalog, NULL);
  catalog->loaded = !db->rc;
}

const Profile *catalog_read_profile(Catalog *catalog, Arena *arena, const char *student) {
  static const char sql[] =
      "SELECT sinh_vien, cohort, max_credits FROM main.enroll_student WHERE sinh_vien = ?1";
  Db *db = catalog->db;
  Profile *profile = ARENA_NEW(arena, Profile, 1);
  if (!profile) return NULL;
  profile->max_credits = catalog->max_credits;
  bool matters = catalog_has(catalog, TABLE_COURSE) || catalog_has(catalog, TABLE_WINDOW) ||
                 catalog_has(catalog, TABLE_RESERVE);
  sqlite3_stmt *row = matters ? db_query(db, sql, PARAMS(as_text(student))) : NULL;
  i64 field[FIELDS_MAX];
  if (row && stored_row_read(db, TABLE_STUDENT, row, field)) {
    profile->cohort = arena_copy(arena, db_text(db, row, 1));
    if (field[2] != FIELD_NULL) profile->max_credits = field[2];
  }
  db_done(db, row);
  return profile;
}

static void find_calm(Catalog *catalog, i64 now) {
  static const char sql[] = "SELECT opens_at FROM main.enroll_window"
                            " UNION SELECT closes_at FROM main.enroll_window"
                            " UNION SELECT until FROM main.enroll_reserve";
  Db *db = catalog->db;
  catalog->last_boundary = 0;
  catalog->calm_until = NEVER;
  for (sqlite3_stmt *row = db_query(db, sql, NULL); row; row = db_next(db, row)) {
    i64 boundary = 0;
    if (value_read_instant(db, sqlite3_column_value(row, 0), &boundary)) continue;
    if (boundary <= now) catalog->last_boundary = larger(catalog->last_boundary, boundary);
    if (boundary > now) catalog->calm_until = smaller(catalog->calm_until, boundary);
  }
  if (db->rc) catalog->loaded = false;
}

i64 catalog_epoch(Catalog *catalog, i64 now) {
  bool timed = catalog_has(catalog, TABLE_WINDOW) || catalog_has(catalog, TABLE_RESERVE);
  if (timed && (now < catalog->last_boundary || now >= catalog->calm_until))
    find_calm(catalog, now);
  return catalog->stamp ^ catalog->last_boundary;
}
