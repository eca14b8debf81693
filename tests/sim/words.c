/*
** How the model's numbers are spelled in SQL. Each id and time has several spellings that must
** mean the same.
*/
#include "world.h"

#include <time.h>

const char *const outcome_words[OUTCOMES] = {
    "no_such_class", "not_enrolled", "already_enrolled",  "already_waitlisted",
    "blocked",       "closed",       "missing_requisite", "same_course",
    "incomplete",    "time_clash",   "credit_limit",      "credit_floor",
    "full",          "reserved",     "enrolled",          "dropped",
    "changed",       "held",         "waitlisted",        "invalid"};

const char *const event_words[LOG_KINDS] = {
    "enrolled", "dropped",   "held",     "released", "expired",  "waitlisted", "left",   "promoted",
    "offered",  "cancelled", "capacity", "removed",  "repaired", "skipped",    "renamed"};

const char *const course_names[COURSES] = {"MI1", "MI2", "IT3", "PH4"};
const char *const kind_names[KINDS] = {"LT", "BT", "TN"};
const char *const cohort_names[COHORTS] = {"K67", "K68", "K69"};
const char *const pool_names[POOLS] = {"Hall", "Lab"};
const char *const term_names[TERMS] = {"Autumn", "Summer"};
const char *const reason_names[REASONS] = {"unpaid fees", "see the dean", "it's 100%", "học phí"};

/* The courses of a requisite, any one of which will do. */
const char *alternatives_of(Set courses) {
  static const char *const separators[] = {" or ", "|", " hoặc "};
  const char *text = NULL;
  EACH_OF (course, courses)
    text = text ? format("%s%s%s", text, separators[courses % 3], course_names[course])
                : course_names[course];
  return text;
}

const char *actor_name(int actor) {
  return actor == NONE ? NULL : format("clerk's desk %d", actor);
}

/* Where case matters, later ids repeat the first five in lower case, which keeps them in order. */
const char *name_of(const Ids *ids, int number) {
  if (number >= STUDENTS) number += 90000;
  if (ids->type->numeric) return format("%d", ids->type->first + number);
  if (!ids->type->alias && number >= 5)
    return format("%s%d", ids->lower_prefix, number < STUDENTS ? number - 5 : number);
  return format("%s%d", ids->prefix, number);
}

/* An SQL literal that the column itself takes for this id. */
const char *stored_id(World *world, const Ids *ids, int number) {
  const char *name = format("%Q", name_of(ids, number));
  return ids->type->alias && one_in(world, 3) ? format(ids->type->alias, name) : name;
}

/* An SQL value that the extension takes for this id. */
const char *typed_id(World *world, const Ids *ids, int number) {
  const char *name = name_of(ids, number);
  if (one_in(world, 10)) return format("' %q\xc2\xa0'", name);
  if (ids->type->numeric && one_in(world, 3))
    return format("%s%s", name, draw(world, 2) ? ".0" : "");
  return stored_id(world, ids, number);
}

/* An unknown class is reported as it was typed, so it gets the usual spelling. */
const char *typed_class(World *world, int lop) {
  if (world->model->classes[lop].exists) return typed_id(world, &world->classes, lop);
  return format("%Q", name_of(&world->classes, lop));
}

const char *typed_time(World *world, int time) {
  if (time == NONE) return "NULL";
  if (draw(world, 2)) return format("%d", time);
  int zone = draw(world, 2) ? 7 : 0;
  time_t local = (time_t)time + zone * 60 * MINUTE;
  char text[32];
  strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime(&local));
  return format("'%s%s'", text, zone ? "+07:00" : "Z");
}

/* Request ids compare exactly, so they come in pairs that differ only by case. */
const char *request_name(int request) {
  return request == NONE ? NULL : format("%c%d", request % 2 ? 'R' : 'r', request / 2);
}

const char *draw_bad_id(World *world) {
  static const char *const bad_ids[] = {
      "NULL", "''", "'  '", "x'4c30'", "1.5", "'L0' || char(0)", "hex(zeroblob(129))"};
  return ONE_OF(world, bad_ids);
}
