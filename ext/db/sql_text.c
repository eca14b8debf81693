/* Just enough of a tokenizer to tell words from strings and comments. */
#include "db/sql_text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct Token {
  const char *start; /* without its quotes */
  int length;
  char quote;       /* the closing quote, or 0 */
  const char *rest; /* what follows it */
} Token;

static bool is_word_byte(char byte) {
  unsigned char letter = (unsigned char)byte | 0x20U;
  return (letter >= 'a' && letter <= 'z') || (byte >= '0' && byte <= '9') || byte == '_' ||
         byte == '$' || (unsigned char)byte >= 0x80;
}

static const char *skip_past(const char *sql, const char *ending) {
  const char *found = strstr(sql, ending);
  return found ? found + strlen(ending) : sql + strlen(sql);
}

static const char *skip_blanks(const char *sql) {
  for (;;) {
    if (*sql > 0 && *sql <= ' ') {
      sql++;
    } else if (strncmp(sql, BYTE_ORDER_MARK, 3) == 0) {
      sql += 3;
    } else if (sql[0] == '-' && sql[1] == '-') {
      sql = skip_past(sql, "\n");
    } else if (sql[0] == '/' && sql[1] == '*') {
      sql = skip_past(sql + 2, "*/");
    } else {
      return sql;
    }
  }
}

/* :name, or Tcl's $name(index). */
static const char *skip_parameter(const char *sql) {
  for (sql++; is_word_byte(*sql) || *sql == ':';) sql++;
  if (*sql != '(') return sql;
  sql += strcspn(sql, ") \t\n\f\r");
  return sql + (*sql == ')');
}

/* A doubled quote reads as two strings in a row, which serves as well. */
static bool next_token(Token *token) {
  const char *start = skip_blanks(token->rest), *end = start;
  char quote = 0;
  if (*start == '\'' || *start == '"' || *start == '`' || *start == '[') {
    quote = (char)(*start == '[' ? ']' : *start);
    for (end = ++start; *end && *end != quote;) end++;
  } else if (*start && strchr("$:@#", *start)) {
    end = skip_parameter(start);
  } else {
    while (is_word_byte(*end)) end++;
    if (end == start && *end) end++;
  }
  *token = (Token){start, (int)(end - start), quote, quote && *end ? end + 1 : end};
  return quote || end > start;
}

static bool token_names(const Token *token, const char *name) {
  return token->length == (int)strlen(name) && !sqlite3_strnicmp(token->start, name, token->length);
}

static bool token_is(const Token *token, const char *keyword) {
  return !token->quote && token_names(token, keyword);
}

static bool opens_bracket(const Token *token) {
  return *skip_blanks(token->rest) == '(';
}

static bool is_call(const Token *token) {
  return (token->quote ? token->quote != '\'' : is_word_byte(*token->start)) &&
         opens_bracket(token);
}

static bool is_call_of(const Token *token, const char *function) {
  return token_names(token, function) && is_call(token);
}

static bool take_name(const Token *token, const char **sql, char *name, int size) {
  sqlite3_snprintf(size, name, "%.*s", token->length, token->start);
  *sql = token->rest;
  return true;
}

bool sql_next_call(const char **sql, char *name, int size) {
  for (Token token = {.rest = *sql}; next_token(&token);) {
    if (is_call(&token)) return take_name(&token, sql, name, size);
  }
  return false;
}

bool sql_next_qualifier(const char **sql, const char *table, char *name, int size) {
  for (Token token = {.rest = *sql}; next_token(&token);) {
    Token next = token;
    if (!next_token(&next) || !token_is(&next, ".") || !next_token(&next) ||
        !token_names(&next, table))
      continue;
    return take_name(&token, sql, name, size);
  }
  return false;
}

int sql_count_calls(const char *sql, const char *function) {
  int calls = 0;
  for (Token token = {.rest = sql ? sql : ""}; next_token(&token);)
    calls += is_call_of(&token, function);
  return calls;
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

static bool opens_subquery(Token token) {
  return token_is(&token, "(") && next_token(&token) &&
         (token_is(&token, "SELECT") || token_is(&token, "VALUES") || token_is(&token, "WITH"));
}

Subqueries sql_find_subqueries(const char *sql, const char *function) {
  Subqueries found = {0};
  int depth = 0; /* of brackets, from the outermost subquery in */
  for (Token token = {.rest = sql}; next_token(&token);) {
    bool opens = opens_subquery(token);
    found.count += opens;
    if (depth || opens) depth += token_is(&token, "(") - token_is(&token, ")");
    found.have_call = found.have_call || (depth && is_call_of(&token, function));
  }
  return found;
}

bool sql_writes_to(const char *sql, const char *table) {
  Token token = {.rest = sql ? sql : ""};
  /* The target follows the first INTO, UPDATE [OR …] or DELETE FROM. */
  while (!token_is(&token, "INTO") && !token_is(&token, "UPDATE") && !token_is(&token, "DELETE")) {
    if (!next_token(&token)) return false;
  }
  next_token(&token);
  if (token_is(&token, "OR")) {
    next_token(&token);
    next_token(&token);
  } else if (token_is(&token, "FROM")) {
    next_token(&token);
  }
  if (*skip_blanks(token.rest) == '.') {
    next_token(&token);
    next_token(&token);
  }
  return token_names(&token, table);
}

bool sql_updates_from(const char *sql) {
  int depth = 0;
  bool updates = false, after_distinct = false;
  for (Token token = {.rest = sql}; next_token(&token);) {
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
  for (Token token = {.rest = sql}; next_token(&token);) {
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
