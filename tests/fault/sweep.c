/*
** usage: fault-sweep LIBRARY quick|sample|long|full|exhaustive [SQL_GLOB]
**
** Runs every scenario in every mode with the Nth allocation, VM step or disk operation failing, once
** or from then on. Afterwards the database must be wholly as before or wholly as after, an answer
** must be true, an error must name the fault, nothing may leak, and the connection must work.
*/
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fault/child.h"
#include "fault/trial.h"

typedef struct Depth {
  const char *name;
  int one_sweep_in;
  Reach reach;
} Depth;

/* The long sweeps spend most of their points inside SQLite's parser, where one is like the next. */
static const Depth depths[] = {
    {"quick", 20, {0, 6}},   {"sample", 4, {0, 12}},          {"long", 1, {100, 8}},
    {"full", 1, {1000, 40}}, {"exhaustive", 1, {INT_MAX, 1}},
};

/* Inside a transaction, rush mode is plain WAL. */
static const Mode modes[] = {
    {"rollback journal", false, false, false},
    {"rollback journal, in a transaction", false, false, true},
    {"WAL", true, false, false},
    {"WAL, in a transaction", true, false, true},
    {"rush mode", true, true, false},
};

/* By kind of fault, over all jobs. */
static struct { atomic_long points, runs; } * totals;

static const char *sweep_and_count(Trial *trial, Reach reach) {
  long points = trial->points, runs = trial->runs;
  const char *broken = trial_sweep(trial, reach);
  totals[trial->fault.kind].points += trial->points - points;
  totals[trial->fault.kind].runs += trial->runs - runs;
  return broken;
}

static bool sweep_mode(Trial *trial, const Depth *depth) {
  bool passed = true, begun = false;
  for (int sweep = 0; sweep < FAULT_KINDS * 4; sweep++) {
    trial->cold = sweep & 2;
    trial->fault = (Fault){(FaultKind)(sweep / 4), sweep & 1, 0};
    /* The disk sees no difference between a cold call and a warm one. */
    if (trial->cold && trial->fault.kind >= IO_ERROR) continue;
    if (draw_below(&trial->seed, depth->one_sweep_in)) continue;
    if (!begun) trial_begin(trial);
    begun = true;
    const char *broken = sweep_and_count(trial, depth->reach);
    if (!broken) continue;
    printf("# %s: %s, %s, %s %s point %d: %s %s\n", broken, trial->mode->name,
           trial->cold ? "cold" : "warm", fault_name(trial->fault.kind),
           trial->fault.lasting ? "from" : "at", trial->fault.at, result_code_name(trial->reply.rc),
           trial->reply.text);
    passed = false;
  }
  if (begun) trial_end(trial);
  return passed;
}

static void sweep_scenario(Trial trial, const Depth *depth, int number) {
  trial.seed = (uint64_t)number;
  bool passed = true;
  trial.scenario = &scenarios[number];
  bool initialised = strstr(trial.scenario->fixture, "enroll_init");
  while (passed && trial.errors == 0) {
    for (trial.mode = modes; trial.mode < modes + COUNT_OF(modes); trial.mode++) {
      if (initialised || !trial.mode->rush) passed &= sweep_mode(&trial, depth);
    }
  }
  const char *remark =
      trial.scenario->fixture == format_1_dump ? " (format 1)" : " (before enroll_init)";
  tap_report(passed, "%ld faults of %ld in %!.70s%s", trial.runs, trial.points, trial.scenario->sql,
             initialised ? "" : remark);
}

/* A load that fails must leave nothing behind, and the next must work. */
static void sweep_loading(const char *library, bool lasting) {
  Fault fault = {NO_MEMORY, lasting, 0};
  bool passed = true;
  for (bool struck = true; struck && passed;) {
    sqlite3_int64 memory = sqlite3_memory_used();
    sqlite3 *handle = open_database(":memory:", CREATE_OR_OPEN, NULL);
    must(handle, two_tables);
    if (sqlite3_enable_load_extension(handle, 1)) bail_out("cannot enable loading");
    fault.at++;
    inject_arm(handle, fault);
    int rc = sqlite3_load_extension(handle, library, "sqlite3_enroll_init", NULL);
    struck = inject_disarm() >= fault.at;
    /* SQLite's own last allocation can fail when the extension is already complete. */
    if (rc && ask(handle, "SELECT enroll_version()").rc) {
      passed = fails(handle, "SELECT enroll('GT2', 'SV07')", SQLITE_ERROR, "no such function*") &&
               fails(handle, "SELECT * FROM seats", SQLITE_ERROR, "no such table*") &&
               sqlite3_load_extension(handle, library, NULL, NULL) == SQLITE_OK;
    }
    passed =
        passed && answers(handle, "SELECT enroll('GT2', 'SV07'), enroll_check()", "enrolled ok");
    must_close(handle);
    passed = passed && sqlite3_memory_used() == memory;
  }
  tap_report(passed, "%d faults in loading the extension, with memory failing %s", fault.at - 1,
             lasting ? "for good" : "once");
}

