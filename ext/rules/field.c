/* One reader for rule rows, shared by the triggers that admit them, the catalog and the audit. */
#include "rules/field.h"
#include "rules/outcome.h"
#include "values/spelling.h"

#define NEEDS(column, kind)                                                                        \
  { .name = (column), .type = (kind) }
#define MAYBE(column, kind)                                                                        \
  { .name = (column), .type = (kind), .optional = true }

/* clang-format off */
static const RuleTable rule_tables[TABLE_COUNT] = {
    [TABLE_SECTION] = {"enroll_section", 5, {
        NEEDS("lop", FIELD_ID), NEEDS("course", FIELD_ID), MAYBE("kind", FIELD_ID),
        MAYBE("parent", FIELD_ID), MAYBE("needs", FIELD_KINDS)}},
    [TABLE_MEETING] = {"enroll_meeting", 5, {
        NEEDS("lop", FIELD_ID), NEEDS("day", FIELD_DAY), NEEDS("starts", FIELD_TIME),
        {.name = "ends", .type = FIELD_TIME, .follows = true}, MAYBE("weeks", FIELD_WEEKS)}},
    [TABLE_COURSE] = {"enroll_course", 2, {
        NEEDS("course", FIELD_ID), NEEDS("credits", FIELD_CREDITS)}},
    [TABLE_REQUISITE] = {"enroll_requisite", 3, {
        NEEDS("course", FIELD_ID), NEEDS("needs", FIELD_ID),
        MAYBE("kind", FIELD_REQUISITE)}},
    [TABLE_WINDOW] = {"enroll_window", 5, {
        MAYBE("lop", FIELD_ID), MAYBE("cohort", FIELD_ID), MAYBE("action", FIELD_ACTION),
        MAYBE("opens_at", FIELD_INSTANT),
        {.name = "closes_at", .type = FIELD_INSTANT, .optional = true, .follows = true}}},
    [TABLE_RESERVE] = {"enroll_reserve", 4, {
        NEEDS("lop", FIELD_ID), NEEDS("cohort", FIELD_ID), NEEDS("seats", FIELD_COUNT),
        MAYBE("until", FIELD_INSTANT)}},
    [TABLE_STUDENT] = {"enroll_student", 3, {
        NEEDS("sinh_vien", FIELD_ID), MAYBE("cohort", FIELD_ID),
        MAYBE("max_credits", FIELD_CREDITS)}},
    [TABLE_RECORD] = {"enroll_record", 3, {
        NEEDS("sinh_vien", FIELD_ID), NEEDS("course", FIELD_ID),
        NEEDS("passed", FIELD_FLAG)}},
    [TABLE_PERMIT] = {"enroll_permit", 5, {
        NEEDS("sinh_vien", FIELD_ID), NEEDS("lop", FIELD_ID), NEEDS("rule", FIELD_REFUSAL),
        MAYBE("granted_by", FIELD_NOTE), MAYBE("reason", FIELD_NOTE)}},
};
/* clang-format on */

const RuleTable *rule_table(RuleTableId id) {
  return &rule_tables[id];
}

/* words ends with NULL. */
static bool read_choice(Span text, const char *const *words, i64 *index) {
  for (*index = 0; words[*index]; ++*index) {
    Span rest = text;
    if (span_skip(&rest, words[*index]) && rest.start == rest.end) return true;
  }
  return false;
}

static bool is_waivable(Db *db, sqlite3_value *value) {
  char word[ID_SIZE];
  Outcome outcome = value_read_id(db, value, word) ? OUTCOME_NONE : outcome_of_word(word);
  return outcome >= OUTCOME_CLOSED && outcome <= OUTCOME_RESERVED;
}

bool field_next_kind(Span *list, char kind[ID_SIZE]) {
  if (list->start == list->end) return false;
  const char *comma = memchr(list->start, ',', (size_t)(list->end - list->start));
  Span item = span_trim((Span){list->start, comma ? comma : list->end});
  sqlite3_snprintf(ID_SIZE, kind, "%.*s", (int)(item.end - item.start), item.start);
  list->start = comma ? comma + 1 : list->end;
  return true;
}

