/* Quotes and escapes strings for JSON. */
#include "db/json.h"

void json_append_strings(sqlite3_str *json, const char *const *texts, int count) {
  for (int i = 0; i < count; i++) {
    sqlite3_str_appendall(json, i ? ",\"" : "\"");
    for (const char *at = texts[i]; *at;) {
      int plain = 0;
      while ((unsigned char)at[plain] >= ' ' && at[plain] != '"' && at[plain] != '\\') plain++;
      sqlite3_str_append(json, at, plain);
      at += plain;
      if (*at) sqlite3_str_appendf(json, *at < ' ' ? "\\u%04x" : "\\%c", *at);
      if (*at) at++;
    }
    sqlite3_str_appendall(json, "\"");
  }
}
