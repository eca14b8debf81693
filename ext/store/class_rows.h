/* Adding, renaming and removing rows of the user's tables at once, past the draft. All need the guard. */
#ifndef ENROLL_CLASS_ROWS_H
#define ENROLL_CLASS_ROWS_H

#include "store/place.h"

PRIVATE void class_row_insert(Draft *draft, const char *code, i64 capacity);

/* The draft must have no changes and no use for the class afterwards. */
PRIVATE void class_row_delete(Draft *draft, const char *code);

/* Likewise. Its seats, claims and rule rows follow it. */
PRIVATE void class_row_rename(Draft *draft, const char *code, const char *new_code);

/* Writes a move that the draft has made as an UPDATE, so that the row keeps the user's own columns. */
PRIVATE void class_rows_move_seat(Draft *draft, Place *from, Place *to);

/* Deletes the class's seats in one statement, so that rows which no id could name go too. */
PRIVATE void class_rows_delete_roster(Draft *draft, Class *lop);

/* Whether a class or a seated student has exactly this text for an id. */
PRIVATE bool ledger_has_text_id(Ledger *ledger, const char *id);

#endif
