/* Every source of rows has the columns lop and sinh_vien, so that any can stand for any other. */
#include "statements/grammar.h"

#include <string.h>

#include "support/query.h"

enum { STUDENTS = 8, DEEPEST = 2 };

typedef struct Writer {
  uint64_t *random;
  sqlite3_str *sql;
  Statement *statement;
} Writer;

static bool one_in(const Writer *writer, int odds) {
  return draw_below(writer->random, odds) == 0;
}

static const char *pick(const Writer *writer, const char *const *choices, int count) {
  return choices[draw_below(writer->random, count)];
}

#define PICK(writer, ...)                                                                          \
  pick(writer, (const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__})))

static void put(const Writer *writer, const char *text) {
  sqlite3_str_appendall(writer->sql, text);
}

static bool sqlite_is_at_least(int minor) {
  return sqlite3_libversion_number() >= 3000000 + minor * 1000;
}

char *grammar_world(uint64_t *random) {
  Writer writer = {random, sqlite3_str_new(NULL), NULL};
  put(&writer, "SELECT enroll_init(), enroll_clock(1000);"
               "CREATE TABLE request(lop TEXT, sinh_vien TEXT COLLATE NOCASE);"
               "CREATE TABLE pupil(sinh_vien TEXT COLLATE NOCASE, gpa);"
               "CREATE TABLE contact(sinh_vien TEXT COLLATE NOCASE, address);"
               "CREATE TEMP VIEW plain AS SELECT lop, sinh_vien FROM request;"
               "CREATE TEMP VIEW ranked AS SELECT lop, sinh_vien FROM request ORDER BY 2 DESC;");
  for (int lop = 'A'; lop <= 'C'; lop++) {
    sqlite3_str_appendf(writer.sql, "INSERT INTO seats(lop, capacity) VALUES ('%c', %d);", lop,
                        1 + draw_below(random, 4));
  }
  static const char *const rows[] = {
      "INSERT INTO request VALUES ('%c', 'S%d');",
      "INSERT INTO contact(address, sinh_vien) VALUES ('%c', 'S%d');",
      "SELECT enroll_wait('%c', 'S%d');"};
  for (int kind = 0; kind < COUNT_OF(rows); kind++) {
    for (int count = 3 + draw_below(random, 12); count > 0; count--) {
      int lop = 'A' + draw_below(random, 3);
      sqlite3_str_appendf(writer.sql, rows[kind], lop, draw_below(random, STUDENTS));
    }
  }
  for (int student = 0; student < STUDENTS; student++) {
    sqlite3_str_appendf(writer.sql, "INSERT INTO pupil VALUES ('S%d', %d);", student,
                        draw_below(random, 4));
  }
  static const char *const extras[] = {
      "CREATE INDEX by_class ON request(lop);",
      "CREATE INDEX by_student ON request(sinh_vien, lop);",
      "CREATE UNIQUE INDEX pupil_key ON pupil(sinh_vien);",
      "CREATE INDEX by_gpa ON pupil(gpa);",
      "CREATE INDEX contact_key ON contact(sinh_vien);",
      "SELECT enroll_config('offer_seconds', 60);",
      "ANALYZE;",
  };
  for (int i = 0; i < COUNT_OF(extras); i++) put(&writer, one_in(&writer, 2) ? extras[i] : "");
  return allocated(sqlite3_str_finish(writer.sql));
}

static void put_condition(const Writer *writer) {
  put(writer, PICK(writer, "lop = 'A'", "lop <> 'B'", "sinh_vien > 'S2'", "sinh_vien = 'S1'",
                   "lop IN ('C', 'A', 'X')", "(lop = 'B' OR sinh_vien = 'S3')",
                   "sinh_vien LIKE 's%'", "sinh_vien IN (SELECT sinh_vien FROM contact)",
                   "sinh_vien IN (SELECT 'S1' UNION ALL SELECT 'S2')",
                   "EXISTS (SELECT 1 FROM contact c WHERE c.address = lop)"));
}

static void put_order_and_limit(const Writer *writer, const char *also_by) {
  if (one_in(writer, 3)) {
    put(writer, " ORDER BY ");
    put(writer, PICK(writer, "lop", "sinh_vien", "lop, sinh_vien", also_by));
    put(writer, PICK(writer, "", " DESC"));
  }
  if (!one_in(writer, 3)) return;
  put(writer, PICK(writer, " LIMIT 1", " LIMIT 3", " LIMIT 5", " LIMIT 2 OFFSET 1", " LIMIT 1, 3",
                   " LIMIT -1 OFFSET 0"));
}

static void put_source(const Writer *writer, int depth);

/* Returns something more that the rows can be sorted by. */
static const char *put_from(const Writer *writer, int depth) {
  const char *also_by = "sinh_vien, lop";
  put(writer, " FROM ");
  if (sqlite_is_at_least(39) && one_in(writer, 20)) {
    put(writer, "contact RIGHT JOIN ");
    put_source(writer, depth);
    put(writer, " USING (sinh_vien)");
  } else {
    put_source(writer, depth);
    if (one_in(writer, 3)) {
      bool pupil = one_in(writer, 2);
      put(writer, PICK(writer, " JOIN", " LEFT JOIN", " CROSS JOIN"));
      put(writer, pupil ? " pupil USING (sinh_vien)" : " contact USING (sinh_vien)");
      also_by = pupil ? "gpa" : "address";
    }
  }
  put(writer, " WHERE ");
  one_in(writer, 2) ? put_condition(writer) : put(writer, "1");
  return also_by;
}

