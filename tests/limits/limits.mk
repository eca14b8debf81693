# The promises of docs/limits.md, judged by counted steps and bytes.

.PHONY: test-limits test-limits-queues test-limits-batches
QUICK_SUITES += test-limits
FULL_SUITES += test-limits-queues test-limits-batches

$(BUILD)/limits-%: tests/limits/%.c $(wildcard tests/limits/meter.* tests/fault/query.*) $(SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) $(SQLITE_LIBS) -pthread

test-limits: $(BUILD)/limits-refusals $(LIBRARY)
	@$^

test-limits-queues test-limits-batches: test-%: $(BUILD)/% $(LIBRARY)
	@$^
