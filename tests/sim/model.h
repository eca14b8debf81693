/*
** The model: a registrar's office small enough to keep in fixed arrays and to copy by assignment,
** which is all a transaction needs. It follows the reference, shares nothing with the engine and
** remembers nothing it could work out: every question is answered by counting again.
**
** Classes, students, courses, kinds, cohorts, pools and terms are numbers. Classes and students are
** numbered in the order of their ids.
*/
#ifndef SIM_MODEL_H
#define SIM_MODEL_H

#include <stdbool.h>
#include <stdint.h>

enum {
  CLASSES = 8,
  STUDENTS = 10,
  CROWD = 330, /* the students of a seed with long queues */
  COURSES = 4,
  KINDS = 3,
  COHORTS = 3,
  POOLS = 2,
  TERMS = 2,
  REASONS = 4,
  RULE_ROWS = 8, /* rows in each rule table */
  REQUESTS = 24, /* few enough request ids that they are often reused */
  LIST_LENGTH = 3,
  EVENTS = 4096, /* log rows that one operation may write */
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
typedef uint64_t Set;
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
  BLOCKED,
  CLOSED,
  MISSING_REQUISITE,
  SAME_COURSE,
  INCOMPLETE,
  TIME_CLASH,
  CREDIT_LIMIT,
  CREDIT_FLOOR,
  FULL,
  RESERVED,
  ENROLLED,
  DROPPED,
  CHANGED,
  HELD,
  WAITLISTED,
  INVALID, /* a word in a batch, an SQL error anywhere else */
  OUTCOMES,
  REJECTED /* by the user's schema: always an SQL error */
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
  LOG_SKIPPED,
  LOG_RENAMED,
  LOG_KINDS
} EventKind;

/* What `with` may name in enroll_detail(): a base below plus the thing's number. */
enum {
  WITH_NOTHING,
  WITH_CLASS,
  WITH_COURSE = WITH_CLASS + CLASSES,
  WITH_KIND = WITH_COURSE + COURSES,
  WITH_COHORT = WITH_KIND + KINDS,
  WITH_POOL = WITH_COHORT + COHORTS,
  WITH_REASON = WITH_POOL + POOLS,
  WITH_NEEDS = WITH_REASON + REASONS, /* plus a set of courses */
  WITH_END = WITH_NEEDS + (1 << COURSES)
};

typedef enum { ENROLL, UNENROLL, SWAP, ALL, CHANGE, HOLD, WAIT, OVERRIDE, FUNCTIONS } Function;

typedef struct {
  int count;
  int classes[CLASSES];
} List;

typedef struct {
  Function function;
  int student;
  List drops, adds;
  int seconds; /* of a hold */
  Set waived;  /* by an override */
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
  Set permitted;            /* the refusals that only a permit averted */
  bool replayed;
} Answer;

/* One student in one class. Only a hand-written client can leave a seat beside a hold or a wait. */
typedef struct {
  bool seated;
  bool offered;   /* the hold came from the queue */
  bool skipped;   /* the user's schema has rejected this waiter */
  int expires_at; /* of a hold, or 0 */
  int ticket;     /* orders the queue, or 0 */
} Place;

typedef struct {
  bool exists, cancelled;
  int capacity, con_lai;
  int freed; /* seats deleted by hand, less what was added to con_lai by hand for them */
  Place places[CROWD];
} Class;

/* A row of any rule table. Each table uses the fields that are its columns. */
typedef struct {
  bool used;
  int lop, student, course, cohort, kind;
  int group; /* a pool, a term or a block's reason */
  int other; /* a section's parent, or a rival */
  Set needs; /* a section's or pattern's kinds, a requisite's courses, or a meeting's weeks */
  int day;
  int from, to; /* minutes of a meeting, bounds of a window or block; `to` also ends a reserve */
  int amount;   /* half credits, seats, whether a record is a pass, or what a rival's view reads */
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
  BLOCK,
  POOL,
  POOLED,
  PATTERN,
  TERM,
  DEBT,  /* from here on the user's own tables, which block views read */
  RIVAL, /* whoever sits in `other` may not add `lop` */
  RULE_TABLES
} RuleTable;

/* `kind` is one of these in a requisite, an action in a window or block, and an Outcome in a permit. */
enum { PASSED, TAKEN, CONCURRENT };
enum { ADD, DROP };
enum { READS_ROSTER, READS_DANGKY };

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

/* What a log row's note says. */
typedef struct {
  enum {
    NO_NOTE,
    OVERRIDDEN,
    RESIZED, /* `from` may be NONE */
    EMPTIED, /* `to` is the class that it was merged into, or NONE */
    HAD_SEAT,
    HAD_HOLD,
    HAD_WAIT,
    MENDED,
    RENAMED,
    MERGED,
    CAUSE
  } kind;
  int from, to;
} Note;

typedef struct {
  int16_t kind, lop, student, request, actor;
  Set permitted;
  bool any_order; /* it may trade places with its neighbours that say the same */
  Note note;
} Event;

