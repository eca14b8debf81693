/* A set of places, keyed by class and student. */
#include "store/promoted.h"

#include "store/place.h"

enum { PLACE_KEY_SIZE = 2 * ID_SIZE + 8 };

static const char *place_key(const Place *place, char key[PLACE_KEY_SIZE]) {
  const char *code = class_code(place->lop);
  return sqlite3_snprintf(PLACE_KEY_SIZE, key, "%d %s%s", (int)strlen(code), code,
                          student_id(place->student));
}

void promoted_note(Promoted *promoted, Db *db, const Place *place) {
  char key[PLACE_KEY_SIZE];
  if (!promoted->noting) return;
  promoted->arena.db = db;
  promoted->places.arena = &promoted->arena;
  promoted->places.ignores_case = true;
  map_intern(&promoted->places, place_key(place, key), sizeof(MapNode));
}

bool promoted_has(const Promoted *promoted, const Place *place) {
  char key[PLACE_KEY_SIZE];
  return map_first(&promoted->places) && map_find(&promoted->places, place_key(place, key));
}

void promoted_forget(Promoted *promoted) {
  arena_free(&promoted->arena);
  promoted->places.nodes = NULL;
}
