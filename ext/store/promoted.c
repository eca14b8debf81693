/*
** A note lasts until every statement that was running when it was made has ended.
**
** SQLite tells nobody when a statement ends, and a new one may get the address of an old one. So a
** watched statement has its SQLITE_STMTSTATUS_RUN counter set to 0. Every start raises that counter,
** and so a running statement that still shows 0 is in the same run.
**
** Some drivers, such as Python's, read one row ahead, so their cursor has ended when the program gets
** its last row. So each call looks at the row that a watched cursor is on. If the cursor has ended by
** the next call, the students in that row stay protected for that call too.
*/
#include "store/promoted.h"

#include "db/running.h"
#include "db/sql_calls.h"
#include "store/place.h"

typedef struct Note {
  MapNode node;
  i64 number; /* 0 once it is void */
  struct Note *next_unkept;
} Note;

typedef struct Watcher {
  sqlite3_stmt *statement; /* NULL once it has ended */
  i64 after;               /* the notes with greater numbers were made during its run */
  bool one_row; /* like SELECT unenroll(?, ?): it is over at that row, even if it is never reset */
  struct Watcher *next;
  char row[2 * ID_SIZE]; /* the short values of the row that it is on, each between line ends */
} Watcher;

enum { NOTE_KEY_SIZE = 2 * ID_SIZE + 8 };

static const char *note_key(const Promoted *promoted, const Place *place, const char *student,
                            char key[NOTE_KEY_SIZE]) {
  const char *code = class_code(place->lop);
  sqlite3_snprintf(NOTE_KEY_SIZE, key, "%d %s%s", (int)strlen(code), code, student);
  if (!promoted->schema->student_id.ignores_case) return key;
  for (char *at = key + strlen(key) - strlen(student); *at; at++) {
    if (*at >= 'A' && *at <= 'Z') *at += 'a' - 'A';
  }
  return key;
}

static bool is_in_same_run(Db *db, const Watcher *watcher) {
  sqlite3_stmt *running = running_next(db, NULL);
  while (running && running != watcher->statement) running = running_next(db, running);
  return running && sqlite3_stmt_status(running, SQLITE_STMTSTATUS_RUN, false) == 0 &&
         !(watcher->one_row && sqlite3_data_count(running));
}

static void watch_running(Promoted *promoted, Db *db) {
  promoted->watching = true;
  for (sqlite3_stmt *running = NULL; (running = running_next(db, running));) {
    Watcher *watcher = promoted->watchers;
    while (watcher && watcher->statement != running) watcher = watcher->next;
    if (watcher || !sqlite3_sql(running) || !sqlite3_stmt_readonly(running)) continue;
    if (!(watcher = ARENA_NEW(&promoted->arena, Watcher, 1))) return;
    Calls text = sql_find_calls(sqlite3_sql(running), NULL);
    bool one_row = !text.reads_rows && !text.union_all;
    *watcher = (Watcher){running, promoted->made, one_row, promoted->watchers, ""};
    promoted->watchers = watcher;
    sqlite3_stmt_status(running, SQLITE_STMTSTATUS_RUN, true);
  }
}

void promoted_begin(Promoted *promoted, const Schema *schema, bool noting) {
  promoted->forgotten = promoted->made;
  *promoted->spared = '\0';
  for (Watcher **link = &promoted->watchers; *link;) {
    Watcher *watcher = *link;
    if (is_in_same_run(schema->db, watcher)) {
      promoted->forgotten = smaller(promoted->forgotten, watcher->after);
    } else if (watcher->statement && *watcher->row) {
      watcher->statement = NULL;
      noting = true;
    } else {
      *link = watcher->next;
      continue;
    }
    link = &watcher->next;
  }
  if (promoted->arena.db && !promoted->watchers) promoted_forget(promoted);
  promoted->schema = schema;
  promoted->noting = noting;
}

