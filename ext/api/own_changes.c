/* A cursor is not shielded from its own connection: it meets new rows, and loses deleted ones. */
#include "api/own_changes.h"

#include "store/btrees.h"
#include "store/claims.h"

static Listing listing_at(const Site *site, int at) {
  return btree_listing(site->ledger, program_root_page(site->program, &site->program->ops[at]));
}

static bool reads_seats(const Site *site, int at) {
  Listing listing = listing_at(site, at);
  return listing == LISTS_SEATS || listing == LISTS_CLAIMS || listing == LISTS_EVENTS;
}

static bool only_adds(const Site *site) {
  Verb verb = site->signature ? site->signature->verb : VERB_UNENROLL;
  return verb == VERB_ENROLL || verb == VERB_ALL || verb == VERB_HOLD || verb == VERB_WAIT ||
         verb == VERB_COURSES;
}

/* The address of the op that loads this argument of the call, if it is a bare column, or else 0. */
static int find_bare_column(const Site *site, int argument) {
  const Op *ops = site->program->ops;
  int target = ops[site->call].p2 + argument, at = site->call - 1;
  while (at > 0 && ops[at].p3 != target &&
         (ops[at].p2 != target || op_is(&ops[at], " Column VColumn ")))
    at--;
  /* The other branches of a CASE or coalesce() jump past the last one. */
  for (const Op *op = ops; op < ops + at; op++) {
    if (op->p2 == at + 1 && op_is(op, " Goto NotNull ")) return 0;
  }
  return op_is(&ops[at], " Column VColumn Rowid Copy SCopy ") ? at : 0;
}

/*
** A loop over dangky can come upon the seats that the statement adds. With a computed class, as in
** enroll(next_year(lop), sinh_vien), each would lead to another. With a fixed class, or the row's
** own, and a student who is not computed, such a row only repeats a call that has been made.
*/
static bool ignores_new_rows(const Site *site) {
  if (site->alone && (!site->signature || site->signature->verb == VERB_UNENROLL)) return true;
  if (!site->alone && !only_adds(site)) return false;
  int student = signature_student_at(site->signature), lop = student - 1;
  int constants = site->program->ops[site->call].p1; /* a bit for each argument */
  bool own_class = site->alone && reads_seats(site, find_bare_column(site, lop));
  return (own_class || constants >> lop & 1) &&
         (constants >> student & 1 || find_bare_column(site, student));
}

static bool may_meet_new_rows(const Site *site) {
  for (int at = site->earlier_output; at > 0 && at < site->call; at++) {
    if (reads_seats(site, at)) return true;
  }
  for (int end = 0; end < site->program->count; end++) {
    if (program_loop_feeds(site->program, end, site->call) && reads_seats(site, end)) {
      return !ignores_new_rows(site);
    }
  }
  return false;
}

/* Whether this op reads a row that the call may have deleted, unless the cursor moves in between. */
static bool reads_old_row(const Site *site, int at, int first, int last) {
  const Op *op = &site->program->ops[at];
  if (!op_is(op, " Column Rowid IdxRowid ") ||
      program_moves_cursor(site->program, first, last, op->p1))
    return false;
  Listing listing = listing_at(site, at);
  return listing == LISTS_CLAIMS || (listing == LISTS_SEATS && !only_adds(site));
}

/* A deleted row reads as NULLs: in the columns after the call, and in a join's next match for it. */
static bool may_lose_its_row(const Site *site) {
  for (int at = site->call; at < site->output; at++) {
    if (reads_old_row(site, at, site->call, at)) return true;
  }
  for (int end = 0; end < site->program->count; end++) {
    if (!program_loop_feeds(site->program, end, site->call)) continue;
    for (int start = site->program->ops[end].p2, at = start; at < end; at++) {
      if (reads_old_row(site, at, start, end)) return true;
    }
  }
  return false;
}

/*
** If a call removes a row that the query has yet to reach, a LIMIT lets in another in its place. That
** takes a join, which comes to a seat twice, or a fixed class to drop in a scan of every class.
*/
static bool may_pass_its_limit(const Site *site) {
  const Op *ops = site->program->ops;
  for (int end = 0; end < site->program->count - 1; end++) {
    if (!program_loop_feeds(site->program, end, site->call)) continue;
    int start = ops[end].p2, at = start;
    while (at <= end && !reads_seats(site, at)) at++;
    if (at > end) continue;
    bool fixed_class = ops[site->call].p1 & 1;
    if (!reads_seats(site, end) || (fixed_class && op_is(&ops[start - 1], " Rewind Last ")))
      return true;
  }
  return false;
}

/* Whether the loop that ends here goes through the entries of an index that have one key. */
static bool keeps_to_one_key(const Site *site, int end) {
  const Op *test = &site->program->ops[site->program->ops[end].p2], *seek = test - 1;
  return op_is(test, " IdxGT IdxLT ") && op_is(seek, " SeekGE SeekLE ") && seek->p3 == test->p3 &&
         strcmp(seek->p4, test->p4) == 0;
}

/* A seat that the statement gives, to a waiter or in another class, would take a row's place under the LIMIT. */
static bool may_count_new_rows(const Site *site) {
  int loops = 0, over_seats = 0;
  /* The last op only jumps back to the start. */
  for (int end = 0; end < site->program->count - 1; end++) {
    if (!program_loop_feeds(site->program, end, site->call)) continue;
    loops++;
    if (reads_seats(site, end)) over_seats = end;
  }
  if (!over_seats) return false;
  bool drops_only = site->alone && (!site->signature || site->signature->verb == VERB_UNENROLL);
  bool one_key = loops == 1 && keeps_to_one_key(site, over_seats);
  if (!drops_only && !one_key) return true;
  if (!one_key || !site->alone || !site->signature || only_adds(site))
    return ledger_has_waiters(site->ledger, NULL, NULL);
  /* The key is the class that the first call drops, or its student. */
  return ledger_has_waiters(site->ledger, site->argv[0],
                            site->argv[signature_student_at(site->signature)]);
}

/*
** A subquery that is run again for each row, or an outer join, finds what earlier calls have removed
** to be gone: each student in turn becomes the first of the roster. A loop over the classes is let
** through, since it comes to each class once.
*/
static bool may_see_its_removals(const Site *site) {
  const Program *program = site->program;
  for (int end = 0; end < program->count - 1; end++) {
    if (!program_loop_feeds(program, end, site->call) || listing_at(site, end) == LISTS_CLASSES)
      continue;
    for (int at = program->ops[end].p2; at < end; at++) {
      const Op *op = &program->ops[at];
      bool reads_again = op_is(op, " NullRow ") ||
                         (op_is(op, " OpenRead ") && (at < site->call || at > site->output));
      if (reads_again && reads_seats(site, at) && !program_runs_once_without(program, at, end))
        return true;
    }
  }
  return false;
}

const char *own_changes_flaw(const Site *site) {
  if (site->limited && !only_adds(site) && may_pass_its_limit(site)) {
    return "LIMIT would not count the rows that earlier calls remove, and so let in others";
  }
  if (may_meet_new_rows(site))
    return "the query could come upon the seats that it adds, and act on them";
  if (site->limited && may_count_new_rows(site)) {
    return "LIMIT could count the seats that the statement gives out";
  }
  if (!only_adds(site) && may_see_its_removals(site)) {
    return "a subquery or outer join would see what earlier calls have removed, and select other rows";
  }
  if (!may_lose_its_row(site)) return NULL;
  return "the query would read a row again after the call has removed it, in a later column or a join";
}
