/* The readers of arguments. Lists are read by SQLite's own JSON functions. */
#include "api/arguments.h"

/* Room for the longest codes with every byte escaped. Anything longer is refused unread. */
enum { LIST_BYTES_MAX = 2 * 1024 * 1024 };

/* Marks the request invalid and, unless it is being read quietly, fails as db_fail() does. */
#define REJECT(arguments, ...)                                                                     \
  ((arguments)->invalid = true,                                                                    \
   (arguments)->quiet ? (void)0 : db_fail((arguments)->db, __VA_ARGS__))

static const char *read_id_argument(Arguments *arguments, sqlite3_value *value, const char *name) {
  char *id = arguments->ids[arguments->ids_used++];
  const char *problem = value_read_id(arguments->db, value, id);
  if (problem) REJECT(arguments, SQLITE_ERROR, "%s %s", name, problem);
  return id;
}

void argument_drop(Arguments *arguments, sqlite3_value *value, const char *name) {
  arguments->single_codes[arguments->request.drops++] = read_id_argument(arguments, value, name);
}

void argument_add(Arguments *arguments, sqlite3_value *value, const char *name) {
  Request *request = &arguments->request;
  arguments->single_codes[request->drops + request->adds++] =
      read_id_argument(arguments, value, name);
}

void argument_student(Arguments *arguments, sqlite3_value *value, const char *name) {
  arguments->request.student = read_id_argument(arguments, value, name);
}

void argument_seconds(Arguments *arguments, sqlite3_value *value, const char *name) {
  i64 *seconds = &arguments->request.seconds;
  Shown shown;
  if (!value_read_count(arguments->db, value, seconds) && *seconds > 0) return;
  REJECT(arguments, SQLITE_ERROR, "%s %s is not a whole number from 1 to 1000000000", name,
         value_show(arguments->db, value, &shown));
}

/* How many items the text has as a JSON array, or -1. */
static i64 count_items(Db *db, const char *json) {
  /* json_valid() refuses JSON5, but must come second: it also says 0 when memory runs out. */
  static const char sql[] =
      "SELECT iif(json_type(?1) = 'array' AND json_valid(?1), json_array_length(?1), -1)";
  sqlite3_stmt *statement = cache_statement(db, sql, NULL);
  if (!statement) return -1;
  sqlite3_stmt *row = db_start(db, statement, PARAMS(as_text(json)));
  i64 count = row ? sqlite3_column_int64(row, 0) : -1;
  db_done(db, row);
  /* Once the query is prepared, only text that is no JSON gives this code. */
  if (db->rc == SQLITE_ERROR) db_clear_error(db);
  return count;
}

/* Older SQLites cut a string short at \u0000, which would make it another class's code. */
static bool escapes_nul(const char *json) {
  for (const char *at = json; (at = strchr(at, '\\')) && at[1]; at += 2) {
    if (strncmp(at, "\\u0000", 6) == 0) return true;
  }
  return false;
}

/* The number of items in a sound list, whose text is put in json. Otherwise 0. */
static int check_list(Arguments *arguments, sqlite3_value *value, const char *name,
                      const char **json) {
  Db *db = arguments->db;
  const char *text = sqlite3_value_type(value) == SQLITE_TEXT ? db_value_text(db, value) : NULL;
  int size = text ? sqlite3_value_bytes(value) : 0;
  i64 items = text && size <= LIST_BYTES_MAX ? count_items(db, text) : -1;
  Shown shown;
  if (size > LIST_BYTES_MAX) {
    REJECT(arguments, SQLITE_TOOBIG, "%s is longer than 2 MiB", name);
  } else if (items > LIST_MAX) {
    REJECT(arguments, SQLITE_TOOBIG, "%s has more than %d classes", name, LIST_MAX);
  } else if (items < 0 || !text) {
    REJECT(arguments, SQLITE_ERROR, "%s %s is not a JSON array like '[\"A\",\"B\"]'", name,
           value_show(db, value, &shown));
  } else if (strlen(text) != (size_t)size || escapes_nul(text)) {
    REJECT(arguments, SQLITE_ERROR, "%s contains a NUL character", name);
  }
  *json = text;
  return arguments->invalid ? 0 : (int)items;
}

/* Appends the list's codes to the request's, and returns how many there were. */
static int read_list(Arguments *arguments, sqlite3_value *value, const char *name) {
  static const char sql[] = "SELECT value, type IN ('true', 'false', 'array', 'object'), key + 1"
                            " FROM json_each(?1)";
  Db *db = arguments->db;
  Request *request = &arguments->request;
  const char *json = NULL;
  int before = request->drops, count = 0, items = check_list(arguments, value, name, &json);
  const char **codes = items ? ARENA_NEW(&arguments->arena, const char *, before + items) : NULL;
  if (!codes) return 0;
  request->codes = memcpy(codes, request->codes, (size_t)before * sizeof *codes);
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(json))); row; row = db_next(db, row)) {
    char code[ID_SIZE];
    const char *problem = sqlite3_column_int(row, 1)
                              ? "is not text or a whole number"
                              : value_read_id(db, sqlite3_column_value(row, 0), code);
    if (problem) {
      REJECT(arguments, SQLITE_ERROR, "item %d of %s %s", sqlite3_column_int(row, 2), name,
             problem);
    } else {
      codes[before + count++] = arena_copy(&arguments->arena, code);
    }
  }
  return count;
}

