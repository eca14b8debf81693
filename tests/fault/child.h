/* Child processes, and memory that they share with their parent. */
#ifndef FAULT_CHILD_H
#define FAULT_CHILD_H

#include <sys/types.h>

/* Like fork(), but it bails out on failure, and buffered output is not printed twice. */
pid_t fork_child(void);

/* Zeroed, and never freed. */
void *shared_with_children(size_t size);

#endif
