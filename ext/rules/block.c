/*
** blocked: no row of enroll_block, or of a view named enroll_block_…, stops this add or drop.
**
** Nothing here is cached: a view reads the registrar's own tables, which may change at any time.
*/
#include "db/template.h"
#include "rules/rules.h"

enum { BLOCK_ACTION = 2, BLOCK_REASON, BLOCK_STARTS, BLOCK_ENDS };

static const RuleTable block_table = {
    .name = "enroll_block",
    .since = 2,
    .fields = {MAYBE("sinh_vien", FIELD_STUDENT),
               MAYBE("lop", FIELD_CLASS),
               MAYBE("action", FIELD_ACTION),
               MAYBE("reason", FIELD_NOTE),
               MAYBE("starts_at", FIELD_INSTANT),
               {.name = "ends_at", .type = FIELD_INSTANT, .optional = true, .follows = true}},
    .index = "enroll_block_student",
    .on = "sinh_vien, lop",
    .after_change = "UPDATE enroll_state SET stamp = random() WHERE {row}.sinh_vien IS NULL;",
};

static bool is_stopped_by(const Entry *entry, i64 action) {
  return action == ACTION_DROP ? entry_loses_seat(entry) : entry_gains(entry);
}

/* A long reason is cut between two characters, to fit an answer. */
static bool object_for_reason(Change *change, Verdict *verdict, const Entry *entry,
                              const char *reason) {
  int length = reason ? (int)strnlen(reason, ID_MAX) : 0;
  while (length > 0 && (reason[length] & 0xc0) == 0x80) length--;
  return object(verdict, entry, arena_printf(change->arena, "%.*s", length, reason));
}

static bool table_blocks(Change *change, const Entry *entry, Verdict *verdict) {
  static const char sql[] =
      "SELECT * FROM main.enroll_block WHERE sinh_vien = ?1 AND lop = ?2"
      " UNION ALL SELECT * FROM main.enroll_block WHERE sinh_vien = ?1 AND lop IS NULL"
      " UNION ALL SELECT * FROM main.enroll_block WHERE sinh_vien IS NULL AND lop = ?2"
      " UNION ALL SELECT * FROM main.enroll_block WHERE sinh_vien IS NULL AND lop IS NULL";
  Db *db = change->db;
  if (!catalog_has_rows(change->catalog, &block_table)) return false;
  RuleRow row = {.cells =
                     db_query(db, sql, PARAMS(as_text(change->student), as_text(entry->code)))};
  for (; row.cells; row.cells = db_next(db, row.cells)) {
    const i64 *field = row.numbers;
    if (stored_row_read(db, &block_table, &row) && is_stopped_by(entry, field[BLOCK_ACTION]) &&
        field[BLOCK_STARTS] <= change->now && change->now < or_never(field[BLOCK_ENDS])) {
      object_for_reason(change, verdict, entry, db_text(db, row.cells, BLOCK_REASON));
      verdict->since = larger(0, field[BLOCK_STARTS]);
      /* A rehearsal may put the clock back to before it started. */
      verdict->until = verdict->since ? 0 : or_never(field[BLOCK_ENDS]);
      break;
    }
  }
  db_done(db, row.cells);
  return row.cells != NULL;
}

/*
** An id matches as it would in dangky, even where the view's column has another collation or no type.
** SQLite would scan the view's table if an OR had a COLLATE in it, or IS NULL of a NOT NULL column.
** So the subquery names the collations, and ?3 is NULL. The three ways to name the student are
** separate queries, because for an OR SQLite builds a temporary table, which costs more than they do.
*/
#define VIEW_ROWS(student_collation, student_test)                                                 \
  "SELECT action, reason FROM (SELECT v.action, v.reason, v.sinh_vien, v.lop,"                     \
  "  v.sinh_vien" student_collation                                                                \
  " AS student, v.lop COLLATE {class_collation} AS class FROM {view} v) v WHERE " student_test     \
  " AND (v.class = ?2 {and_class_indexed} OR {class_as_number} OR v.lop IS ?3)"
