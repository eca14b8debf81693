/* The settings, which are columns of enroll_state. */
#ifndef ENROLL_SETTINGS_H
#define ENROLL_SETTINGS_H

#include "store/draft.h"

typedef struct Setting {
  const char *key;
  FieldType type;
  const char *stored; /* SQL for what is stored, from ?1 as field_read() gives it */
} Setting;

/* Fails, and returns NULL, if there is no such key. */
PRIVATE const Setting *setting_named(Db *db, const char *key);

/* Its value, which the caller frees. */
PRIVATE sqlite3_value *setting_read(Draft *draft, const Setting *setting);

/* Needs the guard. */
PRIVATE void setting_write(Draft *draft, const Setting *setting, Param value);

#endif
