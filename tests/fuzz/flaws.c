/* One flaw for each target, linked into a second fuzzer to show that the target can fail. */
#include "db/sql_calls.h"
#include "fuzz/fuzz.h"
#include "rush/segment.h"
#include "rush/wire.h"
#include "values/spelling.h"

WRAPS(spelling_read_weeks);
WRAPS(sql_find_calls);
WRAPS(segment_queue);
WRAPS(wire_unpack_request);
WRAPS(wire_unpack_answer);

/* Loses the weeks after the 31st. */
const char *__wrap_spelling_read_weeks(Span text, i64 *weeks) {
  const char *problem = __real_spelling_read_weeks(text, weeks);
  *weeks &= UINT32_MAX;
  return problem;
}

/* Misses a call whose name is quoted. */
Calls __wrap_sql_find_calls(const char *sql, WantedCall *wanted) {
  return __real_sql_find_calls(sql, sql && strchr(sql, '"') ? NULL : wanted);
}

/* Mistakes one database for another. */
Queue *__wrap_segment_queue(Segment **segment, sqlite3 *handle, int patience) {
  static sqlite3 *other;
  if (strstr(sqlite3_db_filename(handle, "main"), "other.db")) other = handle;
  return __real_segment_queue(segment, other ? other : handle, patience);
}

/* Serves a request that it could not read. */
bool __wrap_wire_unpack_request(WireRequest *wire, size_t size) {
  memset(wire->codes, 0, sizeof wire->codes);
  wire->request = (Request){VERB_ENROLL, "S", wire->codes, .adds = 1};
  (void)__real_wire_unpack_request(wire, size);
  return true;
}

/* Believes any outcome. */
bool __wrap_wire_unpack_answer(const WireAnswer *wire, const Request *request, Answer *answer) {
  (void)__real_wire_unpack_answer(wire, request, answer);
  return true;
}
