# The promises of docs/limits.md, judged by counted steps and bytes.

.PHONY: test-limits test-limits-queues test-limits-batches test-limits-growth
QUICK_SUITES += test-limits
FULL_SUITES += test-limits-queues test-limits-batches test-limits-growth

$(BUILD)/limits-%: tests/limits/%.c $(wildcard tests/limits/meter.*) $(SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) $(SQLITE_LIBS) -pthread

test-limits: $(BUILD)/limits-refusals $(LIBRARY)
	@$^

test-limits-queues test-limits-batches test-limits-growth: test-%: $(BUILD)/% $(LIBRARY)
	@$^
