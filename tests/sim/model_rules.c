/*
** The model's rules: may this student have this timetable? Each rule of docs/rules.md is one
** function that compares the timetable before a change with the one it would leave.
*/
#include "model.h"

#include <stddef.h>

typedef struct {
  Set seats;
  Set places; /* seats and live holds */
} Timetable;

/* One change before one rule. */
typedef struct {
  const Model *model;
  const Change *change;
  Timetable before, after;
  bool auditing;
  Answer answer; /* the rule's word, and its objections so far */
  bool refused;
} Trial;

Answer answer_of(Outcome outcome, int lop) {
  Answer answer = {.outcome = outcome};
  if (lop != NONE) answer.blame[lop] = ONLY(WITH_NOTHING);
  return answer;
}

Set seats_of(const Model *model, int student) {
  Set set = 0;
  EACH (lop, CLASSES)
    if (model->classes[lop].places[student].seated) set |= ONLY(lop);
  return set;
}

Set holds_of(const Model *model, int student) {
  Set set = 0;
  EACH (lop, CLASSES)
    if (model->now < model->classes[lop].places[student].expires_at) set |= ONLY(lop);
  return set;
}

Set waits_of(const Model *model, int student) {
  Set set = 0;
  EACH (lop, CLASSES)
    if (model->classes[lop].places[student].ticket) set |= ONLY(lop);
  return set;
}

int count_in(const Model *model, int lop, Set (*classes_of)(const Model *, int)) {
  int count = 0;
  EACH (student, STUDENTS) count += HAS(classes_of(model, student), lop);
  return count;
}

/* An expired hold counts until it is settled. */
int count_taken(const Model *model, int lop) {
  const Place *places = model->classes[lop].places;
  int taken = 0;
  EACH (student, STUDENTS) taken += places[student].seated + (places[student].expires_at != 0);
  return taken;
}

/* What con_lai should be. */
int room_in(const Model *model, int lop) {
  const Class *class = &model->classes[lop];
  return model->initialised ? larger(0, class->capacity - count_taken(model, lop)) : class->con_lai;
}

/* What con_lai will be once the seats deleted by hand have come back. */
int con_lai_due(const Model *model, int lop) {
  const Class *class = &model->classes[lop];
  return larger(class->con_lai, smaller(room_in(model, lop), class->con_lai + class->freed));
}

int free_seats(const Model *model, int lop) {
  return smaller(room_in(model, lop), con_lai_due(model, lop));
}

static const Row *section_of(const Model *model, int lop) {
  EACH_ROW (row, model, SECTION)
    if (row->lop == lop) return row;
  return NULL;
}

static Set classes_of_course(const Model *model, int course) {
  Set set = 0;
  EACH_ROW (row, model, SECTION)
    if (row->course == course) set |= ONLY(row->lop);
  return set;
}

static Set classes_of_kind(const Model *model, int course, int kind) {
  Set set = 0;
  EACH_ROW (row, model, SECTION)
    if (row->course == course && row->kind == kind) set |= ONLY(row->lop);
  return set;
}

/* The other classes of the same course and kind. */
Set siblings_of(const Model *model, int lop) {
  const Row *section = section_of(model, lop);
  return section ? classes_of_kind(model, section->course, section->kind) & ~ONLY(lop) : 0;
}

static int cohort_of(const Model *model, int student) {
  EACH_ROW (row, model, STUDENT)
    if (row->student == student) return row->cohort;
  return NONE;
}

/* The classes on which the student has a permit for the rule being judged. */
static Set permits(const Trial *trial) {
  Set set = 0;
  EACH_ROW (row, trial->model, PERMIT)
    if (row->student == trial->change->student && row->kind == (int)trial->answer.outcome)
      set |= ONLY(row->lop);
  return set;
}

/* Records an objection, unless there is a permit on one of `excuses`. */
static void object(Trial *trial, Set blamed, int with, Set excuses) {
  if (permits(trial) & excuses) return;
  EACH_OF (lop, blamed) trial->answer.blame[lop] |= ONLY(with);
  trial->refused = true;
}

static void judge_window(Trial *trial, int lop, int action) {
  const Model *model = trial->model;
  bool covered = false;
  EACH_ROW (row, model, WINDOW) {
    if (row->kind != action || (row->lop != NONE && row->lop != lop)) continue;
    covered = true;
    if (row->cohort != NONE && row->cohort != cohort_of(model, trial->change->student)) continue;
    if (row->from <= model->now && (row->to == NONE || model->now < row->to)) return;
  }
  if (covered) object(trial, ONLY(lop), WITH_NOTHING, ONLY(lop));
}

