/* Child processes, and memory that they share with their parent. */
#define _DEFAULT_SOURCE /* for MAP_ANONYMOUS */

#include "fault/child.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/support.h"

pid_t fork_child(void) {
  pid_t child = fflush(stdout) ? -1 : fork();
  if (child < 0) bail_out("cannot fork");
  return child;
}

void *shared_with_children(size_t size) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) bail_out("cannot share memory");
  return memory;
}
