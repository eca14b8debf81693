#!/bin/sh
# A registration desk on the stock shell and the installed extension, for plain ASCII ids.
set -eu
while read -r lop student request_id; do
  env -i /usr/bin/sqlite3 -bail "$1" '.timeout 5000' '.load enroll' ".parameter set ?1 $lop" \
    ".parameter set ?2 $student" ".parameter set ?3 $request_id" 'SELECT enroll(?1, ?2, ?3)'
done
