# shellcheck shell=bash
# What the tests of the recipes, reports and docs share: a folder laid out as the docs assume.

setup() {
  ROOT=$BATS_TEST_DIRNAME/../..
  if [[ ${DATA:-} && $DATA != /* ]]; then DATA=$ROOT/$DATA; fi
  cd "$BATS_TEST_TMPDIR" || return
  ln -s "$ROOT/sql" sql
  ln -s "$BUILD" build
  export LD_LIBRARY_PATH=$BUILD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} TZ=ICT-7
}

# Runs the arguments, or standard input, on term.db with the extension loaded.
sql() {
  sqlite3 -batch -init /dev/null -cmd '.load enroll' term.db "$@"
}

# Loads the file $2 by the recipe $1, into a sheet with the columns $3.
load_sheet() {
  sql "CREATE TEMP TABLE sheet(${3:-A,B,C,D,E,F,G,H,I,J,K})" ".import --csv '$2' sheet" \
    '.read sql/import/sheet.sql' ".read sql/import/$1.sql"
}

# Evens out what differs between releases of the shell: padding, and how an error is introduced.
even_out() {
  sed -E 's/^(Runtime error|Parse error|Error):? near line [0-9]+:/Error:/
          /^Error:/s/ \([0-9]+\)$//; s/\r$//; s/ +/ /g; s/^ //; s/ $//'
}

# Succeeds if the text $1 is the lines in the other arguments, or else on standard input.
same() {
  local actual=$1
  shift
  if (($#)); then printf '%s\n' "$@"; else cat; fi | even_out >expected.txt
  even_out <<<"$actual" | diff -u expected.txt -
}
