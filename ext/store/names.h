/* The user's names for the two tables and their four columns. */
#ifndef ENROLL_NAMES_H
#define ENROLL_NAMES_H

#include "values/value.h"

typedef enum Role {
  ROLE_CLASSES,
  ROLE_CLASS_CODE,
  ROLE_SEATS_LEFT,
  ROLE_ENROLLMENTS,
  ROLE_ENROLLMENT_CLASS,
  ROLE_ENROLLMENT_STUDENT,
  ROLE_COUNT
} Role;

typedef struct Names {
  char of[ROLE_COUNT][ID_SIZE];
} Names;

/* Its key in enroll_init()'s JSON, and its {word} in our SQL. */
PRIVATE const char *role_key(Role role);
PRIVATE void names_use_usual(Names *names);

/* The names stored in the file, or the usual ones. */
PRIVATE void names_read(Names *names, Db *db);

/* Stores the names in enroll_init()'s JSON. Once the file is initialised, they may only follow a rename. */
PRIVATE void names_choose(Db *db, const char *json, bool initialised);

#endif
