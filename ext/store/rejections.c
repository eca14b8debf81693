/* A map from a class and a student to a message. */
#include "store/rejections.h"

#include "values/value.h"

typedef struct Rejection {
  MapNode node;
  const char *cause;
} Rejection;

enum { REJECTION_KEY_SIZE = 2 * ID_SIZE + 8 };

static const char *rejection_key(char key[REJECTION_KEY_SIZE], const char *code,
                                 const char *student) {
  return sqlite3_snprintf(REJECTION_KEY_SIZE, key, "%d %s%s", (int)strlen(code), code, student);
}

void rejections_add(Rejections *rejections, const char *code, const char *student,
                    const char *cause) {
  char key[REJECTION_KEY_SIZE];
  rejections->causes.arena = &rejections->arena;
  Rejection *rejection =
      map_intern(&rejections->causes, rejection_key(key, code, student), sizeof *rejection);
  if (rejection && !rejection->cause &&
      (rejection->cause = arena_copy(&rejections->arena, cause))) {
    rejections->count++;
  }
}

const char *rejections_find(const Rejections *rejections, const char *code, const char *student) {
  char key[REJECTION_KEY_SIZE];
  const Rejection *rejection =
      rejections->count ? map_find(&rejections->causes, rejection_key(key, code, student)) : NULL;
  return rejection ? rejection->cause : NULL;
}

void rejections_forget(Rejections *rejections) {
  arena_free(&rejections->arena);
  *rejections = (Rejections){.arena = rejections->arena};
}
