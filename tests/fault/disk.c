/* A VFS that lets the real one open each file, and then steps in front of some of its methods. */
#include "fault/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/support.h"

/* Lies after the real VFS's own fields. */
typedef struct Shim {
  sqlite3_io_methods methods;
  const sqlite3_io_methods *real;
  const char *path;
} Shim;

static sqlite3_vfs *real_vfs;
static DiskHook *hook;
static int open_files;
static sqlite3_file *syncing;

static const Shim *shim(const sqlite3_file *file) {
  return (const Shim *)file->pMethods;
}

static int shim_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
  int rc = hook(DISK_READ, shim(file)->path);
  return rc ? rc : shim(file)->real->xRead(file, bytes, size, offset);
}

static int shim_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
  int rc = hook(DISK_WRITE, shim(file)->path);
  return rc ? rc : shim(file)->real->xWrite(file, bytes, size, offset);
}

static int shim_truncate(sqlite3_file *file, sqlite3_int64 size) {
  int rc = hook(DISK_TRUNCATE, shim(file)->path);
  return rc ? rc : shim(file)->real->xTruncate(file, size);
}

static int shim_sync(sqlite3_file *file, int flags) {
  (void)flags;
  syncing = file;
  return hook(DISK_SYNC, shim(file)->path);
}

static int shim_size(sqlite3_file *file, sqlite3_int64 *size) {
  int rc = hook(DISK_SIZE, shim(file)->path);
  return rc ? rc : shim(file)->real->xFileSize(file, size);
}

static int shim_lock(sqlite3_file *file, int level) {
  int rc = hook(DISK_LOCK, shim(file)->path);
  return rc ? rc : shim(file)->real->xLock(file, level);
}

static int shim_close(sqlite3_file *file) {
  open_files--;
  return shim(file)->real->xClose(file);
}

static int shim_open(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *got) {
  (void)vfs;
  file->pMethods = NULL;
  int rc = hook(DISK_OPEN, path);
  if (!rc) rc = real_vfs->xOpen(real_vfs, path, file, flags, got);
  if (!file->pMethods) return rc;
  Shim *added = (Shim *)((char *)file + real_vfs->szOsFile);
  *added = (Shim){*file->pMethods, file->pMethods, path};
  added->methods.xRead = shim_read;
  added->methods.xWrite = shim_write;
  added->methods.xTruncate = shim_truncate;
  added->methods.xSync = shim_sync;
  added->methods.xFileSize = shim_size;
  added->methods.xLock = shim_lock;
  added->methods.xClose = shim_close;
  file->pMethods = &added->methods;
  open_files++;
  return rc;
}

static int shim_delete(sqlite3_vfs *vfs, const char *path, int durably) {
  (void)vfs;
  int rc = hook(DISK_DELETE, path);
  if (!rc) rc = real_vfs->xDelete(real_vfs, path, 0);
  return rc || !durably ? rc : hook(DISK_SYNC_DELETE, path);
}

/* Brief naps keep racing clients at each other's heels. */
static int shim_sleep(sqlite3_vfs *vfs, int microseconds) {
  (void)vfs;
  real_vfs->xSleep(real_vfs, microseconds < 2000 ? microseconds : 2000);
  return microseconds;
}

static int shim_time(sqlite3_vfs *vfs, sqlite3_int64 *julian_milliseconds) {
  (void)vfs;
  *julian_milliseconds = 210866760000000 + strtoll(DISK_NOW, NULL, 10) * 1000;
  return SQLITE_OK;
}

void disk_install(DiskHook *new_hook) {
  static sqlite3_vfs vfs;
  hook = new_hook;
  real_vfs = allocated(sqlite3_vfs_find(NULL));
  vfs = *real_vfs;
  vfs.zName = "test disk";
  vfs.szOsFile += sizeof(Shim);
  vfs.xOpen = shim_open;
  vfs.xDelete = shim_delete;
  vfs.xSleep = shim_sleep;
  vfs.xCurrentTimeInt64 = shim_time;
  if (sqlite3_vfs_register(&vfs, 1) != SQLITE_OK) bail_out("cannot register the VFS");
}

int disk_open_files(void) {
  return open_files;
}

/* Another process may shorten a WAL meanwhile, and the read then ends in zeros. */
Image disk_image_in_hook(void) {
  const sqlite3_io_methods *real = shim(syncing)->real;
  sqlite3_int64 size = 0;
  if (real->xFileSize(syncing, &size)) bail_out("cannot measure %s", shim(syncing)->path);
  char *bytes = allocated(malloc((size_t)size + 1));
  int rc = real->xRead(syncing, bytes, (int)size, 0);
  if (rc && rc != SQLITE_IOERR_SHORT_READ) bail_out("cannot read %s", shim(syncing)->path);
  return (Image){bytes, (size_t)size};
}

Image image_read(const char *path) {
  struct stat status;
  int file = open(path, O_RDONLY);
  if (file < 0 && errno == ENOENT) return (Image){0};
  if (file < 0 || fstat(file, &status) != 0) bail_out("cannot open %s", path);
  char *bytes = allocated(malloc((size_t)status.st_size + 1));
  ssize_t size = read(file, bytes, (size_t)status.st_size);
  if (size < 0 || close(file) != 0) bail_out("cannot read %s", path);
  return (Image){bytes, (size_t)size};
}

/* In place, so that a process killed here leaves each byte old or new. */
void image_write(const char *path, Image image) {
  if (!image.bytes) {
    if (unlink(path) != 0 && errno != ENOENT) bail_out("cannot remove %s", path);
    return;
  }
  int file = open(path, O_WRONLY | O_CREAT, 0600);
  if (file < 0 || write(file, image.bytes, image.size) != (ssize_t)image.size ||
      ftruncate(file, (off_t)image.size) != 0 || close(file) != 0) {
    bail_out("cannot write %s", path);
  }
}
