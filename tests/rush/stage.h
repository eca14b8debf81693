/*
** The stage on which the rush tests play. A story runs in a process of its own, with a new database
** in rush mode, and directs clients: processes or threads that each hold one connection. It can
** stop a client at any step of the protocol, so no story depends on timing. It holds no connection
** itself, because SQLite's locks do not survive fork().
*/
#ifndef STAGE_H
#define STAGE_H

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/types.h>

#include "support/support.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The places that a client passes, in the order of a round. */
typedef enum Point {
  ANY_STEP,  /* each of the others, and each operation on a mutex */
  ATTACHING, /* about to attach a segment */
  ATTACHED,
  LOCATOR_BUSY, /* has found that another is writing the locator */
  JOINED,
  WAITING, /* about to try for the lead, or to sleep */
  LOCKING, /* about to try for SQLite's write lock */
  LOCKED,
  CLAIMED,    /* has claimed one request */
  INSERTED,   /* has inserted one row of dangky */
  COMMITTING, /* has written the receipt */
  WRITING_WAL,
  SYNCING,
  SYNCED,     /* the WAL holds the transaction, but no reader can see it */
  PUBLISHING, /* between the two copies of the WAL index's header */
  COMMITTED,
  ENDING_ROUND,
  WAKING, /* about to wake one waiter */
  STEPPING_DOWN,
  LEAVING,
  INTERRUPTED,
  BUSY_HANDLER,
  POINT_COUNT
} Point;

typedef struct Client Client;
typedef void Job(Client *client);

/* In memory that the story shares. */
struct Client {
  const char *name;
  sqlite3 *handle;
  pid_t process; /* 0 for a thread */
  pthread_t thread;
  sem_t ordered, resumed;
  Job *job;
  char sql[4096];
  char answer[1024];
  atomic_bool working, stopped;
  atomic_int passed[POINT_COUNT];
  atomic_int stop_point, stop_count; /* it stops when passed[stop_point] reaches stop_count */
  atomic_int failing_syncs;
  bool lacks_proc;     /* it cannot tell its PID namespace */
  struct Queue *queue; /* the one it joined last, at its own address */
  atomic_int segment;  /* the one it attached last */
};

enum { CLIENTS_MAX = 600 };

typedef struct Stage {
  char database[512], locator[512];
  bool threads;            /* new clients are threads, not processes */
  _Atomic long long now;   /* if not 0, the time of day in Unix seconds */
  atomic_bool no_segments; /* the system refuses to make shared memory */
  atomic_int skipped;      /* milliseconds added to the queue's clock */
  atomic_bool
      passes_stalled; /* as users have it; without it, a stopped client holds up the queue */
  Client *_Atomic last_writer;
  atomic_bool failed; /* a client has, so nobody need wait for it */
  int cast;
  Client clients[CLIENTS_MAX];
} Stage;

extern Stage *stage;

/* story.c */

/* Runs play(variant) and prints one TAP line. Classes A and B have 100 seats, and LAST has one. */
void story(void (*play)(int variant), int variant, const char *name, ...);
_Noreturn void story_fail(const char *file, int line, const char *format, ...);
_Noreturn void story_skip(void);

/* The database that clients started later will open. */
void name_database(const char *path);

/* Zeroed memory that clients started later will share. */
void *shared_memory(size_t size);

/* Sleeps a moment. False once it has been called for so long that the story must be wedged. */
bool be_patient(int *naps);

/* Compares with a GLOB pattern. */
void expect_text(const char *file, int line, const char *text, const char *pattern);

#define EXPECT(truth) ((truth) ? (void)0 : story_fail(__FILE__, __LINE__, "not so: %s", #truth))
#define AWAIT(truth)                                                                               \
  for (int naps = 0; !(truth);)                                                                    \
  be_patient(&naps) ? (void)0 : story_fail(__FILE__, __LINE__, "never so: %s", #truth)
#define EXPECT_ANSWER(client, pattern) expect_text(__FILE__, __LINE__, answer_of(client), pattern)
#define EXPECT_SQL(client, sql, pattern)                                                           \
  (send_sql(client, "%s", sql), EXPECT_ANSWER(client, pattern))

/* Runs SQL that must not fail, whatever it answers. */
#define RUN(client, sql) EXPECT_SQL(client, sql, "[^!]*")

/* The students in dangky, in the order of the log, and then that the ledger is sound. */
#define EXPECT_SEATED(client, students)                                                            \
  (EXPECT_SQL(client, seated_sql, students), EXPECT_SQL(client, "SELECT enroll_check()", "ok"))
extern const char seated_sql[];

/* client.c */

/* It has synchronous=FULL, foreign keys on, and a busy timeout longer than any story. */
Client *client_start(const char *name);
void client_close(Client *client);
void client_kill(Client *client);
void client_interrupt(Client *client);

/* Neither waits. The SQL is a format for sqlite3_mprintf(). */
void send_sql(Client *client, const char *format, ...);
void send_job(Client *client, Job *job);

/* Waits for the first value of the last statement, "-" for none, or "!SQLITE_CODE message". */
const char *answer_of(Client *client);

/* For a job: runs SQL on the client's own thread and returns that text. */
const char *execute(Client *client, const char *sql);

/* The client will stop the nth time from now that it reaches the point. */
void stop_at(Client *client, Point point, int nth);
void await_stop(Client *client);
void resume(Client *client);

/* Resumes a stopped client, and returns when it has stopped again. */
void advance_to(Client *client, Point point, int nth);

/* Each sends a call, or enroll('A', its name) for NULL, and returns once the client... */
void call_until(Client *client, const char *sql, Point point); /* has stopped there */
void queue_up(Client *client, const char *sql);                /* is in the queue */
void queue_and_stop(Client *client, const char *sql);          /* has stopped in the queue */
void take_lead(Client *client, const char *sql); /* leads, and has stopped short of the lock */

/* Returns when a queued client has woken a few times and gone on waiting. */
void expect_still_waiting(Client *client);

/* points.c */

extern _Thread_local Client *this_client;

/* Installs the VFS, once; and the hooks, on each connection. */
void watch_files(void);
void watch_connection(sqlite3 *handle);

/* The stories, by file. */
void sharing_stories(void);
void arrival_stories(void);
void difference_stories(void);
void neighbour_stories(void);
void death_stories(void);
void waiting_stories(void);
void stop_stories(void);
void long_stop_stories(void);
void locator_stories(void);
void short_load_stories(void);
void long_death_stories(void);
void long_load_stories(void);
void thread_stories(void);
void thread_load_stories(void);

#endif
