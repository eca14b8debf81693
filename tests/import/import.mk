# The import recipes. `make test-import IMPORT=file` runs one file. test-import-all adds the other
# lists and the published timetables, and repeats the quick files in the oldest and newest shells.

IMPORT ?= $(addprefix tests/import/,cells.bats mappings.bats again.bats)

.PHONY: test-import test-import-all
QUICK_SUITES += test-import
FULL_SUITES += test-import-all

test-import: $(LIBRARY)
	@$(RUN_BATS) $(IMPORT)

test-import-all: $(LIBRARY)
	@$(call conda_install,$(PORTS)/oldest/sqlite,sqlite=3.34.0)
	@$(call conda_install,$(PORTS)/newest/sqlite,sqlite)
	@$(RUN_BATS) tests/import/lists.bats tests/import/published.bats
	@for age in oldest newest; do (export SHELL_FOLDER='$(abspath $(PORTS))'/$$age/sqlite/bin; \
	  $(RUN_BATS) $(IMPORT) tests/import/lists.bats) || exit; done
