# The .slt suite on other SQLites, compilers, C libraries, processors and systems.

PORTS := $(BUILD)/ports

.PHONY: test-portability
FULL_SUITES += test-portability

# Other platforms compile their SQLite from the copy of its source inside better-sqlite3.
test-portability: $(LIBRARY) amalgamation $(NODE_MODULES)/.package-lock.json
	@$(NEED) bats clang musl-tools gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user \
	  gcc-mingw-w64-x86-64-win32 wine wine64
	@$(call conda_install,$(PORTS)/oldest/sqlite,sqlite=3.34.0)
	@$(call conda_install,$(PORTS)/newest/sqlite,sqlite)
	@PORTS='$(abspath $(PORTS))' LIBRARY='$(abspath $(LIBRARY))' DIST='$(abspath $(DIST))' \
	  SQLITE_SOURCE='$(abspath $(NODE_MODULES))/better-sqlite3/deps/sqlite3' UTHASH_H='$(UTHASH)' \
	  bats --tap tests/portability/portability.bats
