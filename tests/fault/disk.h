/*
** The default VFS of these tests: the real files, behind a hook that can fail any operation, and a
** clock that stands still.
*/
#ifndef FAULT_DISK_H
#define FAULT_DISK_H

#include <stdbool.h>
#include <stddef.h>

#define DISK_NOW "1800000000"

typedef enum Operation {
  DISK_OPEN,
  DISK_READ,
  DISK_SIZE,
  DISK_LOCK,
  DISK_WRITE, /* this and the later ones change the disk */
  DISK_TRUNCATE,
  DISK_SYNC,
  DISK_DELETE,
  DISK_SYNC_DELETE /* follows a delete that SQLite wants to be durable */
} Operation;

/* Runs before each operation, which fails unless it returns SQLITE_OK. `path` may be NULL. */
typedef int DiskHook(Operation operation, const char *path);

/* Nothing is really synced: a test of durability keeps its own account in the hook. */
void disk_install(DiskHook *hook);
int disk_open_files(void);

typedef struct Image {
  char *bytes; /* NULL for a file that does not exist; the caller free()s it */
  size_t size;
} Image;

/* Closing a file drops this process's locks on it, so no connection here may have it open. */
Image image_read(const char *path);

/* For the hook of a sync: the file being synced, read through SQLite's own descriptor. */
Image disk_image_in_hook(void);

/* Removes the file if the image is of none. */
void image_write(const char *path, Image image);

#endif
