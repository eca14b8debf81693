# The packages, their clients, the example in each language, and the tools that read `seats`.

HOSTS := $(BUILD)/hosts
EXAMPLES := tests/hosts/examples
NODE_MODULES := $(HOSTS)/node/node_modules
JDBC := /usr/share/java/sqlite-jdbc.jar

.PHONY: test-packages test-languages test-clients test-tools lint-python-types lint-node \
  lint-examples installed-loaders
FULL_SUITES += test-packages test-languages test-clients test-tools
LINTS += lint-python-types lint-node lint-examples

# Installs the conda-forge packages $2 into the folder $1, if micromamba is here to do it.
conda_install = if command -v micromamba > /dev/null && [ ! -d $1/bin ]; then \
  micromamba create -q -y -p $(abspath $1) --override-channels -c conda-forge $2 || \
  { rm -rf $1; exit 1; }; fi

# better-sqlite3 is compiled, unoptimised to save minutes, so that it needs only the npm registry.
$(NODE_MODULES)/.package-lock.json: tests/hosts/package.json
	@command -v npm > /dev/null || $(NEED) npm
	@$(NEED) g++ python3
	install -D -m 644 $< $(HOSTS)/node/package.json
	cd $(HOSTS)/node && CFLAGS=-O0 CXXFLAGS=-O0 npm_config_build_from_source=true \
	  npm install --loglevel=error
	touch $@

test-packages: tarball $(NODE_MODULES)/.package-lock.json
	@$(NEED) bats binutils git lintian python3-pip python3-venv python3-wheel
	@TARBALL='$(abspath $(TARBALL))' VERSION=$(VERSION) NODE_MODULES='$(abspath $(NODE_MODULES))' \
	  bats --tap tests/hosts/packages.bats

test-clients: wheel npm-tarball $(NODE_MODULES)/.package-lock.json
	@$(NEED) bats python3-pip python3-venv python3-apsw python3-django python3-sqlalchemy
	@$(call conda_install,$(HOSTS)/newest,django sqlalchemy pip nodejs)
	@WHEEL="$$(echo '$(abspath $(DIST))'/sqlite_enroll-$(VERSION)-*.whl)" \
	  NPM_TARBALL='$(abspath $(DIST))/sqlite-enroll-$(VERSION).tgz' \
	  NODE_MODULES='$(abspath $(NODE_MODULES))' NEWEST='$(abspath $(HOSTS))/newest' \
	  bats --tap tests/hosts/clients.bats

test-tools: $(LIBRARY)
	@$(NEED) bats sqlite-utils
	@$(call conda_install,$(HOSTS)/datasette,datasette)
	@LIBRARY='$(abspath $(LIBRARY))' DATASETTE='$(abspath $(HOSTS))/datasette/bin/datasette' \
	  bats --tap tests/hosts/tools.bats

$(HOSTS)/register-c: $(EXAMPLES)/register.c $(DIST)/enroll.c $(DIST)/enroll.h
	@mkdir -p $(@D)
	$(CC) -DSQLITE_CORE -I$(DIST) $(filter %.c,$^) -lsqlite3 -pthread -o $@

$(HOSTS)/register-go: $(EXAMPLES)/register.go
	@$(NEED) golang-go golang-github-mattn-go-sqlite3-dev
	$(GO) build -o $@ $<

$(HOSTS)/Register.class: $(EXAMPLES)/Register.java
	@$(NEED) default-jdk-headless libxerial-sqlite-jdbc-java
	javac -Xlint:all,-path -Werror -cp $(JDBC) -d $(@D) $<

# The Python and npm packages, unpacked where the examples find them.
installed-loaders: wheel npm-tarball $(NODE_MODULES)/.package-lock.json
	rm -rf $(HOSTS)/python $(NODE_MODULES)/sqlite-enroll
	$(PYTHON) -m zipfile -e $(DIST)/sqlite_enroll-$(VERSION)-*.whl $(HOSTS)/python
	tar -xzf $(DIST)/sqlite-enroll-$(VERSION).tgz -C $(NODE_MODULES) \
	  --transform='s/^package/sqlite-enroll/'
	cp $(EXAMPLES)/register.mjs $(HOSTS)/node

test-languages: $(HOSTS)/register-c $(HOSTS)/register-go $(HOSTS)/Register.class installed-loaders
	@$(NEED) python3-apsw php-cli php-sqlite3 ruby ruby-sqlite3 libxerial-sqlite-jdbc-java strace
	@timeout 600 /usr/bin/python3 -B tests/hosts/test_examples.py $(BUILD)

# The packages are checked as they are built, with their generated modules.
lint-python-types: python-package
	@$(NEED) mypy python3-apsw
	@/usr/bin/python3 -m mypy --config-file=tests/hosts/mypy.ini --cache-dir=$(HOSTS)/mypy \
	  $(PYTHON_PACKAGE) $(wildcard ext/packages/python/*.py) $(call project_files,'tests/hosts/*.py')

lint-node: node-loader $(NODE_MODULES)/.package-lock.json
	@$(NODE_MODULES)/.bin/oxlint --deny-warnings --deny suspicious --format unix \
	  $(call project_files,'ext/packages/node/*' 'tests/hosts/*.?js' 'tests/hosts/*.ts')
	@$(NODE_MODULES)/.bin/tsc --noEmit --strict --checkJs --module node16 --noUnusedLocals \
	  --noUnusedParameters --noImplicitReturns --typeRoots $(NODE_MODULES)/@types --types node \
	  $(BUILD)/node/*.?[jt]s

# Java's warnings are errors when it is compiled.
lint-examples: $(HOSTS)/register-go $(HOSTS)/Register.class
	@$(NEED) php-cli ruby
	@$(GO) vet $(EXAMPLES)/register.go
	@gofmt $(EXAMPLES)/register.go | diff $(EXAMPLES)/register.go -
	@php -l $(EXAMPLES)/register.php > /dev/null
	@! ruby -wc $(EXAMPLES)/register.rb 2>&1 | grep -vx 'Syntax OK'
