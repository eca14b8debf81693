/* Finds the queue that the processes using one database file share. */
#ifndef ENROLL_SEGMENT_H
#define ENROLL_SEGMENT_H

#include "rush/queue.h"

typedef struct Segment Segment;

/*
** The queue of the connection's main database, or NULL if there can be none just now. *segment
** starts as NULL and is kept between calls. If another is making the queue, it waits about
** `patience` milliseconds before it makes one itself.
*/
PRIVATE Queue *segment_queue(Segment **segment, sqlite3 *handle, int patience);

/* Tells this queue from every other that the database has had. */
PRIVATE i64 segment_id(const Segment *segment);
PRIVATE void segment_close(Segment *segment);

#endif
