/* One student's change as the rules see it, and the questions that several rules ask of it. */
#ifndef ENROLL_CHANGE_H
#define ENROLL_CHANGE_H

#include "rules/catalog.h"
#include "rules/outcome.h"
#include "rules/reserve.h"

/* The values rise with what the student has, and are compared by size. */
typedef enum Standing { ABSENT = 0, HOLDING = 1, SEATED = 2 } Standing;

/* A moment of a change, to index Entry.at. */
typedef enum Moment { BEFORE, AFTER } Moment;

/* One class in a student's timetable, before and after the change. */
typedef struct Entry {
  const char *code;
  const Section *section; /* NULL when no rule table about classes has rows */
  Standing at[2];
  /* The rest is known only if the change touches the class. */
  bool cancelled;
  i64 free, pool_free; /* seats, in the class and in its pool */
  Kept pool_kept;      /* those of the pool that the reserves of its classes keep */
  const i64
      *reserve_use;    /* seats taken under each of section->reserves; NULL if none is in force */
  struct Place *place; /* the engine's own; rules never look inside */
} Entry;

/* A view named enroll_block_…. */
typedef struct BlockView {
  struct BlockView *next;
  const char *name;
  const char *sql; /* its name, with its schema and quotes */
  bool scans;      /* it has no index that ignores case, as the ids do */
} BlockView;

typedef struct Change {
  Db *db;
  Arena *arena;      /* for the texts of a verdict */
  Catalog *catalog;  /* NULL before enroll_init() */
  bool has_sections; /* entries is the whole timetable, and each has its section */
  BlockView *views;
  const char *student;
  bool student_ignores_case;
  const Profile *profile; /* NULL without sections */
  i64 now;
  unsigned waived; /* RULE() of each refusal that an override waives */
  Entry *entries;  /* those that change, in the caller's order, then the rest of the timetable */
  int count;
  const Entry *asked;  /* the one that a block view is being asked about, or NULL */
  const char *permits; /* those that the rules have relied on, in words, or NULL */
} Change;

typedef struct Verdict {
  Outcome refusal;  /* OUTCOME_NONE if the change may go ahead */
  const char *lop;  /* the class refused */
  const char *with; /* what stands in its way, if that has a name */
  i64 since;        /* when a refusal that came with time began, or 0 */
  i64 until;        /* when a block ends, perhaps NEVER; 0 if it could end unannounced */
} Verdict;

/* Sets of rules, by their refusals. */
#define RULE(refusal) (1U << (refusal))
#define ALL_RULES (~0U)
_Static_assert(OUTCOME_COUNT <= 32, "a set of rules fits an unsigned");

#define FOR_EACH_ENTRY(entry, change)                                                              \
  for (const Entry *(entry) = (change)->entries; (entry) < (change)->entries + (change)->count;    \
       (entry)++)

/* It takes a seat that the student did not have or hold. */
static inline bool entry_arrives(const Entry *entry) {
  return entry->at[BEFORE] == ABSENT && entry->at[AFTER] != ABSENT;
}

/* It arrives, or a hold on it is confirmed. */
static inline bool entry_gains(const Entry *entry) {
  return entry->at[AFTER] > entry->at[BEFORE];
}

static inline bool entry_loses_seat(const Entry *entry) {
  return entry->at[BEFORE] == SEATED && entry->at[AFTER] != SEATED;
}

/* The seats that the change has taken from this entry's pool once it has made its drops, and its adds up to this one. */
static inline i64 pool_growth(const Change *change, const Entry *entry) {
  const Pool *pool = entry->section ? entry->section->pool : NULL;
  i64 growth = 0;
  if (!pool) return 0;
  FOR_EACH_ENTRY (other, change) {
    if (other->section->pool != pool) continue;
    growth += other <= entry && entry_arrives(other);
    growth -= other->at[BEFORE] != ABSENT && other->at[AFTER] == ABSENT;
  }
  return growth;
}

/* Returns true, so that a rule can object and return in one line. */
static inline bool object(Verdict *verdict, const Entry *entry, const char *with) {
  verdict->lop = entry->code;
  verdict->with = with;
  return true;
}

/* Whether an override, or a permit on this entry, waives the refusal. entry may be NULL. */
PRIVATE bool permit_waives(Change *change, const Entry *entry, Outcome refusal);

static inline bool is_added_by_permit(Change *change, const Entry *entry, Outcome refusal) {
  return entry_gains(entry) && permit_waives(change, entry, refusal);
}

/* A seat that another class depends on: in this class, or in this course, term and any given kind. */
typedef struct Need {
  const Section *section;
  const Name *course, *term, *kind;
} Need;

/* The first entry that is a seat meeting the need at that moment, or NULL. */
static inline const Entry *need_met_by(const Change *change, Need need, Moment moment) {
  FOR_EACH_ENTRY (entry, change) {
    const Section *section = entry->section;
    bool fits = need.section
                    ? section == need.section
                    : section->course && section->course->name == need.course &&
                          section->term == need.term && (!need.kind || section->kind == need.kind);
    if (fits && entry->at[moment] == SEATED) return entry;
  }
  return NULL;
}

#endif
