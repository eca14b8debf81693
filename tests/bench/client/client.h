/* What the benchmark's C client asks of each database that it can call. */

#ifndef CLIENT_H
#define CLIENT_H

#include <stdbool.h>

enum { MAX_ARGUMENTS = 4, MAX_STATEMENTS = 8 };

typedef struct {
  const char *number; /* its place in the request file */
  int choice;         /* the statement of a menu that it is for */
  int argument_count;
  const char *arguments[MAX_ARGUMENTS];
} Request;

typedef struct {
  const char *target;   /* a database file, or where a server's socket is */
  const char *program;  /* the SQL or Lua that answers one request */
  const char *library;  /* SQLite: the extension to load, or NULL */
  const char *settings; /* SQLite: SQL to run before the clock starts */
  long per_transaction; /* SQLite: requests in each BEGIN IMMEDIATE; 0 opens none */
  bool savepoint;       /* SQLite: a SAVEPOINT round each request */
  bool menu;            /* each request first names one of the program's statements, from 0 */
  bool reconnect;       /* a connection for each request, as PHP makes */
} Options;

typedef struct {
  const char *name;
  void (*open)(const Options *options);
  char *(*call)(const Request *request); /* the answer, from malloc */
  void (*finish)(void);                  /* timed work after the last call, or NULL */
  void (*close)(void);                   /* NULL if it cannot reconnect */
} Peer;

extern const Peer sqlite_peer, script_peer, postgres_peer, redis_peer;

/* A benchmark that meets a fault has no figure to give, so these two exit on one. */
_Noreturn void fail(const char *doing, const char *why);
char *copy_text(const char *text);

#endif
