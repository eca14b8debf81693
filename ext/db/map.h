/* A hash table from text to structs that begin with a MapNode and live in an arena. */
#ifndef ENROLL_MAP_H
#define ENROLL_MAP_H

#include "db/arena.h"

#define HASH_NONFATAL_OOM 1
#define uthash_malloc(size) arena_alloc(map->arena, size)
#define uthash_free(memory, size) (void)0
#define HASH_FUNCTION(key, length, hash) ((hash) = map_hash(key, length))
#include <uthash.h>

#ifndef HASH_KEYCMP
#error "enroll needs uthash 2.1.0 or later: an older one cannot compare ids without regard to case"
#endif
#undef HASH_KEYCMP
#define HASH_KEYCMP(a, b, length) map_compare(map, a, b, length)

typedef struct MapNode {
  UT_hash_handle hh;
} MapNode;

typedef struct Map {
  Arena *arena;
  bool ignores_case; /* of ASCII letters, as NOCASE does */
  MapNode *nodes;
} Map;

PRIVATE void *map_find(const Map *map, const char *key);

/* Adds a zeroed struct of this size under a copy of key. NULL if memory ran out. */
PRIVATE void *map_add(Map *map, const char *key, size_t size);

/* Finds it or adds it. NULL for a NULL key. */
PRIVATE void *map_intern(Map *map, const char *key, size_t size);

static inline const char *map_key(const MapNode *node) {
  return node->hh.key;
}

/* In the order they were added. */
static inline void *map_first(const Map *map) {
  return map->nodes;
}

static inline void *map_next(const void *node) {
  return ((const MapNode *)node)->hh.next;
}

#endif
