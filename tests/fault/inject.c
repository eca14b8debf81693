/* One countdown, consulted by the allocator, the VFS and the progress handler. */
#include "fault/inject.h"

static sqlite3_mem_methods real_memory;
static sqlite3 *victim; /* NULL while disarmed */
static Fault armed;
static int passed;

static bool strikes(FaultKind kind) {
  if (!victim || armed.kind != kind) return false;
  passed++;
  return armed.lasting ? passed >= armed.at : passed == armed.at;
}

static void *failing_malloc(int size) {
  return strikes(NO_MEMORY) ? NULL : real_memory.xMalloc(size);
}

static void *failing_realloc(void *old, int size) {
  return strikes(NO_MEMORY) ? NULL : real_memory.xRealloc(old, size);
}

/* sqlite3_interrupt() stops every statement until all have ended; the handler stops only one. */
static int failing_step(void *handle) {
  if (!strikes(INTERRUPT)) return 0;
  if (armed.lasting) sqlite3_interrupt(handle);
  return !armed.lasting;
}

int inject_disk_fault(Operation operation, const char *path) {
  static const int codes[] = {
      [DISK_OPEN] = SQLITE_IOERR,
      [DISK_READ] = SQLITE_IOERR_READ,
      [DISK_SIZE] = SQLITE_IOERR_FSTAT,
      [DISK_LOCK] = SQLITE_IOERR_LOCK,
      [DISK_WRITE] = SQLITE_IOERR_WRITE,
      [DISK_TRUNCATE] = SQLITE_IOERR_TRUNCATE,
      [DISK_SYNC] = SQLITE_IOERR_FSYNC,
      [DISK_DELETE] = SQLITE_IOERR_DELETE,
      [DISK_SYNC_DELETE] = SQLITE_IOERR_DIR_FSYNC,
  };
  (void)path;
  if (operation == DISK_WRITE && strikes(DISK_FULL)) return SQLITE_FULL;
  return strikes(IO_ERROR) ? codes[operation] : SQLITE_OK;
}

/* Lookaside would hide small allocations, and a statement journal in memory would hide its I/O. */
void inject_install(void) {
  int rc = sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory);
  sqlite3_mem_methods failing = real_memory;
  failing.xMalloc = failing_malloc;
  failing.xRealloc = failing_realloc;
  if (rc || sqlite3_config(SQLITE_CONFIG_MALLOC, &failing) ||
      sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 1) || sqlite3_config(SQLITE_CONFIG_LOOKASIDE, 0, 0) ||
      sqlite3_config(SQLITE_CONFIG_STMTJRNL_SPILL, 4096)) {
    bail_out("cannot configure SQLite");
  }
}

void inject_arm(sqlite3 *handle, Fault fault) {
  victim = handle;
  armed = fault;
  passed = 0;
  if (fault.kind == INTERRUPT) sqlite3_progress_handler(handle, 1, failing_step, handle);
}

int inject_disarm(void) {
  sqlite3_progress_handler(victim, 0, NULL, NULL);
  victim = NULL;
  return passed;
}

bool fault_explains(FaultKind kind, int rc) {
  static const int codes[] = {SQLITE_NOMEM, SQLITE_INTERRUPT, SQLITE_IOERR, SQLITE_FULL};
  return (rc == SQLITE_IOERR_NOMEM ? SQLITE_NOMEM : rc & 0xff) == codes[kind];
}

const char *fault_name(FaultKind kind) {
  static const char *const names[] = {"no memory", "interrupt", "I/O error", "disk full"};
  return names[kind];
}
