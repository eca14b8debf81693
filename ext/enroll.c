/* The entry point, and the list of everything that it registers. */
#include "enroll.h"
#include "api/applicant.h"
#include "api/arguments.h"
#include "api/functions.h"
#include "api/options_table.h"
#include "api/results.h"
#include "api/roster.h"
#include "api/seats.h"
#include "api/temp_view.h"
#include "db/feed.h"
#include "db/guard.h"
#include "db/host.h"

SQLITE_EXTENSION_INIT1

/* A function that changes a student's seats: its arguments, and then perhaps a request id. */
/* clang-format off */
#define SEAT_FUNCTION(name, argc, verb, ...) \
  {name, argc, (argc) + 1, WRITES, sql_change_seats, &(const Signature){verb, {__VA_ARGS__}}}
/* clang-format on */

static const Function functions[] = {
    SEAT_FUNCTION("enroll", 2, VERB_ENROLL, {"lop", argument_add}, {"sv", argument_student}),
    SEAT_FUNCTION("unenroll", 2, VERB_UNENROLL, {"lop", argument_drop}, {"sv", argument_student}),
    SEAT_FUNCTION("enroll_swap", 3, VERB_SWAP, {"old", argument_drop}, {"new", argument_add},
                  {"sv", argument_student}),
    SEAT_FUNCTION("enroll_all", 2, VERB_ALL, {"classes_json", argument_add_list},
                  {"sv", argument_student}),
    SEAT_FUNCTION("enroll_change", 3, VERB_CHANGE, {"drop_json", argument_drop_list},
                  {"add_json", argument_add_list}, {"sv", argument_student}),
    SEAT_FUNCTION("enroll_hold", 3, VERB_HOLD, {"lop", argument_add}, {"sv", argument_student},
                  {"seconds", argument_seconds}),
    SEAT_FUNCTION("enroll_wait", 2, VERB_WAIT, {"lop", argument_add}, {"sv", argument_student}),
    SEAT_FUNCTION("enroll_override", 5, VERB_OVERRIDE, {"drop_json", argument_drop_list},
                  {"add_json", argument_add_list}, {"sv", argument_student},
                  {"rules_json", argument_rules}, {"reason", argument_reason}),
    SEAT_FUNCTION("enroll_courses", 2, VERB_COURSES, {"wishes_json", argument_wishes},
                  {"sv", argument_student}),
    {"enroll_can", 2, 2, READS, sql_enroll_can, NULL},
    {"enroll_can_change", 3, 3, READS, sql_enroll_can_change, NULL},
    {"enroll_plan", 2, 2, READS, sql_enroll_plan, NULL},
    {"enroll_allocate", 1, 1, WRITES, sql_enroll_allocate, NULL},
    {"enroll_detail", 0, 0, READS, sql_enroll_detail, NULL},
    {"enroll_message", 2, 3, PURE, sql_enroll_message, NULL},
    {"enroll_init", 0, 1, WRITES, sql_enroll_init, NULL},
    {"enroll_batch", 1, 2, WRITES, sql_enroll_batch, NULL},
    {"enroll_cancel", 1, 1, WRITES, sql_enroll_cancel, NULL},
    {"enroll_merge", 2, 2, WRITES, sql_enroll_merge, NULL},
    {"enroll_sweep", 0, 0, WRITES, sql_enroll_sweep, NULL},
    {"enroll_check", 0, 0, READS, sql_enroll_check, NULL},
    {"enroll_repair", 0, 0, WRITES, sql_enroll_repair, NULL},
    {"enroll_config", 1, 1, READS, sql_enroll_config, NULL},
    {"enroll_config", 2, 2, WRITES, sql_enroll_config, NULL},
    {"enroll_clock", 0, 0, READS, sql_enroll_clock, NULL},
    {"enroll_clock", 1, 1, SETS, sql_enroll_clock, NULL},
    {"enroll_actor", 0, 0, READS, sql_enroll_actor, NULL},
    {"enroll_actor", 1, 1, SETS, sql_enroll_actor, NULL},
    {"enroll_applicant", 0, 0, TIDIES, sql_enroll_applicant, NULL},
    {"enroll_parse", 2, 2, PURE, sql_enroll_parse, NULL},
    {"enroll_problem", 1, 1 + FIELDS_MAX, PURE, sql_enroll_problem, NULL},
    {"enroll_validate", 3, 1 + FIELDS_MAX, PURE, sql_enroll_validate, NULL},
    {"enroll_temp_view", 2, 2, SETS, sql_enroll_temp_view, NULL},
    {"enroll_trim", 1, 1, PURE, sql_enroll_trim, NULL},
    {"enroll_rule_id", 1, 1, TIDIES, sql_enroll_rule_id, NULL},
    {"enroll_version", 0, 0, PURE, sql_enroll_version, NULL}, /* last: it marks a complete load */
};

