# The tests that drive real sqlite3 shells. Those in races/ run once in each journal mode.
# `make test-bats BATS=file` and `make test-races-wal RACES=file` run one file.

BATS ?= $(sort $(wildcard tests/bats/*.bats))
RACES ?= tests/bats/races
RUN_BATS = $(NEED) bats binutils && \
  BUILD='$(abspath $(BUILD))' LIBRARY='$(abspath $(LIBRARY))' bats --tap

.PHONY: test-bats test-races-delete test-races-wal
QUICK_SUITES += test-bats test-races-delete test-races-wal

test-bats: $(BUILD)/slt $(LIBRARY)
	@$(RUN_BATS) $(BATS)

test-races-delete test-races-wal: test-races-%: $(LIBRARY)
	@export JOURNAL=$*; $(RUN_BATS) $(RACES)
