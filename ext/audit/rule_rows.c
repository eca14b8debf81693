/* Most checks follow from the types of a table's fields, so a new rule table is audited as it is. */
#include "audit/rule_rows.h"

#include "db/template.h"
#include "values/fold.h"

/* The names that mean something, each folded. */
typedef struct Known {
  Findings *findings;
  const Schema *schema;
  i64 now;
  Map offered;  /* courses that have a class */
  Map recorded; /* courses in a record or with credits */
  Map needed;   /* courses that a requisite names */
  Map kinds;    /* a course and a kind that it has a class of */
  Map cohorts, pools, pooled;
} Known;

enum { PAIR_SIZE = 2 * ID_SIZE };

static const char *fold_pair(const char *name, const char *second, char pair[PAIR_SIZE]) {
  name_fold(name, pair);
  if (!second) return pair;
  char *end = pair + strlen(pair);
  *end = '\n';
  name_fold(second, end + 1);
  return pair;
}

static bool is_known(const Map *map, const char *name, const char *second) {
  char pair[PAIR_SIZE];
  return map_find(map, fold_pair(name, second, pair)) != NULL;
}

/* Learns each row of the query: a name, a pair of names, or a list of courses. */
static void learn_names(Known *known, Map *map, const char *sql) {
  Db *db = known->findings->db;
  for (sqlite3_stmt *row = db_query(db, sql, NULL); row; row = db_next(db, row)) {
    char name[ID_SIZE], second[ID_SIZE], pair[PAIR_SIZE];
    bool is_pair = sqlite3_column_count(row) > 1;
    if (value_read_id(db, sqlite3_column_value(row, 0), name)) continue;
    if (is_pair && value_read_id(db, sqlite3_column_value(row, 1), second)) continue;
    map_intern(map, fold_pair(name, is_pair ? second : NULL, pair), sizeof(MapNode));
    Span list = {name, name + strlen(name)};
    while (map == &known->needed && field_next_item(FIELD_COURSES, &list, second)) {
      map_intern(map, fold_pair(second, NULL, pair), sizeof(MapNode));
    }
  }
}

static void learn_all_names(Known *known) {
  Map empty = {&known->findings->arena, false, NULL};
  known->offered = known->recorded = known->needed = known->kinds = known->cohorts = known->pools =
      known->pooled = empty;
  learn_names(known, &known->offered, "SELECT DISTINCT course FROM main.enroll_section");
  learn_names(known, &known->recorded,
              "SELECT course FROM main.enroll_course UNION SELECT course FROM main.enroll_record");
  learn_names(known, &known->needed, "SELECT DISTINCT needs FROM main.enroll_requisite");
  learn_names(known, &known->kinds,
              "SELECT DISTINCT course, kind FROM main.enroll_section s"
              " WHERE EXISTS(SELECT 1 FROM main.{classes} l WHERE l.{class_code} = s.lop)");
  learn_names(known, &known->cohorts, "SELECT DISTINCT cohort FROM main.enroll_student");
  if (known->schema->format == 1) return;
  learn_names(known, &known->pools, "SELECT pool FROM main.enroll_pool");
  learn_names(known, &known->pooled, "SELECT DISTINCT pool FROM main.enroll_pooled");
}

/* An unquoted 2027-01-04 is 2022, and a spreadsheet's date is 46391. Rehearsals may mean them. */
static void audit_instants(Findings *findings, const RuleTable *table, const i64 *numbers,
                           i64 now) {
  enum { EARLY_1973 = 100000000 };
  for (int i = 0; i < rule_table_width(table) && now >= EARLY_1973; i++) {
    if (table->fields[i].type != FIELD_INSTANT || numbers[i] <= 1000 || numbers[i] >= EARLY_1973)
      continue;
    findings_add(findings, "odd time",
                 "%s.%s %lld is before 1974; quote a time like '2027-01-04T08:00:00+07:00'",
                 table->name, table->fields[i].name, numbers[i]);
  }
}

/* One cell of a row that can be understood. */
typedef struct Cell {
  const RuleTable *table;
  const Field *field;
  const char *text;
  const char *subject; /* the row's first cell */
  const char *course;  /* the course that the row has named so far, or NULL */
} Cell;

/* False if the same has been said before. */
static bool is_news(Known *known, Map *said, const Cell *cell) {
  char key[PAIR_SIZE];
  sqlite3_snprintf(sizeof key, key, "%s %s", cell->field->name, cell->text);
  return !known->findings->db->rc && !map_find(said, key) && map_add(said, key, sizeof(MapNode));
}