static const char *read_kinds(Db *db, sqlite3_value *value) {
  char id[ID_SIZE], kind[ID_SIZE];
  const char *problem = value_read_id(db, value, id);
  Span list = {id, id + strlen(id)};
  while (!problem && field_next_kind(&list, kind)) {
    if (!*kind || strchr(kind, ';')) problem = "is not a list of kinds like BT,TN";
  }
  return problem;
}

const char *field_read(Db *db, FieldType type, sqlite3_value *value, i64 *number) {
  static const char *const requisites[] = {"passed", "taken", "concurrent", NULL};
  static const char *const actions[] = {"add", "drop", NULL};
  char id[ID_SIZE];
  *number = 0;
  switch (type) {
  case FIELD_ID:
    return value_read_id(db, value, id);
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
  case FIELD_REQUISITE:
    return read_choice(value_span(db, value), requisites, number)
               ? NULL
               : "is not passed, taken or concurrent";
  case FIELD_ACTION:
    return read_choice(value_span(db, value), actions, number) ? NULL : "is not add or drop";
  case FIELD_REFUSAL:
    return is_waivable(db, value) ? NULL
                                  : "is not closed, missing_requisite, same_course, incomplete, "
                                    "time_clash, credit_limit, full or reserved";
  default:
    return NULL;
  }
}

static bool has_text(sqlite3_value *value) {
  return sqlite3_value_type(value) != SQLITE_NULL && sqlite3_value_type(value) != SQLITE_BLOB;
}

static char *describe_problem(Db *db, const RuleTable *table, sqlite3_value **values, int at,
                              const char *problem) {
  const Field *field = &table->fields[at];
  Shown shown;
  sqlite3_str *message = sqlite3_str_new(db->handle);
  sqlite3_str_appendf(message, "%s row", table->name);
  if (has_text(values[0])) {
    sqlite3_str_appendf(message, " for %s %s", table->fields[0].name,
                        value_show(db, values[0], &shown));
  }
  sqlite3_str_appendf(message, ": %s ", field->name);
  /* The problem with such an id is what it is, which need not be said twice. */
  if (field->type != FIELD_ID || has_text(values[at])) {
    sqlite3_str_appendf(message, "%s ", value_show(db, values[at], &shown));
  }
  if (problem) {
    Span text = value_span(db, values[at]);
    sqlite3_str_appendall(message, problem);
    if (field->optional && text.start == text.end) sqlite3_str_appendall(message, "; use NULL");
  } else {
    sqlite3_str_appendf(message, "is not after %s %s", field[-1].name,
                        value_show(db, values[at - 1], &shown));
  }
  return db_finish_string(db, message);
}

char *rule_row_problem(Db *db, const RuleTable *table, sqlite3_value **values, i64 *numbers) {
  i64 previous = FIELD_NULL;
  for (int i = 0; i < table->width; previous = numbers[i++]) {
    const Field *field = &table->fields[i];
    numbers[i] = FIELD_NULL;
    if (field->optional && sqlite3_value_type(values[i]) == SQLITE_NULL) continue;
    const char *problem = field_read(db, field->type, values[i], &numbers[i]);
    if (problem || (field->follows && numbers[i] <= previous)) {
      return describe_problem(db, table, values, i, problem);
    }
  }
  return NULL;
}

char *stored_row_problem(Db *db, const RuleTable *table, sqlite3_stmt *row, i64 *numbers) {
  sqlite3_value *values[FIELDS_MAX] = {0};
  for (int i = 0; i < table->width; i++) values[i] = sqlite3_column_value(row, i);
  return rule_row_problem(db, table, values, numbers);
}

bool stored_row_read(Db *db, RuleTableId id, sqlite3_stmt *row, i64 *numbers) {
  char *problem = stored_row_problem(db, rule_table(id), row, numbers);
  if (problem) db_fail(db, SQLITE_MISMATCH, "%s; correct that row", problem);
  sqlite3_free(problem);
  return !db->rc;
}
