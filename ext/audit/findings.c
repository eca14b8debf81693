/* Collects findings by kind, and shares the report's lines so that one kind cannot hide another. */
#include "audit/findings.h"

#include <stdarg.h>

enum { LINES_MAX = 100 };

typedef struct FindingKind {
  MapNode node;
  i64 found;
  int shown;
  const char *lines[LINES_MAX];
} FindingKind;

void findings_init(Findings *findings, const Schema *schema) {
  Db *db = findings->db = schema->db;
  findings->schema = schema;
  arena_init(&findings->arena, db, NULL, 0);
  findings->kinds = (Map){&findings->arena, false, NULL};
}

bool findings_have(const Findings *findings, const char *kind) {
  return map_find(&findings->kinds, kind) != NULL;
}

void findings_add(Findings *findings, const char *kind, const char *format, ...) {
  FindingKind *known = map_intern(&findings->kinds, kind, sizeof *known);
  if (!known || known->found++ >= LINES_MAX) return;
  va_list arguments;
  va_start(arguments, format);
  char *line = sqlite3_vmprintf(format, arguments);
  va_end(arguments);
  if (!line) db_fail_memory(findings->db);
  for (char *end = line; end && (end = strpbrk(end, "\r\n"));) *end = ' ';
  known->lines[known->found - 1] = arena_copy(&findings->arena, line);
  sqlite3_free(line);
}

void findings_probe(Findings *findings, const Probe *probes, int count) {
  Db *db = findings->db;
  for (const Probe *probe = probes; probe < probes + count; probe++) {
    sqlite3_stmt *query = cache_statement(db, probe->sql, NULL);
    Param names[] = {as_text(schema_name(findings->schema, ROLE_CLASSES)),
                     as_text(schema_name(findings->schema, ROLE_SEATS_LEFT)),
                     {0}};
    names[sqlite3_bind_parameter_count(query)].type = 0;
    for (sqlite3_stmt *row = db_start(db, query, names); row; row = db_next(db, row)) {
      findings_add(findings, probe->kind, "%!.600s", db_text(db, row, 0));
    }
  }
}

static void share_lines(const Findings *findings) {
  int left = LINES_MAX;
  for (int turn = 0; turn < LINES_MAX; turn++) {
    for (FindingKind *kind = map_first(&findings->kinds); kind && left; kind = map_next(kind)) {
      if (kind->shown == kind->found) continue;
      kind->shown++;
      left--;
    }
  }
}

char *findings_finish(Findings *findings) {
  sqlite3_str *report = sqlite3_str_new(findings->db->handle);
  share_lines(findings);
  for (const FindingKind *kind = map_first(&findings->kinds); kind; kind = map_next(kind)) {
    for (int i = 0; i < kind->shown; i++) {
      sqlite3_str_appendf(report, "%s%s: %s", sqlite3_str_length(report) ? "\n" : "",
                          map_key(&kind->node), kind->lines[i]);
    }
    if (kind->found > kind->shown) {
      sqlite3_str_appendf(report, " (and %lld more of this kind)", kind->found - kind->shown);
    }
  }
  if (!map_first(&findings->kinds)) sqlite3_str_appendall(report, "ok");
  arena_free(&findings->arena);
  return db_finish_string(findings->db, report);
}
