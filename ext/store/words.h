/* The {words} that fit our SQL to one database. */
#ifndef ENROLL_WORDS_H
#define ENROLL_WORDS_H

#include "store/schema.h"

/*
** While last_insert_rowid() is this, our triggers take a write for our own and do nothing. It is the
** one flag that plain SQL can read and that costs no page to set.
*/
#define OWN_WRITE (-7308905068154873446LL)
#define NOT_OWN_WRITE "last_insert_rowid() <> -7308905068154873446"

/* Sets db->words from the schema. */
PRIVATE void words_define(Schema *schema);

#endif
