# Generated statements against an oracle (see main.c). SEED=n starts elsewhere, and STATEMENTS says
# how many test-statements-versions tries on each SQLite.

STATEMENTS ?= 10000

.PHONY: test-statements test-statements-versions
QUICK_SUITES += test-statements
FULL_SUITES += test-statements-versions

$(BUILD)/statements: $(wildcard tests/statements/*.[ch]) $(SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) $(SQLITE_LIBS)

test-statements: $(BUILD)/statements $(LIBRARY)
	@$^ $(SEED) 3000

test-statements-versions: $(BUILD)/statements $(LIBRARY)
	@$(call conda_install,$(PORTS)/oldest/sqlite,sqlite=3.34.0)
	@$(call conda_install,$(PORTS)/newest/sqlite,sqlite)
	@$^ $$(($(SEED) + 100)) $(STATEMENTS)
	@for version in oldest newest; do \
	  lib=$(PORTS)/$$version/sqlite/lib; \
	  if [ -d $$lib ]; then LD_LIBRARY_PATH=$$lib $^ $(SEED) $(STATEMENTS) || exit; \
	  else echo "ok - the $$version SQLite # SKIP it needs micromamba"; fi; \
	done
