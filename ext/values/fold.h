/* The one spelling by which courses, kinds, cohorts, pools and terms are compared. */
#ifndef ENROLL_FOLD_H
#define ENROLL_FOLD_H

#include "values/value.h"

/*
** Writes name in lower case with its accents composed, so 'ĐA' and 'đa' fold alike and 'DA' does
** not. It knows Latin, Greek and Cyrillic letters and copies all else. folded may be name itself.
*/
PRIVATE void name_fold(const char *name, char folded[ID_SIZE]);

/*
** A looser form, for headings and for finding lookalikes: 'Mã_lớp (*)' is 'ma lop'. It has no accents
** or ASCII punctuation, and one space between words. False if the text is no name: too long, or with a NUL.
*/
PRIVATE bool name_words(Span text, char words[ID_SIZE]);

#endif
