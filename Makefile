# Builds the extension. Tests, benchmarks and packages keep their rules in a .mk file beside them.

BUILD ?= build
CFLAGS ?= -O2 -g -flto=auto
VERSION := $(shell sed -n 's/^\#define ENROLL_VERSION "\(.*\)"/\1/p' ext/enroll.h)
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla

TARGET := $(shell $(CC) -dumpmachine 2>/dev/null)
ifneq (,$(findstring mingw,$(TARGET)))
  SUFFIX := dll
  SHARED := -shared -static-libgcc
else ifneq (,$(findstring darwin,$(TARGET)))
  SUFFIX := dylib
  SHARED := -dynamiclib
else
  SUFFIX := so
  SHARED := -shared -pthread -Wl,-z,defs
endif

LIBRARY := $(BUILD)/enroll.$(SUFFIX)
# From the top down: a folder includes only those after it.
LAYERS := api rush batch admin audit engine store rules values db
SOURCES := $(sort $(wildcard $(addprefix ext/,$(LAYERS:%=%/*.c) *.c)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
EMBEDDED := $(BUILD)/embedded_sql.h
EXT_FLAGS := -std=c11 -D_XOPEN_SOURCE=700 -Iext -I$(BUILD) $(WARNINGS)

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(LIBRARY)

$(LIBRARY): $(OBJECTS)
	$(CC) $(CFLAGS) $(SHARED) $(LDFLAGS) -o $@ $^

$(BUILD)/ext/%.o: ext/%.c | $(EMBEDDED)
	@mkdir -p $(@D)
	$(CC) $(EXT_FLAGS) -fPIC -fvisibility=hidden -MMD -MP $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(EMBEDDED): ext/embed.sh $(filter-out %/base.sql,$(sort $(wildcard sql/schema/*.sql)))
	@mkdir -p $(@D)
	$^ > $@

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
include $(wildcard tests/*.mk) $(sort $(wildcard tests/*/*.mk ext/*/*.mk))