void argument_drop_list(Arguments *arguments, sqlite3_value *value, const char *name) {
  arguments->request.drops = read_list(arguments, value, name);
}

void argument_add_list(Arguments *arguments, sqlite3_value *value, const char *name) {
  Request *request = &arguments->request;
  request->adds = read_list(arguments, value, name);
  if (!request->drops && !request->adds) {
    REJECT(arguments, SQLITE_ERROR, "the list of classes is empty");
  }
}

/* A list of wishes while it is being read. */
typedef struct Wishes {
  int count;
  const char *codes[WISHES_MAX * ALTERNATIVES_MAX];
  char ranks[WISHES_MAX * ALTERNATIVES_MAX + 1];
} Wishes;

/* Reads one code of a wish from a row of json_each(): value, type. */
static void read_wished_code(Arguments *arguments, sqlite3_stmt *row, char rank, const char *name,
                             Wishes *wishes) {
  Request *request = &arguments->request;
  const char *type = db_text(arguments->db, row, 1);
  char code[ID_SIZE];
  bool is_id = type && (!strcmp(type, "text") || !strcmp(type, "integer") || !strcmp(type, "real"));
  const char *problem = is_id ? value_read_id(arguments->db, sqlite3_column_value(row, 0), code)
                              : "is not a code or an array of codes";
  if (problem) {
    REJECT(arguments, SQLITE_ERROR, "wish %d of %s %s", wishes->count, name, problem);
    return;
  }
  wishes->ranks[request->adds] = rank;
  wishes->codes[request->adds++] = arena_copy(&arguments->arena, code);
}

static const char items_sql[] = "SELECT value, type FROM json_each(?1)";

static void read_alternatives(Arguments *arguments, const char *json, const char *name,
                              Wishes *wishes) {
  Db *db = arguments->db;
  int count = 0;
  sqlite3_stmt *row = db_query(db, items_sql, PARAMS(as_text(json)));
  for (; row && count < ALTERNATIVES_MAX; row = db_next(db, row))
    read_wished_code(arguments, row, count++ ? RANK_ALTERNATIVE : RANK_ARRAY, name, wishes);
  db_done(db, row);
  if (row || !count) {
    REJECT(arguments, row ? SQLITE_TOOBIG : SQLITE_ERROR,
           "wish %d of %s must have 1 to %d alternatives", wishes->count, name, ALTERNATIVES_MAX);
  }
}

static void keep_wishes(Arguments *arguments, Wishes *wishes) {
  Request *request = &arguments->request;
  const char **codes = ARENA_NEW(&arguments->arena, const char *, request->adds);
  if (!codes) return;
  wishes->ranks[request->adds] = '\0';
  request->codes = memcpy(codes, wishes->codes, (size_t)request->adds * sizeof *codes);
  request->ranks = arena_copy(&arguments->arena, wishes->ranks);
  request->answers = &arguments->arena;
}

static void read_wish_list(Arguments *arguments, sqlite3_value *value, const char *name, int most) {
  Db *db = arguments->db;
  const char *json = NULL;
  int items = check_list(arguments, value, name, &json);
  if (items > most)
    REJECT(arguments, SQLITE_TOOBIG, "%s has %d wishes, and may have %d", name, items, most);
  if (!items) REJECT(arguments, SQLITE_ERROR, "the list of wishes is empty");
  if (arguments->invalid) return;
  Wishes wishes;
  wishes.count = 0;
  for (sqlite3_stmt *row = db_query(db, items_sql, PARAMS(as_text(json))); row;
       row = db_next(db, row)) {
    const char *type = db_text(db, row, 1);
    wishes.count++;
    if (type && strcmp(type, "array") == 0) {
      read_alternatives(arguments, db_text(db, row, 0), name, &wishes);
    } else {
      read_wished_code(arguments, row, RANK_ALONE, name, &wishes);
    }
  }
  keep_wishes(arguments, &wishes);
}

static char first_character(Db *db, sqlite3_value *value) {
  Span text = value_span(db, value);
  return (char)(text.start < text.end ? *text.start : '\0');
}

static void read_wishes_of_term(Arguments *arguments, sqlite3_value *value, const char *name,
                                int most) {
  static const char sql[] =
      "SELECT json_extract(?1, '$.term'), json_extract(?1, '$.wishes') WHERE CASE WHEN json_valid(?1)"
      " THEN json_remove(?1, '$.term', '$.wishes') = '{}' AND json_type(?1, '$.wishes') = 'array'"
      " AND coalesce(json_type(?1, '$.term'), 'null') IN ('text', 'integer', 'null') END";
  Db *db = arguments->db;
  const char *json = db_value_text(db, value);
  int size = sqlite3_value_bytes(value);
  bool readable =
      json && size <= LIST_BYTES_MAX && strlen(json) == (size_t)size && !escapes_nul(json);
  sqlite3_stmt *row = readable ? db_query(db, sql, PARAMS(as_text(json))) : NULL;
  Shown shown;
  if (!row) {
    REJECT(arguments, SQLITE_ERROR,
           "%s %s is not like '{\"term\": \"spring\", \"wishes\": [\"A\"]}'", name,
           value_show(db, value, &shown));
    return;
  }
  if (sqlite3_column_type(row, 0) != SQLITE_NULL)
    arguments->request.term = read_id_argument(arguments, sqlite3_column_value(row, 0), "term");
  read_wish_list(arguments, sqlite3_column_value(row, 1), name, most);
  db_done(db, row);
}

