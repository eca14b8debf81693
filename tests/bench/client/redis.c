/* Redis as a peer: the script is loaded once and called by its digest. */

#include "client.h"

#include <hiredis/hiredis.h>
#include <stdlib.h>

enum { COMMAND_WORDS = 3 };

static redisContext *connection;
static char *digest;

static char *take_text(redisReply *reply) {
  if (!reply) fail("Redis", connection->errstr);
  if (reply->type == REDIS_REPLY_ERROR) fail("Redis", reply->str);
  if (reply->type != REDIS_REPLY_STRING) fail("Redis", "the reply is not text");
  char *text = copy_text(reply->str);
  freeReplyObject(reply);
  return text;
}

static void open_redis(const Options *options) {
  connection = redisConnectUnix(options->target);
  if (!connection) fail("Redis", "out of memory");
  if (connection->err) fail("Redis", connection->errstr);
  digest = take_text(redisCommand(connection, "SCRIPT LOAD %s", options->program));
}

static char *call_redis(const Request *request) {
  const char *words[COMMAND_WORDS + MAX_ARGUMENTS] = {"EVALSHA", digest, "0"};
  for (int i = 0; i < request->argument_count; i++)
    words[COMMAND_WORDS + i] = request->arguments[i];
  return take_text(
      redisCommandArgv(connection, COMMAND_WORDS + request->argument_count, words, NULL));
}

const Peer redis_peer = {"redis", open_redis, call_redis, NULL, NULL};