const Function *function_named(const Token *name, const Function *previous) {
  const Function *function = previous ? previous + 1 : functions;
  for (; function < functions + COUNT_OF(functions); function++) {
    if (token_names(name, function->name)) return function;
  }
  return NULL;
}

static const struct {
  const char *name;
  const sqlite3_module *(*module)(void);
} virtual_tables[] = {
    {"seats", seats_module},
    {"enroll_results", results_module},
    {"enroll_guard", guard_module},
    {"enroll_anchor", anchor_module},
    {"enroll_feed", feed_module},
    {"enroll_roster", roster_module},
    {"enroll_options", options_module},
};

/* One allocation, freed when SQLite has dropped the last thing registered with it. */
typedef struct Extension {
  Connection connection;
  Registration registrations[COUNT_OF(functions)];
} Extension;

static void release_connection(void *argument) {
  Connection *connection = argument;
  if (--connection->references > 0) return;
  batch_free(&connection->last_batch);
  arena_free(&connection->last_plan);
  rush_close(&connection->rush);
  ledger_free(&connection->ledger);
  sqlite3_free(connection);
}

static void release_registration(void *registration) {
  release_connection(((Registration *)registration)->connection);
}

/* SQLite calls the destructor itself when a registration fails. */
static int register_function(sqlite3 *handle, Registration *registration) {
  static const int flags[] = {
      [PURE] = SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS,
      [TIDIES] = SQLITE_INNOCUOUS,
      [READS] = 0,
      [SETS] = SQLITE_DIRECTONLY,
      [WRITES] = SQLITE_DIRECTONLY,
  };
  const Function *function = registration->function;
  int rc = SQLITE_OK;
  for (int argc = function->fewest; rc == SQLITE_OK && argc <= function->most; argc++) {
    registration->connection->references++;
    rc = sqlite3_create_function_v2(handle, function->name, argc,
                                    SQLITE_UTF8 | flags[function->effect], registration,
                                    call_dispatch, NULL, NULL, release_registration);
  }
  return rc;
}

static int register_all(sqlite3 *handle, Extension *extension) {
  Connection *connection = &extension->connection;
  int rc = SQLITE_OK;
  for (int i = 0; rc == SQLITE_OK && i < COUNT_OF(virtual_tables); i++) {
    connection->references++;
    rc = sqlite3_create_module_v2(handle, virtual_tables[i].name, virtual_tables[i].module(),
                                  connection, release_connection);
  }
  for (int i = 0; rc == SQLITE_OK && i < COUNT_OF(functions); i++) {
    extension->registrations[i] = (Registration){connection, &functions[i]};
    rc = register_function(handle, &extension->registrations[i]);
  }
  return rc;
}

/* SQLite unloads the library after a failed load, so nothing may be left pointing into it. */
static void unregister_all(sqlite3 *handle) {
  for (int i = 0; i < COUNT_OF(virtual_tables); i++) {
    (void)sqlite3_create_module(handle, virtual_tables[i].name, NULL, NULL);
  }
  for (const Function *function = functions; function < functions + COUNT_OF(functions);
       function++) {
    for (int argc = function->fewest; argc <= function->most; argc++) {
      (void)sqlite3_create_function(handle, function->name, argc, SQLITE_UTF8, NULL, NULL, NULL,
                                    NULL);
    }
  }
}

/* SQLITE_OK if the extension is loaded, SQLITE_ERROR if not. Loading again would lose its state. */
static int probe_loaded(sqlite3 *handle) {
  sqlite3_stmt *statement = NULL;
  int rc = sqlite3_prepare_v2(handle, "SELECT enroll_version()", -1, &statement, NULL);
  sqlite3_finalize(statement);
  /* An error left behind would fail sqlite3_open() for an automatic extension. */
  int cleared = sqlite3_exec(handle, "", NULL, NULL, NULL);
  return cleared != SQLITE_OK ? cleared : rc == SQLITE_OK || rc == SQLITE_NOMEM ? rc : SQLITE_ERROR;
}

#ifdef _WIN32
__declspec(dllexport)
#else
__attribute__((visibility("default")))
#endif
    int sqlite3_enroll_init(sqlite3 *handle, char **error, const sqlite3_api_routines *api) {
  if (!host_adopt(api, error)) return SQLITE_ERROR;
  int rc = probe_loaded(handle);
  if (rc != SQLITE_ERROR) return rc;

  Extension *extension = sqlite3_malloc(sizeof *extension);
  if (!extension) return SQLITE_NOMEM;
  memset(extension, 0, sizeof *extension);
  ledger_init(&extension->connection.ledger, handle);
  extension->connection.references = 1;
  rc = register_all(handle, extension);
  if (rc != SQLITE_OK) {
    if (error) *error = sqlite3_mprintf("enroll: %s", sqlite3_errmsg(handle));
    unregister_all(handle);
  }
  release_connection(&extension->connection);
  return rc;
}
