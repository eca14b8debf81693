/* Just enough of a tokenizer to tell the words of SQL from its strings and comments. */
#ifndef ENROLL_TOKEN_H
#define ENROLL_TOKEN_H

#include "db/db.h"

/* To read a text: for (Token token = {.rest = sql}; token_next(&token);) */
typedef struct Token {
  const char *start; /* without its quotes */
  int length;
  char quote;       /* the closing quote, or 0 */
  const char *rest; /* what follows it */
} Token;

/* False at the end. A doubled quote reads as two strings, and an operator as single characters. */
PRIVATE bool token_next(Token *token);

/* Whether it is a word or quoted name that is followed by a bracket. */
PRIVATE bool token_is_call(const Token *token);

/* Whether it spells this name, in any ASCII case, quoted or not. */
static inline bool token_names(const Token *token, const char *name) {
  /* Most differ in the first letter. */
  bool may_match = token->length > 0 && (*token->start | 0x20) == (*name | 0x20);
  return may_match && token->length == (int)strlen(name) &&
         !sqlite3_strnicmp(token->start, name, token->length);
}

static inline bool token_is(const Token *token, const char *keyword) {
  return !token->quote && token_names(token, keyword);
}

/* The token after this one. At the end it is empty. */
static inline Token token_after(Token token) {
  token_next(&token);
  return token;
}

#endif
