/* One benchmark client: sends the requests on standard input to a database and times each.
 *
 *   client [options] sqlite|script|postgres|redis TARGET PROGRAM < requests
 *
 * A request is a fixed-size record of NUL-ended fields. Clients that share one open request file
 * share its offset, so each takes the next request when it is free. The output is "ready", "done",
 * a line of totals, then number, nanoseconds and answer for each request. client.py is its twin. */

#include "client.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { RECORD_BYTES = 64, MAX_TAKE = 1024, LINE_BYTES = 256, DECIMAL = 10 };
static const long long SECOND = 1000000000;

typedef struct {
  long number;
  long long nanoseconds;
  char *text;
} Answer;

typedef struct {
  long take;       /* records to read at a time */
  long seconds;    /* take no more after this long */
  long start_gate; /* descriptors that reach their end when all clients are ready, and done */
  long finish_gate;
} Pace;

static Options options;
static Answer *answers;
static size_t answer_count;

void fail(const char *doing, const char *why) {
  (void)fprintf(stderr, "client: %s: %s\n", doing, why);
  exit(EXIT_FAILURE);
}

char *copy_text(const char *text) {
  char *copy = strdup(text);
  if (!copy) fail("keeping an answer", strerror(errno));
  return copy;
}

static long long now(clockid_t clock) {
  struct timespec time;
  if (clock_gettime(clock, &time)) fail("reading the clock", strerror(errno));
  return time.tv_sec * SECOND + time.tv_nsec;
}

/* getrusage would count the memory of the process that started this one. */
static long peak_kilobytes(void) {
  static const char label[] = "VmHWM:";
  FILE *status = fopen("/proc/self/status", "r");
  if (!status) fail("reading the peak memory", strerror(errno));
  char line[LINE_BYTES];
  long peak = 0;
  while (fgets(line, sizeof line, status))
    if (strncmp(line, label, strlen(label)) == 0)
      peak = strtol(line + strlen(label), NULL, DECIMAL);
  if (fclose(status)) fail("reading the peak memory", strerror(errno));
  return peak;
}

static void wait_at(long gate, const char *word) {
  char byte;
  if (puts(word) < 0 || fflush(stdout)) fail("reporting", strerror(errno));
  if (gate >= 0 && read((int)gate, &byte, 1) < 0) fail("waiting", strerror(errno));
}

static void reserve_answers(void) {
  struct stat file;
  if (fstat(STDIN_FILENO, &file)) fail("sizing the requests", strerror(errno));
  if (!S_ISREG(file.st_mode)) fail("sizing the requests", "standard input must be a file");
  answers = calloc((size_t)file.st_size / RECORD_BYTES + 1, sizeof *answers);
  if (!answers) fail("reserving the answers", strerror(errno));
}

static void send_request(const Peer *peer, const char *record) {
  Request request = {.number = record};
  const char *field = record + strlen(record) + 1;
  if (options.menu) {
    request.choice = (int)strtol(field, NULL, DECIMAL);
    field += strlen(field) + 1;
  }
  for (; *field && request.argument_count < MAX_ARGUMENTS; field += strlen(field) + 1)
    request.arguments[request.argument_count++] = field;
  Answer *answer = &answers[answer_count++];
  answer->number = strtol(request.number, NULL, DECIMAL);
  long long sent = now(CLOCK_MONOTONIC);
  if (options.reconnect) peer->open(&options);
  answer->text = peer->call(&request);
  if (options.reconnect) peer->close();
  answer->nanoseconds = now(CLOCK_MONOTONIC) - sent;
}

static void send_all(const Peer *peer, long take, long long deadline) {
  static char records[MAX_TAKE * RECORD_BYTES];
  while (now(CLOCK_MONOTONIC) < deadline) {
    ssize_t bytes = read(STDIN_FILENO, records, (size_t)take * RECORD_BYTES);
    if (bytes < 0) fail("reading the requests", strerror(errno));
    if (bytes == 0) break;
    for (ssize_t at = 0; at < bytes; at += RECORD_BYTES) send_request(peer, records + at);
  }
  if (peer->finish) peer->finish();
}

static void measure(const Peer *peer, const Pace *pace) {
  long kilobytes = peak_kilobytes();
  wait_at(pace->start_gate, "ready");
  long long cpu = now(CLOCK_PROCESS_CPUTIME_ID);
  long long started = now(CLOCK_MONOTONIC);
  send_all(peer, pace->take, started + pace->seconds * SECOND);
  long long ended = now(CLOCK_MONOTONIC);
  cpu = now(CLOCK_PROCESS_CPUTIME_ID) - cpu;
  wait_at(pace->finish_gate, "done");
  printf("%lld %lld %lld %ld\n", started, ended, cpu, peak_kilobytes() - kilobytes);
  for (size_t i = 0; i < answer_count; i++)
    printf("%ld %lld %s\n", answers[i].number, answers[i].nanoseconds, answers[i].text);
  if (fflush(stdout) || ferror(stdout)) fail("reporting", strerror(errno));
}

static void parse_options(int argc, char **argv, Pace *pace) {
  for (int letter; (letter = getopt(argc, argv, "l:s:t:pmcn:d:g:G:")) != -1;) {
    if (letter == 'l') options.library = optarg;
    if (letter == 's') options.settings = optarg;
    if (letter == 't') options.per_transaction = strtol(optarg, NULL, DECIMAL);
    if (letter == 'p') options.savepoint = true;
    if (letter == 'm') options.menu = true;
    if (letter == 'c') options.reconnect = true;
    if (letter == 'n') pace->take = strtol(optarg, NULL, DECIMAL);
    if (letter == 'd') pace->seconds = strtol(optarg, NULL, DECIMAL);
    if (letter == 'g') pace->start_gate = strtol(optarg, NULL, DECIMAL);
    if (letter == 'G') pace->finish_gate = strtol(optarg, NULL, DECIMAL);
    if (letter == '?') exit(EXIT_FAILURE);
  }
  if (argc - optind != 3 || pace->take < 1 || pace->take > MAX_TAKE || pace->seconds < 1)
    fail("usage", "client -n TAKE -d SECONDS [options] PEER TARGET PROGRAM < requests");
  options.target = argv[optind + 1];
  options.program = argv[optind + 2];
}

int main(int argc, char **argv) {
  static const Peer *const peers[] = {&sqlite_peer, &script_peer, &postgres_peer, &redis_peer,
                                      NULL};
  Pace pace = {.start_gate = -1, .finish_gate = -1};
  parse_options(argc, argv, &pace);
  const Peer *const *peer = peers;
  while (*peer && strcmp((*peer)->name, argv[optind]) != 0) peer++;
  if (!*peer) fail(argv[optind], "no such peer");
  reserve_answers();
  if (options.reconnect && !(*peer)->close) fail(argv[optind], "cannot reconnect");
  if (!options.reconnect) (*peer)->open(&options);
  measure(*peer, &pace);
  return EXIT_SUCCESS;
}
