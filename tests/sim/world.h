/*
** One seed's world: a database with its connections, the model beside it, and the dice. An
** operation draws something to do, does it to both, and compares the answers.
*/
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include "model.h"
#include "script.h"

enum { SAVEPOINTS = 4, OPERATIONS_MAX = 40, MINUTE = 60, START_TIME = 1800000000 };

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define ONE_OF(world, array) ((array)[draw(world, COUNT_OF(array))])

/* A way to declare an id column. */
typedef struct {
  const char *declaration;
  const char *alias;  /* another spelling of an id that the column takes for the same, or NULL */
  const char *normal; /* SQL that turns any spelling in a column back into the usual one */
  bool numeric;       /* ids are digits alone */
  int first;          /* the number in the first id */
} IdType;

typedef struct {
  const IdType *type;
  const char *prefix, *lower_prefix;
  int in_play; /* fewer ids meet more often */
} Ids;

/* How often each thing happened, over all seeds. */
typedef struct {
  long outcomes[OUTCOMES];
  long events[LOG_KINDS];
  long replays, busy, base_calls, rush_calls, own_name_calls, rejections, merges, plans;
} Tally;

typedef struct {
  Script script;
  Tally *tally;
  uint64_t dice;

  /* What this seed is like. */
  Ids classes, students;
  Set rule_tables;
  bool wal, foreign_keys, recursive_triggers;
  bool never_initialised, own_names;
  bool keyed_classes; /* a foreign key ties each seat to its class's code */
  bool rush;          /* and so the real clock: a fixed one would keep calls out of the queue */
  int compare_period; /* reading the state could hide a stale cache, so some seeds seldom do */
  int weights[OPERATIONS_MAX];

  int clocks[CLIENTS], actors[CLIENTS];
  int writer;  /* the connection in a transaction, or NONE */
  bool locked; /* it certainly holds the write lock */
  int reader;  /* the connection that holds an old snapshot, or NONE */
  int depth;   /* savepoints within the transaction */

  Model latest;                /* with the writer's changes */
  Model saved[1 + SAVEPOINTS]; /* what is committed, then each savepoint */
  Model snapshot;              /* what the reader sees */
  Model *model;                /* which of them the current connection sees */
} World;

/* words.c */
extern const char *const outcome_words[OUTCOMES], *const event_words[LOG_KINDS];
extern const char *const course_names[COURSES], *const kind_names[KINDS],
                                                    *const cohort_names[COHORTS];
extern const char *const pool_names[POOLS], *const term_names[TERMS], *const reason_names[REASONS];
const char *alternatives_of(Set courses);
const char *actor_name(int actor);
const char *name_of(const Ids *ids, int number);
const char *stored_id(World *world, const Ids *ids, int number);
const char *typed_id(World *world, const Ids *ids, int number);
const char *typed_class(World *world, int lop);
const char *typed_time(World *world, int time);
const char *request_name(int request);
const char *draw_bad_id(World *world);

/* world.c */
int draw(World *world, int bound);
bool one_in(World *world, int odds);
int draw_class(World *world);
int draw_existing_class(World *world); /* or NONE */
int draw_student(World *world);
void use_connection(World *world, int on);
void set_clock(World *world, int on, int time);
void world_open(World *world, const char *library, int seed, Tally *tally);
void world_step(World *world);
void world_finish(World *world);

/* schema.c */
void create_tables(World *world);
void create_block_views(World *world);

/* compare.c */
const char *student_column(const World *world);
void compare_detail(World *world, const Answer *answer);
void compare_log(World *world);
void notice_returned_seats(World *world);
void compare_state(World *world);
void compare_audit(World *world);

/* calls.c */
Function draw_function(World *world);
Call draw_call(World *world, Function function);
void seat_call(World *world);
void resend_request(World *world);
void blocked_call(World *world);
void bad_call(World *world);
void ask_can(World *world);
void run_batch(World *world);
void run_for_many(World *world, Call call, int students);
const char *counts_sql(const char *query, Function function);
const char *counts_rows(const int counts[OUTCOMES]);

/* crowd.c */
void run_crowd(World *world);
void jam_queue(World *world);

/* courses.c */
void take_courses(World *world);
void ask_options(World *world);

/* registrar.c */
void initialise(World *world);
void resize(World *world, int lop, int capacity); /* after enroll_init() */
void change_capacity(World *world);
void remove_class(World *world);
void cancel_class(World *world);
void merge_classes(World *world);
void rename_class(World *world);
void change_actor(World *world);
void sweep(World *world);
void repair(World *world);
void configure(World *world);
void prune(World *world);
void ask_constants(World *world);

/* by_hand.c */
void enroll_by_hand(World *world);
void drop_by_hand(World *world);
void move_by_hand(World *world);
void transfer_by_hand(World *world);
void edit_count_by_hand(World *world);
void bar_student(World *world);
void change_schema(World *world);

/* rule_rows.c */
void change_rule(World *world);
void make_clash(World *world, int one, int other);

/* batch_property.c */
long check_batches(World *world, bool large); /* returns the rows it sent */

#endif
