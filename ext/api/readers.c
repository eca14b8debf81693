/* The readers of rule values, for the rule tables' triggers and for reports and imports. */
#include "api/functions.h"
#include "store/class_rows.h"
#include "values/cell.h"
#include "values/fold.h"
#include "values/spelling.h"

/* What enroll_parse() can read. Each has one of the four functions. */
typedef struct Reader {
  const char *name;
  const char *(*number)(Span text, i64 *number);
  const char *(*text)(Span text, char plain[ID_SIZE]);
  const char *(*value_number)(Db *db, sqlite3_value *value, i64 *number);
  const char *(*value_text)(Db *db, sqlite3_value *value, char plain[ID_SIZE]);
  bool keeps_spaces;
} Reader;

static const char *read_folded_name(Db *db, sqlite3_value *value, char name[ID_SIZE]) {
  const char *problem = value_read_id(db, value, name);
  name_fold(name, name);
  return problem;
}

static const char *read_words(Span text, char words[ID_SIZE]) {
  return name_words(text, words) && *words ? NULL : "is not a few words";
}

static const char *read_weeks_or_null(Db *db, sqlite3_value *value, i64 *weeks) {
  *weeks = FIELD_NULL;
  if (sqlite3_value_type(value) == SQLITE_NULL) return NULL;
  return spelling_read_weeks(value_span(db, value), weeks);
}

static const Reader readers[] = {
    {"id", .value_text = value_read_id},
    {"name", .value_text = read_folded_name},
    {"words", .text = read_words},
    {"day", .number = spelling_read_day},
    {"days", .number = spelling_read_days},
    {"time", .number = spelling_read_time},
    {"periods", .text = cell_read_periods},
    {"period_digits", .text = cell_read_period_digits, .keeps_spaces = true},
    {"weeks", .value_number = read_weeks_or_null},
    {"weeks_by_position", .text = cell_read_positions, .keeps_spaces = true},
    {"date", .text = cell_read_date},
    {"day_first", .text = cell_read_day_first},
    {"month_first", .text = cell_read_month_first},
    {"instant", .value_number = value_read_instant},
    {"count", .number = cell_read_count},
    {"credits", .number = cell_read_credits},
};

static const Reader *find_reader(const char *name) {
  for (int i = 0; i < COUNT_OF(readers); i++) {
    if (sqlite3_stricmp(name, readers[i].name) == 0) return &readers[i];
  }
  return NULL;
}

/* Reads the call's second argument into number or plain. Returns NULL, or what is wrong. */
static const char *run_reader(Call *call, const Reader *reader, i64 *number, char plain[ID_SIZE]) {
  sqlite3_value *value = call->argv[1];
  if (reader->value_number) return reader->value_number(call->db, value, number);
  if (reader->value_text) return reader->value_text(call->db, value, plain);
  Span text = value_span(call->db, value);
  if (reader->keeps_spaces && text.start < text.end) {
    const char *untrimmed = db_value_text(call->db, value);
    if (untrimmed) text.start = untrimmed;
  }
  return reader->number ? reader->number(text, number) : reader->text(text, plain);
}

void sql_enroll_parse(Call *call) {
  char what[ID_SIZE], plain[ID_SIZE];
  i64 number = 0;
  if (!call_read_id(call, 0, "what", what)) return;
  const Reader *reader = find_reader(what);
  if (!reader) {
    call_accept(call, 0, "what",
                "is not id, name, words, day, days, time, periods, period_digits, weeks, "
                "weeks_by_position, date, day_first, month_first, instant, count or credits");
    return;
  }
  if (run_reader(call, reader, &number, plain)) return;
  i64 unit = reader->number == cell_read_credits ? CREDIT : 1;
  if (reader->text || reader->value_text) {
    sqlite3_result_text(call->context, plain, -1, SQLITE_TRANSIENT);
  } else if (number % unit) {
    sqlite3_result_double(call->context, (double)number / (double)unit);
  } else {
    sqlite3_result_int64(call->context, number / unit);
  }
}

static char *find_problem(Call *call) {
  char name[ID_SIZE];
  if (!call_read_id(call, 0, "table", name)) return NULL;
  const RuleTable *table;
  for (int i = 0; (table = rule_table(i)); i++) {
    i64 numbers[FIELDS_MAX];
    if (sqlite3_stricmp(name, table->name) != 0) continue;
    if (call->argc == 1 + rule_table_width(table))
      return rule_row_problem(call->db, table, call->argv + 1, numbers);
    db_fail(call->db, SQLITE_ERROR, "%s has %d columns; give a value for each", table->name,
            rule_table_width(table));
  }
  call_accept(call, 0, "table", "is not a rule table");
  return NULL;
}

void sql_enroll_problem(Call *call) {
  char what[ID_SIZE], plain[ID_SIZE];
  i64 number = 0;
  bool has_one_value = call->argc == 2 && !value_read_id(call->db, call->argv[0], what);
  const Reader *reader = has_one_value ? find_reader(what) : NULL;
  if (reader) {
    sqlite3_result_text(call->context, run_reader(call, reader, &number, plain), -1, SQLITE_STATIC);
  } else {
    call_return_text(call, find_problem(call));
  }
}

/* The user wrote an INSERT, not this call, so the message does not begin with its name. */
void sql_enroll_validate(Call *call) {
  char *problem = find_problem(call);
  if (problem) {
    sqlite3_result_error(call->context, problem, -1);
    sqlite3_result_error_code(call->context, SQLITE_CONSTRAINT_FUNCTION);
  } else {
    sqlite3_result_int(call->context, 1);
  }
  sqlite3_free(problem);
}

void sql_enroll_trim(Call *call) {
  if (sqlite3_value_type(call->argv[0]) != SQLITE_TEXT) {
    sqlite3_result_value(call->context, call->argv[0]);
    return;
  }
  Span text = value_span(call->db, call->argv[0]);
  sqlite3_result_text(call->context, text.start, (int)(text.end - text.start), SQLITE_TRANSIENT);
}

/* A TEXT column has made the real 453.0 into '453.0' before any trigger can see it. */
void sql_enroll_rule_id(Call *call) {
  char id[ID_SIZE];
  if (value_read_id(call->db, call->argv[0], id)) return;
  char *point = id + strspn(id, "0123456789");
  bool was_real = point > id && strcmp(point, ".0") == 0 && (*id != '0' || point == id + 1);
  if (was_real && !ledger_has_text_id(call->ledger, id)) *point = '\0';
  sqlite3_result_text(call->context, id, -1, SQLITE_TRANSIENT);
}
