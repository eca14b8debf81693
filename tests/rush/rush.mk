# Rush mode. `make test-rush STORY='*killed*'` plays the stories whose names match.

STORY ?= *
RUSH_TESTS := $(filter-out %/queue_threads.c,$(wildcard tests/rush/*.c)) tests/support/support.c
RUSH_FLAGS := $(EXT_FLAGS) -Itests -D_DEFAULT_SOURCE -DSQLITE_CORE -pthread -g
RUSH_WRAPS := $(shell sed -n 's/^WRAP[A-Z_]*.\([a-z_]*\).*/-Wl,--wrap=\1/p' tests/rush/points.c)

.PHONY: test-rush test-rush-long test-rush-races
ifneq (,$(findstring linux,$(TARGET)))
  QUICK_SUITES += test-rush
  FULL_SUITES += test-rush-long test-rush-races
endif
TIDY_FLAGS += -D_DEFAULT_SOURCE=

# The extension is linked in, without link-time optimisation, so --wrap reaches between its files.
# $1 is the folder under $(BUILD), and $2 the compiler's flags.
define rush_build
$(BUILD)/$1/%.o: %.c | $(EMBEDDED)
	@mkdir -p $$(@D)
	$$(CC) $$(RUSH_FLAGS) $2 -MMD -MP $$(CPPFLAGS) -c -o $$@ $$<

$(BUILD)/$1/stories: $(patsubst %.c,$(BUILD)/$1/%.o,$(SOURCES) $(RUSH_TESTS))
	$$(CC) -pthread $2 $$(LDFLAGS) $$(RUSH_WRAPS) -o $$@ $$^ $$(SQLITE_LIBS)

-include $(patsubst %.c,$(BUILD)/$1/%.d,$(SOURCES) $(wildcard tests/rush/*.c))
endef

$(eval $(call rush_build,rush,-O0))
$(eval $(call rush_build,rush-races,-O1 -fsanitize=thread))

$(BUILD)/rush-races/queue_threads: $(addprefix $(BUILD)/rush-races/,\
    tests/rush/queue_threads.o tests/support/support.o $(SOURCES:.c=.o))
	$(CC) -pthread -fsanitize=thread $(LDFLAGS) -o $@ $^ $(SQLITE_LIBS)

test-rush: $(BUILD)/rush/stories
	@$< quick '$(STORY)'

test-rush-long: $(BUILD)/rush/stories
	@$< long '$(STORY)'

test-rush-races: $(BUILD)/rush-races/queue_threads $(BUILD)/rush-races/stories
	@$<
	@$(BUILD)/rush-races/stories threads '$(STORY)'
