/* Finds a course's classes in enroll_section, under each spelling of its name. */
#include "rules/offering.h"

#include "values/fold.h"

static const char offering_sql[] =
    "SELECT lop FROM main.enroll_section WHERE course = ?1 ORDER BY rowid";

const Offering *offering_of(Catalog *catalog, const Course *course) {
  if (course->offering) return course->offering;
  Db *db = catalog->db;
  Offering *offering = ARENA_NEW(&catalog->arena, Offering, 1);
  if (!offering) return NULL;
  int size = 0;
  for (const Spelling *key = catalog_spellings(catalog, course->name); key; key = key->next) {
    for (sqlite3_stmt *row = db_query(db, offering_sql, PARAMS(as_text(key->text))); row;
         row = db_next(db, row)) {
      const Section *section = catalog_section(catalog, db_text(db, row, 0));
      if (!section || !section->exists || section->course != course) continue;
      offering->sections = arena_make_room(&catalog->arena, offering->sections, sizeof(Section *),
                                           offering->count, &size);
      if (offering->sections) offering->sections[offering->count++] = section;
      offering->linked |= section_has_links(section);
    }
  }
  return db->rc ? NULL : (course->name->course->offering = offering);
}

/* Whether the name is worth keeping: mistyped ones would make the catalog grow without end. */
static bool may_be_course(Catalog *catalog, const char *folded) {
  if (map_find(&catalog->names, folded)) return true;
  if (!name_is_ascii(folded)) return !catalog->has_spellings;
  sqlite3_stmt *row = db_query(catalog->db, offering_sql, PARAMS(as_text(folded)));
  db_done(catalog->db, row);
  return row != NULL;
}

const Offering *offering_named(Catalog *catalog, const char *spelling) {
  char folded[ID_SIZE];
  if (!catalog || !catalog->has_sections) return NULL;
  name_fold(spelling, folded);
  const Course *course = may_be_course(catalog, folded) ? catalog_course(catalog, spelling) : NULL;
  const Offering *offering = course ? offering_of(catalog, course) : NULL;
  return offering && offering->count ? offering : NULL;
}
