# The simulator (see main.c). `make test-sim SEED=n` starts from another seed, and SIM_LIBRARY
# names another build of the extension to drive.

SEED ?= 1
SIM_LIBRARY ?= $(LIBRARY)
SIM_SOURCES := $(filter-out %/broken.c,$(wildcard tests/sim/*.[ch])) $(SUPPORT)
SOUND_LIBRARY := -DSOUND_LIBRARY='"$(LIBRARY)"'
TIDY_FLAGS += $(SOUND_LIBRARY)

.PHONY: test-sim test-sim-fails test-sim-long soak
QUICK_SUITES += test-sim test-sim-fails
FULL_SUITES += test-sim-long

$(BUILD)/sim: $(SIM_SOURCES)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) $(SQLITE_LIBS)

$(BUILD)/broken.$(SUFFIX): tests/sim/broken.c
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(SOUND_LIBRARY) -fPIC $(CPPFLAGS) $(CFLAGS) $(SHARED) $(LDFLAGS) -o $@ $<

# $1 is calls or batches, $2 how far past SEED to start, and $3 the number of seeds.
simulate = @$^ $1 $$(($(SEED) + $2)) $3 $(BUILD)

test-sim: $(BUILD)/sim $(SIM_LIBRARY)
	$(call simulate,calls,0,50)
	$(call simulate,batches,0,44)

test-sim-fails: $(BUILD)/sim $(BUILD)/slt $(LIBRARY) $(BUILD)/broken.$(SUFFIX)
	@tests/sim/can-fail.sh $^

test-sim-long: $(BUILD)/sim $(SIM_LIBRARY)
	$(call simulate,calls,100,200)
	$(call simulate,batches,100,150)

soak: $(BUILD)/sim $(SIM_LIBRARY)
	$(call simulate,calls,1000,10000)
