# How strong the tests are. `make coverage` counts the lines and branches that they reach, and
# `make mutants` checks that they notice each break in breaks*.txt; BREAK='*hold*' picks by name.

BREAK ?= *
COVERAGE_BUILD := $(BUILD)/coverage
# Cheapest first.
STRENGTH_SUITES := test-api test-slt test-statements test-sweep test-crash test-rush test-bats \
  test-sim test-races-wal

.PHONY: coverage mutants test-coverage test-breaks-apply
FULL_SUITES += test-coverage test-breaks-apply

# The flags go in CPPFLAGS and LDFLAGS, which the rush stories' own build also takes.
coverage: toolchain
	@$(NEED) gcovr
	@rm -rf $(COVERAGE_BUILD)
	@$(MAKE) test QUICK_SUITES='$(STRENGTH_SUITES)' DATA= BUILD=$(COVERAGE_BUILD) CC=gcc CFLAGS=-O0 \
	  CPPFLAGS='--coverage -fprofile-update=atomic' LDFLAGS='--coverage -Wl,--exclude-libs,ALL'
	@gcovr --filter ext/ --print-summary --fail-under-line 95 --fail-under-branch 85 \
	  --html-details $(COVERAGE_BUILD)/index.html --txt - $(COVERAGE_BUILD)

# One test, so that the total does not count those of the suites again.
test-coverage:
	@report=$$($(MAKE) coverage 2>&1); status=$$?; \
	  printf '%s\n' "$$report" | sed '/^ok /d; s/^/# /'; [ $$status = 0 ] && echo 'ok - coverage'

mutants: toolchain
	@MAKE='$(MAKE)' tests/strength/mutants.sh $(BUILD)/mutants '$(BREAK)' $(STRENGTH_SUITES)

test-breaks-apply:
	@tests/strength/mutants.sh $(BUILD)/breaks '$(BREAK)'
