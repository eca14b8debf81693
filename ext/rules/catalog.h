/*
** The rule rows about classes, courses and pools, parsed once and kept by the connection.
**
** Triggers redraw enroll_state.stamp at every change to such a row. The stamp is random, so one
** seen before means the same rules, even after a rollback or another connection's commit.
**
** Everything here compares by address. An answer names a thing as the rule's own row spells it.
*/
#ifndef ENROLL_CATALOG_H
#define ENROLL_CATALOG_H

#include "db/map.h"
#include "rules/table.h"

#define NEVER INT64_MAX

/* A kind, cohort, term, course or pool, keyed by name_fold(). */
typedef struct Name {
  MapNode node;
  struct Spelling *spellings; /* how rule rows write it, if it is not plain ASCII */
  struct Course *course;      /* the course and the pool of this name, once they are loaded */
  struct Pool *pool;
} Name;

/* An item of a list like 'BT,TN' or 'STAT1 or STAT2'. */
typedef struct Item {
  struct Item *next;
  const Name *name;
  const char *spelling;
} Item;

typedef struct Requisite {
  struct Requisite *next;
  Item *alternatives;
  RequisiteKind kind;
  const char *spelling;
} Requisite;

typedef struct Pattern {
  struct Pattern *next;
  Item *kinds;
} Pattern;

typedef struct Course {
  const Name *name;
  i64 credits;
  Requisite *requisites;
  Pattern *patterns;
  const struct Offering *offering; /* NULL until offering_of() */
} Course;

typedef struct Pool {
  const Name *name;
  const char *spelling; /* NULL with no row in enroll_pool */
  i64 capacity;
  Item *reserved; /* the codes of its classes that have reserves */
} Pool;

typedef struct Meeting {
  struct Meeting *next;
  int day, starts, ends;
  uint64_t weeks;
} Meeting;

typedef struct Window {
  struct Window *next;
  const Name *cohort; /* NULL for any */
  bool for_drops;
  i64 opens_at, closes_at;
} Window;

typedef struct Reserve {
  struct Reserve *next;
  const Name *cohort;
  const char *spelling;
  i64 seats, until;
} Reserve;

/* All that the rules say of one class. */
typedef struct Section {
  MapNode node;
  struct Section *same_as; /* when the key is only another spelling */
  bool exists;             /* in lop */
  bool loaded;             /* a class that is only named as a parent is not */
  const Course *course;    /* NULL with no row in enroll_section */
  const char *course_spelling, *kind_spelling;
  const Name *kind, *term;
  const struct Section *parent;
  Item *needs;
  Meeting *meetings;
  unsigned days; /* a bit for each day on which it meets */
  Window *windows;
  Reserve *reserves;
  int reserve_count;
  const Pool *pool;
} Section;

/* All that the rules say of one student. */
typedef struct Profile {
  const Name *cohort;
  i64 max_credits; /* FIELD_NULL for no limit */
} Profile;

/* What the catalog must know of the database in order to read it. */
typedef struct CatalogSource {
  int format;
  i64 stamp;
  bool codes_ignore_case;
  const char *class_sql; /* gives the code of class ?1 as it is stored */
} CatalogSource;

enum { RULE_TABLES_MAX = 32 };

typedef struct Catalog {
  Db *db;
  Arena arena;
  bool loaded;
  CatalogSource source;
  unsigned generation;                      /* of the schema it was read under */
  const RuleTable *in_use[RULE_TABLES_MAX]; /* the tables that have rows */
  int in_use_count;
  bool has_sections;            /* some of them are not about students */
  bool has_spellings;           /* Name.spellings are loaded */
  i64 min_credits, max_credits; /* the settings, or FIELD_NULL */
  Map sections, names;
  Section every_class; /* the rows that name no class */
} Catalog;

/* Makes the catalog that of this stamp. Pointers into it last until the next call. */
PRIVATE void catalog_sync(Catalog *catalog, Db *db, const CatalogSource *source);
PRIVATE void catalog_free(Catalog *catalog);
PRIVATE bool catalog_has_rows(const Catalog *catalog, const RuleTable *table);

/* Each is NULL only for a NULL argument, or after an error. */
PRIVATE const Section *catalog_section(Catalog *catalog, const char *code);
PRIVATE const Course *catalog_course(Catalog *catalog, const char *spelling);
PRIVATE const Pool *catalog_pool(Catalog *catalog, const char *spelling);
PRIVATE Name *catalog_name(Catalog *catalog, const char *spelling);
PRIVATE const Profile *catalog_read_profile(Catalog *catalog, Arena *arena, const char *student);

/* The class, perhaps with nothing loaded but its code and whether it exists. */
PRIVATE Section *catalog_identify(Catalog *catalog, const char *code);

/* One way in which rule rows write a name. */
typedef struct Spelling {
  struct Spelling *next;
  const char *text;
} Spelling;

/* Every text to look up, under NOCASE, in order to find all the rows that name a course or pool. */
PRIVATE const Spelling *catalog_spellings(Catalog *catalog, const Name *name);

/* For RuleTable.load(): a cell of the row, kept in the catalog. NULL for NULL. */
PRIVATE const char *row_text(Catalog *catalog, const RuleRow *row, int field);
PRIVATE const Name *row_name(Catalog *catalog, const RuleRow *row, int field);
PRIVATE Item *row_items(Catalog *catalog, const RuleRow *row, int field, FieldType type);

static inline bool name_is_ascii(const char *text) {
  while (*text > 0 && *text < 0x7f) text++;
  return !*text;
}

static inline i64 or_never(i64 instant) {
  return instant == FIELD_NULL ? NEVER : instant;
}

static inline const char *section_code(const Section *section) {
  return map_key(&section->node);
}

static inline bool sections_share_course(const Section *a, const Section *b) {
  return a->course && a->course == b->course && a->term == b->term;
}

/* Whether they are of one course, term and kind, so that a student may have only one of them. */
static inline bool sections_are_alternatives(const Section *a, const Section *b) {
  return sections_share_course(a, b) && a->kind == b->kind;
}

#endif