void argument_wishes(Arguments *arguments, sqlite3_value *value, const char *name) {
  bool has_term = first_character(arguments->db, value) == '{';
  (has_term ? read_wishes_of_term : read_wish_list)(arguments, value, name, WISHES_MAX);
}

void argument_wish(Arguments *arguments, sqlite3_value *value, const char *name) {
  char first = first_character(arguments->db, value);
  const char *json = NULL;
  if (first == '{') {
    read_wishes_of_term(arguments, value, name, 1);
  } else if (first != '[') {
    argument_add(arguments, value, name);
  } else if (check_list(arguments, value, name, &json) || !arguments->invalid) {
    Wishes wishes;
    wishes.count = 1;
    read_alternatives(arguments, json, name, &wishes);
    keep_wishes(arguments, &wishes);
  }
}

void argument_rules(Arguments *arguments, sqlite3_value *value, const char *name) {
  Db *db = arguments->db;
  const char *json = NULL;
  if (!check_list(arguments, value, name, &json)) return;
  for (sqlite3_stmt *row = db_query(db, "SELECT value FROM json_each(?1)", PARAMS(as_text(json)));
       row; row = db_next(db, row)) {
    sqlite3_value *word = sqlite3_column_value(row, 0);
    i64 refusal = OUTCOME_NONE;
    Shown shown;
    const char *problem = field_read(db, FIELD_REFUSAL, word, &refusal);
    if (problem)
      REJECT(arguments, SQLITE_ERROR, "%s in %s %s", value_show(db, word, &shown), name, problem);
    arguments->request.waived |= RULE(refusal);
  }
}

void argument_reason(Arguments *arguments, sqlite3_value *value, const char *name) {
  Span text = value_span(arguments->db, value);
  int length = (int)(text.end - text.start);
  if (length == 0 || length > REASON_MAX || memchr(text.start, '\0', (size_t)length)) {
    REJECT(arguments, SQLITE_ERROR, "%s is required, as text of up to %d bytes", name, REASON_MAX);
  } else {
    arguments->request.cause.note = arena_printf(&arguments->arena, "%.*s", length, text.start);
  }
}

bool arguments_read(Arguments *arguments, Ledger *ledger, const Signature *signature, int argc,
                    sqlite3_value **argv, bool quiet) {
  Request *request = &arguments->request;
  arguments->db = &ledger->db;
  arguments->quiet = quiet;
  arguments->invalid = false;
  arguments->ids_used = 0;
  arena_init(&arguments->arena, arguments->db, NULL, 0);
  *request = (Request){.verb = signature->verb,
                       .codes = arguments->single_codes,
                       .cause.actor = *ledger->actor ? ledger->actor : NULL};
  int at = 0;
  for (; signature->parameters[at].read; at++) {
    signature->parameters[at].read(arguments, argv[at], signature->parameters[at].name);
  }
  if (at < argc && sqlite3_value_type(argv[at]) != SQLITE_NULL) {
    request->cause.request_id = read_id_argument(arguments, argv[at], "request_id");
  }
  return !arguments->invalid && !arguments->db->rc;
}

const Request *arguments_keep(const Arguments *arguments, Arena *arena) {
  const Request *request = &arguments->request;
  int count = request->drops + request->adds;
  Request *copy = ARENA_NEW(arena, Request, 1);
  const char **codes = ARENA_NEW(arena, const char *, count);
  if (!copy || !codes) return NULL;
  for (int i = 0; i < count; i++) codes[i] = arena_copy(arena, request->codes[i]);
  *copy = *request;
  copy->codes = codes;
  copy->student = arena_copy(arena, request->student);
  copy->ranks = arena_copy(arena, request->ranks);
  copy->term = arena_copy(arena, request->term);
  copy->answers = NULL;
  copy->cause.request_id = arena_copy(arena, request->cause.request_id);
  copy->cause.note = arena_copy(arena, request->cause.note);
  return copy;
}

int signature_student_at(const Signature *signature) {
  int at = 0;
  while (signature->parameters[at].read != argument_student) at++;
  return at;
}

const char *signature_show(const Signature *signature, Shown *shown) {
  for (int at = 0, length = 0; signature->parameters[at].read; at++) {
    char *end = shown->text + length;
    sqlite3_snprintf(ID_SIZE - length, end, "%s%s", at ? ", " : "", signature->parameters[at].name);
    length += (int)strlen(end);
  }
  return shown->text;
}
