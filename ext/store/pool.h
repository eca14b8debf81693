/* Pools in a draft: the seats that cross-listed classes share. */
#ifndef ENROLL_POOL_H
#define ENROLL_POOL_H

#include "store/class.h"

typedef struct PoolUse {
  MapNode node;
  const Pool *pool;
  i64 taken;        /* seats and holds, in all its classes */
  Class *classes;   /* those that are loaded */
  bool has_claimed; /* each that has holds or waiters is among them */
  bool changed;
} PoolUse;

/* Gives a class that has just been loaded its pool. stored_pool is the one that its row names. */
PRIVATE void pool_join(Draft *draft, Class *lop, const char *stored_pool);

/* Loads each class of the pool that has holds or waiters. */
PRIVATE void pool_load_claimed(Draft *draft, PoolUse *use);
/* The seats of the pool that the reserves of its classes keep. use may be NULL. */
PRIVATE Kept pool_kept_seats(const Draft *draft, const PoolUse *use);
PRIVATE void pools_write(Draft *draft);

static inline void pool_adjust(PoolUse *use, i64 taken) {
  use->taken += taken;
  use->changed = true;
}

static inline i64 pool_free_seats(const PoolUse *use) {
  return larger(0, use->pool->capacity - use->taken);
}

#endif
