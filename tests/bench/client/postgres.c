/* PostgreSQL as a peer: one round trip, and so one commit, per request. Statements are prepared,
 * unless the connection serves only one request. */

#include "client.h"

#include <postgresql/libpq-fe.h>
#include <stdlib.h>
#include <string.h>

static const Options *options;
static PGconn *connection;

static void prepare_statements(void) {
  char *program = copy_text(options->program), *rest = NULL, name[] = "0";
  for (char *sql = strtok_r(program, ";", &rest); sql; sql = strtok_r(NULL, ";", &rest), ++*name) {
    PGresult *result = PQprepare(connection, name, sql, 0, NULL);
    if (PQresultStatus(result) != PGRES_COMMAND_OK) fail("PostgreSQL", PQerrorMessage(connection));
    PQclear(result);
  }
  free(program);
}

static void open_postgres(const Options *given) {
  options = given;
  connection = PQconnectdb(options->target);
  if (PQstatus(connection) != CONNECTION_OK) fail("PostgreSQL", PQerrorMessage(connection));
  if (!options->reconnect) prepare_statements();
}

static PGresult *send_to_postgres(const Request *request) {
  const char name[] = {(char)('0' + request->choice), '\0'};
  int count = request->argument_count;
  if (options->reconnect)
    return PQexecParams(connection, options->program, count, NULL, request->arguments, NULL, NULL,
                        0);
  return PQexecPrepared(connection, name, count, request->arguments, NULL, NULL, 0);
}

static bool met_deadlock(const PGresult *result) {
  const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  return state && strcmp(state, "40P01") == 0;
}

static char *call_postgres(const Request *request) {
  PGresult *result;
  while (met_deadlock(result = send_to_postgres(request))) PQclear(result);
  if (PQresultStatus(result) != PGRES_TUPLES_OK) fail("PostgreSQL", PQerrorMessage(connection));
  char *answer = copy_text(PQgetvalue(result, 0, 0));
  PQclear(result);
  return answer;
}

static void close_postgres(void) {
  PQfinish(connection);
}

const Peer postgres_peer = {"postgres", open_postgres, call_postgres, NULL, close_postgres};
