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
  shell "SELECT '  $1: ' || enroll('CTDL', '$1') || ' ('
         || enroll_message(json_extract(enroll_detail(), '\$.outcome'), 'vi') || ')'"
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