static void judge_windows(Trial *trial) {
  EACH_OF (lop, trial->change->drops & trial->before.seats) judge_window(trial, lop, DROP);
  EACH_OF (lop, trial->change->adds) {
    if (trial->model->classes[lop].cancelled) object(trial, ONLY(lop), WITH_NOTHING, 0);
    judge_window(trial, lop, ADD);
  }
}

/* The dropped classes whose loss leaves a lack. An audit cannot tell which of them was dropped. */
static Set causes_of_lack(const Trial *trial, Set providers) {
  if (!trial->auditing) return providers & trial->before.seats;
  EACH_OF (lop, providers)
    if (!trial->model->classes[lop].exists) providers &= ~ONLY(lop);
  return providers;
}

static bool meets(const Trial *trial, const Row *requisite, Set seats) {
  EACH_ROW (row, trial->model, RECORD)
    if (row->student == trial->change->student && row->course == requisite->other &&
        (row->amount || requisite->kind != PASSED))
      return true;
  return requisite->kind == CONCURRENT &&
         (seats & classes_of_course(trial->model, requisite->other));
}

static void judge_requisites(Trial *trial) {
  EACH_ROW (row, trial->model, REQUISITE) {
    if (meets(trial, row, trial->after.seats)) continue;
    Set course = classes_of_course(trial->model, row->course);
    bool met_before = meets(trial, row, trial->before.seats);
    if (!met_before && (course & trial->before.seats)) continue;
    Set causes = row->kind == CONCURRENT
                     ? causes_of_lack(trial, classes_of_course(trial->model, row->other))
                     : 0;
    /* They may have entered the course by a permit, and then changed class within it. */
    if (trial->auditing) causes |= causes_of_lack(trial, course & ~trial->after.seats);
    EACH_OF (lop, course & (trial->after.seats | trial->change->adds))
      object(trial, ONLY(lop) | causes, WITH_COURSE + row->other, ONLY(lop) | causes);
  }
}

static int size_of(Set classes) {
  int size = 0;
  EACH_OF (lop, classes) size++;
  return size;
}

/* Objects to `lop` beside each of `rivals`; a permit on either will do if it is being added. */
static void object_to_pairs(Trial *trial, int lop, Set rivals) {
  EACH_OF (other, rivals)
    object(trial, ONLY(lop), WITH_CLASS + other, (ONLY(lop) | ONLY(other)) & trial->change->adds);
}

/* Neither the classes of one course and kind, nor the seats among them, may grow past one. */
static void judge_same_course(Trial *trial) {
  const Timetable *before = &trial->before, *after = &trial->after;
  EACH_OF (lop, trial->change->adds) {
    Set siblings = siblings_of(trial->model, lop), group = siblings | ONLY(lop);
    if (size_of(group & after->places) > size_of(group & before->places))
      object_to_pairs(trial, lop, siblings & after->places);
    if (size_of(group & after->seats) > size_of(group & before->seats))
      object_to_pairs(trial, lop, siblings & after->seats);
  }
}

/* A seat in `lop` needs a seat in one of `partners`. */
static void judge_link(Trial *trial, int lop, Set partners, int with) {
  if (trial->after.seats & partners) return;
  Set causes = causes_of_lack(trial, partners);
  if (HAS(trial->before.seats, lop) && !causes) return;
  object(trial, ONLY(lop) | causes, with, ONLY(lop) | causes);
}

static void judge_links(Trial *trial) {
  EACH_ROW (row, trial->model, SECTION) {
    if (!HAS(trial->after.seats, row->lop)) continue;
    if (row->other != NONE) judge_link(trial, row->lop, ONLY(row->other), WITH_CLASS + row->other);
    EACH_OF (kind, row->needs)
      judge_link(trial, row->lop, classes_of_kind(trial->model, row->course, kind),
                 WITH_KIND + kind);
  }
}

static Set clashes_of(const Model *model, int lop) {
  Set set = 0;
  EACH_ROW (own, model, MEETING) {
    if (own->lop != lop) continue;
    EACH_ROW (other, model, MEETING)
      if (own->day == other->day && own->from < other->to && other->from < own->to &&
          (own->needs & other->needs))
        set |= ONLY(other->lop);
  }
  return set & ~ONLY(lop);
}

/* Confirming a hold does not create the clashes that the hold already had. */
static void judge_clashes(Trial *trial) {
  EACH_OF (lop, trial->change->adds) {
    Set rivals = clashes_of(trial->model, lop) & trial->after.places;
    if (HAS(trial->before.places, lop)) rivals &= ~trial->before.places;
    object_to_pairs(trial, lop, rivals);
  }
}

static int credits_of(const Model *model, Set classes) {
  int credits = 0;
  EACH_ROW (row, model, COURSE)
    if (classes & classes_of_course(model, row->course)) credits += row->amount;
  return credits;
}

static int credit_limit_of(const Model *model, int student) {
  EACH_ROW (row, model, STUDENT)
    if (row->student == student && row->amount != NONE) return row->amount;
  return model->max_credits;
}