static void audit_items(Known *known, const Cell *cell) {
  Findings *findings = known->findings;
  char item[ID_SIZE];
  for (Span list = {cell->text, cell->text + strlen(cell->text)};
       field_next_item(cell->field->type, &list, item);) {
    if (cell->field->type == FIELD_COURSES) {
      if (is_known(&known->offered, item, NULL) || is_known(&known->recorded, item, NULL)) continue;
      findings_add(findings, "unknown course", "course %Q needs %Q, which is in no other table",
                   cell->course, item);
    } else if (cell->course && is_known(&known->offered, cell->course, NULL) &&
               !is_known(&known->kinds, cell->course, item)) {
      findings_add(findings, "kind not offered", "%s %Q needs a %Q class, and course %Q has none",
                   rule_table_subject(cell->table) == FIELD_CLASS ? "class" : "a pattern of",
                   cell->subject, item, cell->course);
    }
  }
}

static void audit_cell(Known *known, Map *said, const Cell *cell) {
  Findings *findings = known->findings;
  const char *table = cell->table->name, *text = cell->text;
  FieldType type = cell->field->type;
  bool is_subject = cell->field == cell->table->fields;
  if (type == FIELD_CLASS) {
    if (db_integer(findings->db, "SELECT 1 FROM main.{classes} WHERE {class_code} = ?1",
                   PARAMS(as_text(text))) ||
        !is_news(known, said, cell))
      return;
    findings_add(findings, "unknown class", "%s.%s names %Q, which is not in %s", table,
                 cell->field->name, text, schema_name(known->schema, ROLE_CLASSES));
  } else if (type == FIELD_COHORT && !is_known(&known->cohorts, text, NULL)) {
    findings_add(findings, "unknown cohort", "%s for class %Q names %Q, which no student is in",
                 table, cell->subject, text);
  } else if (type == FIELD_COURSE && is_subject && !is_known(&known->offered, text, NULL)) {
    /* A course that is not taught this term is no misspelling if a table of another kind knows it too. */
    bool has_credits = cell->table->unique;
    if (is_known(has_credits ? &known->needed : &known->recorded, text, NULL) ||
        !is_news(known, said, cell))
      return;
    findings_add(findings, "unknown course", "%s names %Q, which has no class", table, text);
  } else if (type == FIELD_POOL &&
             !is_known(is_subject ? &known->pooled : &known->pools, text, NULL)) {
    if (!is_news(known, said, cell)) return;
    findings_add(findings, "unknown pool", "%s names %Q, which has no %s", table, text,
                 is_subject ? "class" : "capacity");
  } else if (type == FIELD_KINDS || type == FIELD_COURSES) {
    audit_items(known, cell);
  }
}

static void audit_rule_row(Known *known, Map *said, const RuleTable *table, RuleRow *row) {
  Db *db = known->findings->db;
  char *problem = stored_row_problem(db, table, row);
  if (problem) findings_add(known->findings, "bad rule", "%s", problem);
  sqlite3_free(problem);
  if (problem || db->rc) return;
  audit_instants(known->findings, table, row->numbers, known->now);
  Cell cell = {.table = table, .subject = db_text(db, row->cells, 0)};
  for (int i = 0; i < rule_table_width(table); i++) {
    cell.field = &table->fields[i];
    cell.text = db_text(db, row->cells, i);
    if (cell.field->type == FIELD_COURSE) cell.course = cell.text;
    if (cell.text) audit_cell(known, said, &cell);
  }
}

/* UNIQUE takes 'ĐA' and 'đa' for two names, where the rules see one. */
static void audit_unique_names(Findings *findings, const RuleTable *table) {
  for (const Field *field = table->fields; table->unique && field < table->fields + FIELDS_MAX;
       field++) {
    bool is_name =
        field->type == FIELD_COURSE || field->type == FIELD_POOL || field->type == FIELD_COHORT;
    if (!is_name || !strstr(table->unique, field->name)) continue;
    sqlite3_stmt *row = db_prepare(
        findings->db,
        "SELECT group_concat(quote(%s), ' and ') FROM main.%s"
        " GROUP BY %s, enroll_parse('name', %s) HAVING count(*) > 1",
        field->name, table->name, field == table->fields ? "''" : table->fields->name, field->name);
    while (db_step(findings->db, row)) {
      findings_add(findings, "duplicate", "%s has rows for %s, which are one %s", table->name,
                   db_text(findings->db, row, 0), field->name);
    }
    sqlite3_finalize(row);
  }
}

void audit_rule_rows(Findings *findings, Ledger *ledger) {
  Db *db = findings->db;
  Known known = {.findings = findings, .schema = &ledger->schema, .now = ledger_now(ledger)};
  const RuleTable *table;
  learn_all_names(&known);
  for (int i = 0; (table = rule_table(i)); i++) {
    if (table->since > ledger->schema.format) continue;
    Map said = {&findings->arena, true, NULL};
    RuleRow row = {.cells = db_prepare(db, "SELECT * FROM main.%s", table->name)};
    while (db_step(db, row.cells)) audit_rule_row(&known, &said, table, &row);
    sqlite3_finalize(row.cells);
    audit_unique_names(findings, table);
  }
}
