/*
** usage: slt LIBRARY [--own-names] FILE.slt...
**
** Runs sqllogictest files, in the dialect of sqllogictest-rs, and prints one TAP line for each.
** A file gets a new database and stops at its first failure. A blank line ends a record.
** With --own-names the two tables and their columns get awkward names (see own_names.h).
**
**   statement ok | statement count N    then SQL, which may be several statements
**   statement error REGEX               searched for in "message (SQLITE_EXTENDED_CODE)"
**   query error REGEX                   the same
**   query TIR [rowsort]                 a letter per column; then SQL, "----" and a line per row,
**                                       with NULL and (empty) spelled out
**   connection NAME                     for the next record. A name that starts with "plain" has
**                                       no extension; one that starts with "readonly" cannot write
**   onlyif LABEL | skipif LABEL         for the next record: sqlite>=3.35 and the like, windows
**                                       or own-names
**   halt                                skips the rest of the file, and says so
**   include FILE                        relative to this file
*/
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "own_names.h"
#include "record.h"
#include "support/support.h"

enum { MAX_CONNECTIONS = 32 };

/* The database of one file. */
typedef struct {
  const char *library;
  bool own_names;
  char *path;
  Lines names; /* of the connections opened so far */
  sqlite3 *handles[MAX_CONNECTIONS];
  bool halted;
  int records; /* how many have run */
} Database;

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static sqlite3 *connection(Database *database, const char *name) {
  for (int i = 0; i < database->names.count; i++)
    if (strcmp(database->names.line[i], name) == 0) return database->handles[i];
  if (database->names.count == MAX_CONNECTIONS) bail_out("too many connections");
  int flags = starts_with(name, "readonly") ? SQLITE_OPEN_READONLY
                                            : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  const char *library = starts_with(name, "plain") ? NULL : database->library;
  lines_split(&database->names, name);
  return database->handles[database->names.count - 1] =
             open_database(database->path, flags, library);
}

static bool label_applies(const Database *database, const char *label) {
  if (strcmp(label, "own-names") == 0) return database->own_names;
  if (strcmp(label, "windows") == 0) {
#ifdef _WIN32
    return true;
#else
    return false;
#endif
  }
  if (!starts_with(label, "sqlite>=3.")) bail_out("unknown label %s", label);
  return sqlite3_libversion_number() / 1000 % 1000 >= strtol(strchr(label, '.') + 1, NULL, 10);
}

/* The lines after `*at` up to a blank one or `stop`; leaves `*at` on the last of them. */
static Lines take_block(Lines script, int *at, const char *stop) {
  Lines block = {script.line + *at + 1, 0};
  while (*at + 1 < script.count && *block.line[block.count] &&
         strcmp(block.line[block.count], stop) != 0) {
    block.count++;
    ++*at;
  }
  return block;
}

static Record take_record(const char *path, Lines script, int *at) {
  Record record = {.path = path, .line_number = *at + 1, .header = script.line[*at]};
  record.sql = take_block(script, at, "----");
  if (*at + 1 < script.count && *script.line[++*at]) record.expected = take_block(script, at, "");
  return record;
}

static bool can_be_translated(const Record *record) {
  for (int i = 0; i < record->sql.count; i++)
    if (!own_names_can_tell(record->header, record->sql.line[i])) return false;
  return true;
}

static bool run_script(Database *database, const char *path);

static bool run_included(Database *database, const char *path, const char *name) {
  const char *slash = strrchr(path, '/');
  int folder_length = slash ? (int)(slash + 1 - path) : 0;
  char *included = allocated(sqlite3_mprintf("%.*s%s", folder_length, path, name));
  bool passed = run_script(database, included);
  sqlite3_free(included);
  return passed;
}

static bool run_script(Database *database, const char *path) {
  Lines script = {0};
  bool passed = lines_read(&script, path);
  if (!passed) printf("# %s: cannot be read\n", path);
  const char *name = "default", *skipped_by = NULL, *argument;
  for (int at = 0; passed && at < script.count; at++) {
    const char *line = script.line[at];
    if (!*line || *line == '#') continue;
    if ((argument = after_word(line, "connection"))) {
      name = argument;
    } else if ((argument = after_word(line, "onlyif")) || (argument = after_word(line, "skipif"))) {
      if (label_applies(database, argument) == starts_with(line, "skipif")) skipped_by = line;
    } else if (after_word(line, "halt")) {
      if (!skipped_by) {
        database->halted =
            tap_report(true, "%s:%d # SKIP the rest: %s", path, at + 1, script.line[at - (at > 0)]);
        break;
      }
      skipped_by = NULL;
    } else if ((argument = after_word(line, "include"))) {
      passed = run_included(database, path, argument);
    } else if (after_word(line, "statement") || after_word(line, "query")) {
      Record record = take_record(path, script, &at);
      record.own_names = database->own_names;
      if (record.own_names && !can_be_translated(&record)) skipped_by = "under other names";
      if (skipped_by)
        tap_report(true, "%s:%d # SKIP %s", path, record.line_number, skipped_by);
      else
        passed = record_holds(&record, connection(database, name));
      database->records += !skipped_by;
      name = "default";
      skipped_by = NULL;
    } else {
      printf("# %s:%d: not understood: %s\n", path, at + 1, line);
      passed = false;
    }
  }
  lines_free(script);
  return passed;
}

static void run_file(const char *library, bool own_names, const char *path) {
  char *folder = scratch_create();
  Database database = {library, own_names,
                       .path = allocated(sqlite3_mprintf("%s/test.db", folder))};
  bool passed = run_script(&database, path);
  for (int i = 0; i < database.names.count; i++) {
    if (sqlite3_close(database.handles[i]) == SQLITE_OK) continue;
    printf("# %s: connection %s does not close: %s\n", path, database.names.line[i],
           sqlite3_errmsg(database.handles[i]));
    passed = false;
  }
  if (!passed || database.records > 0 || !database.halted)
    tap_report(passed && database.records > 0, "%s (%d records%s)", path, database.records,
               own_names ? ", under other names" : "");
  lines_free(database.names);
  sqlite3_free(database.path);
  scratch_remove(folder);
}

int main(int argc, char **argv) {
  if (argc < 3) bail_out("usage: slt LIBRARY [--own-names] FILE.slt...");
  bool own_names = strcmp(argv[2], "--own-names") == 0;
  for (int i = 2 + own_names; i < argc; i++) run_file(argv[1], own_names, argv[i]);
  return tap_status();
}
