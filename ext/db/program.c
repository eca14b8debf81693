/* Loads a statement's bytecode, and finds its cursors and loops. */
#include "db/program.h"

#include "db/token.h"

enum { EXPLAIN_NAME = 1, EXPLAIN_P1, EXPLAIN_P2, EXPLAIN_P3, EXPLAIN_P4 };
enum { MAIN_DATABASE, TEMP_DATABASE };

void program_load(Program *program, Db *db, const char *sql) {
  Arena *arena = &program->arena;
  *program = (Program){0};
  arena_init(arena, db, NULL, 0);
  /* SQLite keeps the empty statements that come before the real one as part of its text. */
  Token first = token_after((Token){.rest = sql});
  for (; token_is(&first, ";"); token_next(&first)) sql = first.rest;
  sqlite3_stmt *row = db_prepare(db, "EXPLAIN %s", sql);
  for (int size = 0; db_step(db, row);) {
    program->ops = arena_make_room(arena, program->ops, sizeof(Op), program->count, &size);
    if (!program->ops) break;
    const char *p4 = arena_copy(arena, db_text(db, row, EXPLAIN_P4));
    program->ops[program->count++] = (Op){
        arena_copy(arena, db_text(db, row, EXPLAIN_NAME)), sqlite3_column_int(row, EXPLAIN_P1),
        sqlite3_column_int(row, EXPLAIN_P2), sqlite3_column_int(row, EXPLAIN_P3), p4 ? p4 : ""};
  }
  sqlite3_finalize(row);
  if (db->rc) program->count = 0;
}

bool op_is(const Op *op, const char *names) {
  for (const char *at = names; (at = strstr(at, op->name)); at++) {
    if (at[-1] == ' ' && at[strlen(op->name)] == ' ') return true;
  }
  return false;
}

/* The op that opens the cursor on a stored b-tree: p2 is the root page, and p3 the database. */
static const Op *find_open(const Program *program, int cursor) {
  for (const Op *op = program->ops; op < program->ops + program->count; op++) {
    if (op->p1 == cursor && op_is(op, " OpenRead ReopenIdx ")) return op;
  }
  return NULL;
}

int program_root_page(const Program *program, const Op *op) {
  const Op *open = op_is(op, " OpenRead ReopenIdx NullRow Next Prev SeekGE Column Rowid IdxRowid ")
                       ? find_open(program, op->p1)
                       : NULL;
  return open && open->p3 == MAIN_DATABASE ? open->p2 : 0;
}

/* A Next whose p3 is 1 follows a search for a whole key, which a unique index holds only once. */
static bool never_repeats(const Program *program, const Op *last) {
#define UNIQUE_AT_PAGE " WHERE rootpage = ?1 AND coalesce(sql LIKE 'CREATE UNIQUE %', 1)"
  const Op *open =
      op_is(last, " Next Prev ") && last->p3 == 1 ? find_open(program, last->p1) : NULL;
  if (!open || open->p3 > TEMP_DATABASE) return false;
  return db_integer(program->arena.db,
                    open->p3 == MAIN_DATABASE ? "SELECT 1 FROM main.sqlite_master" UNIQUE_AT_PAGE
                                              : "SELECT 1 FROM temp.sqlite_master" UNIQUE_AT_PAGE,
                    PARAMS(as_integer(open->p2)));
}

bool program_runs_once_without(const Program *program, int at, int other) {
  for (int start = 0; start < at; start++) {
    const Op *op = &program->ops[start];
    if (op->p2 > at && (other < start || other >= op->p2) && op_is(op, " Once ")) return true;
  }
  return false;
}

/* A loop that yields or calls a subroutine may be handing its rows to any other part. */
bool program_loop_feeds(const Program *program, int end, int inner) {
  const Op *last = &program->ops[end];
  if (!op_is(last, " Next Prev VNext SorterNext Goto ")) return false;
  for (int at = last->p2; at < end; at++) {
    if (at == inner || op_is(&program->ops[at], " Yield Gosub ")) {
      return !never_repeats(program, last) && !program_runs_once_without(program, end, inner);
    }
  }
  return false;
}

bool program_moves_cursor(const Program *program, int first, int last, int cursor) {
  static const char moves[] =
      " Rewind Last Next Prev SeekGE SeekGT SeekLE SeekLT SeekRowid NotExists NotFound ";
  for (const Op *op = program->ops + first; op <= program->ops + last; op++) {
    if (op->p1 == cursor && op_is(op, moves)) return true;
    if (op->p3 == cursor && op_is(op, " DeferredSeek ")) return true;
  }
  return false;
}
