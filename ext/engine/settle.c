/*
** Settlement: expiring the holds that are due and promoting the waiters that are due.
**
** A promotion can move a student and so free a seat elsewhere. Classes therefore wait their turn in
** a list, and a cascade of any length uses no stack. It ends because each promotion ends a wait.
*/
#include "engine/settle.h"

#include "engine/waitlist.h"

void settle_later(Draft *draft, Class *lop) {
  if (!lop || lop->unsettled || (lop->loaded && !lop->held && !lop->waiting)) return;
  lop->unsettled = true;
  lop->next_unsettled = NULL;
  *draft->last_unsettled = lop;
  draft->last_unsettled = &lop->next_unsettled;
}

void settle_student_later(Draft *draft, const Student *student) {
  for (const Place *place = student->places; place; place = place->next) {
    if (place->ticket || (place->expires_at && place->expires_at <= draft->now)) {
      settle_later(draft, place->lop);
    }
  }
}

void settle_expiries(Draft *draft, Class *lop) {
  static const char sql[] = "SELECT sinh_vien FROM main.enroll_claim INDEXED BY enroll_claim_expiry"
                            " WHERE lop = ?1 AND expires_at <= ?2 ORDER BY expires_at";
  if (!lop->held || lop->holds_expired) return;
  lop->holds_expired = true;
  Db *db = draft->db;
  for (sqlite3_stmt *row =
           db_query(db, sql, PARAMS(as_text(class_code(lop)), as_integer(draft->now)));
       row; row = db_next(db, row)) {
    Place *place = place_of_row(draft, lop, row);
    if (!place || !place->expires_at) continue;
    place_log(draft, place, "expired", NULL);
    place_end_claim(draft, place);
    draft->settled++;
  }
}

void settle_now(Draft *draft) {
  while (draft->unsettled && !draft->db->rc) {
    Class *lop = draft->unsettled;
    draft->unsettled = lop->next_unsettled;
    if (!draft->unsettled) draft->last_unsettled = &draft->unsettled;
    /* Still marked while it is settled, because waitlist_promote() sees what happens meanwhile. */
    if (class_load(draft, lop)) {
      settle_expiries(draft, lop);
      waitlist_promote(draft, lop);
    }
    lop->unsettled = false;
  }
}
