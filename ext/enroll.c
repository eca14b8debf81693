/* The entry point, and the list of everything that it registers. */
#include "api/api.h"
#include "api/temp_view.h"

#include "db/feed.h"
#include "db/guard.h"
#include "enroll.h"

SQLITE_EXTENSION_INIT1

/* For sqlite3_txn_state(). */
enum { OLDEST_SQLITE = 3034000 };

static const Function functions[] = {
    {"enroll", 2, 3, WRITES, sql_enroll},
    {"unenroll", 2, 3, DROPS, sql_unenroll},
    {"enroll_swap", 3, 4, DROPS, sql_enroll_swap},
    {"enroll_all", 2, 3, WRITES, sql_enroll_all},
    {"enroll_change", 3, 4, DROPS, sql_enroll_change},
    {"enroll_hold", 3, 4, WRITES, sql_enroll_hold},
    {"enroll_wait", 2, 3, WRITES, sql_enroll_wait},
    {"enroll_can", 2, 2, READS, sql_enroll_can},
    {"enroll_detail", 0, 0, READS, sql_enroll_detail},
    {"enroll_message", 2, 2, PURE, sql_enroll_message},
    {"enroll_init", 0, 0, WRITES, sql_enroll_init},
    {"enroll_batch", 1, 1, WRITES, sql_enroll_batch},
    {"enroll_cancel", 1, 1, WRITES, sql_enroll_cancel},
    {"enroll_sweep", 0, 0, WRITES, sql_enroll_sweep},
    {"enroll_check", 0, 0, READS, sql_enroll_check},
    {"enroll_repair", 0, 0, WRITES, sql_enroll_repair},
    {"enroll_config", 1, 1, READS, sql_enroll_config},
    {"enroll_config", 2, 2, WRITES, sql_enroll_config},
    {"enroll_clock", 0, 0, READS, sql_enroll_clock},
    {"enroll_clock", 1, 1, SETS, sql_enroll_clock},
    {"enroll_parse", 2, 2, PURE, sql_enroll_parse},
    {"enroll_problem", 1, 1 + FIELDS_MAX, PURE, sql_enroll_problem},
    {"enroll_validate", 3, 1 + FIELDS_MAX, PURE, sql_enroll_validate},
    {"enroll_temp_view", 2, 2, SETS, sql_enroll_temp_view},
    {"enroll_trim", 1, 1, PURE, sql_enroll_trim},
    {"enroll_rule_id", 1, 1, TIDIES, sql_enroll_rule_id},
    {"enroll_version", 0, 0, PURE, sql_enroll_version}, /* last: it marks a complete load */
};

static const struct {
  const char *name;
  const sqlite3_module *(*module)(void);
} virtual_tables[] = {
    {"seats", seats_module},        {"enroll_results", results_module},
    {"enroll_guard", guard_module}, {"enroll_anchor", anchor_module},
    {"enroll_feed", feed_module},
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
      [DROPS] = SQLITE_DIRECTONLY,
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
#ifdef SQLITE_CORE
  (void)api;
#else
  /* Other threads may be reading it. */
  if (sqlite3_api != api) sqlite3_api = api;
#endif
  if (sqlite3_libversion_number() < OLDEST_SQLITE) {
    if (error)
      *error =
          sqlite3_mprintf("enroll needs SQLite 3.34.0 or later; this is %s", sqlite3_libversion());
    return SQLITE_ERROR;
  }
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