/* How the user's schema keeps barred students out of dangky. */
typedef enum { NO_BAR, BY_TRIGGER, BY_KEY, BY_DEFERRED_KEY, BARS } Bar;

typedef struct {
  int students; /* STUDENTS or CROWD */
  Bar bar;
  int now, actor; /* of the connection that is asking */
  bool previewing;
  Set grown;   /* the classes that have gained room and not yet woken those linked to them */
  Set closing; /* a class being merged, into which nobody is promoted */

  bool initialised;
  int offer_seconds;            /* or 0 */
  int max_credits, min_credits; /* half credits, or NONE */
  int tickets;
  bool barred[CROWD];
  Set promoted[CROWD]; /* the classes into which this batch has promoted each student */
  Set shielded[CROWD]; /* the same, by its earlier rows */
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
  List order;    /* of the adds, where there are several */
  bool holding;  /* the adds become holds */
  bool forecast; /* block views are not asked */
  Set ignored;   /* refusals that do not apply to this kind of call */
} Change;

/* The classes still to be settled, first in first out, each listed once. */
typedef struct {
  int count;
  int classes[CLASSES];
} Agenda;

/* Where the log rows of a change come from. */
typedef struct {
  int request;
  Note note;
  Set permitted;
  bool queued; /* the gain is a waiter's */
} Origin;

/* What enroll_merge() answers for one student. */
typedef struct {
  int student;
  Outcome outcome;
} Move;

typedef struct {
  int turns[CROWD]; /* given: the order in which seats, and then holds, are moved */
  Answer answer;
  int count;
  Move moves[2 * CROWD];
} Merge;

/* model_counts.c */
Set seats_of(const Model *model, int student);
Set holds_of(const Model *model, int student);
Set waits_of(const Model *model, int student);
int count_in(const Model *model, int lop, Set (*classes_of)(const Model *, int));
int position_of(const Model *model, int lop, int student);
int count_taken(const Model *model, int lop);
int room_in(const Model *model, int lop);
int con_lai_due(const Model *model, int lop);
int free_seats(const Model *model, int lop);
bool has_lost_seats(const Model *model, int lop);
const Row *row_of(const Model *model, RuleTable table, int lop);
Set classes_in(const Model *model, RuleTable table, int group);
Set classes_of_course(const Model *model, int course);
Set classes_of_kind(const Model *model, int course, int kind);
Set kinds_of(const Model *model, Set classes);
bool has_patterns(const Model *model, int course);
Set term_of(const Model *model, int lop);
Set siblings_of(const Model *model, int lop);
const Row *pool_of(const Model *model, int lop);
int room_in_pool(const Model *model, const Row *pool);

/* model_rules.c */
Answer answer_of(Outcome outcome, int lop);
Answer judge(const Model *model, const Change *change); /* ENROLLED if no rule objects */
int last_chance(const Model *model, Change change, int end);
Set broken_rules(const Model *model);

/* model_links.c */
Set linked_to(const Model *model, int lop);
bool can_add_with_links(const Model *model, int lop, int student);
bool can_complete(const Model *model, int lop, int student);

/* model_ledger.c */
void put_on(Agenda *agenda, int lop);
void log_event(Model *model, EventKind kind, int lop, int student, Origin origin);
void allow_any_order(Model *model, int first);
Origin origin_of(int request, const Answer *verdict);
void catch_up(Model *model, int lop);
int withheld_seats(const Model *model, int lop);
void recount(Model *model, int lop, int withheld);
void give_up(Model *model, int lop, int student, Origin origin, Agenda *agenda);
void apply(Model *model, const List *drops, const Change *change, Place gain, Origin origin,
           Agenda *agenda);
Set left_behind(const Model *model, int lop, int student);
Change move_to(const Model *model, int lop, int student);
bool is_eligible(const Model *model, int lop, int student);
bool leaves_incomplete(const Model *model, Change change);
bool rejects(const Model *model, int student, Place gain);
bool promote(Model *model, int lop, int student, int request, Agenda *agenda);
bool has_expired(const Model *model, int lop, int student);
int expire(Model *model, int lop);
int settle(Model *model, Agenda *agenda);

/* model_calls.c */
void copy_model(Model *copy, const Model *model);
Answer model_call(Model *model, const Call *call);
Answer model_preview(const Model *model, const Call *call);
void model_shield(Model *model, bool batch_goes_on);
int model_remaining(const Model *model, int lop);

/* model_staff.c */
void model_init(Model *model);
int model_sweep(Model *model);
int model_repair(Model *model);
int model_cancel(Model *model, int lop);
void model_merge(Model *model, int old, int new, Merge *merge);
void model_add_class(Model *model, int lop, int capacity);
bool model_resize(Model *model, int lop, int capacity);
void model_rename(Model *model, int old, int new);
bool model_remove_class(Model *model, int lop);

#endif