/* It works on copies, since reading a column as text may convert it under the host. */
static void remember_row(const Promoted *promoted, Watcher *watcher) {
  int length = 0;
  for (int i = 0; i < sqlite3_data_count(watcher->statement); i++) {
    int type = sqlite3_column_type(watcher->statement, i);
    if (type != SQLITE_TEXT && type != SQLITE_INTEGER) continue;
    sqlite3_value *value = sqlite3_value_dup(sqlite3_column_value(watcher->statement, i));
    const char *text = value ? (const char *)sqlite3_value_text(value) : NULL;
    int size = text ? (int)strlen(text) + 2 : 0, room = (int)sizeof watcher->row - length;
    if (text && size < smaller(room, ID_SIZE) && sqlite3_stricmp(text, promoted->spared) != 0) {
      sqlite3_snprintf(room, watcher->row + length, "\n%s\n", text);
      length += size;
    }
    sqlite3_value_free(value);
  }
  watcher->row[length] = '\0';
}

static bool is_in_a_last_row(const Promoted *promoted, const Note *note, const char *student) {
  char line[ID_SIZE + 2];
  sqlite3_snprintf(sizeof line, line, "\n%s\n", student);
  for (const Watcher *watcher = promoted->watchers; watcher; watcher = watcher->next) {
    if (!watcher->statement && note->number > watcher->after && strstr(watcher->row, line))
      return true;
  }
  return false;
}

void promoted_note(Promoted *promoted, Db *db, const Place *place) {
  char key[NOTE_KEY_SIZE];
  if (!promoted->noting) return;
  promoted->arena.db = db;
  promoted->notes.arena = &promoted->arena;
  if (!promoted->watching) watch_running(promoted, db);
  Note *note =
      map_intern(&promoted->notes, note_key(promoted, place, place->spelling, key), sizeof *note);
  /* A request is decided twice when a first look finds that it needs the lock. */
  if (!note || note->number > promoted->kept) return;
  note->number = ++promoted->made;
  note->next_unkept = promoted->unkept;
  promoted->unkept = note;
}

bool promoted_has(Promoted *promoted, const Place *place) {
  char key[NOTE_KEY_SIZE];
  if (!promoted->noting || !promoted->watchers) return false;
  /* The note has the id as the queue spelled it, and so has the seat. */
  char student[ID_SIZE];
  id_copy(student, place->spelling);
  if (place->seated && !student_id_is_plain(promoted->schema, student)) {
    Db *db = promoted->schema->db;
    sqlite3_stmt *row = db_query(
        db,
        "SELECT {enrollment_student} FROM main.{enrollments}"
        " WHERE {enrollment_class} = ?1 COLLATE {class_collation} AND {enrollment_student} = ?2",
        PARAMS(as_text(class_code(place->lop)), as_text(student)));
    if (row) id_copy(student, db_text(db, row, 0));
    db_done(db, row);
  }
  /* One who has no seat or offer after all was promoted in a transaction that was rolled back. */
  const Note *note = map_find(&promoted->notes, note_key(promoted, place, student, key));
  if (!note || note->number > promoted->kept || !(place->seated || place->offered)) return false;
  if (note->number <= promoted->forgotten && !is_in_a_last_row(promoted, note, student))
    return false;
  id_copy(promoted->spared, student);
  return true;
}

void promoted_settle(Promoted *promoted, bool happened) {
  for (Note *note = promoted->unkept; note && !happened; note = note->next_unkept) note->number = 0;
  promoted->unkept = NULL;
  promoted->kept = promoted->made;
}

void promoted_end(Promoted *promoted, bool happened) {
  promoted_settle(promoted, happened);
  for (Watcher *watcher = promoted->watchers; watcher; watcher = watcher->next) {
    if (watcher->statement && !watcher->one_row) remember_row(promoted, watcher);
  }
  promoted->noting = promoted->watching = false;
}

void promoted_forget(Promoted *promoted) {
  arena_free(&promoted->arena);
  *promoted = (Promoted){0};
}
