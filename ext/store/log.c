/* Events wait in the draft as rows of text, and are written last. */
#include "store/log.h"

void log_event_by_code(Draft *draft, Event event, const char *code, const char *student,
                       const char *note) {
  const Cause *cause = &draft->cause;
  Feed *log = &draft->log;
  if (!draft->initialised) return;
  if (cause->note)
    note = note ? arena_printf(&draft->arena, "%s; %s", cause->note, note) : cause->note;
  const char *row[] = {event_word(event), code, student, cause->request_id, cause->actor, note};
  log->width = COUNT_OF(row);
  const char **cells =
      arena_make_room(&draft->arena, log->cells, sizeof row, log->rows, &draft->log_size);
  if (!cells) return;
  log->cells = cells;
  memcpy(cells + (size_t)log->rows++ * COUNT_OF(row), row, sizeof row);
}

i64 log_next_id(Draft *draft) {
  return db_integer(draft->db, "SELECT seq FROM main.sqlite_sequence WHERE name = 'enroll_log'",
                    NULL) +
         draft->log.rows + 1;
}

void log_write(Draft *draft) {
  static const char sql[] =
      "INSERT {or_fail} INTO main.enroll_log(at, event, lop, sinh_vien, request_id, actor, note)"
      " SELECT ?1, * FROM main.enroll_feed";
  if (draft->log.rows)
    feed_write(draft->db, "enroll_log", sql, draft->log, PARAMS(as_integer(draft->now)));
  log_discard(draft);
}
