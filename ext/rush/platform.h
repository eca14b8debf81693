/* What rush mode needs of the system beyond POSIX. */
#ifndef ENROLL_PLATFORM_H
#define ENROLL_PLATFORM_H

#include "db/db.h"

/* Elsewhere there are no robust mutexes, or no way to tie a segment's life to its users. */
#if defined(__linux__) && !defined(__ANDROID__)
#define HAS_RUSH_QUEUE 1
#endif

/* A word of shared memory that one thread sleeps on and any process can ring. Starts zeroed. */
typedef struct Bell {
  _Atomic uint32_t rings;
} Bell;

/* Returns at once if the bell has rung since it showed `rings`, and may return early anyway. */
PRIVATE void bell_await(Bell *bell, uint32_t rings, i64 milliseconds);
PRIVATE void bell_ring(Bell *bell);

/* Setting the time of day moves neither this clock nor the end of a sleep. */
PRIVATE i64 monotonic_microseconds(void);

#define monotonic_milliseconds() (monotonic_microseconds() / 1000)

/* Locks one byte of a file until this descriptor is closed. False only if another has it. */
PRIVATE bool file_try_lock(int file, int byte);

/* Equal between processes whose process ids mean the same. 0 if the system does not say. */
PRIVATE i64 pid_namespace(void);

#endif
