/* What the fuzz targets share. Each takes bytes, gives them to the extension and judges the result. */
#ifndef FUZZ_H
#define FUZZ_H

#include <stddef.h>
#include <stdint.h>

#include "support/query.h"

/* Not NUL-terminated, and the sanitizer guards both of its ends. */
typedef struct Input {
  const char *bytes;
  size_t size;
} Input;

void fuzz_values(Input input);
void fuzz_sql(Input input);
void fuzz_locator(Input input);
void fuzz_request(Input input);
void fuzz_answer(Input input);

/* Ends the run, so that libFuzzer keeps the input. */
_Noreturn void report_broken(const char *promise);

static inline void expect(bool holds, const char *promise) {
  if (!holds) report_broken(promise);
}

/* Takes the first byte off the input, as a choice among `count`: '0' is the first. */
int take_choice(Input *input, int count);

/* Changes those bits of `bytes` that are set in the input, so that zeros leave them sound. */
void flip_bits(void *bytes, size_t size, Input input);

/* A copy that ends in NUL, which the caller free()s. */
char *terminated(Input input);

/* `name` in a folder that is removed at exit. The caller frees the path with sqlite3_free(). */
char *scratch_path(const char *name);

/* The linker's --wrap sends the extension's calls of `name` to __wrap_name. */
#define WRAPS(name) __typeof__(name) __real_##name, __wrap_##name

#endif
