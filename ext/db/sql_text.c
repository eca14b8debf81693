/* Questions about the text of a statement. */
#include "db/sql_text.h"

#include "db/token.h"

bool sql_next_qualifier(const char **sql, const char *table, char *name, int size) {
  for (Token token = {.rest = *sql}; token_next(&token);) {
    Token next = token;
    if (!token_next(&next) || !token_is(&next, ".") || !token_next(&next) ||
        !token_names(&next, table))
      continue;
    sqlite3_snprintf(size, name, "%.*s", token.length, token.start);
    *sql = token.rest;
    return true;
  }
  return false;
}

bool sql_is_lone_call(const char *sql, const char *function) {
  int length = (int)strlen(function);
  if (!sql || sqlite3_strnicmp(sql, "SELECT ", 7) != 0) return false;
  sql += 7;
  if (strncmp(sql, function, (size_t)length) != 0 || sql[length] != '(') return false;
  /* The first bracket after the call's own is the last thing in the text. */
  const char *end = sql + length + 1;
  while (*end && *end != '(' && *end != ')') end++;
  return *end == ')' && (!end[1] || (end[1] == ';' && !end[2]));
}

bool sql_writes_to(const char *sql, const char *table) {
  Token token = {.rest = sql ? sql : ""};
  /* The target follows the first INTO, UPDATE [OR …] or DELETE FROM. */
  while (!token_is(&token, "INTO") && !token_is(&token, "UPDATE") && !token_is(&token, "DELETE")) {
    if (!token_next(&token)) return false;
  }
  token_next(&token);
  if (token_is(&token, "OR")) {
    token_next(&token);
    token_next(&token);
  } else if (token_is(&token, "FROM")) {
    token_next(&token);
  }
  if (*token_after(token).start == '.') {
    token_next(&token);
    token_next(&token);
  }
  return token_names(&token, table);
}

bool sql_updates_from(const char *sql) {
  int depth = 0;
  bool updates = false, after_distinct = false;
  for (Token token = {.rest = sql}; token_next(&token);) {
    depth += token_is(&token, "(") - token_is(&token, ")");
    if (updates && depth == 0 && !after_distinct && token_is(&token, "FROM")) return true;
    updates = updates || token_is(&token, "UPDATE");
    after_distinct = token_is(&token, "DISTINCT");
  }
  return false;
}

bool sql_assigns(const char *sql, const char *column) {
  int depth = 0;
  bool sets = false, in_target = false, after_distinct = false;
  for (Token token = {.rest = sql}; token_next(&token);) {
    if (in_target && token_names(&token, column)) return true;
    depth += token_is(&token, "(") - token_is(&token, ")");
    if (depth > 0) continue;
    if (token_is(&token, "SET")) sets = in_target = true;
    if (token_is(&token, "=")) in_target = false;
    if (token_is(&token, ",")) in_target = sets;
    if (token_is(&token, "FROM") && !after_distinct) sets = false;
    after_distinct = token_is(&token, "DISTINCT");
  }
  return false;
}
