/* Linux's side of platform.h. A bell is a futex: a POSIX semaphore times out by the time of day. */
#include "rush/platform.h"

#ifdef HAS_RUSH_QUEUE

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>

/* The C library declares it only beyond POSIX, and musl has no <linux/futex.h>. */
long syscall(long number, ...); /* NOLINT(readability-redundant-declaration) */
enum { FUTEX_OP_WAIT = 0, FUTEX_OP_WAKE = 1 };

/* Neither call's result matters, since a sleeper always has a timeout and then looks again. */
void bell_await(Bell *bell, uint32_t rings, i64 milliseconds) {
  struct {
    long seconds, nanoseconds;
  } timeout = {(long)(milliseconds / 1000), (long)(milliseconds % 1000) * 1000000};
  (void)syscall(SYS_futex, &bell->rings, (long)FUTEX_OP_WAIT, (long)rings, &timeout);
}

void bell_ring(Bell *bell) {
  bell->rings++;
  (void)syscall(SYS_futex, &bell->rings, (long)FUTEX_OP_WAKE, 1L);
}

i64 monotonic_microseconds(void) {
  struct timespec now = {0};
  return clock_gettime(CLOCK_MONOTONIC, &now) ? 0 : now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

/* F_OFD_SETLK: a POSIX lock would not keep two threads apart. */
enum { SET_DESCRIPTOR_LOCK = 37 };

bool file_try_lock(int file, int byte) {
  struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  return fcntl(file, SET_DESCRIPTOR_LOCK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

i64 pid_namespace(void) {
  struct stat status;
  return stat("/proc/self/ns/pid", &status) ? 0 : (i64)status.st_ino;
}

#endif