/* A permit leaves the credits of a new course out of the sum. */
static void judge_credits(Trial *trial) {
  const Model *model = trial->model;
  int limit = credit_limit_of(model, trial->change->student);
  int before = credits_of(model, trial->before.places);
  Set costly = 0, excused = 0;
  EACH_OF (lop, trial->change->adds)
    if (credits_of(model, trial->before.places | ONLY(lop)) > before) costly |= ONLY(lop);
  EACH_OF (lop, costly & permits(trial))
    excused |= classes_of_course(model, section_of(model, lop)->course);
  int after = credits_of(model, trial->after.places & ~excused);
  if (limit == NONE || after <= limit || after <= before) return;
  EACH_OF (lop, costly & ~excused)
    object(trial, ONLY(lop), WITH_COURSE + section_of(model, lop)->course, 0);
}

static void judge_full(Trial *trial) {
  EACH_OF (lop, trial->change->adds & ~trial->before.places)
    if (free_seats(trial->model, lop) == 0) object(trial, ONLY(lop), WITH_NOTHING, ONLY(lop));
}

static int seats_kept(const Model *model, const Row *reserve) {
  if (reserve->to != NONE && model->now >= reserve->to) return 0;
  int kept = reserve->amount;
  EACH (student, STUDENTS)
    if (cohort_of(model, student) == reserve->cohort)
      kept -=
          HAS(seats_of(model, student), reserve->lop) + HAS(holds_of(model, student), reserve->lop);
  return kept > 0 ? kept : 0;
}

static void judge_reserve(Trial *trial, int lop) {
  const Model *model = trial->model;
  int kept = 0;
  Set cohorts = 0;
  EACH_ROW (row, model, RESERVE) {
    if (row->lop != lop || seats_kept(model, row) == 0) continue;
    if (row->cohort == cohort_of(model, trial->change->student)) return;
    kept += seats_kept(model, row);
    cohorts |= ONLY(row->cohort);
  }
  /* Only a `full` permit gets here with no seat left, and it takes none of those kept. */
  if (free_seats(model, lop) == 0 || free_seats(model, lop) > kept) return;
  EACH_OF (cohort, cohorts) object(trial, ONLY(lop), WITH_COHORT + cohort, ONLY(lop));
}

static void judge_reserves(Trial *trial) {
  EACH_OF (lop, trial->change->adds & ~trial->before.places) judge_reserve(trial, lop);
}

static void (*const rules[])(Trial *) = {
    [CLOSED] = judge_windows,
    [MISSING_REQUISITE] = judge_requisites,
    [SAME_COURSE] = judge_same_course,
    [INCOMPLETE] = judge_links,
    [TIME_CLASH] = judge_clashes,
    [CREDIT_LIMIT] = judge_credits,
    [FULL] = judge_full,
    [RESERVED] = judge_reserves,
};

static bool refuses(Trial *trial, Outcome word) {
  trial->answer = answer_of(word, NONE);
  trial->refused = false;
  rules[word](trial);
  return trial->refused;
}

static Timetable timetable_of(const Model *model, int student) {
  Set seats = seats_of(model, student);
  return (Timetable){seats, seats | holds_of(model, student)};
}

Answer judge(const Model *model, const Change *change) {
  Trial trial = {.model = model, .change = change, .before = timetable_of(model, change->student)};
  trial.after.seats = (trial.before.seats & ~change->drops) | (change->holding ? 0 : change->adds);
  trial.after.places = (trial.before.places & ~change->drops) | change->adds;
  for (Outcome word = CLOSED; word <= RESERVED; word++)
    if (!HAS(change->ignored, word) && refuses(&trial, word)) return trial.answer;
  return answer_of(ENROLLED, NONE);
}

/* The end of the last second before `end` in which the windows allow a change, as they do now. */
int last_chance(const Model *model, Change change, int end) {
  Model future = *model;
  change.ignored = ~ONLY(CLOSED);
  for (;;) {
    future.now = end - 1;
    if (end <= model->now || judge(&future, &change).outcome == ENROLLED) return end;
    end = model->now;
    EACH_ROW (row, model, WINDOW)
      if (row->to <= future.now) end = larger(end, row->to);
  }
}

/* The rules that enroll_check() should report: those that would refuse someone's seats afresh. */
Set broken_rules(const Model *model) {
  Set broken = 0;
  EACH (student, STUDENTS) {
    Set seats = seats_of(model, student);
    Change change = {.student = student, .adds = seats};
    Trial trial = {.model = model, .change = &change, .after = {seats, seats}, .auditing = true};
    for (Outcome word = MISSING_REQUISITE; word <= CREDIT_LIMIT; word++)
      if (refuses(&trial, word)) broken |= ONLY(word);
  }
  return broken;
}
