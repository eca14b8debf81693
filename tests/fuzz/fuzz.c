/* libFuzzer's entry points. The variable FUZZ_TARGET names what to fuzz. */
#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void (*target)(Input);
static char *folder;

void report_broken(const char *promise) {
  fprintf(stderr, "broken promise: %s\n", promise);
  abort();
}

int take_choice(Input *input, int count) {
  if (input->size == 0) return 0;
  input->size--;
  return (unsigned char)(*input->bytes++ - '0') % count;
}

void flip_bits(void *bytes, size_t size, Input input) {
  for (size_t i = 0; i < size && i < input.size; i++) ((char *)bytes)[i] ^= input.bytes[i];
}

char *terminated(Input input) {
  return memcpy(allocated(calloc(input.size + 1, 1)), input.bytes, input.size);
}

static void remove_folder(void) {
  scratch_remove(folder);
}

char *scratch_path(const char *name) {
  if (!folder) {
    folder = scratch_create();
    if (atexit(remove_folder)) bail_out("cannot arrange to remove %s", folder);
  }
  return allocated(sqlite3_mprintf("%s/%s", folder, name));
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
  static const struct {
    const char *name;
    void (*run)(Input);
  } targets[] = {
      {"values", fuzz_values},   {"sql", fuzz_sql},       {"locator", fuzz_locator},
      {"request", fuzz_request}, {"answer", fuzz_answer},
  };
  (void)count, (void)arguments;
  const char *name = getenv("FUZZ_TARGET");
  for (int i = 0; name && i < COUNT_OF(targets); i++) {
    if (!strcmp(name, targets[i].name)) target = targets[i].run;
  }
  if (!target) bail_out("set FUZZ_TARGET to values, sql, locator, request or answer");
  setbuf(stdout, NULL);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  target((Input){(const char *)bytes, size});
  return 0;
}
