/* A cursor is not shielded from its own connection: it meets new rows, and loses deleted ones. */
#include "api/own_changes.h"

#include "store/btrees.h"

static Listing listing_of(Ledger *ledger, const Program *program, const Op *op) {
  return btree_listing(ledger, program_root_page(program, op));
}

static bool gains_rows(Listing listing) {
  return listing == LISTS_SEATS || listing == LISTS_CLAIMS || listing == LISTS_EVENTS;
}

/* The op that loads this argument of the call, if it is a bare column, or else NULL. */
static const Op *column_behind(const Program *program, int call, int argument) {
  int target = program->ops[call].p2 + argument, at = call - 1;
  for (const Op *op; at > 0; at--) {
    op = &program->ops[at];
    if (op->p3 == target || (op->p2 == target && !op_is(op, " Column VColumn "))) break;
  }
  /* The other branches of a CASE or coalesce() jump past the last one. */
  for (const Op *op = program->ops; op < program->ops + at; op++) {
    if (op->p2 == at + 1 && op_is(op, " Goto NotNull ")) return NULL;
  }
  return op_is(&program->ops[at], " Column VColumn Rowid Copy SCopy ") ? &program->ops[at] : NULL;
}

/*
** A loop over dangky can come upon the seats that its own calls add. With a computed class, as in
** enroll(next_year(lop), sinh_vien), each would lead to another. With a fixed class, or the row's
** own, and a student who is not computed, such a row only repeats a call that has been made.
*/
static bool may_feed_itself(Ledger *ledger, const Program *program, int call, int student) {
  int constants = program->ops[call].p1; /* a bit for each argument */
  const Op *lop = column_behind(program, call, student - 1);
  bool safe_class =
      constants >> (student - 1) & 1 || (lop && gains_rows(listing_of(ledger, program, lop)));
  if (safe_class && (constants >> student & 1 || column_behind(program, call, student)))
    return false;
  for (int end = 0; end < program->count; end++) {
    if (program_loop_feeds(program, end, call) &&
        gains_rows(listing_of(ledger, program, &program->ops[end]))) {
      return true;
    }
  }
  return false;
}

/* Whether these ops read a row that was found before them, and that the call may have deleted. */
static bool reads_old_row(Ledger *ledger, const Program *program, int first, int last, bool drops) {
  for (const Op *op = program->ops + first; op < program->ops + last; op++) {
    if (!op_is(op, " Column Rowid IdxRowid ") || program_moves_cursor(program, first, last, op->p1))
      continue;
    Listing listing = listing_of(ledger, program, op);
    if (listing == LISTS_CLAIMS || (drops && listing == LISTS_SEATS)) return true;
  }
  return false;
}

/* A deleted row reads as NULLs: in the columns after the call, and in a join's next match for it. */
static bool may_lose_its_row(Ledger *ledger, const Program *program, int call, int output,
                             bool drops) {
  for (int end = 0; end < program->count; end++) {
    if (program_loop_feeds(program, end, call) &&
        reads_old_row(ledger, program, program->ops[end].p2, end, drops)) {
      return true;
    }
  }
  return reads_old_row(ledger, program, call, output, drops);
}

const char *own_changes_flaw(Ledger *ledger, const Program *program, int call, int output,
                             const Signature *signature) {
  Verb verb = signature ? signature->verb : VERB_UNENROLL;
  if (verb != VERB_UNENROLL &&
      may_feed_itself(ledger, program, call, signature_student_at(signature))) {
    return "the query could come upon the seats that it adds, and add more for them";
  }
  bool drops = verb != VERB_ENROLL && verb != VERB_ALL && verb != VERB_HOLD && verb != VERB_WAIT;
  if (may_lose_its_row(ledger, program, call, output, drops)) {
    return "the query would read a row again after the call has removed it, in a later column or a join";
  }
  return NULL;
}
