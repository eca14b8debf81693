/* The statement runs on a thread whose stack is painted first, to see how much of it gets used. */
#include "limits/meter.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { STACK_SIZE = 8 << 20, PAGE = 1 << 16, PAINT = 0x5a };

typedef struct Run {
  sqlite3 *handle;
  const char *sql;
  long interrupt_at;
  Cost cost;
} Run;

static int count_step(void *argument) {
  Run *run = argument;
  if (++run->cost.steps == run->interrupt_at) sqlite3_interrupt(run->handle);
  return 0;
}

static int count_statement(unsigned event, void *argument, void *statement, void *text) {
  (void)event, (void)statement, (void)text;
  ((Run *)argument)->cost.statements++;
  return 0;
}

static void *run_counted(void *argument) {
  Run *run = argument;
  sqlite3_progress_handler(run->handle, 1, count_step, run);
  if (sqlite3_trace_v2(run->handle, SQLITE_TRACE_STMT, count_statement, run)) bail_out("no trace");
  sqlite3_int64 before = sqlite3_memory_used();
  sqlite3_memory_highwater(1);
  run->cost.reply = ask(run->handle, run->sql);
  run->cost.memory = (long)(sqlite3_memory_highwater(0) - before);
  sqlite3_progress_handler(run->handle, 0, NULL, NULL);
  if (sqlite3_trace_v2(run->handle, 0, NULL, NULL)) bail_out("cannot end the trace");
  return NULL;
}

Cost measure_interrupted(sqlite3 *handle, const char *sql, long step) {
  Run run = {handle, sql, step, {.stack = STACK_SIZE}};
  char *stack = memset(allocated(aligned_alloc(PAGE, STACK_SIZE)), PAINT, STACK_SIZE);
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, STACK_SIZE) ||
      pthread_create(&thread, &attributes, run_counted, &run) || pthread_join(thread, NULL) ||
      pthread_attr_destroy(&attributes)) {
    bail_out("cannot run a thread");
  }
  for (const char *byte = stack; *byte == PAINT; byte++) run.cost.stack--;
  free(stack);
  return run.cost;
}

Cost measure(sqlite3 *handle, const char *sql) {
  return measure_interrupted(handle, sql, 0);
}

Cost measure_answering(sqlite3 *handle, const char *sql, const char *answer) {
  Cost cost = measure(handle, sql);
  if (cost.reply.rc || sqlite3_strglob(answer, cost.reply.text) != 0) {
    bail_out("%s gave %s, not %s", sql, cost.reply.text, answer);
  }
  return cost;
}

void must_format(sqlite3 *handle, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *sql = allocated(sqlite3_vmprintf(format, arguments));
  va_end(arguments);
  must(handle, sql);
  sqlite3_free(sql);
}
