#!/usr/bin/env bash
# usage: mutants.sh FOLDER PATTERN [SUITE...]
# Makes each break of breaks*.txt whose name matches, alone, in a copy of the project in FOLDER, and
# passes if one of the suites then fails. With no suite, it only checks that the breaks still apply.
set -euo pipefail

copy=$(realpath -m "$1") pattern=$2
shift 2
suites=("$@")
declare -A patience
tried=0 failed=0

# A suite that is cut short leaves its files behind.
TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT

make_copy() {
  rm -rf "$copy"
  mkdir -p "$copy"
  cp -R Makefile ./*.md docs ext sql tests "$copy"
}

# make_there SECONDS TARGET
make_there() {
  timeout "$1" "${MAKE:-make}" -s -C "$copy" BUILD=build CFLAGS=-O0 "$2" 2>&1 </dev/null
}

# A suite that fails anyway would seem to notice every break.
check_unbroken() {
  for suite in "${suites[@]}"; do
    SECONDS=0
    make_there 0 "$suite" >"$copy/log" || {
      cat "$copy/log"
      echo "Bail out! $suite fails with nothing broken"
      exit 1
    }
    patience[$suite]=$((60 + 5 * SECONDS))
  done
}

# substitute FILE OLD NEW
substitute() {
  local text
  text=$(<"$1")
  [[ $text == *"$2"* && $text != *"$2"*"$2"* ]] || return
  printf '%s\n' "${text/"$2"/"$3"}" >"$1"
}

# Prints the first test that fails. Closing the pipe then ends its suite.
first_failure() {
  for suite in "${suites[@]}"; do
    make_there "${patience[$suite]}" "$suite" | tee "$copy/log" |
      sed -n '/^not ok/{s/^not ok[ 0-9-]*//p;q1}' >"$copy/failure" && continue
    local status=${PIPESTATUS[0]} test
    test=$(<"$copy/failure")
    echo "$suite: ${test:-exit status $status}"
    return
  done
  return 1
}

# judge FILE OLD NEW: prints what became of the break.
judge() {
  substitute "$copy/ext/$1" "$2" "$3" || { echo "not exactly once in ext/$1: $2" && return 1; }
  ((${#suites[@]})) || { echo applies && return; }
  make_there 0 all >"$copy/log" || { echo 'does not compile' && return 1; }
  first_failure || { echo survived && return 1; }
}

make_copy
check_unbroken
while read -r file name && read -r minus old && read -r plus new; do
  [[ $minus$plus == -+ ]] || { echo "Bail out! '$name' needs a - line and a + line" && exit 1; }
  # shellcheck disable=SC2053 # it is a pattern
  [[ $name == $pattern ]] || continue
  cp "$copy/ext/$file" "$copy/unbroken"
  verdict=ok
  fate=$(judge "$file" "$old" "$new") || verdict='not ok' failed=$((failed + 1))
  cp "$copy/unbroken" "$copy/ext/$file"
  echo "$verdict - $name ($fate)"
  tried=$((tried + 1))
done < <(grep -hv '^#\|^$' tests/strength/breaks*.txt)
echo "# $tried breaks, $failed not ok"
((tried > 0 && failed == 0))
