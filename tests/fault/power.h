/*
** What a disk keeps when the power goes: all that was synced, and any sectors of what was not.
** Beside each file lies a copy of it as last synced.
*/
#ifndef FAULT_POWER_H
#define FAULT_POWER_H

#include <stdint.h>

#include "fault/disk.h"

/* Call from the disk hook. */
void power_note(Operation operation, const char *path);

/* Call these two while no process has the database open. */
void power_sync_all(const char *database);
void power_lose_unsynced(const char *database, uint64_t *seed);

#endif
