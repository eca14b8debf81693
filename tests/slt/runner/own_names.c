/*
** Where a statement reads one of the two tables, it gets a subquery with the usual column names, so
** the rest of that query stays as it is. Where it writes or defines one, each name is replaced.
*/
#include "own_names.h"

#include <ctype.h>
#include <string.h>

#include "support/support.h"

typedef enum { CLASSES, CODE, LEFT, ROSTER, CLASS, STUDENT, ROLES, NO_ROLE = ROLES } Role;
enum { MAX_DEPTH = 64 };

static const struct {
  const char *key, *usual, *own;
} names[ROLES] = {
    {"classes", "lop", "class list; {classes}"},
    {"class_code", "ma", "it's ?1"},
    {"seats_left", "con_lai", "seats \"left\" %s"},
    {"enrollments", "dangky", "transaction join"},
    {"enrollment_class", "lop", "{class_code} -- ?"},
    {"enrollment_student", "sinh_vien", "natural"},
};

typedef struct {
  const char *start;
  int length;
} Token;

typedef struct {
  sqlite3 *handle;
  sqlite3_str *out;
  Token before_last, last;
  Role written[MAX_DEPTH]; /* at each depth of brackets: the table that bare columns belong to */
  int depth;
  bool in_from[MAX_DEPTH]; /* a comma there is a join */
  Role triggered;          /* the table that `new` and `old` are rows of */
} Translation;

static bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_' || (character & 0x80);
}

static Token token_at(const char *sql) {
  const char *start = sql + strspn(sql, " \t\n"), *end = start + (*start != 0);
  if (*start == '\'' || *start == '"') {
    while (*end && (*end != *start || *++end == *start)) end++;
  } else if (is_word_character(*start)) {
    while (is_word_character(*end)) end++;
  } else if (strncmp(start, "--", 2) == 0) {
    end = start + strcspn(start, "\n");
  }
  return (Token){start, (int)(end - start)};
}

static Token token_after(Token token) {
  return token_at(token.start + token.length);
}

/* `words` has a space after each. */
static bool is_one_of(Token token, const char *words) {
  if (*token.start == '"') token = (Token){token.start + 1, token.length - 2};
  for (; *words; words = strchr(words, ' ') + 1)
    if ((int)strcspn(words, " ") == token.length &&
        sqlite3_strnicmp(words, token.start, token.length) == 0)
      return true;
  return false;
}

static Role table_named(Token token) {
  return is_one_of(token, "lop ") ? CLASSES : is_one_of(token, "dangky ") ? ROSTER : NO_ROLE;
}

static Role column_named(Token token, Role table) {
  if (table == NO_ROLE) return NO_ROLE;
  if (is_one_of(token, "ma ")) return CODE;
  if (is_one_of(token, "con_lai ")) return LEFT;
  if (table != ROSTER) return NO_ROLE;
  return is_one_of(token, "lop ") ? CLASS : is_one_of(token, "sinh_vien ") ? STUDENT : NO_ROLE;
}

static char *init_call(void) {
  char *pairs = NULL;
  for (int role = 0; role < ROLES; role++)
    pairs =
        sqlite3_mprintf("%z%s%Q, %Q", pairs, role ? ", " : "", names[role].key, names[role].own);
  return allocated(sqlite3_mprintf("enroll_init(json_object(%z))", pairs));
}

static int append_column(void *argument, int count, char **values, char **headers) {
  sqlite3_str *columns = argument;
  const char *usual = values[1];
  (void)count, (void)headers;
  for (int role = 0; role < ROLES; role++)
    if (strcmp(values[1], names[role].own) == 0) usual = names[role].usual;
  sqlite3_str_appendf(columns, "%s\"%w\" AS \"%w\"", sqlite3_str_length(columns) ? ", " : "",
                      values[1], usual);
  return 0;
}

static void append_subquery(Translation *translation, Role table, Token next) {
  static const char clauses[] =
      "WHERE JOIN CROSS LEFT NATURAL ON USING GROUP ORDER LIMIT UNION EXCEPT INTERSECT WINDOW ";
  sqlite3_str *columns = sqlite3_str_new(NULL);
  char *sql = allocated(sqlite3_mprintf("PRAGMA main.table_xinfo(%Q)", names[table].own));
  /* With no such table, the subquery says so. */
  (void)sqlite3_exec(translation->handle, sql, append_column, columns, NULL);
  sqlite3_free(sql);
  sqlite3_str_appendf(translation->out, "(SELECT %s FROM main.\"%w\")",
                      sqlite3_str_length(columns) ? sqlite3_str_value(columns) : "*",
                      names[table].own);
  sqlite3_free(sqlite3_str_finish(columns));
  if (!is_word_character(*next.start) || is_one_of(next, clauses))
    sqlite3_str_appendf(translation->out, " AS %s", names[table].usual);
}

/* The query of a batch is text. */
static void append_quoted_query(Translation *translation, Token token) {
  char *query = allocated(sqlite3_mprintf("%.*s", token.length - 2, token.start + 1)), *end = query;
  for (const char *at = query; *at; at += 1 + (*at == '\'')) *end++ = *at;
  *end = 0;
  sqlite3_str_appendf(translation->out, "%z",
                      sqlite3_mprintf("%Q", end = own_names_in_sql(translation->handle, query)));
  sqlite3_free(end);
  sqlite3_free(query);
}

