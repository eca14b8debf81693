/*
** The model: a registrar's office small enough to keep in fixed arrays and to copy by assignment,
** which is all a transaction needs. It follows the reference, shares nothing with the engine and
** remembers nothing it could work out: every question is answered by counting again.
**
** Classes, students, courses, kinds and cohorts are numbers. Classes are numbered in code order.
*/
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include <stdbool.h>
#include <stdint.h>

enum {
  CLASSES = 8,
  STUDENTS = 10,
  COURSES = 4,
  KINDS = 3,
  COHORTS = 3,
  RULE_ROWS = 8, /* rows in each rule table */
  REQUESTS = 24, /* few enough request ids that they are often reused */
  LIST_LENGTH = 3,
  EVENTS = 1024, /* log rows that one operation may write */
  NONE = -1      /* NULL, in any column */
};

#define EACH(index, count) for (int(index) = 0; (index) < (count); (index)++)

static inline int smaller(int one, int other) {
  return one < other ? one : other;
}

static inline int larger(int one, int other) {
  return one > other ? one : other;
}

/* A set of small numbers. */
typedef uint32_t Set;
#define ONLY(member) ((Set)1 << (member))
#define HAS(set, member) (((set)&ONLY(member)) != 0)
#define EACH_OF(index, set)                                                                        \
  EACH (index, CLASSES)                                                                            \
    if (HAS(set, index))

/* Refusals come first, in their order of precedence. */
typedef enum {
  NO_SUCH_CLASS,
  NOT_ENROLLED,
  ALREADY_ENROLLED,
  ALREADY_WAITLISTED,
  CLOSED,
  MISSING_REQUISITE,
  SAME_COURSE,
  INCOMPLETE,
  TIME_CLASH,
  CREDIT_LIMIT,
  FULL,
  RESERVED,
  ENROLLED,
  DROPPED,
  CHANGED,
  HELD,
  WAITLISTED,
  INVALID, /* a word in a batch, an SQL error anywhere else */
  OUTCOMES
} Outcome;

typedef enum {
  LOG_ENROLLED,
  LOG_DROPPED,
  LOG_HELD,
  LOG_RELEASED,
  LOG_EXPIRED,
  LOG_WAITLISTED,
  LOG_LEFT,
  LOG_PROMOTED,
  LOG_OFFERED,
  LOG_CANCELLED,
  LOG_CAPACITY,
  LOG_REMOVED,
  LOG_REPAIRED,
  LOG_KINDS
} EventKind;

/* What `with` may name in enroll_detail(): a base below plus the thing's number. */
enum {
  WITH_NOTHING,
  WITH_CLASS,
  WITH_COURSE = WITH_CLASS + CLASSES,
  WITH_KIND = WITH_COURSE + COURSES,
  WITH_COHORT = WITH_KIND + KINDS,
  WITH_END = WITH_COHORT + COHORTS
};

typedef enum { ENROLL, UNENROLL, SWAP, ALL, CHANGE, HOLD, WAIT, FUNCTIONS } Function;

typedef struct {
  int count;
  int classes[LIST_LENGTH];
} List;

typedef struct {
  Function function;
  int student;
  List drops, adds;
  int seconds; /* of a hold */
  int request; /* or NONE */
} Call;

/*
** When one word applies for several reasons the reference lets the engine name any of them, so an
** answer keeps them all: blame[class] is the set of things that may be named with that class.
*/
typedef struct {
  Outcome outcome;
  Set blame[CLASSES];
  int position, expires_at; /* 0 where they do not apply */
  int ticket;               /* whose position that is */
  bool replayed;
} Answer;

/* One student in one class. Only a hand-written client can leave a seat beside a hold or a wait. */
typedef struct {
  bool seated;
  bool offered;   /* the hold came from the queue */
  int expires_at; /* of a hold, or 0 */
  int ticket;     /* orders the queue, or 0 */
} Place;

typedef struct {
  bool exists, cancelled;
  int capacity, con_lai;
  int freed; /* seats deleted by hand, less what was added to con_lai by hand for them */
  Place places[STUDENTS];
} Class;

/* A row of any rule table. Each table uses the fields that are its columns. */
typedef struct {
  bool used;
  int lop, student, course, cohort, kind;
  int other; /* a section's parent, or the course that a requisite needs */
  Set needs; /* a section's kinds, or a meeting's weeks */
  int day;
  int from, to; /* minutes of a meeting, bounds of a window; `to` also ends a reserve */
  int amount;   /* half credits, reserved seats, or whether a record is a pass */
} Row;

typedef enum {
  SECTION,
  MEETING,
  COURSE,
  STUDENT,
  REQUISITE,
  RECORD,
  WINDOW,
  RESERVE,
  PERMIT,
  RULE_TABLES
} RuleTable;

/* `kind` is one of these in a requisite, an action in a window, and an Outcome in a permit. */
enum { PASSED, TAKEN, CONCURRENT };
enum { ADD, DROP };

#define EACH_ROW(row, model, table)                                                                \
  for (const Row *(row) = (model)->rules[table]; (row) < (model)->rules[table] + RULE_ROWS;        \
       (row)++)                                                                                    \
    if ((row)->used)

typedef struct {
  bool used;
  int at;
  Call call;
  Answer answer;
} Request;

typedef struct {
  int8_t kind, lop, student, request;
  bool any_order; /* it may trade places with its neighbours that say the same */
} Event;

typedef struct {
  bool initialised;
  int now;
  int offer_seconds; /* or 0 */
  int max_credits;   /* half credits, or NONE */
  int tickets;
  Class classes[CLASSES];
  Row rules[RULE_TABLES][RULE_ROWS];
  Request requests[REQUESTS];
  int logged;      /* log rows before those in `events` */
  int event_count; /* the caller moves these into `logged` once it has compared them */
  Event events[EVENTS];
} Model;

/* A change to one student's timetable, as the rules see it. */
typedef struct {
  int student;
  Set drops, adds;
  bool holding; /* the adds become holds */
  Set ignored;  /* refusals that do not apply to this kind of call */
} Change;

/* model_rules.c */
Answer answer_of(Outcome outcome, int lop);
Set seats_of(const Model *model, int student);
Set holds_of(const Model *model, int student);
Set waits_of(const Model *model, int student);
Set siblings_of(const Model *model, int lop);
int count_in(const Model *model, int lop, Set (*classes_of)(const Model *, int));
int count_taken(const Model *model, int lop);
int room_in(const Model *model, int lop);
int con_lai_due(const Model *model, int lop);
int free_seats(const Model *model, int lop);
Answer judge(const Model *model, const Change *change); /* ENROLLED if no rule objects */
int last_chance(const Model *model, Change change, int end);
Set broken_rules(const Model *model);

/* model_ledger.c */
int position_of(const Model *model, int lop, int student);
void catch_up(Model *model, int lop);
Answer model_call(Model *model, const Call *call);
void model_init(Model *model);
int model_remaining(const Model *model, int lop);
int model_sweep(Model *model);
bool has_lost_seats(const Model *model, int lop);
int model_repair(Model *model);
int model_cancel(Model *model, int lop);
void model_add_class(Model *model, int lop, int capacity);
bool model_resize(Model *model, int lop, int capacity);
bool model_remove_class(Model *model, int lop);

#endif
