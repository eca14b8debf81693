/* usage: stories quick|long|threads [PATTERN]. Plays the stories whose names match the GLOB. */
#include "rush/stage.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 250, NAPS_MAX = 120000, EXIT_SKIPPED = 77 };

Stage *stage;
static const char *chosen = "*";

const char seated_sql[] =
    "SELECT group_concat(sinh_vien, ' ') FROM (SELECT d.sinh_vien FROM dangky d"
    " LEFT JOIN enroll_log l USING(lop, sinh_vien) ORDER BY l.id)";

void story_fail(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  printf("# %s:%d: ", file, line);
  vprintf(format, arguments);
  va_end(arguments);
  printf("\n");
  fflush(stdout);
  if (stage) stage->failed = true;
  _exit(EXIT_FAILURE);
}

void story_skip(void) {
  _exit(EXIT_SKIPPED);
}

void expect_text(const char *file, int line, const char *text, const char *pattern) {
  if (sqlite3_strglob(pattern, text) != 0)
    story_fail(file, line, "wanted \"%s\", got \"%s\"", pattern, text);
}

bool be_patient(int *naps) {
  usleep(NAP_MICROSECONDS);
  return ++*naps < NAPS_MAX && !stage->failed;
}

void *shared_memory(size_t size) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  EXPECT(memory != MAP_FAILED);
  return memory;
}

void name_database(const char *path) {
  sqlite3_snprintf(sizeof stage->database, stage->database, "%s", path);
  sqlite3_snprintf(sizeof stage->locator, stage->locator, "%s-enroll", path);
}

static void set_stage(const char *folder) {
  static const char sql[] = "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;"
                            "SELECT enroll_init(); SELECT enroll_config('rush', 1);"
                            "INSERT INTO lop VALUES('A', 100), ('B', 100), ('LAST', 1)";
  stage = shared_memory(sizeof *stage);
  char path[sizeof stage->database];
  name_database(sqlite3_snprintf(sizeof path, path, "%s/term.db", folder));
  sqlite3 *handle =
      open_database(stage->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, "linked");
  EXPECT(sqlite3_exec(handle, sql, NULL, NULL, NULL) == SQLITE_OK);
  EXPECT(sqlite3_close(handle) == SQLITE_OK);
}

static _Noreturn void perform(void (*play)(int), int variant, const char *folder) {
  EXPECT(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0);
  set_stage(folder);
  play(variant);
  for (int i = 0; i < stage->cast; i++) client_close(&stage->clients[i]);
  exit(EXIT_SUCCESS);
}

void story(void (*play)(int variant), int variant, const char *name, ...) {
  char title[256];
  va_list arguments;
  va_start(arguments, name);
  sqlite3_vsnprintf(sizeof title, title, name, arguments);
  va_end(arguments);
  if (sqlite3_strglob(chosen, title) != 0) return;

  char *folder = scratch_create();
  int status = 0;
  pid_t director = fork();
  if (director == 0) perform(play, variant, folder);
  if (director < 0 || waitpid(director, &status, 0) < 0) bail_out("cannot start a story");
  /* The clients of a failed story die with it, and become our children. */
  while (wait(NULL) > 0) continue;
  scratch_remove(folder);
  bool skipped = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED;
  tap_report(status == 0 || skipped, "rush: %s%s", title, skipped ? " # SKIP needs root" : "");
}

int main(int argc, char **argv) {
  const char *suite = argc > 1 ? argv[1] : "";
  if (argc > 2) chosen = argv[2];
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) bail_out("cannot adopt orphans");
  watch_files();
  if (strcmp(suite, "quick") == 0) {
    sharing_stories();
    arrival_stories();
    difference_stories();
    neighbour_stories();
    death_stories();
    waiting_stories();
    stop_stories();
    locator_stories();
    short_load_stories();
  } else if (strcmp(suite, "long") == 0) {
    long_death_stories();
    long_stop_stories();
    long_load_stories();
  } else if (strcmp(suite, "threads") == 0) {
    thread_stories();
    thread_load_stories();
  } else {
    bail_out("usage: stories quick|long|threads [PATTERN]");
  }
  return tap_status();
}
