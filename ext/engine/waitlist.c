/*
** Promotion from a waitlist.
**
** An ineligible waiter keeps their place, so a queue may begin with any number of them. The class's
** bookmark says how far it has been examined, and holds until a rule changes or a boundary passes.
** A waiter behind it whose own timetable changes is examined alone; a second one at the same time,
** or one who finds no seat, moves the bookmark back.
*/
#include "engine/waitlist.h"

#include "engine/plan.h"
#include "engine/settle.h"

enum { DEFAULT_OFFER_SECONDS = 24 * 60 * 60 };

Verdict waitlist_stage(Draft *draft, Place *place) {
  plan_stage(draft, place, SEATED);
  plan_drop_alternatives(draft, place);
  return plan_judge(draft, place->student, ALL_RULES & ~RULE(OUTCOME_INCOMPLETE));
}

void waitlist_offer(Draft *draft, Place *place, const char *request_id) {
  i64 seconds = draft->offer_seconds > 0 ? draft->offer_seconds : DEFAULT_OFFER_SECONDS;
  plan_discard(draft);
  plan_stage(draft, place, HOLDING);
  plan_apply(draft, place->student, (Grant){"offered", seconds, true, request_id});
}

static void sync_bookmark(Draft *draft, Class *lop) {
  i64 epoch = draft->catalog ? catalog_epoch(draft->catalog, draft->now) : draft->stamp;
  if (lop->bookmark.epoch != epoch) lop->bookmark = (Bookmark){.epoch = epoch};
}

static void rewind_to(Draft *draft, const Place *place) {
  Bookmark *bookmark = &place->lop->bookmark;
  bookmark->open = smaller(bookmark->open, place->ticket - 1);
  bookmark->kept = smaller(bookmark->kept, place->ticket - 1);
  class_touch_row(draft, place->lop);
}

static void reconsider(Draft *draft, Place *place) {
  Class *lop = place->lop;
  if (place->ticket > larger(lop->bookmark.open, lop->bookmark.kept) || lop->again == place) return;
  if (lop->again) {
    rewind_to(draft, place);
  } else {
    lop->again = place;
  }
}

void waitlist_reconsider(Draft *draft, const Student *student) {
  for (Place *place = student->places; place; place = place->next) {
    if (!place->ticket || !class_load(draft, place->lop)) continue;
    sync_bookmark(draft, place->lop);
    reconsider(draft, place);
    settle_later(draft, place->lop);
  }
}

/* Waiters whose timetable was changed by plain SQL, or by a hold of theirs running out. */
static void load_rechecks(Draft *draft, Class *lop) {
  static const char sql[] = "SELECT sinh_vien FROM main.enroll_claim"
                            " INDEXED BY enroll_claim_recheck WHERE lop = ?1 AND recheck_at <= ?2";
  if (lop->rechecks_loaded) return;
  lop->rechecks_loaded = true;
  Db *db = draft->db;
  for (sqlite3_stmt *row =
           db_query(db, sql, PARAMS(as_text(class_code(lop)), as_integer(draft->now)));
       row; row = db_next(db, row)) {
    Place *place = place_of_row(draft, lop, row);
    if (!place || !place->ticket || place->recheck_at > draft->now) continue;
    place_recheck_at(draft, place, 0);
    reconsider(draft, place);
  }
}

static void skip_waiter(Draft *draft, Place *place) {
  i64 first_expiry = 0;
  for (const Place *own = place->student->places; own; own = own->next) {
    if (own->expires_at > draft->now && (!first_expiry || own->expires_at < first_expiry)) {
      first_expiry = own->expires_at;
    }
  }
  plan_discard(draft);
  if (place->recheck_at != first_expiry) place_recheck_at(draft, place, first_expiry);
}

/* Promotes the waiter if they are eligible, and otherwise says why not. */
static Outcome examine(Draft *draft, Place *place) {
  Student *student = place->student;
  student_load_timetable(draft, student);
  if (!place_find(draft, place->lop, student)) return OUTCOME_NONE;
  if (place->seated) {
    place_log(draft, place, "left", NULL);
    place_end_claim(draft, place);
    return OUTCOME_NONE;
  }
  Outcome refusal = waitlist_stage(draft, place).refusal;
  if (refusal) {
    skip_waiter(draft, place);
    if (refusal == OUTCOME_RESERVED) {
      place->lop->bookmark.wanted |=
          reserve_bit(reserve_index(place->lop->section, student->profile));
    }
    return refusal;
  }
  if (draft->offer_seconds > 0 || plan_judge(draft, student, RULE(OUTCOME_INCOMPLETE)).refusal) {
    waitlist_offer(draft, place, NULL);
  } else {
    plan_apply(draft, student, (Grant){.word = "promoted"});
    place->promoted = true;
  }
  promoted_note(&draft->ledger->promoted, draft->db, place);
  draft->settled++;
  return OUTCOME_NONE;
}

static Kept kept_seats(const Draft *draft, const Class *lop) {
  return lop->reserve_use ? reserve_kept(lop->section, lop->reserve_use + 1, draft->now, NULL)
                          : (Kept){0};
}

static void examine_again(Draft *draft, Class *lop) {
  Place *place = lop->again;
  Bookmark *bookmark = &lop->bookmark;
  lop->again = NULL;
  if (!place->ticket || examine(draft, place) != OUTCOME_RESERVED) return;
  bookmark->kept = larger(bookmark->kept, bookmark->open);
  bookmark->open = smaller(bookmark->open, place->ticket - 1);
  class_touch_row(draft, lop);
}

/* Examines one waiter. False when there is none left. */
static bool examine_next(Draft *draft, Class *lop) {
  static const char sql[] =
      "SELECT sinh_vien, ticket FROM main.enroll_claim INDEXED BY enroll_claim_queue"
      " WHERE lop = ?1 AND ticket > ?2 AND typeof(ticket) = 'integer' ORDER BY ticket";
  Bookmark *bookmark = &lop->bookmark;
  bool only_kept = class_free_seats(lop) <= kept_seats(draft, lop).seats;
  i64 from = only_kept ? larger(bookmark->open, bookmark->kept) : bookmark->open;
  if (lop->again && lop->again->ticket <= from) {
    examine_again(draft, lop);
    return true;
  }
  Db *db = draft->db;
  sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(class_code(lop)), as_integer(from)));
  if (!row) return false;
  *(only_kept ? &bookmark->kept : &bookmark->open) = sqlite3_column_int64(row, 1);
  Place *place = place_of_row(draft, lop, row);
  db_done(db, row);
  class_touch_row(draft, lop);
  if (place && place->ticket) examine(draft, place);
  return true;
}

void waitlist_promote(Draft *draft, Class *lop) {
  if (lop->waiting > 0 && class_free_seats(lop) > 0) {
    sync_bookmark(draft, lop);
    if (kept_seats(draft, lop).cohorts & lop->bookmark.wanted) {
      lop->bookmark.kept = 0;
      lop->bookmark.wanted = 0;
    }
    load_rechecks(draft, lop);
    while (lop->waiting > 0 && class_free_seats(lop) > 0 && examine_next(draft, lop)) continue;
  }
  if (lop->again && lop->again->ticket) rewind_to(draft, lop->again);
  lop->again = NULL;
}
