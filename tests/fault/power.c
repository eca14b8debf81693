/* Power loss, worked out on real files so that many processes can share them. */
#include "fault/power.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "support/query.h"

enum { SECTOR = 512 };

static const char *const suffixes[] = {"", "-journal", "-wal"};

typedef struct Name {
  char text[1024];
} Name;

static Name named(const char *path, const char *suffix) {
  Name name;
  if (snprintf(name.text, sizeof name.text, "%s%s", path, suffix) >= (int)sizeof name.text) {
    bail_out("%s is too long", path);
  }
  return name;
}

static void keep_synced_copy(const char *path, Image image) {
  image_write(named(path, ".synced").text, image);
  free(image.bytes);
}

/* Locked, because a checkpoint and a commit can sync one WAL together. */
void power_note(Operation operation, const char *path) {
  if (operation != DISK_SYNC && operation != DISK_SYNC_DELETE) return;
  int lock = open(named(path, ".lock").text, O_RDWR | O_CREAT, 0600);
  if (lock < 0 || flock(lock, LOCK_EX) != 0) bail_out("cannot lock %s", path);
  /* By the time a journal's deletion is synced, another process may have made the next journal. */
  keep_synced_copy(path, operation == DISK_SYNC ? disk_image_in_hook() : image_read(path));
  close(lock);
}

void power_sync_all(const char *database) {
  for (int i = 0; i < COUNT_OF(suffixes); i++) {
    Name path = named(database, suffixes[i]);
    keep_synced_copy(path.text, image_read(path.text));
  }
}

/* The file's length, its existence and each sector are old or new. `luck` is from 0 to 4. */
static Image mix(Image synced, Image latest, int luck, uint64_t *seed) {
  Image shape = draw_below(seed, 4) < luck ? latest : synced;
  if (!shape.bytes) return shape;
  Image mixed = {allocated(calloc(shape.size + SECTOR, 1)), shape.size};
  for (size_t at = 0; at < mixed.size; at += SECTOR) {
    bool was_cut_off = at >= latest.size;
    Image source = !was_cut_off && draw_below(seed, 4) < luck ? latest : synced;
    size_t left = source.size > at ? source.size - at : 0;
    if (left) memcpy(mixed.bytes + at, source.bytes + at, left < SECTOR ? left : SECTOR);
  }
  return mixed;
}

/* Each rollback journal is a new file, with a random number of its own in its header. */
static bool are_two_journals(const char *suffix, Image one, Image other) {
  enum { NONCE_AT = 12, NONCE_END = 16 };
  if (strcmp(suffix, "-journal") != 0 || !one.bytes || !other.bytes) return false;
  return one.size < NONCE_END || other.size < NONCE_END ||
         memcmp(one.bytes + NONCE_AT, other.bytes + NONCE_AT, NONCE_END - NONCE_AT) != 0;
}

void power_lose_unsynced(const char *database, uint64_t *seed) {
  for (int i = 0; i < COUNT_OF(suffixes); i++) {
    Name path = named(database, suffixes[i]);
    Image synced = image_read(named(path.text, ".synced").text), latest = image_read(path.text);
    int luck = draw_below(seed, 5);
    /* Two files share no sectors: either the old one comes back whole, or the new one is torn. */
    bool is_replaced = are_two_journals(suffixes[i], synced, latest);
    Image mixed = mix(is_replaced && luck ? (Image){0} : synced, latest, luck, seed);
    image_write(path.text, mixed);
    free(synced.bytes);
    free(latest.bytes);
    free(mixed.bytes);
  }
  image_write(named(database, "-shm").text, (Image){0});
}
