/* The shapes of statement in which a call that writes is known to do just what the rows show. */
#ifndef ENROLL_SHAPE_H
#define ENROLL_SHAPE_H

#include "api/call.h"

typedef enum Shape {
  SHAPE_NO_CALL,   /* its text names no function that writes */
  SHAPE_ONE_CALL,  /* it reads no rows and makes one call */
  SHAPE_MANY_CALLS /* it may make any number */
} Shape;

/* Fails the call unless the statement has such a shape. */
PRIVATE Shape shape_check(Call *call, sqlite3_stmt *statement);

#endif
