/* A dqlite node whose every connection has the extension. It runs until SIGTERM or SIGINT. */
#include "enroll.h"

#include <dqlite.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: enroll-node ID HOST:PORT FOLDER\n"
    "Node 1 founds the cluster; the others wait to be joined to it. FOLDER keeps the Raft log.\n"
    "Whoever can reach HOST:PORT can read and write everything.\n";

static int fail(const char *action, const char *subject, const char *cause) {
  (void)fprintf(stderr, "enroll-node: cannot %s %s: %s\n", action, subject, cause);
  return EXIT_FAILURE;
}

static void print_warning(void *unused, int code, const char *message) {
  (void)unused;
  if (code == SQLITE_WARNING) (void)fprintf(stderr, "%s\n", message);
}

/* Threads inherit the mask, so this comes before dqlite starts any. */
static int take_signals(sigset_t *stops) {
  return sigemptyset(stops) || sigaddset(stops, SIGTERM) || sigaddset(stops, SIGINT) ||
         pthread_sigmask(SIG_BLOCK, stops, NULL) || signal(SIGPIPE, SIG_IGN) == SIG_ERR;
}

static int serve(dqlite_node_id id, const char *address, const char *folder) {
  sigset_t stops;
  int received = 0;
  dqlite_node *node = NULL;
  if (take_signals(&stops)) return fail("handle", "signals", "refused by the system");
  if (dqlite_node_create(id, address, folder, &node)) {
    return fail("create a node in", folder, "does the folder exist?");
  }
  if (dqlite_node_set_bind_address(node, address)) {
    return fail("listen on", address, "it must be a free port at an IP address of this machine");
  }
  if (dqlite_node_start(node)) return fail("start in", folder, dqlite_node_errmsg(node));
  if (sigwait(&stops, &received) || dqlite_node_stop(node)) {
    return fail("stop", address, dqlite_node_errmsg(node));
  }
  dqlite_node_destroy(node);
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  char *end = NULL;
  long long id = argc == 4 ? strtoll(argv[1], &end, 10) : 0;
  if (id < 1 || *end) {
    (void)fputs(usage, stderr);
    return 2;
  }
  int rc = sqlite3_config(SQLITE_CONFIG_LOG, print_warning, NULL);
  if (rc == SQLITE_OK) rc = sqlite3_auto_extension((void (*)(void))sqlite3_enroll_init);
  if (rc != SQLITE_OK) return fail("register", "the extension", sqlite3_errstr(rc));
  return serve((dqlite_node_id)id, argv[2], argv[3]);
}
