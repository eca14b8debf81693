/* PostgreSQL as a peer: one prepared statement, and so one round trip and commit, per request. */

#include "client.h"

#include <postgresql/libpq-fe.h>

static PGconn *connection;

static void open_postgres(const Options *options) {
  connection = PQconnectdb(options->target);
  if (PQstatus(connection) != CONNECTION_OK) fail("PostgreSQL", PQerrorMessage(connection));
  PGresult *result = PQprepare(connection, "call", options->program, 0, NULL);
  if (PQresultStatus(result) != PGRES_COMMAND_OK) fail("PostgreSQL", PQerrorMessage(connection));
  PQclear(result);
}

static char *call_postgres(const Request *request) {
  PGresult *result = PQexecPrepared(connection, "call", request->argument_count, request->arguments,
                                    NULL, NULL, 0);
  if (PQresultStatus(result) != PGRES_TUPLES_OK) fail("PostgreSQL", PQerrorMessage(connection));
  char *answer = copy_text(PQgetvalue(result, 0, 0));
  PQclear(result);
  return answer;
}

const Peer postgres_peer = {"postgres", open_postgres, call_postgres, NULL};
