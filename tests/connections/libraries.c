/*
** usage: connections-libraries LIBRARY
**
** Hosts that bring an SQLite of their own: a second copy, or one that encrypts, as SQLCipher does.
*/
#define _GNU_SOURCE /* for dladdr() and RTLD_DEEPBIND */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fault/disk.h"
#include "support/query.h"

#define TERM "SELECT enroll_init(); INSERT INTO seats(lop, capacity) VALUES('A', 1);"

static const char *library;
static char path[900];

static void *load_copy_of_sqlite(void) {
  char copy_path[sizeof path + sizeof ".so"];
  Dl_info original;
  if (!dladdr(sqlite3_libversion(), &original)) bail_out("cannot find SQLite");
  snprintf(copy_path, sizeof copy_path, "%s.so", path);
  Image image = image_read(original.dli_fname);
  image_write(copy_path, image);
  free(image.bytes);
  return allocated(dlopen(copy_path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND));
}

#define FROM_COPY(function)                                                                        \
  (__extension__(__typeof__(&(function))) allocated(dlsym(copy, #function)))

static bool with_two_copies_of_sqlite(void) {
  sqlite3 *handle = open_database(path, CREATE_OR_OPEN, library), *other = NULL;
  must(handle, TERM);
  void *copy = load_copy_of_sqlite();
  char *error = NULL;
  bool refused = FROM_COPY(sqlite3_open)(":memory:", &other) == SQLITE_OK &&
                 FROM_COPY(sqlite3_enable_load_extension)(other, 1) == SQLITE_OK &&
                 FROM_COPY(sqlite3_load_extension)(other, library, NULL, &error) != SQLITE_OK &&
                 strstr(error, "another copy of SQLite");
  FROM_COPY(sqlite3_free)(error);
  FROM_COPY(sqlite3_close)(other);
  bool works = answers(handle, "SELECT enroll('A', 'S')", "enrolled");
  must_close(handle);
  return refused && works;
}

/* As under SQLCipher, the file is not a database to a connection that has no key. */
static int require_key(Operation operation, const char *file) {
  bool is_database = file && !strcmp(file, path);
  return operation == DISK_READ && is_database && !sqlite3_uri_parameter(file, "secret")
             ? SQLITE_NOTADB
             : SQLITE_OK;
}

static sqlite3 *open_with_key(void) {
  char uri[sizeof path + sizeof "file:?secret=1"];
  snprintf(uri, sizeof uri, "file:%s?secret=1", path);
  sqlite3 *handle = open_database(uri, CREATE_OR_OPEN | SQLITE_OPEN_URI, library);
  must(handle, "CREATE TABLE IF NOT EXISTS other(x)");
  return handle;
}

/* The reader has read the schema before the writer makes lop. */
static bool read_seats_with_key(const char *set_up, int code, const char *expected) {
  sqlite3 *reader = open_with_key(), *writer = open_with_key();
  must(writer, set_up);
  bool passed = fails(reader, "SELECT remaining FROM seats WHERE lop = 'a'", code, expected);
  must_close(reader);
  must_close(writer);
  return passed;
}

static bool roster_after_anothers_init(void) {
  sqlite3 *reader = open_with_key(), *writer = open_with_key();
  must(writer, TERM "SELECT enroll('A', 'S')");
  bool passed = answers(reader, "SELECT lop FROM enroll_roster WHERE sinh_vien = 's'", "A");
  must_close(reader);
  must_close(writer);
  return passed;
}

static bool keyed(void) {
  return read_seats_with_key(TERM, SQLITE_OK, "1");
}

static bool keyed_with_own_table(void) {
  return read_seats_with_key("CREATE TABLE lop(ma TEXT PRIMARY KEY, con_lai INTEGER);" TERM,
                             SQLITE_ERROR, "seats: *lop.ma*open the connection again*");
}

static void run(bool (*test)(void), const char *name) {
  char *folder = scratch_create();
  snprintf(path, sizeof path, "%s/term.db", folder);
  tap_report(test(), "connections: %s", name);
  scratch_remove(folder);
}

int main(int argc, char **argv) {
  if (argc != 2) bail_out("usage: connections-libraries LIBRARY");
  library = argv[1];
  run(with_two_copies_of_sqlite, "a second copy of SQLite is refused, and the first goes on");
  run(roster_after_anothers_init, "enroll_roster works after another connection's enroll_init()");
  disk_install(require_key);
  run(roster_after_anothers_init, "also on a keyed database");
  run(keyed, "seats works on a keyed database after another connection's enroll_init()");
  run(keyed_with_own_table, "or, if lop compares in its own way, asks for a new connection");
  return tap_status();
}
