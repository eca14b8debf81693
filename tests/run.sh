#!/usr/bin/env bash
# usage: run.sh SUITE...
# Runs make targets that print TAP, and ends with one line that totals them. A suite that exits
# non-zero without reporting a failure, or that reports no test, counts as one failed test.
# A suite may carry variables for make: 'test DATA=folder'.
set -u

log=$(mktemp)
trap 'rm -f "$log"' EXIT
passed=0 failed=0 skipped=0

for suite; do
  echo "# $suite"
  read -ra arguments <<<"$suite"
  "${MAKE:-make}" -s --no-print-directory "${arguments[@]}" 2>&1 </dev/null | tee "$log"
  status=${PIPESTATUS[0]}
  good=$(grep -acE '^ok( |$)' "$log")
  bad=$(grep -acE '^not ok( |$)' "$log")
  skips=$(grep -aciE '^ok .*# skip' "$log")
  if ((bad == 0 && (status != 0 || good == 0))); then
    echo "not ok - $suite exited with status $status after $good tests"
    bad=1
  fi
  ((passed += good - skips, failed += bad, skipped += skips))
done

total="$passed passed, $failed failed"
((skipped == 0)) || total+=", $skipped skipped"
echo "$total"
((failed == 0))
