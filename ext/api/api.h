/* The SQL surface: arguments in, outcomes and errors out. */
#ifndef ENROLL_API_H
#define ENROLL_API_H

#include "batch/batch.h"
#include "rush/rush.h"

/* All that the extension keeps for one connection. */
typedef struct Connection {
  Ledger ledger; /* first, so that its Db leads back here */
  RushState rush;
  Answer last_answer;
  Batch last_batch;
  int references; /* one for each function and table registered */
} Connection;

static inline Connection *connection_of(Db *db) {
  return (Connection *)db;
}

typedef struct Call Call;

typedef enum Effect {
  PURE,   /* of its arguments alone */
  TIDIES, /* a value for our own triggers */
  READS,  /* the database or the connection */
  SETS,   /* the connection alone */
  WRITES,
  DROPS /* writes, and gives up the seats that it is told to */
} Effect;

typedef struct Function {
  const char *name;
  int fewest, most; /* arguments */
  Effect effect;
  void (*run)(Call *call); /* sets the result, or leaves an error in call->db */
} Function;

/* The user data of a registered function. */
typedef struct Registration {
  Connection *connection;
  const Function *function;
} Registration;

/* One evaluation of a function. */
struct Call {
  sqlite3_context *context;
  const Function *function;
  Connection *connection;
  Ledger *ledger;
  Db *db;
  int argc;
  sqlite3_value **argv;
};

/* call.c */

PRIVATE void call_dispatch(sqlite3_context *context, int argc, sqlite3_value **argv);

/* Fails the call if a reader of value.h found a problem with this argument. True if all is well. */
PRIVATE bool call_accept(Call *call, int index, const char *name, const char *problem);
PRIVATE bool call_read_id(Call *call, int index, const char *name, char id[ID_SIZE]);

/* Takes over text from sqlite3_malloc(). */
PRIVATE void call_return_text(Call *call, char *text);

/* fault.c: hands db's error to SQLite with advice, and clears it */

PRIVATE void fault_to_function(Db *db, sqlite3_context *context, const char *name);
PRIVATE int fault_to_table(Db *db, sqlite3_vtab *table, const char *name);

/* caller.c: refuses a write that the statement around it would make unsafe or misleading */

PRIVATE void caller_check_function(Call *call);

/* Returns the text of the statement that is writing the table. */
PRIVATE const char *caller_check_table(Db *db, const char *table);

/* How often the running statements' own text calls the function. */
PRIVATE int caller_count_written(Db *db, const char *function);

/* The next statement that is running and calls the function, if one is given. Start from NULL. */
PRIVATE sqlite3_stmt *caller_next(Db *db, sqlite3_stmt *statement, const char *function);

/* Refuses `old.table` where old is attached: SQLite would ignore the name and use main's. */
PRIVATE void caller_check_schema_name(Db *db, const char *table);

/* caller_plan.c */

PRIVATE bool caller_is_compound(Call *call);
PRIVATE bool caller_wrote_every_site(Call *call);

/* Whether the call is written in a subquery that SQLite may have merged into a join. */
PRIVATE bool caller_may_join_the_call(Call *call);

/* Whether it may come upon seats or holds that are given out while it runs. */
PRIVATE bool caller_walks_a_roster(Call *call);

/* repeats.c */

/* Whether this run of the statement began with an accepted call of this function. */
PRIVATE bool repeats_has_seen(const Call *call);
PRIVATE void repeats_check(Call *call);

/* list.c */

typedef struct CodeList {
  Arena arena; /* for the caller to free */
  const char **codes;
  int count;
} CodeList;

PRIVATE void list_init(CodeList *list, Db *db);

/* Appends the codes in the argument called name, and returns how many. */
PRIVATE int list_read(CodeList *list, sqlite3_value *value, const char *name);

/* The functions and tables. */

PRIVATE void sql_enroll(Call *call);
PRIVATE void sql_unenroll(Call *call);
PRIVATE void sql_enroll_swap(Call *call);
PRIVATE void sql_enroll_all(Call *call);
PRIVATE void sql_enroll_change(Call *call);
PRIVATE void sql_enroll_hold(Call *call);
PRIVATE void sql_enroll_wait(Call *call);
PRIVATE void sql_enroll_can(Call *call);

PRIVATE void sql_enroll_init(Call *call);
PRIVATE void sql_enroll_batch(Call *call);
PRIVATE void sql_enroll_cancel(Call *call);
PRIVATE void sql_enroll_sweep(Call *call);
PRIVATE void sql_enroll_check(Call *call);
PRIVATE void sql_enroll_repair(Call *call);
PRIVATE void sql_enroll_config(Call *call);
PRIVATE void sql_enroll_clock(Call *call);

PRIVATE void sql_enroll_detail(Call *call);
PRIVATE void sql_enroll_message(Call *call);
PRIVATE void sql_enroll_version(Call *call);

PRIVATE void sql_enroll_parse(Call *call);
PRIVATE void sql_enroll_problem(Call *call);
PRIVATE void sql_enroll_validate(Call *call);
PRIVATE void sql_enroll_trim(Call *call);
PRIVATE void sql_enroll_rule_id(Call *call);

PRIVATE const sqlite3_module *seats_module(void);
PRIVATE const sqlite3_module *results_module(void);

/* seats_write.c */

enum {
  SEATS_LOP,
  SEATS_CAPACITY,
  SEATS_ENROLLED,
  SEATS_HELD,
  SEATS_WAITING,
  SEATS_REMAINING,
  SEATS_WIDTH
};

PRIVATE int seats_update(sqlite3_vtab *table, int argc, sqlite3_value **argv, i64 *rowid);

#endif
