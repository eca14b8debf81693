/* The one way in which text is put into our SQL. */
#include "db/template.h"

static const char *find_word(const Word *words, const char *name, size_t length) {
  for (const Word *word = words; word && word->name; word++) {
    if (strncmp(word->name, name, length) == 0 && !word->name[length]) return word->sql;
  }
  return NULL;
}

char *template_expand(Db *db, const char *sql, const Word *more) {
  if (db->rc) return NULL;
  sqlite3_str *expanded = sqlite3_str_new(db->handle);
  while (*sql) {
    size_t length = *sql == '{' ? strspn(sql + 1, "abcdefghijklmnopqrstuvwxyz_") : 0;
    if (length && sql[length + 1] == '}') {
      const char *word = find_word(more, sql + 1, length);
      if (!word) word = find_word(db->words, sql + 1, length);
      if (!word) db_fail(db, SQLITE_INTERNAL, "nothing fills %.*s", (int)length + 2, sql);
      sqlite3_str_appendf(expanded, "%s", word);
      sql += length + 2;
    } else {
      /* After ANALYZE, a bare parameter can make SQLite prepare again at every binding. */
      if (*sql == '?') sqlite3_str_appendall(expanded, "+");
      length = 1 + strcspn(sql + 1, "{?");
      sqlite3_str_append(expanded, sql, (int)length);
      sql += length;
    }
  }
  return db_finish_string(db, expanded);
}
