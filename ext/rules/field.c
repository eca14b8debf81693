/* Reads one cell of a rule table. */
#include "rules/field.h"

#include "rules/rules.h"
#include "values/spelling.h"

const char *field_declaration(FieldType type) {
  switch (type) {
  case FIELD_CLASS:
    return "{class_id}";
  case FIELD_STUDENT:
    return "{student_id}";
  case FIELD_INSTANT:
  case FIELD_CREDITS:
    return "NUMERIC";
  case FIELD_COUNT:
  case FIELD_FLAG:
    return "INTEGER";
  case FIELD_REQUISITE:
    return "TEXT COLLATE NOCASE DEFAULT 'passed'";
  case FIELD_ACTION:
    return "TEXT COLLATE NOCASE DEFAULT 'add'";
  default:
    return field_is_id(type) || type == FIELD_REFUSAL ? "TEXT COLLATE NOCASE" : "TEXT";
  }
}

bool field_is_id(FieldType type) {
  return type == FIELD_ID || type == FIELD_CLASS || type == FIELD_STUDENT || type == FIELD_COURSE ||
         type == FIELD_COHORT || type == FIELD_POOL || type == FIELD_NAME || type == FIELD_COURSES;
}

/* Steps over whichever of these the text starts with, and returns its index or -1. NULL ends them. */
static int skip_any(Span *text, const char *const *words) {
  for (int i = 0; words[i]; i++) {
    if (span_skip(text, words[i])) return i;
  }
  return -1;
}

static bool read_choice(Span text, const char *const *words, i64 *index) {
  *index = skip_any(&text, words);
  return *index >= 0 && text.start == text.end;
}

/* Returns the text before the first of these separators, and leaves what follows it. */
static Span cut_at_any(Span *text, const char *const *separators) {
  Span item = {text->start, text->start};
  while (text->start < text->end && skip_any(text, separators) < 0) item.end = ++text->start;
  return item;
}

/* Catalogues write (A or B). Brackets that pair up within one course's name are part of it. */
static Span trim_stray_brackets(Span text) {
  int open = 0;
  for (const char *at = text.start; at < text.end; at++) open += (*at == '(') - (*at == ')');
  while (open > 0 && span_skip(&text, "(")) open--;
  for (; open < 0 && text.end[-1] == ')'; open++) text.end--;
  return span_trim(text);
}

bool field_next_item(FieldType type, Span *list, char item[ID_SIZE]) {
  static const char *const commas[] = {",", NULL};
  static const char *const ors[] = {"|", " or ", " hoặc ", NULL};
  if (list->start == list->end) return false;
  Span text = span_trim(cut_at_any(list, type == FIELD_KINDS ? commas : ors));
  if (type == FIELD_COURSES) text = trim_stray_brackets(text);
  sqlite3_snprintf(ID_SIZE, item, "%.*s", (int)(text.end - text.start), text.start);
  return true;
}

static const char *read_kinds(Db *db, sqlite3_value *value) {
  char id[ID_SIZE], kind[ID_SIZE];
  const char *problem = value_read_id(db, value, id);
  Span list = {id, id + strlen(id)};
  while (!problem && field_next_item(FIELD_KINDS, &list, kind)) {
    if (!*kind || strchr(kind, ';')) problem = "is not a list of kinds like BT,TN";
  }
  return problem;
}

static const char *read_courses(Db *db, sqlite3_value *value) {
  static const char *const ands[] = {",", ";", " and ", " và ", " & ", " + ", NULL};
  char id[ID_SIZE], course[ID_SIZE];
  const char *problem = value_read_id(db, value, id);
  Span list = {id, id + strlen(id)}, rest = list;
  if (!problem && cut_at_any(&rest, ands).end != list.end) {
    return "lists courses that may all be needed; write a row for each, or join alternatives with 'or'";
  }
  while (!problem && field_next_item(FIELD_COURSES, &list, course)) {
    if (!*course || !sqlite3_strlike("% or", course, 0))
      problem = "is not a course, or alternatives like 'STAT1 or STAT2'";
  }
  return problem;
}

static const char *read_refusal(Db *db, sqlite3_value *value, i64 *refusal) {
  char word[ID_SIZE];
  Outcome outcome = value_read_id(db, value, word) ? OUTCOME_NONE : outcome_of_word(word);
  *refusal = outcome;
  return rule_refusing_with(outcome)
             ? NULL
             : "is not blocked, closed, missing_requisite, same_course, incomplete, time_clash, "
               "credit_limit, credit_floor, full or reserved";
}

const char *field_read(Db *db, FieldType type, sqlite3_value *value, i64 *number) {
  static const char *const requisites[] = {[REQUISITE_PASSED] = "passed",
                                           [REQUISITE_TAKEN] = "taken",
                                           [REQUISITE_CONCURRENT] = "concurrent",
                                           NULL};
  static const char *const actions[] = {[ACTION_ADD] = "add", [ACTION_DROP] = "drop", NULL};
  char id[ID_SIZE];
  *number = 0;
  switch (type) {
  case FIELD_DAY:
    return spelling_read_day(value_span(db, value), number);
  case FIELD_TIME:
    return spelling_read_time(value_span(db, value), number);
  case FIELD_WEEKS:
    return spelling_read_weeks(value_span(db, value), number);
  case FIELD_INSTANT:
    return value_read_instant(db, value, number);
  case FIELD_COUNT:
    return value_read_count(db, value, number);
  case FIELD_CREDITS:
    return value_read_credits(db, value, number);
  case FIELD_FLAG:
    return value_read_count(db, value, number) || *number > 1 ? "is not 0 or 1" : NULL;
  case FIELD_KINDS:
    return read_kinds(db, value);
  case FIELD_COURSES:
    return read_courses(db, value);
  case FIELD_REQUISITE:
    return read_choice(value_span(db, value), requisites, number)
               ? NULL
               : "is not passed, taken or concurrent";
  case FIELD_ACTION:
    return read_choice(value_span(db, value), actions, number) ? NULL : "is not add or drop";
  case FIELD_REFUSAL:
    return read_refusal(db, value, number);
  default:
    return field_is_id(type) ? value_read_id(db, value, id) : NULL;
  }
}
