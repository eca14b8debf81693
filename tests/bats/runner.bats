#!/usr/bin/env bats
# The test tools themselves must be able to fail.

# Runs the records given as arguments, each with \n for its line ends, without the extension.
slt() {
  printf 'connection plain\n%b\n\n' "$@" >"$BATS_TEST_TMPDIR/case.slt"
  "$BUILD/slt" "$LIBRARY" "$BATS_TEST_TMPDIR/case.slt"
}

# Succeeds if the runner finds the pattern $1 in the message "no such table: $2".
error_matches() {
  slt "statement error $1\nSELECT * FROM \"$2\""
}

# Totals suites whose recipes are the arguments.
total() {
  cd "$BATS_TEST_TMPDIR" || return
  local suites=()
  for recipe; do
    suites+=("suite${#suites[@]}")
    printf '%s:\n\t@%s\n' "${suites[-1]}" "$recipe"
  done >Makefile
  MAKEFLAGS='' "$BATS_TEST_DIRNAME/../run.sh" "${suites[@]}"
}

@test "slt: right expectations pass" {
  slt 'statement ok\nCREATE TABLE t(a, b)' \
    "statement count 2\nINSERT INTO t VALUES ('đủ', NULL), ('a', '')" \
    'query TT rowsort\nSELECT * FROM t\n----\na   (empty)\nđủ NULL' \
    'query I\nSELECT 1 WHERE 0\n----'
}

@test "slt: a wrong row fails with file, line, expected and actual" {
  run slt 'statement ok\nSELECT 1' 'query I\nSELECT 40 + 2\n----\n41'
  [ "$status" = 1 ]
  [[ $output == *case.slt:6:*expected:*41*actual:*42*"not ok"* ]]
}

@test "slt: every other kind of wrong expectation fails" {
  for record in 'statement ok\nSELEC' 'statement error\nSELECT 1' 'statement error busy\nSELEC' \
    'statement count 1\nSELECT 1' 'query I\nSELECT 1\n----' 'query I\nSELECT 1\n----\n1\n1' \
    'query I\nSELECT 1, 2\n----\n1 2' 'query I\nVALUES (2), (1)\n----\n1\n2' 'statement ok' \
    'statement ok\nSELECT 1\n----\n2' 'statment ok\nSELECT 1' 'include missing.slt' '# empty'; do
    run slt "$record"
    [[ $status == 1 && $output == *"not ok"* ]] || { echo "passed: $record" && false; }
  done
}

@test "slt: error patterns are regular expressions over the message and the code" {
  for pattern in '^no such' 'ab+c' 'x?abb' '(x|a)(bb)*c' 'nothing|[a-c]+\\d \\(SQLITE_ERROR\\)$'; do
    error_matches "$pattern" abbc7
  done
  for pattern in '^such' 'ab?c' 'ax+b' '(x|y)bb' 'bc[^0-9]' 'abb$' 'a\\.b' 'SQLITE_BUSY'; do
    run error_matches "$pattern" abbc7
    [ "$status" = 1 ]
  done
}

@test "slt: a skipped record is reported, and only that record is skipped" {
  run slt 'onlyif sqlite>=3.999\nstatement ok\nSELEC' 'onlyif sqlite>=3.34\nstatement ok\nSELECT 1'
  [ "$status" = 0 ]
  [[ $output == *"# SKIP"*"(1 records)" ]]
}

@test "the total counts passes and skips" {
  run total 'echo ok - a; echo "ok - b # SKIP why"' 'echo ok 1 c'
  [[ $status == 0 && ${lines[-1]} == "2 passed, 0 failed, 1 skipped" ]]
}

@test "the total counts a failure, a crash and a silent suite as failed" {
  run total 'echo not ok - a' 'echo ok - b; false' true
  [[ $status == 1 && ${lines[-1]} == "1 passed, 3 failed" ]]
}
