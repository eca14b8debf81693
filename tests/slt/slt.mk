# The sqllogictest runner and the .slt files. `make test-slt SLT=file` runs one.

SLT ?= $(filter-out tests/slt/include/%,$(sort $(wildcard tests/slt/*/*.slt)))
SLT_RUNNER := $(wildcard tests/slt/runner/*.[ch]) $(SUPPORT)

.PHONY: test-slt test-slt-own-names
QUICK_SUITES += test-slt
FULL_SUITES += test-slt-own-names

$(BUILD)/slt: $(SLT_RUNNER)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) $(SQLITE_LIBS)

test-slt: $(BUILD)/slt $(LIBRARY)
	@$^ $(SLT)

test-slt-own-names: $(BUILD)/slt $(LIBRARY)
	@$^ --own-names $(SLT)
