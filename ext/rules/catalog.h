/*
** The rule rows about classes and courses, parsed once and kept by the connection.
**
** Triggers redraw enroll_state.stamp at every change to a rule. The stamp is random, so one seen
** before means the same rules, even after a rollback or another connection's commit.
*/
#ifndef ENROLL_CATALOG_H
#define ENROLL_CATALOG_H

#include "db/map.h"
#include "rules/field.h"

#define NEVER INT64_MAX

typedef struct Requisite {
  struct Requisite *next;
  const struct Course *needs;
  RequisiteKind kind;
  const char *name; /* of that course */
} Requisite;

typedef struct Course {
  MapNode node;
  bool loaded; /* a course that is only named by a requisite is not */
  i64 credits;
  Requisite *requisites;
} Course;

typedef struct Meeting {
  struct Meeting *next;
  int day, starts, ends;
  uint64_t weeks;
} Meeting;

typedef struct Window {
  struct Window *next;
  const char *cohort; /* NULL for any */
  bool for_drops;
  i64 opens_at, closes_at;
} Window;

typedef struct Reserve {
  struct Reserve *next;
  const char *cohort;
  i64 seats, until;
} Reserve;

typedef struct NeededKind {
  struct NeededKind *next;
  const MapNode *kind;
  const char *name;
} NeededKind;

/*
** All that the rules say of one class. Classes, courses and kinds compare by address. An answer
** names them as the rule's own row does, since a map keeps whichever spelling it met first.
*/
typedef struct Section {
  MapNode node;
  struct Section *same_as; /* when the key is only another spelling */
  bool exists;             /* in lop */
  bool loaded;             /* a class that is only named as a parent is not */
  const Course *course;    /* NULL with no row in enroll_section */
  const char *course_name;
  const MapNode *kind;
  const struct Section *parent;
  NeededKind *needs;
  Meeting *meetings;
  unsigned days; /* a bit for each day on which it meets */
  Window *windows;
  Reserve *reserves;
  int reserve_count;
} Section;

typedef struct Catalog {
  Db *db;
  Arena arena;
  bool loaded;
  i64 stamp;
  unsigned generation; /* of the schema it was read under */
  unsigned tables;     /* a bit for each RuleTableId up to TABLE_RESERVE that has rows */
  bool has_permits;
  i64 max_credits; /* the setting, or FIELD_NULL */
  Map sections, courses, kinds;
  Window *windows;               /* those that cover every class */
  i64 last_boundary, calm_until; /* no window or reserve boundary lies between these */
} Catalog;

/* What enroll_student says of one student. */
typedef struct Profile {
  const char *cohort;
  i64 max_credits; /* FIELD_NULL for no limit */
} Profile;

/* Makes the catalog that of this stamp. Pointers into it last until the next call. */
PRIVATE void catalog_sync(Catalog *catalog, Db *db, i64 stamp, bool codes_ignore_case);
PRIVATE void catalog_free(Catalog *catalog);

static inline bool catalog_has(const Catalog *catalog, RuleTableId table) {
  return catalog->tables >> table & 1;
}

/* NULL only after an error. */
PRIVATE const Section *catalog_section(Catalog *catalog, const char *code);
PRIVATE const Profile *catalog_read_profile(Catalog *catalog, Arena *arena, const char *student);

/* Changes when a rule or a setting does, and when a window or reserve boundary passes. */
PRIVATE i64 catalog_epoch(Catalog *catalog, i64 now);

static inline const char *section_code(const Section *section) {
  return map_key(&section->node);
}

/* Whether they are of one course and one kind, so that a student may have only one of them. */
static inline bool sections_are_alternatives(const Section *a, const Section *b) {
  return a->course && a->course == b->course && a->kind == b->kind;
}

#endif
