/* Looks root pages up in main's schema. */
#include "store/btrees.h"

Listing btree_listing(Ledger *ledger, int root_page) {
  static const char sql[] =
      "SELECT CASE tbl_name COLLATE NOCASE WHEN ?7 THEN ?2 WHEN 'enroll_class' THEN ?2"
      "  WHEN ?8 THEN ?3 WHEN 'enroll_claim' THEN ?4 WHEN 'enroll_log' THEN ?5 ELSE ?6 END"
      " FROM main.sqlite_master WHERE rootpage = ?1";
  if (!root_page) return LISTS_OTHER;
  Names names = ledger->schema.names;
  if (!schema_is_loaded(&ledger->schema)) names_read(&names, &ledger->db);
  return (Listing)db_integer(
      &ledger->db, sql,
      PARAMS(as_integer(root_page), as_integer(LISTS_CLASSES), as_integer(LISTS_SEATS),
             as_integer(LISTS_CLAIMS), as_integer(LISTS_EVENTS), as_integer(LISTS_OTHER),
             as_text(names.of[ROLE_CLASSES]), as_text(names.of[ROLE_ENROLLMENTS])));
}
