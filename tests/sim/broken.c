/*
** An extension with a fault, to show that the simulator can fail: it loads SOUND_LIBRARY, then
** replaces enroll_sweep() with one that settles nothing.
*/
#include <sqlite3ext.h>
#include <stddef.h>

SQLITE_EXTENSION_INIT1

int sqlite3_broken_init(sqlite3 *handle, char **error, const sqlite3_api_routines *api);

static void settle_nothing(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  (void)arguments;
  sqlite3_result_int(context, 0);
}

int sqlite3_broken_init(sqlite3 *handle, char **error, const sqlite3_api_routines *api) {
  SQLITE_EXTENSION_INIT2(api)
  int rc = sqlite3_load_extension(handle, SOUND_LIBRARY, NULL, error);
  if (rc != SQLITE_OK) return rc;
  return sqlite3_create_function(handle, "enroll_sweep", 0, SQLITE_UTF8, NULL, settle_nothing, NULL,
                                 NULL);
}
