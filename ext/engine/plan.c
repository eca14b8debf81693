/* One student's change: staged, shown to the rules, then applied or discarded. */
#include "engine/plan.h"

#include "engine/settle.h"
#include "engine/waitlist.h"
#include "store/pool.h"

/* Writes entry number `index` of the plan. False if memory ran out. */
static bool put_entry(Draft *draft, int index, Place *place, Standing after) {
  Entry *plan = arena_make_room(&draft->arena, draft->plan, sizeof *plan, index, &draft->plan_size);
  if (!plan) return false;
  draft->plan = plan;
  const Class *lop = place->lop;
  Entry *entry = &plan[index];
  entry->code = class_code(lop);
  entry->section = lop->section;
  entry->at[BEFORE] = place_standing(draft, place);
  entry->at[AFTER] = after;
  entry->place = place;
  if (entry->at[BEFORE] == after) return true;
  entry->cancelled = lop->cancelled;
  entry->free = class_free_seats(lop);
  entry->pool_free = lop->pool ? pool_free_seats(lop->pool) : 0;
  entry->pool_kept = pool_kept_seats(draft, lop->pool);
  entry->reserve_use = lop->reserve_use ? lop->reserve_use + 1 : NULL;
  return true;
}

void plan_stage(Draft *draft, Place *place, Standing after) {
  if (place->staged || !put_entry(draft, draft->planned, place, after)) return;
  place->staged = true;
  draft->planned++;
}

void plan_discard(Draft *draft) {
  while (draft->planned > 0) draft->plan[--draft->planned].place->staged = false;
  draft->permits = NULL;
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

/* A block view reads the database, so it must find there what the draft has done so far. */
static void show_changes_to_views(Draft *draft) {
  if (!draft_require_init(draft, "a view named enroll_block_…") || !draft_has_changes(draft))
    return;
  if (draft->guarded) {
    draft_write(draft);
  } else {
    draft->needs_guard = true;
  }
}

/* The plan, followed by the rest of the student's timetable. */
static Change describe_change(Draft *draft, Student *student) {
  student_load_timetable(draft, student);
  int count = draft->planned;
  for (Place *place = draft->has_sections ? student->places : NULL; place; place = place->next) {
    Standing standing = place_standing(draft, place);
    if (!place->staged && standing != ABSENT) count += put_entry(draft, count, place, standing);
  }
  return (Change){
      .db = draft->db,
      .arena = student->arena,
      .catalog = draft->catalog,
      .has_sections = draft->has_sections,
      .student = student_id(student),
      .student_ignores_case = draft->schema->student_id.ignores_case,
      .profile = student->profile,
      .now = draft->now,
      .entries = draft->plan,
      .count = count,
      .permits = draft->permits,
  };
}

static Change describe_for_rules(Draft *draft, Student *student, unsigned rules) {
  BlockView *views = rules & RULE(OUTCOME_BLOCKED) ? draft->schema->block_views : NULL;
  if (views) show_changes_to_views(draft);
  Change change = describe_change(draft, student);
  change.views = views;
  return change;
}

static Verdict judge_change(Draft *draft, Change *change, unsigned rules) {
  Ledger *ledger = draft->ledger;
  const Change *outer = ledger->judging;
  ledger->judging = change;
  Verdict verdict = rules_judge(change, rules);
  ledger->judging = outer;
  draft->permits = change->permits;
  return verdict;
}

Verdict plan_judge_waiving(Draft *draft, Student *student, unsigned rules, unsigned waived) {
  Change change = describe_for_rules(draft, student, rules);
  change.waived = waived;
  return judge_change(draft, &change, rules);
}

/* After each objection it goes on from the next rule. */
unsigned plan_list_refusals(Draft *draft, Student *student, unsigned rules) {
  Change change = describe_for_rules(draft, student, rules);
  unsigned refusals = 0;
  int next = 0;
  for (Outcome refusal; (refusal = judge_change(draft, &change, rules).refusal);) {
    refusals |= RULE(refusal);
    while (rules & RULE(refusal)) rules &= ~RULE(rule_at(next++)->refusal);
  }
  return refusals;
}

Verdict plan_judge(Draft *draft, Student *student, unsigned rules) {
  return plan_judge_waiving(draft, student, rules, 0);
}

/* Judges the hold's last second. While that is refused, the hold is cut back to where the refusal began. */
i64 plan_hold_until(Draft *draft, Student *student, i64 seconds) {
  Change change = describe_change(draft, student);
  for (i64 until = draft->now + seconds;;) {
    change.now = until - 1;
    Verdict verdict = rules_judge(&change, RULE(OUTCOME_BLOCKED) | RULE(OUTCOME_CLOSED));
    if (verdict.since <= draft->now) return until;
    until = verdict.since;
  }
}

static void give_up(Draft *draft, Place *place) {
  if (place->seated) place_log(draft, place, EVENT_DROPPED, draft->permits);
  if (place->expires_at) place_log(draft, place, EVENT_RELEASED, NULL);
  if (place->ticket) place_log(draft, place, EVENT_LEFT, NULL);
  place_clear(draft, place);
  settle_later(draft, place->lop);
}

static void end_alternative_waits(Draft *draft, const Place *place) {
  for (Place *other = place->student->places; other; other = other->next) {
    if (other->ticket && is_alternative(place, other)) {
      place_log(draft, other, EVENT_LEFT, NULL);
      place_end_claim(draft, other);
    }
  }
}

void plan_apply(Draft *draft, Student *student, Grant grant) {
  const Entry *end = draft->plan + draft->planned;
  bool timetable_changed = false;
  for (const Entry *entry = draft->plan; entry < end; entry++) {
    if (entry->at[AFTER] == ABSENT) give_up(draft, entry->place);
    timetable_changed |= entry->at[AFTER] != entry->at[BEFORE];
  }
  for (const Entry *entry = draft->plan; entry < end; entry++) {
    if (!entry_gains(entry)) continue;
    place_log(draft, entry->place, grant.event, draft->permits);
    if (entry->at[AFTER] == SEATED) {
      place_seat(draft, entry->place);
    } else {
      place_hold(draft, entry->place, grant.expires_at, grant.offered);
    }
  }
  for (const Entry *entry = draft->plan; draft->has_sections && !grant.keeps_waits && entry < end;
       entry++) {
    if (entry_gains(entry) && entry->at[AFTER] == SEATED)
      end_alternative_waits(draft, entry->place);
  }
  plan_discard(draft);
  if (timetable_changed) waitlist_reconsider(draft, student);
}
