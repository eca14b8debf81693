/* Memory that is handed out piece by piece and freed all at once. */
#ifndef ENROLL_ARENA_H
#define ENROLL_ARENA_H

#include "db/db.h"

typedef struct Arena {
  Db *db; /* told when memory runs out */
  struct ArenaBlock *blocks;
  char *next;
  size_t left;
  size_t total; /* bytes in all blocks */
} Arena;

/* buffer, if not NULL, is aligned as an i64 and is used before the heap. */
PRIVATE void arena_init(Arena *arena, Db *db, void *buffer, size_t size);
PRIVATE void arena_free(Arena *arena);

/* Zeroed memory, or NULL with the error recorded. */
PRIVATE void *arena_alloc(Arena *arena, size_t size);

/* A copy of text; NULL if text is NULL or memory ran out. */
PRIVATE const char *arena_copy(Arena *arena, const char *text);

/* The same for text from sqlite3_malloc(), which it frees. NULL text means that memory ran out. */
PRIVATE const char *arena_take(Arena *arena, char *text);
PRIVATE const char *arena_printf(Arena *arena, const char *format, ...);

/* The array, or a larger copy of it, with room for item number `index`. NULL if memory ran out. */
PRIVATE void *arena_make_room(Arena *arena, void *array, size_t item_size, int index, int *size);

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

#endif
