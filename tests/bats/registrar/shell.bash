# shellcheck shell=bash
# What the tests of the recipes, reports and docs share: a folder laid out as the docs assume.

setup() {
  ROOT=$BATS_TEST_DIRNAME/../..
  if [[ ${DATA:-} && $DATA != /* ]]; then DATA=$ROOT/$DATA; fi
  if [[ ${SHELL_FOLDER:-} ]]; then
    [[ -x $SHELL_FOLDER/sqlite3 ]] || skip 'this shell needs micromamba to install it'
    PATH=$SHELL_FOLDER:$PATH
  fi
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

# Loads the file $2 by the recipe $1 with no table made first. Other arguments run before the recipe.
load_file() {
  sql ".import --csv $2 enroll_sheet" '.read sql/import/sheet.sql' "${@:3}" ".read sql/import/$1.sql"
}

# The same for the lines on standard input.
load_lines() {
  cat >lines.csv
  load_file "$1" lines.csv "${@:2}"
}

# The statement that defines a mapping with the fields $1, from the view $2.
mapping() {
  echo "CREATE TEMP VIEW sheet_mapping AS SELECT $1 FROM ${2:-sheet_known}"
}

# Period n lasts from n + 6 o'clock for 50 minutes.
give_periods() {
  sql 'CREATE TABLE IF NOT EXISTS import_period(period INTEGER PRIMARY KEY, starts, ends)' \
    "INSERT INTO import_period SELECT value, printf('%02d:00', value + 6), printf('%02d:50', value + 6)
     FROM json_each('[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]')"
}

# Evens out what differs between releases of the shell: padding, and how an error is introduced.
even_out() {
  sed -E 's/^(Runtime error|Parse error|Error):? near line [0-9]+:/Error:/
          /^Error:/s/ \([0-9]+\)$//; s/\r$//; s/ +/ /g; s/^ //; s/ $//'
}

# Succeeds if the text $1 is the lines in the other arguments, or else on standard input.
same() {
  local actual=$1 expected=$BATS_TEST_TMPDIR/expected.txt
  shift
  if (($#)); then printf '%s\n' "$@"; else cat; fi | even_out >"$expected"
  even_out <<<"$actual" | diff -u "$expected" -
}
