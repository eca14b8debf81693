/* Makes the Nth allocation, disk operation or VM step of this process fail. */
#ifndef FAULT_INJECT_H
#define FAULT_INJECT_H

#include "fault/disk.h"
#include "support/query.h"

typedef enum FaultKind { NO_MEMORY, INTERRUPT, IO_ERROR, DISK_FULL, FAULT_KINDS } FaultKind;

typedef struct Fault {
  FaultKind kind;
  bool lasting; /* every later one fails too */
  int at;       /* from 1 */
} Fault;

/* Must come before any other use of SQLite. */
void inject_install(void);

/* The hook to give disk_install(). */
int inject_disk_fault(Operation operation, const char *path);

void inject_arm(sqlite3 *handle, Fault fault);

/* Returns how many points were reached at which the fault could have struck. */
int inject_disarm(void);

/* Whether this result code tells the truth about that kind of fault. */
bool fault_explains(FaultKind kind, int rc);
const char *fault_name(FaultKind kind);

#endif
