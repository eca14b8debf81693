/* Splits SQL where SQLite does, as far as names, strings, parameters and comments go. */
#include "db/token.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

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

bool token_next(Token *token) {
  const char *start = skip_blanks(token->rest), *end = start;
  char quote = 0;
  if (*start == '\'' || *start == '"' || *start == '`' || *start == '[') {
    quote = (char)(*start == '[' ? ']' : *start);
    for (end = ++start; *end && *end != quote;) end++;
  } else if (*start && strchr("$:@#", *start)) {
    end = skip_parameter(start);
  } else if (*start == '?') {
    end = start + 1 + strspn(start + 1, "0123456789");
  } else {
    while (is_word_byte(*end)) end++;
    if (end == start && *end) end++;
  }
  *token = (Token){start, (int)(end - start), quote, quote && *end ? end + 1 : end};
  return quote || end > start;
}

bool token_is_call(const Token *token) {
  return (token->quote ? token->quote != '\'' : is_word_byte(*token->start)) &&
         *skip_blanks(token->rest) == '(';
}
