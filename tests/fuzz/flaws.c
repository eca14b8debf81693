/* One flaw for each target, linked into a second fuzzer to show that the target can fail. */
#include "db/sql_text.h"
#include "fuzz/fuzz.h"
#include "rush/leader.h"
#include "values/spelling.h"
#include "rush/segment.h"

WRAPS(spelling_read_weeks);
WRAPS(sql_count_calls);
WRAPS(segment_queue);
WRAPS(parcel_unpack);
WRAPS(parcel_accept_answer);

/* Loses the weeks after the 31st. */
const char *__wrap_spelling_read_weeks(Span text, i64 *weeks) {
  const char *problem = __real_spelling_read_weeks(text, weeks);
  *weeks &= UINT32_MAX;
  return problem;
}

/* Misses a call whose name is quoted. */
int __wrap_sql_count_calls(const char *sql, const char *function) {
  return sql && strchr(sql, '"') ? 0 : __real_sql_count_calls(sql, function);
}

/* Mistakes one database for another. */
Queue *__wrap_segment_queue(Segment **segment, sqlite3 *handle, int patience) {
  static sqlite3 *other;
  if (strstr(sqlite3_db_filename(handle, "main"), "other.db")) other = handle;
  return __real_segment_queue(segment, other ? other : handle, patience);
}

/* Serves a request that it could not read. */
bool __wrap_parcel_unpack(Parcel *parcel, size_t size) {
  memset(parcel->codes, 0, sizeof parcel->codes);
  parcel->request = (Request){VERB_ENROLL, "S", parcel->codes, .adds = 1};
  (void)__real_parcel_unpack(parcel, size);
  return true;
}

/* Believes any outcome. */
bool __wrap_parcel_accept_answer(Answer *answer) {
  (void)__real_parcel_accept_answer(answer);
  return true;
}
