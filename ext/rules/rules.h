/* May this student have this timetable? The rules only read. */
#ifndef ENROLL_RULES_H
#define ENROLL_RULES_H

#include "rules/catalog.h"
#include "rules/outcome.h"

typedef enum Standing { ABSENT, HOLDING, SEATED } Standing;

/* A moment of a change, to index Entry.at. */
typedef enum Moment { BEFORE, AFTER } Moment;

/* One class in a student's timetable, before and after the change. */
typedef struct Entry {
  const char *code;
  const Section *section; /* NULL when no rule table has rows */
  Standing at[2];
  i64 free; /* the class's free seats, if the change touches it */
  const i64
      *reserve_use;    /* seats taken under each of section->reserves; NULL if none is in force */
  struct Place *place; /* the ledger's own; rules never look inside */
} Entry;

typedef struct Change {
  Db *db;
  const Catalog *catalog; /* NULL when no rule table has rows */
  bool has_permits;       /* enroll_permit has rows */
  const char *student;
  const Profile *profile;
  i64 now;
  Entry *entries; /* those that change, in the caller's order, then the rest of the timetable */
  int count;
} Change;

typedef struct Verdict {
  Outcome refusal;  /* OUTCOME_NONE if the change may go ahead */
  const char *lop;  /* the class refused */
  const char *with; /* what stands in its way, if that has a name */
} Verdict;

/* Sets of rules, by their refusals. */
#define RULE(refusal) (1U << (refusal))
#define ALL_RULES (~0U)

/* The first objection among these rules. */
PRIVATE Verdict rules_judge(const Change *change, unsigned rules);

/* The rest is for the rules themselves. Each returns true if it objects, and names the classes. */

#define FOR_EACH_ENTRY(entry, change)                                                              \
  for (const Entry *(entry) = (change)->entries; (entry) < (change)->entries + (change)->count;    \
       (entry)++)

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

static inline bool object(Verdict *verdict, const Entry *entry, const char *with) {
  verdict->lop = entry->code;
  verdict->with = with;
  return true;
}

PRIVATE bool permit_waives(const Change *change, const Entry *entry, Outcome refusal);
PRIVATE bool is_added_by_permit(const Change *change, const Entry *entry, Outcome refusal);
PRIVATE bool profile_is_of(const Profile *profile, const char *cohort);

/* A seat that another class depends on: in this class, or in this course and, if given, kind. */
typedef struct Need {
  const Section *section;
  const Course *course;
  const MapNode *kind;
} Need;

/* The first entry that is a seat meeting the need at that moment, or NULL. */
PRIVATE const Entry *need_met_by(const Change *change, Need need, Moment moment);

PRIVATE bool window_objects(const Change *change, Verdict *verdict);
PRIVATE bool requisite_objects(const Change *change, Verdict *verdict);
PRIVATE bool same_course_objects(const Change *change, Verdict *verdict);
PRIVATE bool linked_objects(const Change *change, Verdict *verdict);
PRIVATE bool clash_objects(const Change *change, Verdict *verdict);
PRIVATE bool credits_objects(const Change *change, Verdict *verdict);
PRIVATE bool full_objects(const Change *change, Verdict *verdict);
PRIVATE bool reserve_objects(const Change *change, Verdict *verdict);

/* The seats of a class still kept for cohorts. */
typedef struct Kept {
  i64 seats;
  uint64_t cohorts;   /* reserve_bit() of each cohort that has some */
  const char *cohort; /* the first of them */
  bool for_student;   /* some are for the profile that was asked about */
} Kept;

/* profile may be NULL. */
PRIVATE Kept reserve_kept(const Section *section, const i64 *use, i64 now, const Profile *profile);

/* Which of the section's reserves is for this student's cohort, or -1. */
PRIVATE int reserve_index(const Section *section, const Profile *profile);

static inline uint64_t reserve_bit(int index) {
  return index < 0 ? 0 : (uint64_t)1 << (index % 64);
}

#endif
