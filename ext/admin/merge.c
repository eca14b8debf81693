/* Moves everyone from one class into another, and cancels the first. */
#include "admin/merge.h"

#include "admin/capacity.h"
#include "engine/locking.h"
#include "engine/plan.h"
#include "engine/settle.h"
#include "store/claims.h"
#include "store/class_rows.h"

typedef struct Merge {
  const char *old_code, *new_code;
  const MergeReport *report;
  Answer *answer;
  bool undoing; /* the error is ours, to undo the moves that came before a refusal */
} Merge;

/* A hold stays a hold, with the time that it had left. */
static Verdict move_student(Draft *draft, Place *from, Place *to) {
  Grant grant = {from->seated ? EVENT_ENROLLED : EVENT_HELD, from->expires_at, from->offered,
                 .keeps_waits = true};
  Standing standing = place_standing(draft, from);
  unsigned rules = ALL_RULES & ~RULE(OUTCOME_CLOSED);
  bool gains = place_standing(draft, to) < standing;
  /* An offer is judged as the move that it offers, and then stands beside the seat to be left. */
  bool is_offer = gains && standing != SEATED && from->offered;
  plan_stage(draft, from, ABSENT);
  if (is_offer) plan_drop_alternatives(draft, to);
  if (gains) plan_stage(draft, to, is_offer ? SEATED : standing);
  Verdict verdict =
      plan_judge(draft, from->student, is_offer ? rules & ~RULE(OUTCOME_INCOMPLETE) : rules);
  if (is_offer) {
    plan_discard(draft);
    plan_stage(draft, from, ABSENT);
    plan_stage(draft, to, standing);
  }
  to->carried = true;
  if (!verdict.refusal) plan_apply(draft, from->student, grant);
  plan_discard(draft);
  if (!verdict.refusal && gains && standing == SEATED) class_rows_move_seat(draft, from, to);
  return verdict;
}

static Outcome move_waiter(Draft *draft, Place *from, Place *to) {
  place_log(draft, from, EVENT_LEFT, NULL);
  place_end_claim(draft, from);
  if (to->seated) return OUTCOME_ALREADY_ENROLLED;
  if (to->expires_at) return OUTCOME_HELD;
  if (to->ticket) return OUTCOME_ALREADY_WAITLISTED;
  to->carried = true;
  place_join_queue(draft, to);
  return OUTCOME_WAITLISTED;
}

static Outcome move_one(Draft *draft, Merge *merge, Place *from, Place *to) {
  if (place_standing(draft, to) == ABSENT && !to->ticket) to->spelling = from->spelling;
  if (place_standing(draft, from) == ABSENT) return move_waiter(draft, from, to);
  Verdict verdict = move_student(draft, from, to);
  if (verdict.refusal && merge->answer->outcome == OUTCOME_CHANGED) {
    merge->answer->outcome = verdict.refusal;
    id_copy(merge->answer->lop, verdict.lop);
    id_copy(merge->answer->with, verdict.with);
  }
  return verdict.refusal ? verdict.refusal : OUTCOME_CHANGED;
}

/* A fresh draft meets the seated first, then the holders, then the queue in its order. */
static void move_everyone(Draft *draft, Merge *merge, Class *old, Class *into) {
  student_load_roster(draft, old, INT64_MAX);
  claims_load_all(draft, old);
  draft->cause.note =
      arena_printf(&draft->arena, "merged %s into %s", class_code(old), class_code(into));
  for (Student *student = map_first(&draft->students); student; student = map_next(student)) {
    Place *from = place_find(draft, old, student), *to = place_find(draft, into, student);
    if (!from || !to || (place_standing(draft, from) == ABSENT && !from->ticket)) continue;
    student_load_timetable(draft, student);
    merge->report->tell(merge->report->argument, class_code(into), from->spelling,
                        move_one(draft, merge, from, to));
  }
}

/* Settles what is due in both, but promotes nobody into the old class. */
static void settle_first(Draft *draft, Merge *merge) {
  Class *old = class_require(draft, merge->old_code), *into = class_require(draft, merge->new_code);
  if (!old || !into) return;
  if (old == into)
    db_fail(draft->db, SQLITE_ERROR, "class %Q cannot be merged into itself", class_code(old));
  *merge->answer = (Answer){.outcome = into->cancelled ? OUTCOME_CLOSED : OUTCOME_CHANGED};
  id_copy(merge->answer->lop, class_code(into));
  old->closing = true;
  settle_later(draft, old);
  settle_later(draft, into);
  settle_now(draft);
}

static void merge_classes(Draft *draft, void *argument) {
  Merge *merge = argument;
  merge->undoing = false;
  merge->report->start(merge->report->argument);
  settle_first(draft, merge);
  draft_restart(draft, NULL, NULL);
  Class *old = class_require(draft, merge->old_code), *into = class_require(draft, merge->new_code);
  if (!old || !into) return;
  old->closing = true;
  if (merge->answer->outcome == OUTCOME_CHANGED) move_everyone(draft, merge, old, into);
  if (merge->answer->outcome != OUTCOME_CHANGED && !draft->db->rc) {
    merge->undoing = true;
    db_fail(draft->db, SQLITE_ABORT, "refused");
  } else if (old->enrolled) {
    db_fail(draft->db, SQLITE_MISMATCH,
            "class %Q has a seat whose student has no usable id; see enroll_check()",
            class_code(old));
  }
  capacity_set(draft, old, 0, true);
  /* The queue is walked in the database. */
  draft_write(draft);
  settle_later(draft, into);
}

void admin_merge(Ledger *ledger, const char *old_code, const char *new_code,
                 const MergeReport *report, Answer *answer) {
  Merge merge = {old_code, new_code, report, answer, false};
  engine_transact(ledger, merge_classes, &merge);
  if (merge.undoing && ledger->db.rc == SQLITE_ABORT) db_clear_error(&ledger->db);
}
