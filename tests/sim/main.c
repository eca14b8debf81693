/*
** usage: sim LIBRARY calls|batches FIRST_SEED SEEDS FOLDER
**
** Drives the extension with seeded random work and prints TAP. `calls` runs 1,000 operations a
** seed against the model (model.h); `batches` checks that a batch equals its calls made one by one
** (batch_property.c). The first seed that fails leaves a .slt file in FOLDER that replays it.
** A run of 100 seeds or more also fails if something that it should meet never happened.
*/
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"
#include "world.h"

enum {
  STEPS = 1000,
  STEPS_BEFORE_BATCHES = 150,
  LARGE_BATCH_PERIOD = 11, /* shares no factor with the period of base-table and rush seeds */
  THOROUGH_SEEDS = 100
};

typedef struct {
  const char *library, *mode, *folder;
  bool batches;
  Tally tally;
  long work; /* operations, or rows of batches */
} Run;

static int parse_count(const char *text) {
  char *end;
  long count = strtol(text, &end, 10);
  if (*end || count < 1 || count > INT_MAX / 2) bail_out("%Q is not a number from 1 up", text);
  return (int)count;
}

static void report_failure(const Run *run, const Script *script, int seed) {
  const char *path = format("%s/sim-%s-%d.slt", run->folder, run->mode, seed);
  FILE *file = fopen(path, "w");
  if (!file ||
      fprintf(file, "# Seed %d of `sim %s`. The last record fails.\n%s", seed, run->mode,
              sqlite3_str_value(script->transcript)) < 0 ||
      fclose(file) != 0)
    bail_out("cannot write %s", path);
  printf("%s# replay:   slt %s %s\n", script->mismatch, run->library, path);
  tap_report(false, "simulated %s, seed %d", run->mode, seed);
}

static bool run_seed(Run *run, int seed) {
  static World world;
  Tally warm_up = {0};
  world_open(&world, run->library, seed, run->batches ? &warm_up : &run->tally);
  EACH (step, run->batches ? STEPS_BEFORE_BATCHES : STEPS) world_step(&world);
  world_finish(&world);
  world.tally = &run->tally;
  run->work += run->batches ? check_batches(&world, seed % LARGE_BATCH_PERIOD == 0) : STEPS;
  bool passed = !world.script.mismatch;
  if (!passed) report_failure(run, &world.script, seed);
  script_close(&world.script);
  return passed;
}

static bool print_count(const char *group, const char *name, long count) {
  printf("# %10ld %s%s\n", count, group, name);
  return count > 0;
}

/* Returns whether everything happened at least once. */
static bool print_tally(const Run *run) {
  const Set not_from_enroll = ONLY(NOT_ENROLLED) | ONLY(ALREADY_WAITLISTED) | ONLY(DROPPED) |
                              ONLY(CREDIT_FLOOR) | ONLY(CHANGED) | ONLY(HELD) | ONLY(WAITLISTED);
  const Tally *tally = &run->tally;
  bool complete = true;
  EACH (outcome, OUTCOMES)
    if (!run->batches || !HAS(not_from_enroll, outcome))
      complete &= print_count("", outcome_words[outcome], tally->outcomes[outcome]);
  if (run->batches) return complete;
  EACH (kind, LOG_KINDS) complete &= print_count("logged ", event_words[kind], tally->events[kind]);
  complete &= print_count("calls ", "replayed", tally->replays);
  complete &= print_count("calls ", "busy", tally->busy);
  complete &= print_count("calls ", "on base tables", tally->base_calls);
  complete &= print_count("calls ", "in rush mode", tally->rush_calls);
  complete &= print_count("calls ", "under other table names", tally->own_name_calls);
  complete &= print_count("calls ", "rejected by the user's schema", tally->rejections);
  complete &= print_count("", "classes merged", tally->merges);
  complete &= print_count("", "plans taken", tally->plans);
  return complete;
}

int main(int argc, char **argv) {
  if (argc != 6 || (strcmp(argv[2], "calls") != 0 && strcmp(argv[2], "batches") != 0))
    bail_out("usage: sim LIBRARY calls|batches FIRST_SEED SEEDS FOLDER");
  /* Counting every allocation takes a lock. */
  if (sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0) != SQLITE_OK) bail_out("cannot configure SQLite");
  Run run = {.library = argv[1], .mode = argv[2], .folder = argv[5]};
  run.batches = strcmp(run.mode, "batches") == 0;
  int first = parse_count(argv[3]), seeds = parse_count(argv[4]);
  EACH (index, seeds)
    if (!run_seed(&run, first + index)) return tap_status();
  tap_report(true, "seeds %d to %d: %,ld %s", first, first + seeds - 1, run.work,
             run.batches ? "rows in batches equal single calls"
                         : "operations agree with the model");
  bool complete = print_tally(&run);
  tap_report(complete || seeds < THOROUGH_SEEDS, "simulated %s meet every outcome%s", run.mode,
             seeds < THOROUGH_SEEDS ? " # SKIP too few seeds" : "");
  return tap_status();
}
