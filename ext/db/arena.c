/* A bump allocator over sqlite3_malloc(), so that the host's heap limits apply. */
#include "db/arena.h"

#include <stdarg.h>

enum { SMALLEST_BLOCK = 8 * 1024, LARGEST_BLOCK = 1024 * 1024 };

typedef struct ArenaBlock {
  struct ArenaBlock *older;
  i64 bytes[];
} ArenaBlock;

void arena_init(Arena *arena, Db *db, void *buffer, size_t size) {
  *arena = (Arena){.db = db, .next = buffer, .left = size};
}

void arena_free(Arena *arena) {
  while (arena->blocks) {
    ArenaBlock *block = arena->blocks;
    arena->blocks = block->older;
    sqlite3_free(block);
  }
  arena_init(arena, arena->db, NULL, 0);
}

static bool add_block(Arena *arena, size_t needed) {
  i64 usual = smaller(larger((i64)arena->total, SMALLEST_BLOCK), LARGEST_BLOCK);
  size_t size = (size_t)larger(usual, (i64)needed);
  ArenaBlock *block = sqlite3_malloc64(sizeof *block + size);
  if (!block) {
    db_fail_memory(arena->db);
    return false;
  }
  block->older = arena->blocks;
  arena->blocks = block;
  arena->next = (char *)block->bytes;
  arena->left = size;
  arena->total += size;
  return true;
}

void *arena_alloc(Arena *arena, size_t size) {
  size_t padded = (size + sizeof(i64) - 1) & ~(sizeof(i64) - 1);
  if ((padded > arena->left || !arena->next) && !add_block(arena, padded)) return NULL;
  void *memory = arena->next;
  arena->next += padded;
  arena->left -= padded;
  return memset(memory, 0, size);
}

const char *arena_copy(Arena *arena, const char *text) {
  if (!text) return NULL;
  size_t size = strlen(text) + 1;
  char *copy = arena_alloc(arena, size);
  return copy ? memcpy(copy, text, size) : NULL;
}

const char *arena_take(Arena *arena, char *text) {
  if (!text) db_fail_memory(arena->db);
  const char *copy = arena_copy(arena, text);
  sqlite3_free(text);
  return copy;
}

const char *arena_printf(Arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = sqlite3_vmprintf(format, arguments);
  va_end(arguments);
  return arena_take(arena, text);
}

void *arena_make_room(Arena *arena, void *array, size_t item_size, int index, int *size) {
  if (index < *size) return array;
  int doubled = *size ? *size * 2 : 2;
  void *copy = arena_alloc(arena, item_size * (size_t)doubled);
  if (!copy) return NULL;
  if (index) memcpy(copy, array, item_size * (size_t)index);
  *size = doubled;
  return copy;
}
