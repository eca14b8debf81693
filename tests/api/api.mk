# What only the C interface can show, and the same tests and every .slt file under the sanitizers.

SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test-api test-sanitizers
QUICK_SUITES += test-api
FULL_SUITES += test-sanitizers

$(BUILD)/api-test: $(wildcard tests/api/*.[ch]) $(SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) $(SQLITE_LIBS) -ldl

test-api: $(BUILD)/api-test $(LIBRARY)
	@$^

test-sanitizers:
	@$(MAKE) --keep-going BUILD=$(BUILD)/sanitize CFLAGS='$(SANITIZE)' test-slt test-api
