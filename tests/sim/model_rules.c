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
  Set term; /* the classes of the term being judged */
  bool auditing, without_permits;
  Answer answer; /* the rule's word, and its objections so far */
  bool refused;
} Trial;

Answer answer_of(Outcome outcome, int lop) {
  Answer answer = {.outcome = outcome};
  if (lop != NONE) answer.blame[lop] = ONLY(WITH_NOTHING);
  return answer;
}

static int cohort_of(const Model *model, int student) {
  EACH_ROW (row, model, STUDENT)
    if (row->student == student) return row->cohort;
  return NONE;
}

/* The classes on which the student has a permit for the rule being judged. */
static Set permits(const Trial *trial) {
  Set set = 0;
  if (trial->without_permits) return 0;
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

static bool is_in_force(const Model *model, const Row *row) {
  return row->from <= model->now && (row->to == NONE || model->now < row->to);
}

static void judge_block_rows(Trial *trial, RuleTable table, int lop, int action) {
  EACH_ROW (row, trial->model, table)
    if (row->kind == action && (row->lop == NONE || row->lop == lop) &&
        (row->student == NONE || row->student == trial->change->student) &&
        is_in_force(trial->model, row))
      object(trial, ONLY(lop), WITH_REASON + row->group, ONLY(lop));
}

/* enroll_roster shows the seats that the change would leave, and dangky those before it. */
static void judge_block(Trial *trial, int lop, int action) {
  judge_block_rows(trial, BLOCK, lop, action);
  if (trial->change->forecast) return;
  judge_block_rows(trial, DEBT, lop, action);
  EACH_ROW (row, trial->model, RIVAL) {
    Set seats = row->amount == READS_ROSTER ? trial->after.seats : trial->before.seats;
    if (action == ADD && row->lop == lop && HAS(seats, row->other))
      object(trial, ONLY(lop), WITH_REASON + row->group, ONLY(lop));
  }
}

static void judge_blocks(Trial *trial) {
  EACH_OF (lop, trial->change->drops & trial->before.seats) judge_block(trial, lop, DROP);
  EACH_OF (lop, trial->change->adds) judge_block(trial, lop, ADD);
}

static void judge_window(Trial *trial, int lop, int action) {
  const Model *model = trial->model;
  bool covered = false;
  EACH_ROW (row, model, WINDOW) {
    if (row->kind != action || (row->lop != NONE && row->lop != lop)) continue;
    covered = true;
    if (row->cohort != NONE && row->cohort != cohort_of(model, trial->change->student)) continue;
    if (is_in_force(model, row)) return;
  }
  if (covered) object(trial, ONLY(lop), WITH_NOTHING, ONLY(lop));
}

/* Nothing waives a cancellation. */
static void judge_windows(Trial *trial) {
  EACH_OF (lop, trial->change->adds)
    if (trial->model->classes[lop].cancelled) object(trial, ONLY(lop), WITH_NOTHING, 0);
  if (HAS(trial->change->ignored, CLOSED)) return;
  EACH_OF (lop, trial->change->drops & trial->before.seats) judge_window(trial, lop, DROP);
  EACH_OF (lop, trial->change->adds) judge_window(trial, lop, ADD);
}

static Set classes_of_courses(const Trial *trial, Set courses) {
  Set set = 0;
  EACH_OF (course, courses) set |= classes_of_course(trial->model, course);
  return set & trial->term;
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
    if (row->student == trial->change->student && HAS(requisite->needs, row->course) &&
        (row->amount || requisite->kind != PASSED))
      return true;
  return requisite->kind == CONCURRENT && (seats & classes_of_courses(trial, requisite->needs));
}

static void judge_requisites(Trial *trial) {
  EACH_ROW (row, trial->model, REQUISITE) {
    if (meets(trial, row, trial->after.seats)) continue;
    Set course = classes_of_courses(trial, ONLY(row->course));
    bool met_before = meets(trial, row, trial->before.seats);
    if (!met_before && (course & trial->before.seats)) continue;
    Set causes =
        row->kind == CONCURRENT ? causes_of_lack(trial, classes_of_courses(trial, row->needs)) : 0;
    /* They may have entered the course by a permit, and then changed class within it. */
    if (trial->auditing) causes |= causes_of_lack(trial, course & ~trial->after.seats);
    EACH_OF (lop, course & (trial->after.seats | trial->change->adds))
      object(trial, ONLY(lop) | causes, WITH_NEEDS + (int)row->needs, ONLY(lop) | causes);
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

/* The first of the patterns that hold these kinds and add the fewest, or NULL. */
static const Row *nearest_pattern(const Model *model, int course, Set kinds) {
  const Row *nearest = NULL;
  EACH_ROW (row, model, PATTERN)
    if (row->course == course && !(kinds & ~row->needs) &&
        (!nearest || size_of(row->needs) < size_of(nearest->needs)))
      nearest = row;
  return nearest;
}

static void judge_mix(Trial *trial, int lop) {
  const Model *model = trial->model;
  const Row *section = row_of(model, SECTION, lop);
  if (!section || !has_patterns(model, section->course)) return;
  Set course = classes_of_courses(trial, ONLY(section->course));
  Set places = course & trial->after.places;
  if (kinds_of(model, ONLY(lop)) & kinds_of(model, course & trial->before.places)) return;
  if (nearest_pattern(model, section->course, kinds_of(model, places))) return;
  Set others = places & ~classes_of_kind(model, section->course, section->kind), strangers = 0;
  EACH_ROW (row, model, PATTERN) {
    if (row->course != section->course || !(row->needs & kinds_of(model, ONLY(lop)))) continue;
    EACH_OF (other, others)
      if (kinds_of(model, ONLY(other)) & ~row->needs) strangers |= ONLY(other);
    break;
  }
  object_to_pairs(trial, lop, strangers ? strangers : others);
}

/* Neither the classes of one course and kind, nor the seats among them, may grow past one. */
static void judge_same_course(Trial *trial) {
  const Timetable *before = &trial->before, *after = &trial->after;
  EACH_OF (lop, trial->change->adds & trial->term) {
    judge_mix(trial, lop);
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

/* How many kinds these seats lack; more than there are, if no pattern holds them. */
static int distance_to_pattern(const Model *model, int course, Set seats) {
  Set kinds = kinds_of(model, seats);
  const Row *nearest = nearest_pattern(model, course, kinds);
  if (!kinds) return 0;
  return nearest ? size_of(nearest->needs & ~kinds) : KINDS;
}

static void judge_pattern(Trial *trial, int course) {
  const Model *model = trial->model;
  Set classes = classes_of_courses(trial, ONLY(course));
  Set before = classes & trial->before.seats, after = classes & trial->after.seats;
  if (distance_to_pattern(model, course, after) <= distance_to_pattern(model, course, before))
    return;
  const Row *nearest = nearest_pattern(model, course, kinds_of(model, after));
  if (!nearest && size_of(kinds_of(model, after)) > 1) return; /* a mix is another rule's affair */
  Set concerned = after | causes_of_lack(trial, classes);
  if (!nearest) object(trial, concerned, WITH_NOTHING, concerned);
  EACH_OF (kind, nearest ? nearest->needs & ~kinds_of(model, after) : ONLY(KINDS) - 1)
    object(trial, concerned, WITH_KIND + kind, concerned);
}

static void judge_links(Trial *trial) {
  EACH_ROW (row, trial->model, SECTION) {
    if (!HAS(trial->after.seats & trial->term, row->lop)) continue;
    if (row->other != NONE) judge_link(trial, row->lop, ONLY(row->other), WITH_CLASS + row->other);
    EACH_OF (kind, row->needs)
      judge_link(trial, row->lop, classes_of_kind(trial->model, row->course, kind) & trial->term,
                 WITH_KIND + kind);
  }
  EACH (course, COURSES)
    if (has_patterns(trial->model, course)) judge_pattern(trial, course);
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
  EACH_OF (lop, trial->change->adds & trial->term) {
    Set rivals = clashes_of(trial->model, lop) & trial->after.places & trial->term;
    if (HAS(trial->before.places, lop)) rivals &= ~trial->before.places;
    object_to_pairs(trial, lop, rivals);
  }
}

static int credits_of(const Trial *trial, Set classes) {
  int credits = 0;
  EACH_ROW (row, trial->model, COURSE)
    if (classes & classes_of_courses(trial, ONLY(row->course))) credits += row->amount;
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
  if (limit == NONE) return;
  int before = credits_of(trial, trial->before.places);
  Set costly = 0, excused = 0;
  EACH_OF (lop, trial->change->adds)
    if (credits_of(trial, trial->before.places | ONLY(lop)) > before) costly |= ONLY(lop);
  EACH_OF (lop, costly & permits(trial))
    excused |= classes_of_course(model, row_of(model, SECTION, lop)->course);
  int after = credits_of(trial, trial->after.places & ~excused);
  if (after <= limit || after <= before) return;
  EACH_OF (lop, costly & ~excused)
    object(trial, ONLY(lop), WITH_COURSE + row_of(model, SECTION, lop)->course, 0);
}

static void judge_floor(Trial *trial) {
  int floor = trial->model->min_credits;
  if (floor == NONE) return;
  int after = credits_of(trial, trial->after.seats);
  if (credits_of(trial, trial->before.seats) < floor || after >= floor) return;
  Set drops = trial->change->drops & trial->term & trial->before.seats;
  EACH_OF (lop, drops)
    if (credits_of(trial, trial->after.seats | ONLY(lop)) > after)
      object(trial, ONLY(lop), WITH_COURSE + row_of(trial->model, SECTION, lop)->course, drops);
}

/* Calls `judge_one` for each new seat or hold in turn, with what the change has by then added to
** that class's pool. */
static void judge_arrivals(Trial *trial, void (*judge_one)(Trial *, int lop, int growth)) {
  const Model *model = trial->model;
  const Change *change = trial->change;
  Set wanted = change->adds & ~trial->before.places, gained = 0;
  EACH (index, change->order.count) {
    int lop = change->order.classes[index];
    if (!HAS(wanted & ~gained, lop)) continue;
    gained |= ONLY(lop);
    const Row *pool = pool_of(model, lop);
    Set classes = pool ? classes_in(model, POOLED, pool->group) : 0,
        drops = change->drops & classes;
    judge_one(trial, lop,
              size_of(gained & classes) - size_of(drops & trial->before.seats) -
                  size_of(drops & holds_of(model, change->student)));
  }
}

static void judge_room(Trial *trial, int lop, int growth) {
  const Row *pool = pool_of(trial->model, lop);
  if (free_seats(trial->model, lop) == 0)
    object(trial, ONLY(lop), WITH_NOTHING, ONLY(lop));
  else if (growth > 0 && growth > room_in_pool(trial->model, pool))
    object(trial, ONLY(lop), WITH_POOL + pool->group, ONLY(lop));
}

static void judge_full(Trial *trial) {
  judge_arrivals(trial, judge_room);
}

static int seats_kept(const Model *model, const Row *reserve) {
  if (reserve->to != NONE && model->now >= reserve->to) return 0;
  int kept = reserve->amount;
  EACH_ROW (row, model, STUDENT)
    if (row->cohort == reserve->cohort)
      kept -= HAS(seats_of(model, row->student), reserve->lop) +
              HAS(holds_of(model, row->student), reserve->lop);
  return kept > 0 ? kept : 0;
}

/* How many of a class's free seats are kept. Adds to `cohorts` those that they are kept for. */
static int kept_in(const Model *model, int lop, Set *cohorts) {
  int kept = 0;
  EACH_ROW (row, model, RESERVE) {
    if (row->lop != lop || seats_kept(model, row) == 0 || free_seats(model, lop) == 0) continue;
    kept += seats_kept(model, row);
    *cohorts |= ONLY(row->cohort);
  }
  return smaller(kept, free_seats(model, lop));
}

/* Only a `full` permit gets here with no seat left, and it takes none of those kept. */
static void judge_reserve(Trial *trial, int lop, int growth) {
  const Model *model = trial->model;
  int cohort = cohort_of(model, trial->change->student), free = free_seats(model, lop);
  Set cohorts = 0;
  int kept = kept_in(model, lop, &cohorts);
  if (free == 0 || (cohort != NONE && HAS(cohorts, cohort))) return;
  if (free > kept) {
    if (growth <= 0) return;
    const Row *pool = pool_of(model, lop);
    int left = room_in_pool(model, pool) - growth;
    kept = 0;
    EACH_OF (other, classes_in(model, POOLED, pool->group)) kept += kept_in(model, other, &cohorts);
    if (left < 0 || left >= kept) return;
  }
  EACH_OF (other, cohorts) object(trial, ONLY(lop), WITH_COHORT + other, ONLY(lop));
}

static void judge_reserves(Trial *trial) {
  judge_arrivals(trial, judge_reserve);
}

static const struct {
  void (*judge)(Trial *);
  bool by_term;
} rules[] = {
    [BLOCKED] = {judge_blocks, false},
    [CLOSED] = {judge_windows, false},
    [MISSING_REQUISITE] = {judge_requisites, true},
    [SAME_COURSE] = {judge_same_course, true},
    [INCOMPLETE] = {judge_links, true},
    [TIME_CLASH] = {judge_clashes, true},
    [CREDIT_LIMIT] = {judge_credits, true},
    [CREDIT_FLOOR] = {judge_floor, true},
    [FULL] = {judge_full, false},
    [RESERVED] = {judge_reserves, false},
};

static bool refuses(Trial *trial, Outcome word) {
  trial->answer = answer_of(word, NONE);
  trial->refused = false;
  for (int term = NONE; term < (rules[word].by_term ? TERMS : 0); term++) {
    trial->term = classes_in(trial->model, TERM, term);
    if (trial->term || !rules[word].by_term) rules[word].judge(trial);
  }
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
  Answer verdict = answer_of(ENROLLED, NONE);
  for (Outcome word = BLOCKED; word <= RESERVED; word++) {
    if (word != CLOSED && HAS(change->ignored, word)) continue;
    trial.without_permits = true;
    if (!refuses(&trial, word)) continue;
    trial.without_permits = false;
    if (refuses(&trial, word)) return trial.answer;
    verdict.permitted |= ONLY(word);
  }
  return verdict;
}

/* The end of the last second before `end` in which windows and blocks allow a change. */
int last_chance(const Model *model, Change change, int end) {
  static Model future;
  copy_model(&future, model);
  change.ignored = ~(ONLY(BLOCKED) | ONLY(CLOSED));
  change.forecast = true;
  for (;;) {
    future.now = end - 1;
    if (end <= model->now || judge(&future, &change).outcome == ENROLLED) return end;
    end = model->now;
    EACH_ROW (row, model, WINDOW)
      if (row->to <= future.now) end = larger(end, row->to);
    EACH_ROW (row, model, BLOCK)
      if (row->from <= future.now) end = larger(end, row->from);
  }
}

/* The rules that enroll_check() should report: those that would refuse someone's seats afresh. */
Set broken_rules(const Model *model) {
  Set broken = 0;
  EACH (student, model->students) {
    Set seats = seats_of(model, student);
    Change change = {.student = student, .adds = seats};
    Trial trial = {.model = model, .change = &change, .after = {seats, seats}, .auditing = true};
    for (Outcome word = MISSING_REQUISITE; word <= CREDIT_LIMIT; word++)
      if (refuses(&trial, word)) broken |= ONLY(word);
  }
  return broken;
}
