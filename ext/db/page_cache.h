/* A larger page cache for the length of one large job. */
#ifndef ENROLL_PAGE_CACHE_H
#define ENROLL_PAGE_CACHE_H

#include "db/db.h"

typedef struct PageCache {
  bool grown;
  i64 own_size; /* the connection's PRAGMA cache_size */
} PageCache;

/* Lets the cache of main hold this many bytes, up to a limit, unless it already may. */
PRIVATE void page_cache_grow(PageCache *cache, Db *db, i64 bytes);

/* Also after an error or an interrupt. Only running out of memory right here leaves it large. */
PRIVATE void page_cache_restore(PageCache *cache, Db *db);

#endif
