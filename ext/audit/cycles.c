/*
** Finds courses that must come before themselves. Two courses may need each other concurrently, so
** the fault is any other requisite inside a strongly connected component. This is Kosaraju's
** algorithm, in linear time and with no recursion.
*/
#include "audit/cycles.h"

#include "rules/field.h"

typedef enum Direction { NEEDS, IS_NEEDED_BY } Direction;

typedef struct Vertex {
  MapNode node;
  const char *spelling;
  struct Edge *unwalked[2];
  struct Vertex *root[2]; /* where the walk that reached it began */
  struct Vertex *came_from;
  struct Vertex *finished_before;
} Vertex;

typedef struct Edge {
  struct Edge *next[2];
  struct Edge *next_strict;
  Vertex *to[2];
} Edge;

static Vertex *find_vertex(Map *vertices, const char *name, const char *spelling) {
  Vertex *vertex = map_intern(vertices, name, sizeof *vertex);
  if (vertex && !vertex->spelling) vertex->spelling = arena_copy(vertices->arena, spelling);
  return vertex;
}

/* Returns the edges that are not concurrent. */
static Edge *read_graph(Db *db, Map *vertices) {
  static const char sql[] =
      "SELECT course, needs, kind IS NOT 'concurrent', enroll_parse('name', course),"
      " enroll_parse('name', needs) FROM main.enroll_requisite ORDER BY rowid DESC";
  Edge *strict = NULL;
  for (sqlite3_stmt *row = db_query(db, sql, NULL); row; row = db_next(db, row)) {
    /* A row with alternatives may be met by another of them. */
    char first[ID_SIZE];
    Span needs = value_span(db, sqlite3_column_value(row, 1));
    if (field_next_item(FIELD_COURSES, &needs, first) && needs.start < needs.end) continue;
    Vertex *course = find_vertex(vertices, db_text(db, row, 3), db_text(db, row, 0));
    Vertex *needed = find_vertex(vertices, db_text(db, row, 4), db_text(db, row, 1));
    Edge *edge = ARENA_NEW(vertices->arena, Edge, 1);
    if (!course || !needed || !edge) continue;
    *edge =
        (Edge){{course->unwalked[NEEDS], needed->unwalked[IS_NEEDED_BY]}, strict, {needed, course}};
    course->unwalked[NEEDS] = needed->unwalked[IS_NEEDED_BY] = edge;
    if (sqlite3_column_int(row, 2)) strict = edge;
  }
  return strict;
}

/* Walks depth first, and pushes each vertex on *finished, if given, as it is left. */
static void walk(Vertex *root, Direction direction, Vertex **finished) {
  if (root->root[direction]) return;
  root->root[direction] = root;
  root->came_from = NULL;
  for (Vertex *at = root; at;) {
    const Edge *edge = at->unwalked[direction];
    if (edge) {
      Vertex *to = edge->to[direction];
      at->unwalked[direction] = edge->next[direction];
      if (to->root[direction]) continue;
      to->root[direction] = root;
      to->came_from = at;
      at = to;
      continue;
    }
    if (finished) {
      at->finished_before = *finished;
      *finished = at;
    }
    at = at->came_from;
  }
}

void audit_requisite_cycles(Findings *findings) {
  Map vertices = {&findings->arena, true, NULL};
  const Edge *strict = read_graph(findings->db, &vertices);
  Vertex *finished = NULL;
  for (Vertex *vertex = map_first(&vertices); vertex; vertex = map_next(vertex)) {
    walk(vertex, NEEDS, &finished);
  }
  for (; finished; finished = finished->finished_before) walk(finished, IS_NEEDED_BY, NULL);
  for (const Edge *edge = strict; edge; edge = edge->next_strict) {
    const Vertex *course = edge->to[IS_NEEDED_BY], *needed = edge->to[NEEDS];
    if (course->root[IS_NEEDED_BY] != needed->root[IS_NEEDED_BY]) continue;
    findings_add(findings, "requisite cycle", "course %Q needs %Q first, which leads back to it",
                 course->spelling, needed->spelling);
  }
}
