/* With a shared cache and read_uncommitted, a read can see a seat that is then rolled back. */
#include "rush/preview.h"

#include "db/host.h"
#include "engine/locking.h"

bool preview_refuses(Isolation *isolation, Ledger *ledger, const Request *request, Answer *answer) {
  Db *db = &ledger->db;
  if (!engine_refuses_from_snapshot(ledger, request, answer)) return false;
  if (!isolation->known || isolation->generation != db->generation) {
    isolation->reads_uncommitted = host_read_pragma(db, "PRAGMA read_uncommitted", true);
    isolation->known = !db->rc;
    isolation->generation = db->generation;
  }
  return !isolation->reads_uncommitted;
}
