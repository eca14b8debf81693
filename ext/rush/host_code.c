/*
** A function, virtual table or collation that the host registered may answer differently on each
** connection: current_user() in a trigger or a view says who is calling. So does changes().
*/
#include "rush/host_code.h"

#include "db/map.h"
#include "db/token.h"
#include "store/words.h"

/* Longer than the name of any function, which SQLite limits to 255 bytes. */
enum { NAME_SIZE = 256 };

typedef struct HostNames {
  Map functions, tables;
} HostNames;

static bool name_is_among(const char *name, const char *const *names) {
  while (*names && sqlite3_stricmp(name, *names) != 0) names++;
  return *names;
}

/* False if this SQLite was built without the pragma, or its authorizer hides it. */
static bool list_functions(Db *db, Map *names) {
  enum { NAME, IS_BUILT_IN };
  /* Ours that give the same on every connection that may queue. */
  static const char *const alike[] = {"enroll_validate", "enroll_problem",   "enroll_trim",
                                      "enroll_rule_id",  "enroll_parse",     "enroll_message",
                                      "enroll_clock",    "enroll_applicant", NULL};
  static const char *const unlike[] = {"changes", "total_changes", "last_insert_rowid", NULL};
  for (const char *const *name = unlike; *name; name++) map_intern(names, *name, sizeof(MapNode));
  sqlite3_stmt *row = db_query(db, "PRAGMA function_list", NULL);
  bool listed = row;
  for (; row; row = db_next(db, row)) {
    const char *name = sqlite3_column_int(row, IS_BUILT_IN) ? NULL : db_text(db, row, NAME);
    /* SQLite's JSON functions count as built in only from 3.38. */
    if (name && sqlite3_libversion_number() < 3038000 && !strncmp(name, "json", 4)) continue;
    if (name && !name_is_among(name, alike)) map_intern(names, name, sizeof(MapNode));
  }
  return listed;
}

static bool list_tables(Db *db, Map *names) {
  /* These show only their arguments, or what the database holds. */
  static const char *const alike[] = {
      "seats", "enroll_roster", "json_each", "json_tree", "generate_series",
      "fts3",  "fts4",          "fts5",      "rtree",     NULL};
  sqlite3_stmt *row = db_query(db, "PRAGMA module_list", NULL);
  bool listed = row;
  for (; row; row = db_next(db, row)) {
    const char *name = db_text(db, row, 0);
    if (name && !name_is_among(name, alike)) map_intern(names, name, sizeof(MapNode));
  }
  return listed;
}

static bool is_listed(const Map *names, const Token *token) {
  char name[NAME_SIZE];
  size_t length = (size_t)smaller(token->length, NAME_SIZE - 1);
  memcpy(name, token->start, length);
  name[length] = '\0';
  return map_find(names, name);
}

/* Half of all tokens, and quick to tell. */
static bool is_punctuation(const Token *token) {
  return !token->quote && token->length == 1 && *token->start > ' ' && *token->start < 'A';
}

static bool may_precede_table(const Token *token) {
  if (is_punctuation(token)) return strchr(",.(", *token->start);
  return token_is(token, "FROM") || token_is(token, "JOIN") || token_is(token, "IN") ||
         token_is(token, "USING") || token_is(token, "INTO") || token_is(token, "UPDATE");
}

/* These keywords call the function of their name, without brackets. */
static bool is_function_keyword(const Token *token) {
  return token_is(token, "LIKE") || token_is(token, "GLOB") || token_is(token, "MATCH") ||
         token_is(token, "CURRENT_TIME") || token_is(token, "CURRENT_DATE") ||
         token_is(token, "CURRENT_TIMESTAMP");
}

static bool is_host_code(const HostNames *host, const Token *previous, const Token *token) {
  if (token_is(previous, "COLLATE")) {
    return !token_names(token, "BINARY") && !token_names(token, "NOCASE") &&
           !token_names(token, "RTRIM");
  }
  if (is_punctuation(token)) return false;
  /* SQLite has no regexp() of its own. */
  if (token_is(token, "REGEXP")) return true;
  if (may_precede_table(previous) &&
      (is_listed(&host->tables, token) || !sqlite3_strnicmp(token->start, "pragma_", 7))) {
    return true;
  }
  /* Our own triggers ask NOT_OWN_WRITE, and get the same answer on every connection. */
  return (token_is_call(token) || is_function_keyword(token)) &&
         is_listed(&host->functions, token) &&
         strncmp(token->start, NOT_OWN_WRITE, strlen(NOT_OWN_WRITE)) != 0;
}

bool host_code_is_used_by(Db *db, const char *schema) {
  if (db->rc) return true;
  Arena arena;
  arena_init(&arena, db, NULL, 0);
  HostNames host = {{&arena, true, NULL}, {&arena, true, NULL}};
  bool used = !list_functions(db, &host.functions) || !list_tables(db, &host.tables);
  if (db->rc == SQLITE_AUTH) db_clear_error(db);
  for (Token token = {.start = "", .rest = schema}, previous = token; !used && token_next(&token);
       previous = token) {
    used = is_host_code(&host, &previous, &token);
  }
  arena_free(&arena);
  return used;
}
