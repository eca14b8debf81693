# Fault sweeps (see sweep.c) and crashes (see crash.c).
# `make test-sweep DEPTH=exhaustive` leaves out no point; `make test-crash CRASHES=n` sets how many
# kills and power cuts each mode gets.

DEPTH ?= quick
CRASHES ?= 20
FAULT_SHARED := $(addprefix tests/fault/,child.c inject.c disk.c)

.PHONY: test-sweep test-sweep-long test-sweep-sanitized test-crash test-crash-long
QUICK_SUITES += test-sweep test-crash
FULL_SUITES += test-sweep-long test-sweep-sanitized test-crash-long

$(BUILD)/fault-sweep: $(addprefix tests/fault/,trial.c scenarios.c)
$(BUILD)/fault-crash: $(addprefix tests/fault/,client.c power.c)

$(BUILD)/fault-%: tests/fault/%.c $(FAULT_SHARED) $(wildcard tests/fault/*.h) $(SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -rdynamic -o $@ $(filter %.c,$^) $(SQLITE_LIBS)

test-sweep: $(BUILD)/fault-sweep $(LIBRARY)
	@$^ $(DEPTH)

test-sweep-long:
	@$(MAKE) test-sweep DEPTH=long

test-sweep-sanitized:
	@$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)' test-sweep DEPTH=sample

test-crash: $(BUILD)/fault-crash $(LIBRARY)
	@$^ $(CRASHES)

test-crash-long:
	@$(MAKE) test-crash CRASHES=200
