#!/usr/bin/env bats
# Installs each package in a clean folder, deletes the checkout it came from, and runs the last-seat
# race on it. Needs TARBALL, VERSION and NODE_MODULES, as `make test-packages` sets them.

bats_require_minimum_version 1.5.0

# Builds the packages in a checkout that is gone before the first test.
setup_file() {
  unset LD_LIBRARY_PATH PYTHONPATH MAKEFLAGS MAKELEVEL BUILD
  cd "$BATS_FILE_TMPDIR" || return
  check_out
  make -s -C checkout dist
  mv checkout/build/dist .
  rm -rf checkout
}

setup() {
  export CFLAGS=-O0 # for the installs that compile
  cd "$BATS_TEST_TMPDIR" || return
  cp -R "$BATS_FILE_TMPDIR/dist" .
  cp -R "$BATS_TEST_DIRNAME"/{examples/*,loaders/*,*.sh,desks.py,last_seat.py} .
}

# Unpacks the source tarball as ./checkout, a git repository.
check_out() {
  tar -xzf "$TARBALL"
  mv "enroll-$VERSION" checkout
  git -C checkout init -q
  git -C checkout add .
  git -C checkout -c user.name=test -c user.email=test@example.invalid commit -qm Source
}

# Races with nothing left of the checkout or the packages: last_seat_race LIBRARY COMMAND...
# $SYSTEM, if set, runs the race.
last_seat_race() {
  rm -rf checkout dist
  ${SYSTEM:+"$SYSTEM"} /usr/bin/python3 last_seat.py "$@"
}

# Sets $SYSTEM to a command that runs others on a private copy of this system, without enroll.
private_system() {
  SYSTEM=./private_system.sh
  "$SYSTEM" true || skip "installing system-wide needs root and an overlay mount"
  "$SYSTEM" rm -f /usr/lib/enroll.so
  bare_load_fails
}

bare_load_fails() {
  run ! "$SYSTEM" sqlite3 :memory: '.load enroll'
  [[ $output == *"No such file"* ]]
}

pip_install() {
  /usr/bin/python3 -m venv --without-pip venv
  ${SYSTEM:+"$SYSTEM"} /usr/bin/python3 -m pip --python venv/bin/python install -q --no-index \
    --no-cache-dir "$1"
}

npm_install() {
  echo '{"private": true}' > package.json
  ${SYSTEM:+"$SYSTEM"} npm install --offline --cache npm-cache --loglevel=error "$1"
}

pip_install_and_race() {
  pip_install "$1"
  last_seat_race venv/lib/python*/site-packages/sqlite_enroll/enroll.so venv/bin/python register.py
  venv/bin/python check_loader.py "$VERSION"
  grep -q 'Troy D. Hanson' venv/lib/python*/site-packages/sqlite_enroll-*.dist-info/NOTICE
}

npm_install_and_race() {
  npm_install "$1"
  ln -s "$NODE_MODULES/better-sqlite3" node_modules
  last_seat_race node_modules/sqlite-enroll/build/node/enroll node register.mjs
  node check_loader.cjs "$VERSION"
  grep -q 'Troy D. Hanson' node_modules/sqlite-enroll/build/node/NOTICE
}

@test "make install from the source tarball gives a bare .load enroll" {
  private_system
  check_out
  "$SYSTEM" make -s -C checkout install
  last_seat_race enroll ./shell_desk.sh
}

@test "make install obeys DESTDIR and PREFIX, and uninstall removes only its files" {
  local where=(DESTDIR="$PWD/a root" PREFIX=/opt/school) prefix="a root/opt/school"
  check_out
  mkdir -p "$prefix/lib"
  touch "$prefix/lib/other.so"
  make -s -C checkout
  find checkout > built
  (umask 077 && make -s -C checkout install "${where[@]}")
  find checkout | diff built -
  [ "$(sqlite3 :memory: ".load '$prefix/lib/enroll'" 'SELECT enroll_version()')" = "$VERSION" ]
  cmp checkout/ext/enroll.h "$prefix/include/enroll.h"
  diff -r checkout/sql "$prefix/share/enroll"
  diff -r -x NOTICE -x CHANGELOG.md checkout/docs "$prefix/share/doc/sqlite-enroll"
  [ -z "$(find "a root" ! -perm -o=r)" ]
  make -s -C checkout uninstall "${where[@]}"
  [ "$(find "a root" -type f -o -name '*enroll*')" = "$prefix/lib/other.so" ]
}

@test "the Debian package gives a bare .load enroll until it is removed" {
  private_system
  "$SYSTEM" dpkg --install dist/sqlite-enroll_"$VERSION"_*.deb
  last_seat_race enroll ./shell_desk.sh
  "$SYSTEM" grep -q 'Troy D. Hanson' /usr/share/doc/sqlite-enroll/copyright
  "$SYSTEM" dpkg --remove sqlite-enroll
  bare_load_fails
}

@test "the Debian package passes lintian" {
  lintian --allow-root --fail-on error,warning dist/sqlite-enroll_"$VERSION"_*.deb
}

@test "the amalgamation links statically, needs no uthash and exports one name" {
  cp dist/enroll.[ch] .
  cc -std=c11 -Wall -Wextra -Werror -DSQLITE_CORE -MD -c enroll.c
  run ! grep uthash enroll.d
  grep -q 'Troy D. Hanson' enroll.c
  [ "$(nm --defined-only --extern-only --just-symbols enroll.o)" = sqlite3_enroll_init ]
  cc register.c enroll.o -lsqlite3 -pthread -o register
  cc -shared -fPIC enroll.c -o enroll.so
  last_seat_race ./enroll ./register
}

@test "pip installs the wheel" {
  /usr/bin/python3 -m wheel unpack --dest verified dist/*.whl # unlike pip, it checks the hashes
  pip_install_and_race dist/sqlite_enroll-"$VERSION"-*.whl
}

@test "pip installs from a git URL" {
  check_out
  pip_install_and_race "git+file://$PWD/checkout"
}

@test "npm installs the tarball, with types for both kinds of module" {
  npm_install_and_race "./dist/sqlite-enroll-$VERSION.tgz"
  [ "$(node -p 'require("sqlite-enroll/package.json").version')" = "$VERSION" ]
  [ "$(node -p 'require("sqlite-enroll/package.json").libc.join()')" = glibc ]
  ln -s "$NODE_MODULES/@types" node_modules
  cp typed.ts typed.mts
  cp typed.ts typed.cts
  "$NODE_MODULES/.bin/tsc" --strict --noEmit --module node16 typed.mts typed.cts
}

@test "npm installs from a git URL" {
  check_out
  npm_install_and_race "git+file://$PWD/checkout"
}

@test "without uthash, make, pip and npm each say what to install" {
  local advice='apt-get install gcc libc6-dev libsqlite3-dev uthash-dev'
  private_system
  "$SYSTEM" rm /usr/include/uthash.h
  check_out
  run ! "$SYSTEM" make -C checkout
  [[ $output == *"$advice"* ]]
  run ! pip_install "git+file://$PWD/checkout"
  [[ $output == *"$advice"* ]]
  run ! npm_install "git+file://$PWD/checkout"
  [[ $output == *"$advice"* ]]
}
