#!/usr/bin/env bats
# Every sql block of a page runs, in order, in one shell on a fresh database. It must print the text
# block that follows it, or nothing when there is none.

load registrar/shell

check_page() {
  rm -f page.sql page.txt term.db
  awk -f "$BATS_TEST_DIRNAME/registrar/blocks.awk" "$1"
  [ -s page.sql ] || return
  same "$(sql <page.sql 2>&1)" <page.txt
}

# Checks a page made of the arguments, with ~ for the backquotes.
check_lines() {
  printf '%s\n' "$@" | tr '~' '`' >page.md
  check_page page.md
}

@test "docs: the README" { check_page "$ROOT/README.md"; }
@test "docs: the guide" { check_page "$ROOT/docs/guide.md"; }
@test "docs: the Vietnamese quick start" { check_page "$ROOT/docs/bat-dau.md"; }
@test "docs: importing" { check_page "$ROOT/docs/import.md"; }
@test "docs: reports" { check_page "$ROOT/docs/reports.md"; }

@test "docs: a wrong or missing output, an error and a page without SQL all fail" {
  bats_require_minimum_version 1.5.0
  check_lines '~~~sql' 'SELECT 1;' '~~~' '' '~~~text' 1 '~~~'
  run ! check_lines '~~~sql' 'SELECT 1;' '~~~' '~~~text' 2 '~~~'
  run ! check_lines '~~~sql' 'SELECT 1;' '~~~'
  run ! check_lines '~~~sql' 'SELECT 1;' '~~~' 'Prose.' '~~~text' 1 '~~~'
  run ! check_lines '~~~sql' 'DELETE FROM nowhere;' '~~~'
  run ! check_lines 'Prose.'
}
