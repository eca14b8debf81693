/* Only quoted identifiers and text of our own are ever put into SQL. */
#include "store/words.h"

#include "db/template.h"

static const char *quoted(Schema *schema, const char *name) {
  return arena_printf(&schema->arena, "\"%w\"", name);
}

static const char *type_like(Schema *schema, const IdColumn *column) {
  return arena_take(&schema->arena, id_column_type(schema->db, column));
}

/* A column with no type keeps 7 apart from '7'. Only numeric ids take '07' for that number too. */
static const char *equals_as_number(Schema *schema, const char *column, const char *parameter,
                                    const IdColumn *id) {
  const char *sql =
      id_column_is_numeric(id)
          ? "{column} = CASE {id} WHEN CAST({id} AS NUMERIC) THEN CAST({id} AS NUMERIC) END"
            " OR {column} = CASE {id} WHEN CAST({id} AS NUMERIC) THEN CAST({id} AS NUMERIC) END || ''"
          : "{column} = CASE {id} WHEN ({id} + 0) || '' THEN {id} + 0 END";
  return arena_take(
      &schema->arena,
      template_expand(schema->db, sql, (const Word[]){{"column", column}, {"id", parameter}, {0}}));
}

/* Equal bytes are equal in any collation, so the view's own may be used to find them by index. */
static const char *if_binary(const IdColumn *id, const char *test) {
  return sqlite3_stricmp(id->collation, "BINARY") == 0 ? test : "";
}

/* enroll_class as a call may trust it. Format 1 is read through the same columns as today's. */
static const char *trusted_tallies(Schema *schema) {
  if (!schema->outdated) return "main.enroll_class";
  return arena_printf(
      &schema->arena,
      "(SELECT lop, capacity, NULL AS enrolled, held, waiting, tickets, NULL AS bookmark,"
      " NULL AS reserve_use, NULL AS drift, NULL AS pool, %s FROM main.enroll_class)",
      schema->format == 1 ? "0 AS freed, 0 AS fresh, 0 AS cancelled" : "freed, fresh, cancelled");
}

void words_define(Schema *schema) {
  bool format_1 = schema->format == 1;
  const Word words[] = {
      {"class_id", type_like(schema, &schema->class_id)},
      {"student_id", type_like(schema, &schema->student_id)},
      {"class_collation", quoted(schema, schema->class_id.collation)},
      {"student_collation", quoted(schema, schema->student_id.collation)},
      {"and_student_indexed", if_binary(&schema->student_id, "AND v.sinh_vien = ?1")},
      {"and_class_indexed", if_binary(&schema->class_id, "AND v.lop = ?2")},
      {"student_as_number", equals_as_number(schema, "v.sinh_vien", "+?1", &schema->student_id)},
      {"class_as_number", equals_as_number(schema, "v.lop", "+?2", &schema->class_id)},
      /* The quickest way to a class's row. */
      {"class_key",
       schema->class_rowids ? "_rowid_" : quoted(schema, schema_name(schema, ROLE_CLASS_CODE))},
      /* It overrules a table's REPLACE, which would delete seats behind the counter's back, and saves a
      ** statement journal. But it also overrules the OR clauses in a user's triggers. */
      {"or_fail", schema->conflict_clauses || !schema->user_triggers ? "OR FAIL" : ""},
      {"by_hand", NOT_OWN_WRITE},
      {"tallies", trusted_tallies(schema)},
      {"state",
       format_1
           ? "(SELECT id, format, stamp, offer_seconds, max_credits, rush, NULL AS min_credits, 1 AS sync FROM main.enroll_state)"
           : "main.enroll_state"},
      {"joined", format_1 ? "NULL" : "c.joined"},
      {"rejected", format_1 ? "NULL" : "c.rejected"},
  };
  Word *all = ARENA_NEW(&schema->arena, Word, ROLE_COUNT + COUNT_OF(words) + 1);
  if (!all) return;
  for (int role = 0; role < ROLE_COUNT; role++) {
    all[role] = (Word){role_key((Role)role), quoted(schema, schema_name(schema, (Role)role))};
  }
  memcpy(all + ROLE_COUNT, words, sizeof words);
  schema->db->words = all;
}
