#!/usr/bin/env bats
# The typed clients and the frameworks, each on a built package that is installed outside the
# checkout. Needs WHEEL, NPM_TARBALL, NODE_MODULES and NEWEST, as `make test-clients` sets them.

setup() {
  unset LD_LIBRARY_PATH PYTHONPATH
  cd "$BATS_TEST_TMPDIR" || return
  cp -R "$BATS_TEST_DIRNAME"/{clients/*,examples/*,desks.py} .
}

needs_newest() {
  [ -d "$NEWEST/bin" ] || skip "it comes from conda-forge, and micromamba is not installed"
}

# Installs the wheel beside the libraries of a Python, as ./venv.
install_wheel() {
  "$1" -m venv --without-pip --system-site-packages venv
  "$1" -m pip --python venv/bin/python install -q --no-index --no-cache-dir "$WHEEL"
}

on_debian() {
  install_wheel /usr/bin/python3
  timeout 300 venv/bin/python "$@"
}

on_newest() {
  needs_newest
  install_wheel "$NEWEST/bin/python"
  timeout 300 venv/bin/python "$@"
}

check_node_client() {
  mkdir node_modules
  tar -xzf "$NPM_TARBALL" -C node_modules --transform='s/^package/sqlite-enroll/'
  ln -s "$NODE_MODULES/better-sqlite3" node_modules
  "$1" check_client.mjs "$2"
}

@test "Python client: on sqlite3 and APSW" {
  on_debian check_client.py "$BATS_TEST_DIRNAME/../../ext/rules/outcome.h"
}

@test "Node client: on better-sqlite3" {
  check_node_client node better-sqlite3
}

@test "Node client: on the newest node:sqlite" {
  needs_newest
  check_node_client "$NEWEST/bin/node" node:sqlite
}

@test "Debian's SQLAlchemy: transactions and the client" { on_debian check_sqlalchemy.py; }
@test "newest SQLAlchemy: transactions and the client" { on_newest check_sqlalchemy.py; }
@test "Debian's Django: transactions, the client and the models" { on_debian check_django.py; }
@test "newest Django: transactions, the client and the models" { on_newest check_django.py; }

@test "Debian's SQLAlchemy: the program races, and rolls a seat back" {
  on_debian check_projects.py -k sqlalchemy
}

@test "newest SQLAlchemy: the program races, and rolls a seat back" {
  on_newest check_projects.py -k sqlalchemy
}

@test "Debian's Django: the project races, rolls a seat back, and migrates" {
  on_debian check_projects.py -k django
}

@test "newest Django: the project races, rolls a seat back, and migrates" {
  on_newest check_projects.py -k django
}
