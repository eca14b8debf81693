# Installs the extension, and builds its packages into $(DIST). See docs/install.md.

# Bare `.load enroll` searches the loader's path, which on Linux leaves out /usr/local/lib.
PREFIX ?= $(if $(filter dylib,$(SUFFIX)),/usr/local,/usr)
LIBDIR ?= $(PREFIX)/lib
PYTHON ?= python3

SCRIPTS_DIR = $(DESTDIR)$(PREFIX)/share/enroll
DOCS_DIR = $(DESTDIR)$(PREFIX)/share/doc/sqlite-enroll
DIST := $(BUILD)/dist
STAGE := $(BUILD)/stage
STRIPPED := $(STAGE)/enroll.$(SUFFIX)
PYTHON_PACKAGE := $(STAGE)/sqlite_enroll
NOTICE := $(BUILD)/NOTICE
SYSTEM_HEADERS := $(BUILD)/system-headers
TARBALL := $(DIST)/enroll-$(VERSION).tar.gz
TARBALL_FILES := Makefile README.md CHANGELOG.md package.json pyproject.toml docs ext sql tests \
  .ci .clang-format .clang-tidy .gitignore
UTHASH = $(filter %/uthash.h,$(shell cat $(SYSTEM_HEADERS)))

.PHONY: install uninstall dist tarball amalgamation deb python-package wheel node-loader npm-tarball

# So that `sudo make install` builds nothing, and leaves no file of root's in the checkout.
all: $(NOTICE)

# Lists where the compiler finds its headers, or says what to install. pip and npm show this too.
$(OBJECTS): | $(SYSTEM_HEADERS)
$(SYSTEM_HEADERS):
	@mkdir -p $(@D)
	@$(CC) $(CPPFLAGS) -M -include sqlite3ext.h -include uthash.h -x c /dev/null > $@ || { \
	  echo 'Building enroll needs a C compiler and the headers of SQLite and uthash. Install them:'; \
	  echo '  Debian, Ubuntu: sudo apt-get install gcc libc6-dev libsqlite3-dev uthash-dev'; \
	  echo '  Elsewhere: see docs/install.md. CPPFLAGS=-IFOLDER names a folder that has them.'; \
	  exit 1; } >&2

# The library contains uthash, whose licence is the first comment of its header.
$(NOTICE): $(SYSTEM_HEADERS)
	@echo 'enroll contains uthash, which comes with this notice.' > $@
	@sed -e '/^\*\//,$$d' -e 's|^/\*||' $(UTHASH) >> $@

install: all
	umask 022 && mkdir -p "$(DESTDIR)$(LIBDIR)" "$(DESTDIR)$(PREFIX)/include" \
	  "$(SCRIPTS_DIR)" "$(DOCS_DIR)"
	install -m 644 $(LIBRARY) "$(DESTDIR)$(LIBDIR)"
	install -m 644 ext/enroll.h "$(DESTDIR)$(PREFIX)/include"
	cp -R sql/. "$(SCRIPTS_DIR)"
	cp -R $(NOTICE) CHANGELOG.md docs/. "$(DOCS_DIR)"
	chmod -R u=rwX,go=rX "$(SCRIPTS_DIR)" "$(DOCS_DIR)"

uninstall:
	rm -f "$(DESTDIR)$(LIBDIR)/enroll.$(SUFFIX)" "$(DESTDIR)$(PREFIX)/include/enroll.h"
	rm -rf "$(SCRIPTS_DIR)" "$(DOCS_DIR)"

dist: tarball amalgamation deb wheel npm-tarball

$(DIST) $(STAGE):
	mkdir -p $@

$(STRIPPED): $(LIBRARY) | $(STAGE)
	strip -x -o $@ $<

tarball: | $(DIST)
	tar -czf $(TARBALL) --sort=name --owner=0 --group=0 --exclude=__pycache__ \
	  --exclude=node_modules --transform='s|^|enroll-$(VERSION)/|S' $(wildcard $(TARBALL_FILES))

amalgamation: $(DIST)/enroll.c $(DIST)/enroll.h

# The library changes whenever a source or a header does.
$(DIST)/enroll.c: ext/packages/amalgamate.awk $(LIBRARY) $(SYSTEM_HEADERS) | $(DIST)
	awk -f $< -v version=$(VERSION) -v headers='ext $(BUILD) $(dir $(UTHASH))' \
	  $(SOURCES:ext/%=%) > $@

$(DIST)/enroll.h: ext/enroll.h | $(DIST)
	cp $< $@

deb: all | $(DIST)
	@$(NEED) dpkg-dev
	rm -rf $(STAGE)/debian
	$(MAKE) install DESTDIR=$(STAGE)/debian/sqlite-enroll PREFIX=/usr LIBDIR=/usr/lib
	ext/packages/deb.sh $(VERSION) $(STAGE) $(DIST)

$(STAGE)/outcomes.%: ext/packages/outcomes.sh ext/rules/outcome.c | $(STAGE)
	$^ $* > $@

# The package as it is imported.
python-package: $(STRIPPED) $(STAGE)/outcomes.py
	rm -rf $(PYTHON_PACKAGE)
	cp -R ext/packages/python/sqlite_enroll $(PYTHON_PACKAGE)
	cp $^ $(PYTHON_PACKAGE)

wheel: python-package $(NOTICE) | $(DIST)
	"$(PYTHON)" ext/packages/python/pack_wheel.py $(VERSION) $(PYTHON_PACKAGE) $(NOTICE) $(DIST)

# What package.json publishes. npm builds it when it installs from a git URL.
node-loader: $(STRIPPED) $(NOTICE) $(STAGE)/outcomes.cjs $(STAGE)/outcomes.d.cts
	mkdir -p $(BUILD)/node
	cp ext/packages/node/* $^ $(BUILD)/node

npm-tarball: node-loader | $(DIST)
	@command -v npm > /dev/null || $(NEED) npm
	rm -rf $(STAGE)/npm
	mkdir -p $(STAGE)/npm/build
	cp -R $(BUILD)/node $(STAGE)/npm/build
	cp package.json $(STAGE)/npm
	cd $(STAGE)/npm && npm pkg delete scripts && npm pkg set version=$(VERSION) \
	  "os[]=$$(node -p process.platform)" "cpu[]=$$(node -p process.arch)" \
	  $(if $(findstring linux,$(TARGET)),"libc[]=$(if $(findstring musl,$(TARGET)),musl,glibc)")
	npm pack --loglevel=warn --pack-destination $(DIST) $(abspath $(STAGE)/npm)
