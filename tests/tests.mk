# make test, test-all, lint, demo and shell.
#
# A suite is a target that prints TAP and exits non-zero on failure. Other .mk files add theirs to
# QUICK_SUITES (make test) or FULL_SUITES (only make test-all), and their linters to LINTS.

NEED := tests/need.sh
TEST_FLAGS := -std=c11 -D_XOPEN_SOURCE=700 -Iext -Itests $(WARNINGS)
SUPPORT := $(wildcard tests/support/*.[ch])
SQLITE_LIBS ?= -lsqlite3
export DATA

.PHONY: toolchain test test-all demo shell
.PHONY: lint lint-format lint-tidy lint-shell lint-python lint-layers test-lint

toolchain:
	@$(NEED) gcc libc6-dev libsqlite3-dev uthash-dev sqlite3

test: toolchain
	@MAKE='$(MAKE)' tests/run.sh $(QUICK_SUITES)

test-all: toolchain
	@MAKE='$(MAKE)' tests/run.sh $(QUICK_SUITES) $(FULL_SUITES)

demo: toolchain
	@$(MAKE) -s all
	@sql/demo.sh $(LIBRARY)

shell: toolchain
	@$(MAKE) -s all
	@sqlite3 -cmd '.load $(LIBRARY)' -cmd '.timeout 5000' "$${DB:-:memory:}"

# Tracked and new files that match the patterns in $1.
project_files = $(wildcard $(shell git ls-files --cached --others --exclude-standard $1))
LINTS += lint-layers lint-format lint-tidy lint-shell lint-python

# A .mk file adds to TIDY_FLAGS the include paths and definitions that its C files need.
TIDY_FLAGS += $(EXT_FLAGS) -Itests

lint: toolchain
	@$(MAKE) --no-print-directory --keep-going $(LINTS)

test-lint:
	@$(MAKE) lint && echo 'ok - lint'

lint-layers:
	@tests/layers.sh ext $(LAYERS)

lint-format:
	@$(NEED) clang-format
	@clang-format --dry-run --Werror $(call project_files,'*.c' '*.h')

lint-tidy: $(EMBEDDED)
	@$(NEED) clang-tidy $(TIDY_PACKAGES)
	@printf '%s\n' $(call project_files,'*.c') | xargs -P "$$(nproc)" -I{} \
	  clang-tidy --quiet {} -- $(TIDY_FLAGS) -fno-caret-diagnostics

lint-shell:
	@$(NEED) shellcheck
	@shellcheck --external-sources --source-path=SCRIPTDIR .ci/run \
	  $(call project_files,'*.sh' '*.bash' '*.bats')

lint-python:
	@$(NEED) flake8
	@printf '%s\n' $(call project_files,'*.py') | xargs -r flake8 --max-line-length=100
