#!/usr/bin/env bats
# Builds the extension for each platform, warnings as errors, and runs every .slt file on it.
# Needs PORTS, LIBRARY, DIST, SQLITE_SOURCE and UTHASH_H, as `make test-portability` sets them.

setup() {
  unset MAKEFLAGS MAKELEVEL WINEPREFIX
  cd "$BATS_TEST_DIRNAME/../.." || return
}

teardown() {
  # Wine's server outlives its last program by seconds, and writes to its folder meanwhile.
  [ -z "${WINEPREFIX:-}" ] || wineserver --wait
}

# Makes $OUT, with the runner and the library in it: build NAME [VARIABLE=VALUE...].
build() {
  OUT=$PORTS/$1
  shift
  make -s BUILD="$OUT" CFLAGS='-O2 -Werror' "$@" all "$OUT/slt"
}

# As `build`, with a compiler that cannot use this system's SQLite: cross_build NAME COMPILER.
cross_build() {
  local sqlite=$PORTS/$1/sqlite
  mkdir -p "$sqlite"
  cp -p "$SQLITE_SOURCE"/sqlite3{,ext}.h "$UTHASH_H" "$sqlite"
  [ "$sqlite/sqlite3.o" -nt "$SQLITE_SOURCE/sqlite3.c" ] ||
    "$2" -DSQLITE_ENABLE_FTS5 -c -o "$sqlite/sqlite3.o" "$SQLITE_SOURCE/sqlite3.c"
  build "$1" CC="$2" CPPFLAGS="-isystem $sqlite" SQLITE_LIBS="$sqlite/sqlite3.o -lm"
}

# Makes a library in the test's folder: build_amalgamation FILE COMPILER [FLAG...].
build_amalgamation() {
  "${@:2}" -Wall -Wextra -Werror -shared -fPIC -o "$BATS_TEST_TMPDIR/$1" "$DIST/enroll.c"
}

# Runs the suite, and passes on what it skipped: run_suite RUNNER... LIBRARY.
run_suite() {
  local files
  mapfile -t files < <(find tests/slt -name "*.slt" -not -path "*/include/*" | sort)
  run "$@" "${files[@]}" 3>&-
  grep -v '^ok' <<< "$output" || true
  [ "$status" = 0 ]
  [ "$(grep -c '^ok' <<< "$output")" -ge "${#files[@]}" ]
  grep -i '^ok.*# skip' <<< "$output" | sed 's/^/# /' >&3
}

# Runs the suite on a SQLite from conda-forge, with a library built for it and with the usual one.
run_on_conda_sqlite() {
  local sqlite=$PORTS/$1/sqlite
  [ -d "$sqlite" ] || skip "this SQLite comes from conda-forge, and micromamba is not installed"
  build "$1" CPPFLAGS="-isystem $sqlite/include" \
    SQLITE_LIBS="-L$sqlite/lib -Wl,-rpath,$sqlite/lib -lsqlite3"
  ldd "$OUT/slt" | grep -F "$sqlite/lib/libsqlite3"
  echo "# SQLite $("$sqlite/bin/sqlite3" :memory: 'SELECT sqlite_version()')" >&3
  run_suite "$OUT/slt" "$OUT/enroll.so"
  run_suite "$OUT/slt" "$LIBRARY"
}

@test "SQLite 3.34.0, the oldest supported" {
  run_on_conda_sqlite oldest
}

@test "the newest SQLite in conda-forge" {
  run_on_conda_sqlite newest
}

@test "gcc" {
  build gcc CC=gcc
  run_suite "$OUT/slt" "$OUT/enroll.so"
}

@test "clang, from the sources and from the amalgamation" {
  build clang CC=clang
  run_suite "$OUT/slt" "$OUT/enroll.so"
  build_amalgamation enroll.so clang
  run_suite "$OUT/slt" "$BATS_TEST_TMPDIR/enroll.so"
}

@test "musl" {
  cross_build musl musl-gcc
  run_suite "$OUT/slt" "$OUT/enroll.so"
}

@test "aarch64 under qemu-user" {
  cross_build aarch64 aarch64-linux-gnu-gcc
  run_suite qemu-aarch64 -L /usr/aarch64-linux-gnu "$OUT/slt" "$OUT/enroll.so"
}

@test "a Windows DLL from mingw-w64 under Wine, from the sources and from the amalgamation" {
  cross_build windows x86_64-w64-mingw32-gcc
  export TMPDIR=$BATS_TEST_TMPDIR WINEPREFIX=$BATS_TEST_TMPDIR/wine WINEDEBUG=-all
  export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' # no downloads, no desktop menus
  run_suite wine "$OUT/slt.exe" "$OUT/enroll.dll"
  build_amalgamation enroll.dll x86_64-w64-mingw32-gcc -isystem "$OUT/sqlite"
  run_suite wine "$OUT/slt.exe" "$BATS_TEST_TMPDIR/enroll.dll"
}

@test "macOS, only as a dry run: make builds a .dylib and installs it under /usr/local" {
  run make -n BUILD="$BATS_TEST_TMPDIR" TARGET=arm64-apple-darwin23 install
  [ "$status" = 0 ]
  grep -E -- '-dynamiclib .*/enroll\.dylib' <<< "$output"
  grep -E '^install .*/enroll\.dylib "/usr/local/lib"' <<< "$output"
}
