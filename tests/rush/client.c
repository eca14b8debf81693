/* A client: one connection in a process or thread of its own, which does what the story sends. */
#include "rush/stage.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

static void keep_answer(Client *client, const char *text) {
  sqlite3_snprintf(sizeof client->answer, client->answer, "%s", text ? text : "-");
}

const char *execute(Client *client, const char *sql) {
  int rc = SQLITE_OK;
  while (*sql && rc == SQLITE_OK) {
    sqlite3_stmt *statement = NULL;
    rc = sqlite3_prepare_v2(client->handle, sql, -1, &statement, &sql);
    if (!statement) break;
    bool has_row = sqlite3_step(statement) == SQLITE_ROW;
    keep_answer(client, has_row ? (const char *)sqlite3_column_text(statement, 0) : NULL);
    rc = sqlite3_finalize(statement);
  }
  if (rc != SQLITE_OK) {
    sqlite3_snprintf(sizeof client->answer, client->answer, "!%s %s",
                     result_code_name(sqlite3_extended_errcode(client->handle)),
                     sqlite3_errmsg(client->handle));
  }
  return client->answer;
}

static void execute_sent(Client *client) {
  execute(client, client->sql);
}

static void connect_to_stage(Client *client) {
  client->handle = open_database(stage->database, SQLITE_OPEN_READWRITE, "linked");
  watch_connection(client->handle);
  execute(client, "PRAGMA busy_timeout = 1000000000; PRAGMA synchronous = FULL;"
                  "PRAGMA foreign_keys = ON");
}

static void *obey(void *argument) {
  Client *client = this_client = argument;
  for (;;) {
    if (sem_wait(&client->ordered) != 0) continue;
    if (!client->job) break;
    client->job(client);
    client->working = false;
  }
  EXPECT(sqlite3_close(client->handle) == SQLITE_OK);
  client->working = false;
  return NULL;
}

static void on_interrupt(int signal) {
  (void)signal;
  sqlite3_interrupt(this_client->handle);
  this_client->passed[INTERRUPTED]++;
}

static pid_t spawn(Client *client) {
  pid_t director = getpid(), process = fork();
  EXPECT(process >= 0);
  if (process) return process;
  EXPECT(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == director);
  EXPECT(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_interrupt}, NULL) == 0);
  obey(client);
  exit(EXIT_SUCCESS);
}

Client *client_start(const char *name) {
  EXPECT(stage->cast < CLIENTS_MAX);
  Client *client = &stage->clients[stage->cast++];
  client->name = name;
  client->segment = -1;
  EXPECT(sem_init(&client->ordered, 1, 0) == 0 && sem_init(&client->resumed, 1, 0) == 0);
  if (stage->threads) {
    EXPECT(pthread_create(&client->thread, NULL, obey, client) == 0);
  } else {
    client->process = spawn(client);
  }
  send_job(client, connect_to_stage);
  EXPECT_ANSWER(client, "-");
  return client;
}

static int exit_status(Client *client) {
  int status = 0;
  EXPECT(waitpid(client->process, &status, 0) == client->process);
  return status;
}

void client_close(Client *client) {
  if (!client->handle) return;
  send_job(client, NULL);
  answer_of(client);
  EXPECT(client->process ? exit_status(client) == 0 : pthread_join(client->thread, NULL) == 0);
  client->handle = NULL;
}

/* The segment of a client killed just after making it would otherwise outlive the tests. */
static void remove_own_segment(const Client *client) {
  struct shmid_ds status;
  if (shmctl(client->segment, IPC_STAT, &status) == 0 && status.shm_cpid == client->process &&
      client->stopped && client->passed[ATTACHED] < client->passed[ATTACHING]) {
    EXPECT(shmctl(client->segment, IPC_RMID, NULL) == 0);
  }
}

void client_kill(Client *client) {
  EXPECT(client->handle && client->process > 0 && kill(client->process, SIGKILL) == 0);
  int status = exit_status(client);
  EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
  remove_own_segment(client);
  client->handle = NULL;
}

void client_interrupt(Client *client) {
  int before = client->passed[INTERRUPTED];
  EXPECT(client->process > 0 && kill(client->process, SIGUSR1) == 0);
  AWAIT(client->passed[INTERRUPTED] > before);
}

void send_job(Client *client, Job *job) {
  EXPECT(!client->working);
  client->job = job;
  client->working = true;
  EXPECT(sem_post(&client->ordered) == 0);
}

void send_sql(Client *client, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  sqlite3_vsnprintf(sizeof client->sql, client->sql, format, arguments);
  va_end(arguments);
  send_job(client, execute_sent);
}

const char *answer_of(Client *client) {
  for (int naps = 0; client->working;) {
    if (!be_patient(&naps))
      story_fail(__FILE__, __LINE__, "%s never finished: %s", client->name, client->sql);
  }
  return client->answer;
}

void stop_at(Client *client, Point point, int nth) {
  client->stop_count = 0;
  client->stop_point = point;
  client->stop_count = client->passed[point] + nth;
}

static void expect_unanswered(Client *client) {
  if (!client->working)
    story_fail(__FILE__, __LINE__, "%s answered too soon: %s", client->name, client->answer);
}

void await_stop(Client *client) {
  AWAIT(client->stopped || !client->working);
  expect_unanswered(client);
}

void resume(Client *client) {
  EXPECT(atomic_exchange(&client->stopped, false) && sem_post(&client->resumed) == 0);
}

void advance_to(Client *client, Point point, int nth) {
  stop_at(client, point, nth);
  resume(client);
  await_stop(client);
}

void call_until(Client *client, const char *sql, Point point) {
  stop_at(client, point, 1);
  if (sql) {
    send_sql(client, "%s", sql);
  } else {
    send_sql(client, "SELECT enroll('A', %Q)", client->name);
  }
  await_stop(client);
}

void queue_and_stop(Client *client, const char *sql) {
  call_until(client, sql, JOINED);
}

void queue_up(Client *client, const char *sql) {
  queue_and_stop(client, sql);
  resume(client);
}

void take_lead(Client *client, const char *sql) {
  call_until(client, sql, LOCKING);
}

void expect_still_waiting(Client *client) {
  int enough = client->passed[WAITING] + 3;
  AWAIT(client->passed[WAITING] >= enough || !client->working);
  expect_unanswered(client);
}
