/* One student's change: staged, shown to the rules, then applied or discarded. */
#include "engine/plan.h"

#include "engine/settle.h"
#include "engine/waitlist.h"

/* Writes entry number `index` of the plan. False if memory ran out. */
static bool put_entry(Draft *draft, int index, Place *place, Standing after) {
  Entry *plan = arena_make_room(&draft->arena, draft->plan, sizeof *plan, index, &draft->plan_size);
  if (!plan) return false;
  draft->plan = plan;
  const Class *lop = place->lop;
  draft->plan[index] = (Entry){
      .code = class_code(lop),
      .section = lop->section,
      .at = {place_standing(draft, place), after},
      .free = class_free_seats(lop),
      .reserve_use = lop->reserve_use ? lop->reserve_use + 1 : NULL,
      .place = place,
  };
  return true;
}

void plan_stage(Draft *draft, Place *place, Standing after) {
  if (place->staged || !put_entry(draft, draft->planned, place, after)) return;
  place->staged = true;
  draft->planned++;
}

void plan_discard(Draft *draft) {
  while (draft->planned > 0) draft->plan[--draft->planned].place->staged = false;
}

static bool is_alternative(const Place *place, const Place *other) {
  const Section *section = place->lop->section;
  return other != place && section && sections_are_alternatives(section, other->lop->section);
}

void plan_drop_alternatives(Draft *draft, const Place *place) {
  student_load_timetable(draft, place->student);
  for (Place *other = place->student->places; other; other = other->next) {
    if (is_alternative(place, other) && place_standing(draft, other) != ABSENT &&
        !promoted_has(&draft->ledger->promoted, other)) {
      plan_stage(draft, other, ABSENT);
    }
  }
}

Verdict plan_judge(Draft *draft, Student *student, unsigned rules) {
  student_load_timetable(draft, student);
  int count = draft->planned;
  for (Place *place = draft->catalog ? student->places : NULL; place; place = place->next) {
    Standing standing = place_standing(draft, place);
    if (!place->staged && standing != ABSENT) count += put_entry(draft, count, place, standing);
  }
  Change change = {
      .db = draft->db,
      .catalog = draft->catalog,
      .has_permits = draft->has_permits,
      .student = student_id(student),
      .profile = student->profile,
      .now = draft->now,
      .entries = draft->plan,
      .count = count,
  };
  return rules_judge(&change, rules);
}

static void give_up(Draft *draft, Place *place, const char *request_id) {
  if (place->seated) place_log(draft, place, "dropped", request_id);
  if (place->expires_at) place_log(draft, place, "released", request_id);
  if (place->ticket) place_log(draft, place, "left", request_id);
  place_clear(draft, place);
  settle_later(draft, place->lop);
}

static void end_alternative_waits(Draft *draft, const Place *place, const char *request_id) {
  for (Place *other = place->student->places; other; other = other->next) {
    if (other->ticket && is_alternative(place, other)) {
      place_log(draft, other, "left", request_id);
      place_end_claim(draft, other);
    }
  }
}

void plan_apply(Draft *draft, Student *student, Grant grant) {
  const Entry *end = draft->plan + draft->planned;
  bool timetable_changed = false;
  for (const Entry *entry = draft->plan; entry < end; entry++) {
    if (entry->at[AFTER] == ABSENT) give_up(draft, entry->place, grant.request_id);
    timetable_changed |= entry->at[AFTER] != entry->at[BEFORE];
  }
  for (const Entry *entry = draft->plan; entry < end; entry++) {
    if (!entry_gains(entry)) continue;
    place_log(draft, entry->place, grant.word, grant.request_id);
    if (entry->at[AFTER] == SEATED) {
      place_seat(draft, entry->place);
    } else {
      place_hold(draft, entry->place, grant.seconds, grant.offered);
    }
  }
  for (const Entry *entry = draft->plan; draft->catalog && entry < end; entry++) {
    if (entry_gains(entry) && entry->at[AFTER] == SEATED) {
      end_alternative_waits(draft, entry->place, grant.request_id);
    }
  }
  plan_discard(draft);
  if (timetable_changed) waitlist_reconsider(draft, student);
}
