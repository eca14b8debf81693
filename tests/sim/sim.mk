# The simulator (see main.c). `make test-sim SEED=n` starts from another seed, and SIM_LIBRARY
# names another build of the extension to drive.

SEED ?= 1
SIM_LIBRARY ?= $(LIBRARY)

.PHONY: test-sim test-sim-long soak
QUICK_SUITES += test-sim
FULL_SUITES += test-sim-long

$(BUILD)/sim: $(wildcard tests/sim/*.[ch]) $(SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) $(SQLITE_LIBS)

# $1 is calls or batches, $2 how far past SEED to start, and $3 the number of seeds.
simulate = @$^ $1 $$(($(SEED) + $2)) $3 $(BUILD)

test-sim: $(BUILD)/sim $(SIM_LIBRARY)
	$(call simulate,calls,0,50)

test-sim-long: $(BUILD)/sim $(SIM_LIBRARY)
	$(call simulate,calls,100,200)

soak: $(BUILD)/sim $(SIM_LIBRARY)
	$(call simulate,calls,1000,10000)
