/* FNV-1a, for telling things apart by one number. */
#ifndef ENROLL_HASH_H
#define ENROLL_HASH_H

#include "db/db.h"

#define HASH_START 14695981039346656037ULL

static inline uint64_t hash_number(uint64_t hash, i64 number) {
  return (hash ^ (uint64_t)number) * 1099511628211ULL;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) hash = hash_number(hash, ((const unsigned char *)bytes)[i]);
  return hash;
}

#endif
