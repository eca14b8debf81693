/* Seats, holds and waits in a draft. Nothing else changes who is in a class. */
#include "store/place.h"

#include "rules/reserve.h"
#include "store/log.h"

static bool comes_before(const Draft *draft, const Class *one, const Class *other) {
  const char *a = class_code(one), *b = class_code(other);
  bool numeric = id_column_is_numeric(&draft->schema->class_id);
  if (numeric && strlen(a) != strlen(b)) return strlen(a) < strlen(b);
  return (draft->classes.ignores_case ? sqlite3_stricmp(a, b) : strcmp(a, b)) < 0;
}

/* In order of class, so that no answer depends on what the draft happened to load first. */
Place *place_make(Draft *draft, Class *lop, Student *student) {
  if (!lop || !student) return NULL;
  for (Place *place = student->places; place; place = place->next) {
    if (place->lop == lop) return place;
  }
  Place *place = ARENA_NEW(student->arena, Place, 1), **link = &student->places;
  if (!place) return NULL;
  while (*link && comes_before(draft, (*link)->lop, lop)) link = &(*link)->next;
  place->lop = lop;
  place->student = student;
  place->spelling = student_id(student);
  place->next = *link;
  return *link = place;
}

Place *place_of_row(Draft *draft, Class *lop, sqlite3_stmt *student_first) {
  return place_make(draft, lop, student_find(draft, db_text(draft->db, student_first, 0)));
}

void place_learn_seat(Place *place, bool seated) {
  if (!place || place->seat_known) return;
  place->seat_known = true;
  place->seated = place->was_seated = seated;
}

bool place_has_row(Db *db, const Place *place) {
  static const char sql[] =
      "SELECT 1 FROM main.{enrollments} WHERE {enrollment_class} = ?1 COLLATE {class_collation}"
      " AND {enrollment_student} = ?2";
  return db_integer(db, sql, PARAMS(as_text(class_code(place->lop)), as_text(place->spelling)));
}

Place *place_find(Draft *draft, Class *lop, Student *student) {
  Place *place = place_make(draft, lop, student);
  if (place && !place->seat_known) {
    bool would_be_loaded = student->profile || lop->roster_loaded;
    place_learn_seat(place, !would_be_loaded && place_has_row(draft->db, place));
  }
  return draft->db->rc ? NULL : place;
}

static void mark_place_changed(Draft *draft, Place *place) {
  if (place->changed) return;
  place->changed = true;
  *draft->last_changed_place = place;
  draft->last_changed_place = &place->next_changed;
}

/* Makes the place a seat or not, and a hold or not. It is no longer a wait. */
static void become(Draft *draft, Place *place, bool seated, i64 expires_at) {
  Class *lop = place->lop;
  if (!class_load(draft, lop)) return;
  int seats = seated - place->seated, holds = (expires_at != 0) - (place->expires_at != 0);
  if (lop->reserve_use && seats + holds != 0) {
    student_load_timetable(draft, place->student);
    const Profile *profile = place->student->profile;
    int index = profile ? reserve_index(lop->section, profile->cohort) : -1;
    if (index >= 0) lop->reserve_use[1 + index] += seats + holds;
  }
  if (seats || holds) class_adjust(draft, lop, 0, seats, holds);
  if (place->ticket) {
    lop->waiting--;
    class_touch_row(draft, lop);
  }
  place->claim_changed |= place->ticket || place->expires_at != expires_at;
  place->seated = seated;
  place->expires_at = expires_at;
  place->ticket = place->joined = place->recheck_at = 0;
  place->rejected = NOT_REJECTED;
  place->offered = false;
  mark_place_changed(draft, place);
}

void place_seat(Draft *draft, Place *place) {
  become(draft, place, true, 0);
}

void place_hold(Draft *draft, Place *place, i64 expires_at, bool offered) {
  become(draft, place, false, expires_at);
  place->offered = offered;
}

void place_clear(Draft *draft, Place *place) {
  become(draft, place, false, 0);
}

void place_end_claim(Draft *draft, Place *place) {
  if (place_find(draft, place->lop, place->student)) become(draft, place, place->seated, 0);
}

void place_join_queue(Draft *draft, Place *place) {
  place->ticket = ++place->lop->tickets;
  place->joined = log_next_id(draft);
  place_log(draft, place, EVENT_WAITLISTED, NULL);
  place->lop->waiting++;
  class_touch_row(draft, place->lop);
  place->claim_changed = true;
  mark_place_changed(draft, place);
  /* Queues are walked in the database, where this waiter is not yet. */
  draft->needs_flush = true;
}

void place_recheck_at(Draft *draft, Place *place, i64 instant) {
  place->recheck_at = instant;
  place->claim_changed = true;
  mark_place_changed(draft, place);
}

void place_set_rejected(Draft *draft, Place *place, Rejected rejected) {
  place->rejected = rejected;
  place->claim_changed = true;
  mark_place_changed(draft, place);
}

void place_log(Draft *draft, const Place *place, Event event, const char *note) {
  log_event(draft, event, place->lop, place->spelling, note);
}
