/*
** The counts are kept in enroll_class.reserve_use, and are good for one stamp.
**
** A student who changes cohort spoils the counts of their own classes only. The trigger on
** enroll_student cannot look those up in dangky, so it lists the student in enroll_regrouped, and the
** next draft that writes a class with reserves finishes the job.
*/
#include "store/reserves.h"

#include "rules/reserve.h"

/* Values of draft->regrouped. */
enum { REGROUPED_UNKNOWN = 0, REGROUPED_NONE, REGROUPED_FEW, REGROUPED_MANY };

static bool has_regrouped_student(Draft *draft, const Class *lop) {
  enum { FEW = 64 };
  static const char sql[] =
      "SELECT 1 FROM main.enroll_regrouped r WHERE EXISTS(SELECT 1 FROM main.{enrollments} d"
      "  WHERE d.{enrollment_class} = ?1 COLLATE {class_collation} AND d.{enrollment_student} = r.sinh_vien)"
      " OR EXISTS(SELECT 1 FROM main.enroll_claim c WHERE c.sinh_vien = r.sinh_vien AND c.lop = ?1 AND expires_at IS NOT NULL)";
  if (draft->regrouped == REGROUPED_UNKNOWN) {
    i64 count =
        db_integer(draft->db, "SELECT count(*) FROM (SELECT 1 FROM main.enroll_regrouped LIMIT ?1)",
                   PARAMS(as_integer(FEW + 1)));
    draft->regrouped = count == 0 ? REGROUPED_NONE : count <= FEW ? REGROUPED_FEW : REGROUPED_MANY;
  }
  return draft->regrouped == REGROUPED_FEW
             ? db_integer(draft->db, sql, PARAMS(as_text(class_code(lop))))
             : draft->regrouped == REGROUPED_MANY;
}

static void count_cohorts(Draft *draft, Class *lop) {
  static const char sql[] =
      "SELECT s.cohort FROM (SELECT {enrollment_student} AS sinh_vien FROM main.{enrollments}"
      "   WHERE {enrollment_class} = ?1 COLLATE {class_collation}"
      "  UNION ALL SELECT sinh_vien FROM main.enroll_claim WHERE lop = ?1 AND expires_at IS NOT NULL) t"
      " CROSS JOIN main.enroll_student s ON s.sinh_vien = t.sinh_vien";
  Db *db = draft->db;
  for (sqlite3_stmt *row = db_query(db, sql, PARAMS(as_text(class_code(lop)))); row;
       row = db_next(db, row)) {
    int index = reserve_index(lop->section, catalog_name(draft->catalog, db_text(db, row, 0)));
    if (index >= 0) lop->reserve_use[1 + index]++;
  }
}

void reserves_load(Draft *draft, Class *lop, sqlite3_stmt *row) {
  const Reserve *reserve = lop->section->reserves;
  while (reserve && draft->now >= reserve->until) reserve = reserve->next;
  if (!reserve) return;

  size_t size = (1U + (size_t)lop->section->reserve_count) * sizeof(i64);
  i64 *use = lop->reserve_use = arena_alloc(&draft->arena, size);
  if (!use) return;
  bool trusted = !draft->schema->outdated && !has_regrouped_student(draft, lop);
  if (trusted && class_read_blob(draft->db, row, LOOKUP_RESERVE_USE, use, size) &&
      *use == draft->stamp)
    return;
  memset(use, 0, size);
  *use = draft->stamp;
  count_cohorts(draft, lop);
  if (!draft->schema->outdated) class_touch_row(draft, lop);
}

void reserves_write(Draft *draft) {
  static const char sql[] =
      "UPDATE main.enroll_class SET reserve_use = NULL WHERE reserve_use IS NOT NULL AND lop IN ("
      " SELECT d.{enrollment_class} FROM main.enroll_regrouped r"
      "  CROSS JOIN main.{enrollments} d ON d.{enrollment_student} = r.sinh_vien"
      " UNION ALL SELECT c.lop FROM main.enroll_regrouped r"
      "  CROSS JOIN main.enroll_claim c ON c.sinh_vien = r.sinh_vien WHERE expires_at IS NOT NULL)";
  if (draft->regrouped == REGROUPED_UNKNOWN || draft->regrouped == REGROUPED_NONE) return;
  db_write(draft->db, sql, NULL);
  db_write(draft->db, "DELETE FROM main.enroll_regrouped", NULL);
  draft->regrouped = REGROUPED_UNKNOWN;
}
