/* Follows a query's brackets and clauses, without parsing its expressions. */
#include "db/sql_calls.h"

/* Moves from a function's name to its closing bracket, and returns its number of arguments. */
static int skip_arguments(Token *token) {
  token_next(token);
  int argc = *token_after(*token).start != ')';
  for (int depth = 1; depth > 0 && token_next(token);) {
    depth += token_is(token, "(") - token_is(token, ")");
    argc += depth == 1 && token_is(token, ",");
  }
  return argc;
}

static bool is_any_keyword(const Token *token, const char *const *keywords) {
  while (*keywords && !token_is(token, *keywords)) keywords++;
  return *keywords != NULL;
}

#define IS_ANY(token, ...) is_any_keyword(token, (const char *const[]){__VA_ARGS__, NULL})

static bool is_only_table_json_each(Token from) {
  Token token = token_after(from);
  if (!token_is(&token, "json_each") || !token_is_call(&token)) return false;
  skip_arguments(&token);
  return !token_next(&token) || IS_ANY(&token, ";", "WHERE", "ORDER");
}

/* Notes a token outside all of the query's brackets, and returns where the next one stands. */
static Position read_clause(Calls *query, const Token *token, const Token *previous, Position at) {
  query->merges_rows |= token_is(previous, "SELECT") && token_is(token, "DISTINCT");
  query->merges_rows |= token_is(previous, "UNION") && !token_is(token, "ALL");
  query->merges_rows |= IS_ANY(token, "EXCEPT", "INTERSECT");
  query->union_all |= IS_ANY(token, "UNION", "VALUES");
  query->ordered |= token_is(token, "ORDER");
  query->skips_rows |= IS_ANY(token, "HAVING", "OFFSET");
  if (IS_ANY(token, "SELECT", "VALUES")) return IN_SELECT_LIST;
  /* IS DISTINCT FROM is an operator. */
  bool from = token_is(token, "FROM") && !token_is(previous, "DISTINCT");
  if (!from && !IS_ANY(token, "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION")) return at;
  query->has_clauses = true;
  return from && is_only_table_json_each(*token) ? IN_JSON_EACH : ELSEWHERE;
}

static void note_call(Calls *query, Token name, Position at, WantedCall *wanted) {
  Token end = name;
  if (!wanted(&name, ANY_ARGC)) return;
  int argc = skip_arguments(&end);
  if (!wanted(&name, argc)) return;
  query->position = query->count++ == 0 || query->position == at ? at : ELSEWHERE;
  query->have_arguments |= argc > 0;
}

/* The first row is chosen before any call is made, so no call can change what LIMIT 1 selects. */
static bool limits_to_one(Token limit) {
  Token count = token_after(limit), next = token_after(count);
  return token_is(&count, "1") && (!next.length || token_is(&next, ")") || token_is(&next, ";"));
}

/* Reads to the end of the text or, inside a MATERIALIZED query, to its closing bracket. */
static Calls read_query(Token *token, WantedCall *wanted, bool outermost) {
  Calls query = {0}, materialized = {0};
  Position at = ELSEWHERE;
  int depth = 0, subquery = 0; /* subquery is the depth of the outermost one that is open */
  bool past_limit = false;
  for (Token previous = *token; token_next(token); previous = *token) {
    if (outermost && !depth && token_is(&previous, "MATERIALIZED") && token_is(token, "(")) {
      Calls inner = read_query(token, wanted, false);
      bool fits = at == ELSEWHERE && !materialized.count && inner.position == IN_SELECT_LIST;
      inner.position = fits ? IN_MATERIALIZED : ELSEWHERE;
      if (inner.count) materialized = inner;
      continue;
    }
    depth += token_is(token, "(") - token_is(token, ")");
    if (depth < 0) break;
    if (depth < subquery) subquery = 0;
    if (depth && !subquery && IS_ANY(token, "SELECT", "VALUES", "WITH")) subquery = depth;
    if (wanted && token_is_call(token))
      note_call(&query, *token, subquery ? ELSEWHERE : at, wanted);
    query.reads_rows |= subquery || IS_ANY(token, "FROM", "IN");
    query.merges_rows |= !subquery && token_is(token, "OVER");
    query.limited |= token_is(token, "LIMIT") && !limits_to_one(*token);
    if (depth) continue;
    /* LIMIT 2, 3 has an offset. */
    past_limit |= token_is(token, "LIMIT");
    query.skips_rows |= past_limit && token_is(token, ",");
    if (token->length > 1) at = read_clause(&query, token, &previous, at);
  }
  if (!materialized.count) return query;
  if (query.count) materialized.position = ELSEWHERE;
  materialized.reads_rows = true;
  materialized.limited |= query.limited;
  return materialized;
}

Calls sql_find_calls(const char *sql, WantedCall *wanted) {
  return read_query(&(Token){.rest = sql ? sql : ""}, wanted, true);
}
