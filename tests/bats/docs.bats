#!/usr/bin/env bats
# Every sql block of a page runs, in order, in one shell on a fresh database. It must print the text
# block that follows it, or nothing when there is none. A block fenced "sql illustration" is not run.
# `make test-bats BATS=tests/bats/docs.bats PAGES=docs/guide.md` runs one page.

load registrar/shell

# Runs the page in an empty folder, with the checkout's scripts in place of the installed ones.
check_page() (
  cd "$(mktemp -d page.XXXXXX)" || return
  ln -s "$ROOT/sql" installed
  awk -f "$BATS_TEST_DIRNAME/registrar/blocks.awk" "$1"
  [ -s page.sql ] || return
  same "$(sed 's|/usr/share/enroll/|installed/|g' page.sql | sql 2>&1)" <page.txt
)

# Checks a page made of the arguments, with ~ for the backquotes.
check_lines() {
  printf '%s\n' "$@" | tr '~' '`' >page.md
  check_page "$PWD/page.md"
}

@test "docs: every page prints what it shows" {
  local page pages failed=0
  pages=${PAGES:-$(cd "$ROOT" && grep -lx '```sql' README.md docs/*.md)}
  for page in $pages; do
    check_page "$ROOT/$page" || { echo "^ in $page" && failed=1; }
  done
  [ "$failed" = 0 ]
}

@test "docs: a wrong or missing output, an error and a page without SQL all fail" {
  bats_require_minimum_version 1.5.0
  check_lines '~~~sql' 'SELECT 1;' '~~~' '' '~~~text' 1 '~~~'
  run ! check_lines '~~~sql' 'SELECT 1;' '~~~' '~~~text' 2 '~~~'
  run ! check_lines '~~~sql' 'SELECT 1;' '~~~'
  run ! check_lines '~~~sql' 'SELECT 1;' '~~~' 'Prose.' '~~~text' 1 '~~~'
  run ! check_lines '~~~sql' 'DELETE FROM nowhere;' '~~~'
  run ! check_lines 'Prose.'
}

# The page without its fenced blocks.
prose() { awk '/^```/ { fenced = !fenced } !fenced' "$1"; }

# The anchor that GitHub gives each heading of the page.
anchors() {
  prose "$1" | LC_ALL=C.UTF-8 sed -nE '/^#+ /{s/^#+ //; s/[^[:alnum:]_ -]//g; s/ /-/g; s/.*/\L&/p}'
}

# Prints each relative link of the pages that leads nowhere.
broken_links() {
  local page link file
  for page; do
    prose "$page" | grep -oP '\]\(\K(?!https?:)[^)]+' | while read -r link; do
      file=${link%%#*}
      if [[ $file ]]; then file=$(dirname "$page")/$file; else file=$page; fi
      if [[ ! -e $file ]] || { [[ $link == *#* ]] && ! anchors "$file" | grep -qxF -- "${link#*#}"; }; then
        echo "$page: $link"
      fi
    done
  done
}

@test "docs: every link and anchor leads somewhere" {
  cd "$ROOT"
  same "$(broken_links README.md CHANGELOG.md docs/*.md)" ''
}

@test "docs: a link to a missing file or heading is found" {
  printf '%s\n' '# Bắt Đầu, now' '[a](#bắt-đầu-now) [b](page.md#later) [c](gone.md) [d](page.md)' >page.md
  same "$(broken_links page.md)" 'page.md: page.md#later' 'page.md: gone.md'
}
