# make bench: speed beside honest peers, as Markdown. Fails on a missed target or a wrong state.
#
#   make bench DATA=folder                 also the rows on real data
#   make bench LIST=1                      name every row and its sides
#   make bench ONLY='rush:.*32 clients'    rows that match a regular expression
#   make bench ONLY=… SIDE=Rush ROUNDS=1   some sides only; nothing is judged
#   make bench ONLY=… SIDE=… KEEP=build/k  then: sh build/k/run.sh perf record -g
#   make bench FOLDER=/mnt/disk            measure another disk than that of /var/tmp

BENCH_CLIENT := $(BUILD)/bench/client
WITHOUT_RULES := $(BUILD)/bench/without-rules
BENCH_HEADERS := libpq-dev libhiredis-dev
TIDY_PACKAGES += $(BENCH_HEADERS)
# Debian's Python can load extensions and sees Debian's modules; one earlier on PATH may not.
BENCH_PYTHON := /usr/bin/python3 -B

FULL_SUITES += test-bench

.PHONY: bench bench-programs test-bench

# The cluster has a benchmark of its own, which a whole run includes.
bench: bench-programs
	@$(BENCH_PYTHON) tests/bench/bench.py $(BUILD) --only="$$ONLY" --side="$$SIDE" \
	  $(if $(ROUNDS),--rounds="$$ROUNDS") $(if $(FOLDER),--folder="$$FOLDER") \
	  $(if $(DATA),--data="$$DATA") $(if $(KEEP),--keep="$$KEEP") $(if $(LIST),--list); \
	missed=$$?; \
	[ -n "$$ONLY$$SIDE$$LIST" ] || $(MAKE) --silent bench-cluster ONLY=target || missed=1; \
	exit $$missed

bench-programs: toolchain
	@$(NEED) redis-tools valgrind python3-psycopg2 python3-redis python3-hiredis
	@tests/bench/install-postgresql.sh
	@$(MAKE) --silent $(LIBRARY) $(BENCH_CLIENT) $(WITHOUT_RULES)/enroll.so >&2

test-bench: $(LIBRARY) $(BENCH_CLIENT) $(WITHOUT_RULES)/enroll.so
	@$(NEED) python3
	@$(BENCH_PYTHON) tests/bench/controls.py $(BUILD)

$(BENCH_CLIENT): $(wildcard tests/bench/client/*.[ch])
	@$(NEED) $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(TEST_FLAGS) $(CFLAGS) -o $@ $(filter %.c,$^) $(SQLITE_LIBS) -lpq -lhiredis

# The baseline for empty rule tables: the same objects, with the ledger's two calls into the rules
# sent to stand-ins.
STAND_INS := -Dcatalog_sync=stand_in_sync -Drules_judge=stand_in_judge
RULE_CALLERS := ext/store/draft.c ext/engine/plan.c

$(WITHOUT_RULES)/enroll.so: $(OBJECTS) tests/bench/without_rules.c
	@mkdir -p $(@D)
	$(CC) $(EXT_FLAGS) -fPIC -fvisibility=hidden $(STAND_INS) $(CPPFLAGS) $(CFLAGS) $(SHARED) -o $@ \
	  tests/bench/without_rules.c $(RULE_CALLERS) \
	  $(filter-out $(RULE_CALLERS:%.c=$(BUILD)/%.o),$(OBJECTS))
