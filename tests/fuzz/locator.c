/*
** The file DATABASE-enroll. The input damages a real locator: the live one of this database, another
** database's, or one whose segment has gone. Whatever the file then holds, a newcomer must get a
** working queue that is this database's, and the next newcomer the same one.
*/
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>

#include "fault/disk.h"
#include "fuzz/fuzz.h"
#include "rush/segment.h"

enum { LIVE, FOREIGN, STALE, LOCATORS };

static struct {
  sqlite3 *handle;
  char *path; /* of the file */
  Segment *segment;
  Image locator;
} owners[LOCATORS];

/* A damaged locator may name any segment on the machine, so only those made here are let exist. */
static int own_segments[16], segments_made;

WRAPS(shmget);
WRAPS(shmctl);
WRAPS(shmat);

/* The first are the owners', and are kept; the rest are the most recent. */
int __wrap_shmget(key_t key, size_t size, int flags) {
  int made = segments_made++, recent = COUNT_OF(own_segments) - LOCATORS;
  return own_segments[made < LOCATORS ? made : LOCATORS + (made - LOCATORS) % recent] =
             __real_shmget(key, size, flags);
}

static bool is_own(int id) {
  for (int i = 0; i < segments_made && i < COUNT_OF(own_segments); i++) {
    if (own_segments[i] == id) return true;
  }
  errno = EINVAL;
  return false;
}

int __wrap_shmctl(int id, int command, struct shmid_ds *status) {
  return is_own(id) ? __real_shmctl(id, command, status) : -1;
}

void *__wrap_shmat(int id, const void *address, int flags) {
  return is_own(id) ? __real_shmat(id, address, flags) : (void *)-1;
}

static void make_locator(int owner, const char *name) {
  char *database = scratch_path(name);
  owners[owner].handle = open_database(database, CREATE_OR_OPEN, NULL);
  owners[owner].path = allocated(sqlite3_mprintf("%s-enroll", database));
  if (!segment_queue(&owners[owner].segment, owners[owner].handle, 0))
    bail_out("no queue for %s", name);
  owners[owner].locator = image_read(owners[owner].path);
  sqlite3_free(database);
}

static bool can_lead(Queue *queue) {
  Visit visit = {0};
  if (!queue_join(&visit, queue, 1, "", 0)) return false;
  bool leads = queue_await(&visit, 0) == TURN_LEAD;
  if (leads) queue_step_down(&visit);
  queue_leave(&visit);
  return leads;
}

static void arrive(bool locator_is_live) {
  Segment *first = NULL, *second = NULL;
  Queue *queue = segment_queue(&first, owners[LIVE].handle, 0);
  expect(queue && can_lead(queue), "a newcomer gets a working queue");
  i64 id = segment_id(first);
  expect(id != segment_id(owners[FOREIGN].segment), "another database's queue is never used");
  expect((id == segment_id(owners[LIVE].segment)) == locator_is_live,
         "only a true locator is followed");
  expect(segment_queue(&second, owners[LIVE].handle, 0) && segment_id(second) == id,
         "the next newcomer joins the first");
  segment_close(first);
  segment_close(second);
}

void fuzz_locator(Input input) {
  if (!owners[LIVE].handle) {
    make_locator(STALE, "own.db");
    segment_close(owners[STALE].segment);
    make_locator(LIVE, "own.db");
    make_locator(FOREIGN, "other.db");
  }
  Image live = owners[LIVE].locator, original = owners[take_choice(&input, LOCATORS)].locator;
  Image file = {terminated(input), input.size};
  flip_bits(file.bytes, file.size, (Input){original.bytes, original.size});
  image_write(owners[LIVE].path, file);
  arrive(file.size >= live.size && !memcmp(file.bytes, live.bytes, live.size));
  free(file.bytes);
}