/* careless(sql) hides an error. careless(sql, anything) reports it, but leaks. */
static void careless(sqlite3_context *context, int count, sqlite3_value **arguments) {
  static void *volatile leaked;
  const char *sql = (const char *)sqlite3_value_text(arguments[0]);
  void *block = sqlite3_malloc(8);
  int rc = sql && block ? ask(sqlite3_context_db_handle(context), sql).rc : SQLITE_NOMEM;
  if (rc && count == 2) {
    sqlite3_result_error_code(context, rc);
    if (leaked) sqlite3_free(block);
    if (!leaked) leaked = block;
  } else {
    sqlite3_free(block);
  }
}

static int add_careless(sqlite3 *handle, char **error, const sqlite3_api_routines *api) {
  (void)error, (void)api;
  return sqlite3_create_function(handle, "careless", -1, SQLITE_UTF8, NULL, careless, NULL, NULL);
}

static void run_controls(Trial trial) {
  static const struct {
    const char *sql, *verdict;
  } controls[] = {
      {"UPDATE lop SET con_lai = 2 WHERE ma = 'GT2'; INSERT INTO dangky VALUES ('GT2', 'SV07')",
       "the change is torn"},
      {"SAVEPOINT s; DELETE FROM lop; RELEASE s", "a transaction was left open"},
      {"SELECT careless('DELETE FROM lop')", "the answer is false"},
      {"SELECT careless('DELETE FROM lop', 'leak')", "something leaked"},
  };
  if (sqlite3_auto_extension((void (*)(void))add_careless)) bail_out("cannot add a function");
  for (int i = 0; i < COUNT_OF(controls); i++) {
    Scenario scenario = {two_tables, controls[i].sql, "*", true, NULL};
    trial.scenario = &scenario;
    trial.mode = modes;
    trial.fault = (Fault){INTERRUPT, false, 1};
    trial_begin(&trial);
    const char *verdict = trial_sweep(&trial, (Reach){INT_MAX, 1});
    trial_end(&trial);
    tap_report(verdict && !strcmp(verdict, controls[i].verdict),
               "control: the sweep notices when %s", controls[i].verdict);
  }
}

/* The jobs are the scenarios, then loading and the controls. Each has a process to crash. */
static int run_job(const char *library, const Depth *depth, int job) {
  char *folder = scratch_create(), path[1024];
  snprintf(path, sizeof path, "%s/%d.db", folder, job);
  Trial trial = {.library = library, .path = path};
  /* Keeps the library mapped between the runs' connections. */
  sqlite3 *keeper = job == scenario_count ? NULL : open_database("", CREATE_OR_OPEN, library);
  if (job < scenario_count) {
    sweep_scenario(trial, depth, job);
  } else if (job == scenario_count) {
    sweep_loading(library, false);
    sweep_loading(library, true);
  } else {
    run_controls(trial);
  }
  must_close(keeper);
  scratch_remove(folder);
  return tap_status();
}

static const char *job_name(int job) {
  return job < scenario_count ? scenarios[job].sql : job == scenario_count ? "loading" : "controls";
}

typedef struct Job {
  pid_t process;
  int status;
} Job;

static void await_job(Job *job) {
  int status = 0;
  pid_t ended = wait(&status);
  if (ended < 0) bail_out("cannot wait");
  while (job->process != ended) job++;
  *job = (Job){0, status};
}

int main(int argc, char **argv) {
  const Depth *depth = NULL;
  for (int i = 0; argc >= 3 && i < COUNT_OF(depths); i++) {
    if (!strcmp(argv[2], depths[i].name)) depth = &depths[i];
  }
  if (!depth) bail_out("usage: fault-sweep LIBRARY quick|sample|long|full|exhaustive [SQL_GLOB]");
  inject_install();
  disk_install(inject_disk_fault);
  totals = shared_with_children(FAULT_KINDS * sizeof *totals);

  Job jobs[128] = {0};
  int job_count = scenario_count + 2, running = 0;
  if (job_count > COUNT_OF(jobs)) bail_out("too many scenarios");
  for (int job = 0; job < job_count; job++) {
    if (argc > 3 && sqlite3_strglob(argv[3], job_name(job)) != 0) continue;
    for (; running >= sysconf(_SC_NPROCESSORS_ONLN); running--) await_job(jobs);
    jobs[job].process = fork_child();
    if (jobs[job].process == 0) return run_job(argv[1], depth, job);
    running++;
  }
  while (running--) await_job(jobs);
  for (int job = 0; job < job_count; job++) {
    if (jobs[job].status) tap_report(false, "%!.70s: status %#x", job_name(job), jobs[job].status);
  }
  for (FaultKind kind = 0; kind < FAULT_KINDS; kind++) {
    printf("# %s: %ld of %ld points\n", fault_name(kind), totals[kind].runs, totals[kind].points);
  }
  return tap_status();
}
