# The extension on connections as hosts set them up: their sync settings, flags and authorizers.

.PHONY: test-connections
QUICK_SUITES += test-connections

$(BUILD)/connections-%: tests/connections/%.c tests/fault/disk.c \
    $(wildcard tests/fault/*.h) $(SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CFLAGS) $(LDFLAGS) -rdynamic -o $@ $(filter %.c,$^) $(SQLITE_LIBS) -ldl

test-connections: $(patsubst tests/connections/%.c,$(BUILD)/connections-%,\
    $(wildcard tests/connections/*.c)) $(LIBRARY)
	@status=0; for test in $(filter-out $(LIBRARY),$^); do $$test $(LIBRARY) || status=1; done; \
	  exit $$status
