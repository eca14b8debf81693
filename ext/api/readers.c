/* The readers of rule values, for the rule tables' triggers and for reports and imports. */
#include "api/api.h"
#include "values/fold.h"

static void return_parsed(Call *call, FieldType type) {
  sqlite3_value *value = call->argv[1];
  char id[ID_SIZE];
  i64 number = FIELD_NULL;
  if (type == FIELD_ID) {
    if (!value_read_id(call->db, value, id))
      sqlite3_result_text(call->context, id, -1, SQLITE_TRANSIENT);
    return;
  }
  bool every_week = type == FIELD_WEEKS && sqlite3_value_type(value) == SQLITE_NULL;
  if (!every_week && field_read(call->db, type, value, &number)) return;
  if (type == FIELD_CREDITS && number % CREDIT) {
    sqlite3_result_double(call->context, (double)number / CREDIT);
  } else {
    sqlite3_result_int64(call->context, type == FIELD_CREDITS ? number / CREDIT : number);
  }
}

void sql_enroll_parse(Call *call) {
  static const char *const names[] = {
      [FIELD_ID] = "id",           [FIELD_DAY] = "day",     [FIELD_TIME] = "time",
      [FIELD_WEEKS] = "weeks",     [FIELD_COUNT] = "count", [FIELD_INSTANT] = "instant",
      [FIELD_CREDITS] = "credits",
  };
  char what[ID_SIZE];
  if (!call_read_id(call, 0, "what", what)) return;
  if (sqlite3_stricmp(what, "name") == 0) {
    char name[ID_SIZE];
    if (value_read_id(call->db, call->argv[1], name)) return;
    name_fold(name, name);
    sqlite3_result_text(call->context, name, -1, SQLITE_TRANSIENT);
    return;
  }
  for (int type = 0; type < COUNT_OF(names); type++) {
    if (sqlite3_stricmp(what, names[type]) != 0) continue;
    return_parsed(call, (FieldType)type);
    return;
  }
  call_accept(call, 0, "what", "is not id, name, day, time, weeks, instant, count or credits");
}

static char *find_problem(Call *call) {
  char name[ID_SIZE];
  if (!call_read_id(call, 0, "table", name)) return NULL;
  for (int id = 0; id < TABLE_COUNT; id++) {
    const RuleTable *table = rule_table((RuleTableId)id);
    i64 numbers[FIELDS_MAX];
    if (sqlite3_stricmp(name, table->name) != 0) continue;
    if (call->argc == 1 + table->width)
      return rule_row_problem(call->db, table, call->argv + 1, numbers);
    db_fail(call->db, SQLITE_ERROR, "%s has %d columns; give a value for each", table->name,
            table->width);
  }
  call_accept(call, 0, "table", "is not a rule table");
  return NULL;
}

void sql_enroll_problem(Call *call) {
  call_return_text(call, find_problem(call));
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
  static const char in_use_sql[] =
      "SELECT 1 FROM main.lop WHERE ma = ?1 AND typeof(ma) = 'text' UNION ALL"
      " SELECT 1 FROM main.dangky WHERE sinh_vien = ?1 AND typeof(sinh_vien) = 'text'";
  char id[ID_SIZE];
  if (value_read_id(call->db, call->argv[0], id)) return;
  char *point = id + strspn(id, "0123456789");
  bool was_real = point > id && strcmp(point, ".0") == 0 && (*id != '0' || point == id + 1);
  if (was_real && !db_integer(call->db, in_use_sql, PARAMS(as_text(id)))) *point = '\0';
  sqlite3_result_text(call->context, id, -1, SQLITE_TRANSIENT);
}
