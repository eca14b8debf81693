# libFuzzer, with the sanitizers. `make fuzz` gives each of FUZZ_TARGETS FUZZ_SECONDS and keeps its
# corpus in $(BUILD)/fuzz/long; `make test-fuzz` is a short run from the seeds alone.

FUZZ_TARGETS ?= values sql locator request answer
FUZZ_SECONDS ?= 60
FUZZ_RUNS = $(if $(filter values sql,$1),100000,$(if $(filter request,$1),1000,5000))
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_SOURCES := $(filter-out %/flaws.c,$(wildcard tests/fuzz/*.[ch])) \
  tests/fault/disk.c $(SUPPORT)

.PHONY: fuzz fuzzers test-fuzz
FULL_SUITES += test-fuzz

$(BUILD)/flawed-fuzzer: tests/fuzz/flaws.c

$(BUILD)/fuzzer $(BUILD)/flawed-fuzzer: $(FUZZ_SOURCES) $(OBJECTS)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ \
	  $(filter %.c %.o,$^) $(SQLITE_LIBS) \
	  $$(sed -n 's/^WRAPS(\(.*\));/-Wl,--wrap=\1/p' $(filter %.c,$^))

fuzzers:
	@$(NEED) clang libclang-rt-dev
	@$(MAKE) -s BUILD=$(FUZZ_BUILD) CC=clang CPPFLAGS=-DSQLITE_CORE \
	  CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZ_BUILD)/fuzzer $(FUZZ_BUILD)/flawed-fuzzer

# $1 is what should happen, $2 the fuzzer, $3 the folder and $4 libFuzzer's options.
fuzz_each = @status=0; $(foreach target,$(FUZZ_TARGETS),tests/fuzz/run.sh $1 $(FUZZ_BUILD)/$2 \
  $(FUZZ_BUILD)/$3 $(target) $(or $4,-seed=$(SEED) -runs=$(call FUZZ_RUNS,$(target))) || status=1;) \
  exit $$status

fuzz: toolchain fuzzers
	$(call fuzz_each,finds-nothing,fuzzer,long,-max_total_time=$(FUZZ_SECONDS))

test-fuzz: fuzzers
	@rm -rf $(FUZZ_BUILD)/short $(FUZZ_BUILD)/control
	$(call fuzz_each,finds-flaw,flawed-fuzzer,control)
	$(call fuzz_each,finds-nothing,fuzzer,short)
