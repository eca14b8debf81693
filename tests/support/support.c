/*
** What every C test needs: a scratch folder, the extension, and TAP output.
*/
#include "support/support.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "enroll.h"

#ifdef _WIN32
#define TEMPORARY_VARIABLE "TEMP"
#define make_folder(path) mkdir(path)
#else
#define TEMPORARY_VARIABLE "TMPDIR"
#define make_folder(path) mkdir(path, 0700)
#endif

static bool any_failed;

static void print_result(bool passed, const char *format, va_list arguments) {
  char name[2048];
  sqlite3_vsnprintf(sizeof name, name, format, arguments);
  printf("%s - %s\n", passed ? "ok" : "not ok", name);
  fflush(stdout);
  any_failed |= !passed;
}

void bail_out(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_result(false, format, arguments);
  va_end(arguments);
  exit(EXIT_FAILURE);
}

void *allocated(void *pointer) {
  if (!pointer) bail_out("out of memory");
  return pointer;
}

bool tap_report(bool passed, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_result(passed, format, arguments);
  va_end(arguments);
  return passed;
}

int tap_status(void) {
  return any_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

char *scratch_create(void) {
  const char *parent = getenv(TEMPORARY_VARIABLE);
  sqlite3_uint64 suffix;
  sqlite3_randomness(sizeof suffix, &suffix);
  char *folder = allocated(sqlite3_mprintf("%s/enroll-%llx", parent ? parent : "/tmp", suffix));
  if (make_folder(folder) != 0) bail_out("cannot create %s", folder);
  return folder;
}

void scratch_remove(char *folder) {
  DIR *listing = opendir(folder);
  if (!listing) bail_out("cannot list %s", folder);
  for (const struct dirent *entry; (entry = readdir(listing));) {
    if (entry->d_name[0] == '.') continue;
    char *path = allocated(sqlite3_mprintf("%s/%s", folder, entry->d_name));
    if (remove(path) != 0) bail_out("cannot remove %s", path);
    sqlite3_free(path);
  }
  if (closedir(listing) != 0 || rmdir(folder) != 0) bail_out("cannot remove %s", folder);
  sqlite3_free(folder);
}

char *read_text_file(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  sqlite3_str *text = sqlite3_str_new(NULL);
  char block[4096];
  for (size_t size; (size = fread(block, 1, sizeof block, file));)
    sqlite3_str_append(text, block, (int)size);
  bool failed = ferror(file);
  if (fclose(file) != 0 || failed) sqlite3_str_reset(text);
  return sqlite3_str_finish(text);
}

static int load_extension(sqlite3 *handle, const char *library, char **error) {
#ifdef SQLITE_CORE
  (void)library;
  return sqlite3_enroll_init(handle, error, NULL);
#else
  int rc = sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 1, NULL);
  return rc != SQLITE_OK ? rc : sqlite3_load_extension(handle, library, NULL, error);
#endif
}

static int compare_unhyphenated(void *unused, int left_size, const void *left, int right_size,
                                const void *right) {
  const unsigned char *one = left, *one_end = one + left_size;
  const unsigned char *other = right, *other_end = other + right_size;
  (void)unused;
  for (;; one++, other++) {
    while (one < one_end && *one == '-') one++;
    while (other < other_end && *other == '-') other++;
    if (one == one_end || other == other_end) return (one < one_end) - (other < other_end);
    if (*one != *other) return *one - *other;
  }
}

sqlite3 *open_database(const char *path, int flags, const char *library) {
  sqlite3 *handle = NULL;
  char *error = NULL;
  if (sqlite3_open_v2(path, &handle, flags, NULL) != SQLITE_OK ||
      sqlite3_create_collation(handle, "UNHYPHENATED", SQLITE_UTF8, NULL, compare_unhyphenated) !=
          SQLITE_OK)
    bail_out("cannot open %s: %s", path, sqlite3_errmsg(handle));
  if (library && load_extension(handle, library, &error) != SQLITE_OK)
    bail_out("cannot load %s: %s", library, error);
  return handle;
}

const char *result_code_name(int code) {
#define NAMED(name)                                                                                \
  { SQLITE_##name, "SQLITE_" #name }
  /* clang-format off */
  static const struct { int code; const char *name; } names[] = {
      NAMED(BUSY_SNAPSHOT), NAMED(CONSTRAINT_CHECK), NAMED(CONSTRAINT_FOREIGNKEY),
      NAMED(CONSTRAINT_NOTNULL), NAMED(CONSTRAINT_PRIMARYKEY), NAMED(CONSTRAINT_TRIGGER),
      NAMED(CONSTRAINT_UNIQUE), NAMED(OK), NAMED(ERROR), NAMED(INTERNAL), NAMED(PERM), NAMED(ABORT),
      NAMED(BUSY), NAMED(LOCKED), NAMED(NOMEM), NAMED(READONLY), NAMED(INTERRUPT), NAMED(IOERR),
      NAMED(CORRUPT), NAMED(FULL), NAMED(CANTOPEN), NAMED(PROTOCOL), NAMED(SCHEMA), NAMED(TOOBIG),
      NAMED(CONSTRAINT), NAMED(MISMATCH), NAMED(MISUSE), NAMED(AUTH), NAMED(RANGE), NAMED(NOTADB)};
  /* clang-format on */
#undef NAMED
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (names[i].code == code || names[i].code == (code & 0xff)) return names[i].name;
  return "an unknown code";
}