#define ROWS_BY_TEXT(collation) VIEW_ROWS(collation, "v.student = ?1 {and_student_indexed}")
#define ROWS_BY_NUMBER VIEW_ROWS("", "+?1 = CAST(+?1 AS NUMERIC) AND ({student_as_number})")
#define ROWS_FOR_EVERYONE VIEW_ROWS("", "v.sinh_vien IS ?3")
#define VIEW_QUERY(collation)                                                                      \
  ROWS_BY_TEXT(collation) " UNION ALL " ROWS_BY_NUMBER " UNION ALL " ROWS_FOR_EVERYONE

static bool ask_view(Change *change, const Entry *entry, BlockView *view, const char *sql,
                     const char *student, Verdict *verdict) {
  enum { SCAN_STEPS = 64 };
  Db *db = change->db;
  sqlite3_stmt *query = cache_statement(db, sql, (const Word[]){{"view", view->sql}, {0}});
  sqlite3_stmt *row =
      db_start(db, query, PARAMS(as_text(student), as_text(entry->code), as_text(NULL)));
  for (; row; row = db_next(db, row)) {
    sqlite3_value *value = sqlite3_column_value(row, 0);
    i64 action = ACTION_ADD;
    const char *problem = sqlite3_value_type(value) == SQLITE_NULL
                              ? NULL
                              : field_read(db, FIELD_ACTION, value, &action);
    Shown shown;
    if (problem)
      db_fail(db, SQLITE_MISMATCH, "action %s %s", value_show(db, value, &shown), problem);
    if (!is_stopped_by(entry, action)) continue;
    object_for_reason(change, verdict, entry, db_text(db, row, 1));
    break;
  }
  db_done(db, row);
  if (query)
    view->scans |= sqlite3_stmt_status(query, SQLITE_STMTSTATUS_FULLSCAN_STEP, 1) > SCAN_STEPS;
  return row != NULL;
}

/*
** Where ids ignore case and the view's index does not, asking for 'SV01' in any case would scan the
** table. So we ask for each of sv01, Sv01, sV01 and SV01, unless there are too many such spellings.
*/
static bool view_blocks(Change *change, const Entry *entry, BlockView *view, Verdict *verdict) {
  enum { LETTERS_MAX = 6 };
  char id[ID_SIZE], *letters[ID_SIZE];
  int count = 0;
  id_copy(id, change->student);
  for (char *at = id; *at; at++) {
    if ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') letters[count++] = at;
  }
  if (!change->student_ignores_case || !view->scans || count > LETTERS_MAX) {
    return ask_view(change, entry, view, VIEW_QUERY(" COLLATE {student_collation}"), id, verdict);
  }
  for (unsigned lower = 0; lower < 1U << count; lower++) {
    for (int i = 0; i < count; i++)
      *letters[i] = (char)(lower >> i & 1 ? *letters[i] | 0x20 : *letters[i] & ~0x20);
    if (ask_view(change, entry, view, VIEW_QUERY(""), id, verdict)) return true;
  }
  return false;
}

static bool views_block(Change *change, const Entry *entry, Verdict *verdict) {
  bool blocked = false;
  change->asked = entry;
  for (BlockView *view = change->views; view && !blocked && !change->db->rc; view = view->next) {
    blocked = view_blocks(change, entry, view, verdict);
    if (change->db->rc) db_explain(change->db, ", in the view %s", view->name);
  }
  change->asked = NULL;
  return blocked;
}

static bool block_objects(Change *change, Verdict *verdict) {
  FOR_EACH_ENTRY (entry, change) {
    Verdict block = {0};
    if ((entry_gains(entry) || entry_loses_seat(entry)) &&
        (table_blocks(change, entry, &block) || views_block(change, entry, &block)) &&
        !permit_waives(change, entry, OUTCOME_BLOCKED)) {
      *verdict = block;
      return true;
    }
  }
  return false;
}

const Rule *block_rule(void) {
  static const Rule rule = {OUTCOME_BLOCKED, block_objects, RULE_ALWAYS, {&block_table}};
  return &rule;
}
