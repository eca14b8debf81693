/* The seats of one database, as one connection sees them. Errors are left in ledger->db. */
#ifndef ENROLL_LEDGER_H
#define ENROLL_LEDGER_H

#include "rules/rules.h"
#include "store/promoted.h"
#include "store/rejections.h"
#include "store/schema.h"

typedef struct Ledger {
  Db db;
  Schema schema;
  Catalog catalog;
  bool clock_fixed;
  i64 clock;
  int open_drafts; /* above 1 only when a user's trigger or view reads through the extension, or in a trial */
  bool rush_setting;   /* as last read */
  char actor[ID_SIZE]; /* who the connection acts for; empty for nobody */
  Promoted promoted;
  Rejections rejections;
  const Change *judging; /* the change that the rules are looking at, or NULL */
} Ledger;

PRIVATE void ledger_init(Ledger *ledger, sqlite3 *handle);
PRIVATE void ledger_free(Ledger *ledger);
PRIVATE i64 ledger_now(Ledger *ledger);

#endif
