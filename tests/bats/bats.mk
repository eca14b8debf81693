# The tests that drive real sqlite3 shells. `make test-bats BATS=file` runs one.

BATS ?= $(sort $(wildcard tests/bats/*.bats))

.PHONY: test-bats
QUICK_SUITES += test-bats

test-bats: $(BUILD)/slt $(LIBRARY)
	@$(NEED) bats binutils
	@BUILD='$(abspath $(BUILD))' LIBRARY='$(abspath $(LIBRARY))' bats --tap $(BATS)
