#!/bin/sh
# usage: demo.sh LIBRARY
# Two sqlite3 shells race for the last seat of a class, on a temporary database.
set -eu

here=$(dirname "$0")
library=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

shell() {
  sqlite3 -init /dev/null -batch -bail -cmd ".load '$library'" -cmd '.timeout 5000' \
    "$folder/demo.db" "$@"
}

ask_for_seat() {
  shell "SELECT '  $1: ' || outcome || ' (' || enroll_message(outcome, 'vi') || ')'
         FROM (SELECT enroll('CTDL', '$1') AS outcome LIMIT 1)"
}

cat "$here/schema/base.sql" "$here/sample.sql" | shell
echo "CTDL has one seat left:"
shell -box 'SELECT * FROM seats'

echo "Two shells run SELECT enroll('CTDL', …) at once:"
ask_for_seat SV01 &
first=$!
ask_for_seat SV02 &
wait $!
wait $first

echo "One of them has it:"
shell -box 'SELECT * FROM seats'
