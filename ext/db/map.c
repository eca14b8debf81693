/* The one place that expands uthash's macros. */
#include "db/map.h"

#include "db/hash.h"

/* Each step along a chain is a cache miss, so grow sooner than uthash would. */
#undef HASH_BKT_CAPACITY_THRESH
#define HASH_BKT_CAPACITY_THRESH 6U

/* Most maps hold one call's class or student. */
#undef HASH_INITIAL_NUM_BUCKETS
#undef HASH_INITIAL_NUM_BUCKETS_LOG2
#define HASH_INITIAL_NUM_BUCKETS 4U
#define HASH_INITIAL_NUM_BUCKETS_LOG2 2U

/* Blind to case. */
static unsigned map_hash(const char *key, size_t length) {
  uint64_t hash = HASH_START;
  for (size_t i = 0; i < length; i++) hash = hash_number(hash, (unsigned char)key[i] | 0x20U);
  return (unsigned)(hash ^ hash >> 32);
}

static int map_compare(const Map *map, const char *a, const char *b, size_t length) {
  int difference = memcmp(a, b, length);
  return difference && map->ignores_case ? sqlite3_strnicmp(a, b, (int)length) : difference;
}

void *map_find(const Map *map, const char *key) {
  MapNode *node = NULL;
  HASH_FIND_STR(map->nodes, key, node);
  return node;
}

void *map_add(Map *map, const char *key, size_t size) {
  size_t length = strlen(key);
  MapNode *node = arena_alloc(map->arena, size + length + 1);
  if (!node) return NULL;
  const char *copy = memcpy((char *)node + size, key, length + 1);
  HASH_ADD_KEYPTR(hh, map->nodes, copy, (unsigned)length, node);
  return node->hh.tbl ? node : NULL;
}

void *map_intern(Map *map, const char *key, size_t size) {
  if (!key) return NULL;
  void *known = map_find(map, key);
  return known ? known : map_add(map, key, size);
}