/* The role of a name that is to be replaced where it stands. */
static Role role_of(Translation *translation, Token token, Token next) {
  Role table = table_named(token), *written = &translation->written[translation->depth];
  Token last = translation->last, qualifier = translation->before_last;
  if (is_one_of(last, ". ") && is_one_of(qualifier, "new old "))
    return column_named(token, translation->triggered);
  if (is_one_of(last, ". ") && !is_one_of(qualifier, "main "))
    return table_named(qualifier) == translation->written[0]
               ? column_named(token, translation->written[0])
               : NO_ROLE;
  if (is_one_of(next, ". ")) return table == translation->written[0] ? table : NO_ROLE;
  if (table == NO_ROLE && is_one_of(last, "REFERENCES ")) return NO_ROLE;
  bool follows_on = is_one_of(last, "ON ") && is_one_of(next, "( BEGIN WHEN FOR ");
  if (table == NO_ROLE ||
      !(follows_on || is_one_of(last, "FROM INTO UPDATE TABLE EXISTS REFERENCES TO . ")))
    return column_named(token, *written);
  if (follows_on) translation->triggered = table;
  if (*written == NO_ROLE) *written = table;
  return table;
}

/* Returns the last token that it has dealt with. */
static Token translate(Translation *translation, Token token) {
  Token next = token_after(token), last = translation->last;
  Role *written = &translation->written[translation->depth], role;
  if (is_one_of(token, "SELECT BEGIN ; ")) *written = NO_ROLE;
  if (is_one_of(token, "( ") && translation->depth + 1 < MAX_DEPTH)
    translation->written[++translation->depth] = *written;
  bool *in_from = &translation->in_from[translation->depth];
  if (is_one_of(token, "FROM SELECT GROUP ORDER SET ( ; ")) *in_from = is_one_of(token, "FROM ");
  if (is_one_of(token, ") ") && translation->depth > 0) translation->depth--;

  if (is_one_of(token, "enroll_init ") && is_one_of(token_after(next), ") ")) {
    sqlite3_str_appendf(translation->out, "%z", init_call());
    return token_after(next);
  }
  bool is_read = (is_one_of(last, "FROM JOIN ") || (*in_from && is_one_of(last, ", "))) &&
                 !is_one_of(translation->before_last, "DELETE ");
  if (is_read && is_one_of(token, "main ") && table_named(token_after(next)) != NO_ROLE) {
    token = token_after(next);
    next = token_after(token);
  }
  if (is_read && table_named(token) != NO_ROLE)
    append_subquery(translation, table_named(token), next);
  else if (*token.start == '\'' && is_one_of(token_at(token.start + 1), "SELECT WITH "))
    append_quoted_query(translation, token);
  else if ((role = role_of(translation, token, next)) != NO_ROLE)
    sqlite3_str_appendf(translation->out, "\"%w\"", names[role].own);
  else
    sqlite3_str_append(translation->out, token.start, token.length);
  return token;
}

char *own_names_in_sql(sqlite3 *handle, const char *sql) {
  Translation translation = {handle,    sqlite3_str_new(NULL), {"", 0}, {"", 0},
                             {NO_ROLE}, .triggered = NO_ROLE};
  for (Token token; (token = token_at(sql)).length; sql = token.start + token.length) {
    sqlite3_str_append(translation.out, sql, (int)(token.start - sql));
    token = translate(&translation, token);
    translation.before_last = translation.last;
    translation.last = token;
  }
  sqlite3_str_appendall(translation.out, " ");
  return allocated(sqlite3_str_finish(translation.out));
}

static char *replace_all(char *text, char *old, const char *new) {
  for (size_t at = 0, length = strlen(old); strstr(text + at, old); at += strlen(new)) {
    at = (size_t)(strstr(text + at, old) - text);
    char *longer = allocated(sqlite3_mprintf("%.*s%s%s", (int)at, text, new, text + at + length));
    sqlite3_free(text);
    text = longer;
  }
  sqlite3_free(old);
  return text;
}

char *usual_names_in_text(const char *text) {
  char *usual = allocated(sqlite3_mprintf("%s", text));
  usual = replace_all(usual, allocated(sqlite3_mprintf("dangky")), "(the roster's usual name)");
  usual = replace_all(usual, allocated(sqlite3_mprintf("con_lai")), "(the count's usual name)");
  for (int role = 0; role < ROLES; role++) {
    const char *own = names[role].own;
    usual = replace_all(usual, allocated(sqlite3_mprintf("\"%w\"", own)), names[role].usual);
    usual = replace_all(usual, allocated(sqlite3_mprintf("%s", own)), names[role].usual);
  }
  return usual;
}

bool own_names_can_tell(const char *header, const char *sql) {
  return !strstr(header, "enroll_init\\(") && !strstr(sql, "sqlite_master");
}

void own_names_adopt(sqlite3 *handle) {
  if (sqlite3_table_column_metadata(handle, "main", "enroll_state", NULL, NULL, NULL, NULL, NULL,
                                    NULL) == SQLITE_OK)
    return;
  char *sql = allocated(sqlite3_mprintf("SELECT 1 FROM main.\"%w\", main.\"%w\" LIMIT 0; SELECT %z",
                                        names[CLASSES].own, names[ROSTER].own, init_call()));
  /* Tables that the extension refuses are then refused again, in the story's own call. */
  (void)sqlite3_exec(handle, sql, NULL, NULL, NULL);
  sqlite3_free(sql);
}
