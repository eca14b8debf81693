/* PRAGMA cache_size counts pages if it is positive, and kibibytes if it is negative. */
#include "db/page_cache.h"

#include "db/host.h"

enum {
  KIBIBYTE = 1024,
  SMALLEST_GROWTH = 2 * 1024 * KIBIBYTE,
  LARGEST_CACHE = 256 * 1024 * KIBIBYTE
};

/*
** The pragma acts as soon as its semicolon is parsed. The parser looks for an interrupt only at a
** space and at the end of the text, so written without spaces it acts even after one. Its result
** is of no use: a cache of another size changes no answer.
*/
static void set_cache_size(Db *db, i64 size) {
  char sql[64];
  sqlite3_snprintf(sizeof sql, sql, "PRAGMA[main].cache_size=%lld;", size);
  (void)sqlite3_exec(db->handle, sql, NULL, NULL, NULL);
}

void page_cache_grow(PageCache *cache, Db *db, i64 bytes) {
  if (cache->grown || bytes < SMALLEST_GROWTH) return;
  bytes = smaller(bytes, LARGEST_CACHE);
  i64 size = host_read_pragma(db, "PRAGMA main.cache_size", -LARGEST_CACHE / KIBIBYTE);
  i64 unit = size < 0 ? -KIBIBYTE : host_read_pragma(db, "PRAGMA main.page_size", LARGEST_CACHE);
  if (db->rc || size * unit >= bytes) return;
  *cache = (PageCache){true, size};
  set_cache_size(db, -bytes / KIBIBYTE);
}

void page_cache_restore(PageCache *cache, Db *db) {
  if (cache->grown) set_cache_size(db, cache->own_size);
  cache->grown = false;
}