static void put_source(const Writer *writer, int depth) {
  if (depth == DEEPEST || !one_in(writer, 3)) {
    const char *table = PICK(writer, "request", "request", "dangky", "plain", "ranked", "common");
    writer->statement->reads_roster |= strcmp(table, "dangky") == 0;
    put(writer, table);
    return;
  }
  put(writer, one_in(writer, 6) ? "(SELECT DISTINCT lop, sinh_vien" : "(SELECT lop, sinh_vien");
  const char *also_by = put_from(writer, depth + 1);
  if (one_in(writer, 8)) put(writer, " GROUP BY lop, sinh_vien");
  if (one_in(writer, 4)) {
    put(writer, PICK(writer, " UNION ALL", " UNION ALL", " UNION", " EXCEPT"));
    put(writer, " SELECT lop, sinh_vien");
    put_from(writer, depth + 1);
    also_by = "2";
  }
  put_order_and_limit(writer, also_by);
  put(writer, ")");
}

static void put_call(const Writer *writer) {
  put(writer,
      PICK(writer, "@enroll(lop, sinh_vien)", "@enroll('B', sinh_vien)", "@enroll(lop, 'S9')",
           "@unenroll(lop, sinh_vien)", "@unenroll(lop, sinh_vien)", "@unenroll('A', sinh_vien)",
           "@enroll_wait(lop, sinh_vien)", "@enroll_hold('C', sinh_vien, 60)",
           "@enroll_swap('A', 'B', sinh_vien)", "@enroll_swap(lop, 'C', sinh_vien)",
           "@enroll_swap(lop, char(65 + (unicode(lop) - 64) % 3), sinh_vien)",
           "@enroll(lop, sinh_vien || 'x')", "@enroll_all(json_array(lop, 'B'), sinh_vien)",
           "@enroll_change(json_array(lop), '[]', sinh_vien)"));
}

/* Always three columns: lop, r and more. Returns whether r is an aggregate. */
static bool put_select_list(const Writer *writer) {
  static const char *const around[][2] = {
      {"group_concat(", ")"},
      {"CASE WHEN sinh_vien < 'S5' THEN ", " END"},
      {"'got ' || ", ""},
  };
  int form = draw_below(writer->random, 8);
  put(writer, one_in(writer, 20) ? "SELECT DISTINCT lop, " : "SELECT lop, ");
  put(writer, form < COUNT_OF(around) ? around[form][0] : "");
  put_call(writer);
  put(writer, form < COUNT_OF(around) ? around[form][1] : "");
  put(writer, " AS r, ");
  if (form > 0 && one_in(writer, 8)) {
    put_call(writer);
  } else {
    put(writer, PICK(writer, "0", "0", "0", "0", "0", "sinh_vien", "sinh_vien",
                     "lop IN ('A', 'X', 'Y')", "(SELECT count(*) FROM contact)",
                     "(SELECT max(gpa) FROM pupil WHERE gpa < unicode(lop) - 63)",
                     "row_number() OVER (ORDER BY sinh_vien)"));
  }
  put(writer, " AS more");
  return form == 0;
}

static void put_core(const Writer *writer) {
  bool aggregate = put_select_list(writer);
  const char *also_by = put_from(writer, 0);
  if (one_in(writer, 25) && !aggregate) put(writer, " AND r <> ''");
  if (one_in(writer, 25)) {
    put(writer, " AND ");
    put_call(writer);
    put(writer, " <> '' AND sinh_vien < 'S4'");
  }
  if (one_in(writer, aggregate ? 2 : 8)) {
    put(writer, PICK(writer, " GROUP BY lop", " GROUP BY sinh_vien, lop"));
    put(writer, PICK(writer, "", "", "", " HAVING count(*) > 1", " HAVING r <> ''"));
  }
  if (one_in(writer, 12)) {
    put(writer, PICK(writer, " UNION ALL ", " UNION ALL ", " UNION ", " EXCEPT "));
    put_select_list(writer);
    put_from(writer, 1);
    put(writer, PICK(writer, "", "", " ORDER BY 1", " ORDER BY 1 LIMIT 2"));
  } else {
    put_order_and_limit(writer, one_in(writer, 4) ? "r" : also_by);
  }
}

Statement grammar_statement(uint64_t *random) {
  Statement statement = {0};
  Writer writer = {random, sqlite3_str_new(NULL), &statement};
  put(&writer, "WITH common AS (SELECT lop, sinh_vien FROM request");
  put_order_and_limit(&writer, "rowid");
  put(&writer, ")");
  const char *outer = "";
  int form = draw_below(random, 16);
  bool materialized = form < 3 && sqlite_is_at_least(35);
  put(&writer, materialized ? ", calls AS MATERIALIZED ("
               : form == 3  ? ", calls AS ("
               : form == 4  ? " SELECT * FROM ("
                            : " ");
  put_core(&writer);
  if (materialized || form == 3 || form == 4) {
    put(&writer, form == 4 ? ")" : ") SELECT * FROM calls");
    outer = PICK(&writer, "", "", " WHERE r <> '' AND lop = 'A'", " ORDER BY lop DESC LIMIT 1",
                 ", pupil");
  }
  char *inner = allocated(sqlite3_str_finish(writer.sql));
  statement.sql = allocated(sqlite3_mprintf("%s%s", inner, outer));
  statement.calling = allocated(sqlite3_mprintf("%z%s", inner, materialized ? "" : outer));
  return statement;
}
