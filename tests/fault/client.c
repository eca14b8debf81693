/*
** Only its own calls change where a student has a place, since promotion turns one kind of place
** into another. So a client knows the only answers it can get, and a call that was lost or applied
** twice shows in the next answer or in the audit.
*/
#include "fault/client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fault/inject.h"

static int expected_places(const Diary *diary) {
  if (diary->count == 0) return 0;
  const Call *last = &diary->calls[diary->count - 1];
  return last->fate == APPLIED ? last->after : last->before;
}

/* Under the write lock, because a rush round may still be serving a dead client's request. */
static int stored_places(sqlite3 *handle, int student) {
  char sql[400];
  snprintf(sql, sizeof sql,
           "BEGIN IMMEDIATE; SELECT total(1 << substr(lop, 2)) FROM (SELECT lop, sinh_vien FROM"
           " dangky UNION ALL SELECT lop, sinh_vien FROM enroll_holds UNION ALL SELECT lop,"
           " sinh_vien FROM enroll_waitlist) WHERE sinh_vien = 'SV%d'; COMMIT",
           student);
  Reply reply = ask(handle, sql);
  if (reply.rc) printf("# cannot look up SV%d: %s\n", student, reply.text);
  return reply.rc ? -1 : (int)strtol(reply.text, NULL, 10);
}

static void plan_call(Diary *diary, uint64_t *seed) {
  Call *call = &diary->calls[diary->count];
  int places = expected_places(diary), first = draw_below(seed, CLASSES),
      choice = draw_below(seed, 4);
  int second = (first + 1 + draw_below(seed, CLASSES - 1)) % CLASSES;
  bool in_first = places >> first & 1, with_second = choice == 0 && !(places >> second & 1);
  *call = (Call){.success = "enrolled", .has_id = draw_below(seed, 2), .may_be_full = true};
  call->before = places;
  call->after = places ^ 1 << first ^ with_second << second;

  const char *form = "enroll('C%d', 'SV%d'";
  if (with_second) {
    form = in_first ? "enroll_swap('C%d', 'C%d', 'SV%d'" : "enroll_all('[\"C%d\",\"C%d\"]', 'SV%d'";
    if (in_first) call->success = "changed";
  } else if (in_first) {
    form = "unenroll('C%d', 'SV%d'", call->success = "dropped", call->may_be_full = false;
  } else if (choice == 1) {
    form = "enroll_wait('C%d', 'SV%d'", call->success = "[ew]*", call->may_be_full = false;
  } else if (choice == 2) {
    form = "enroll_hold('C%d', 'SV%d', 600", call->success = "held";
  }
  char start[48];
  snprintf(start, sizeof start, form, first, with_second ? second : diary->student, diary->student);
  snprintf(call->sql, sizeof call->sql, call->has_id ? "SELECT %s, '%d/%d')" : "SELECT %s)", start,
           diary->student, diary->count);
  diary->count++;
}

static Fate fate_of(const Call *call, Reply reply) {
  if (!reply.rc && sqlite3_strglob(call->success, reply.text) == 0) return APPLIED;
  if (!reply.rc && call->may_be_full && !strcmp(reply.text, "full")) return REFUSED;
  printf("# %s: %s %s\n", call->sql, result_code_name(reply.rc), reply.text);
  return IMPOSSIBLE;
}

/* In rush mode a failed sync is told to everyone who shared the commit, whoever's fault it was. */
static bool is_unsynced(Reply reply) {
  return reply.rc == SQLITE_IOERR_FSYNC && strstr(reply.text, "could not be synced");
}

/* As an application would: by sending the request id again, or else by looking. */
static bool recover_last_call(sqlite3 *handle, Diary *diary) {
  if (diary->count == 0) return true;
  Call *call = &diary->calls[diary->count - 1];
  if (call->fate == UNKNOWN && call->has_id) {
    Reply reply = ask(handle, call->sql);
    while (is_unsynced(reply)) reply = ask(handle, call->sql);
    call->fate = fate_of(call, reply);
  } else if (call->fate == UNKNOWN) {
    int places = stored_places(handle, diary->student);
    call->fate = places == call->after ? APPLIED : places == call->before ? NEVER_RAN : IMPOSSIBLE;
    if (call->fate == IMPOSSIBLE) {
      printf("# %s left %#x, neither %#x nor %#x\n", call->sql, places, call->before, call->after);
    }
  }
  return call->fate != IMPOSSIBLE;
}

void client_step(sqlite3 *handle, Diary *diary, uint64_t *seed, bool with_faults) {
  static const int typical_points[] = {150, 900, 40, 20};
  if (!recover_last_call(handle, diary) || diary->count == CALLS_MAX) {
    bail_out("SV%d cannot go on after %d calls", diary->student, diary->count);
  }
  plan_call(diary, seed);
  Call *call = &diary->calls[diary->count - 1];
  FaultKind kind = (FaultKind)draw_below(seed, FAULT_KINDS);
  Fault fault = {kind, draw_below(seed, 2), 1 + draw_below(seed, typical_points[kind])};
  if (with_faults) inject_arm(handle, fault);
  Reply reply = ask(handle, call->sql);
  bool struck = with_faults && inject_disarm() >= fault.at;
  diary->faults += struck;
  bool explained =
      (struck && fault_explains(kind, reply.rc)) || (with_faults && is_unsynced(reply));
  if (!explained) call->fate = fate_of(call, reply);
}

bool client_audit(sqlite3 *handle, Diary *diary) {
  if (!recover_last_call(handle, diary)) return false;
  for (int i = 0; i < diary->count; i++) {
    const Call *call = &diary->calls[i];
    if (!call->has_id) continue;
    char sql[96];
    snprintf(sql, sizeof sql, "SELECT outcome FROM enroll_request WHERE request_id = '%d/%d'",
             diary->student, i);
    if (!answers(handle, sql, call->fate == APPLIED ? call->success : "full")) return false;
  }
  int stored = stored_places(handle, diary->student), expected = expected_places(diary);
  if (stored != expected) printf("# SV%d has %#x, not %#x\n", diary->student, stored, expected);
  return stored == expected;
}
