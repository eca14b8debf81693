#!/usr/bin/env bats
# Reads `seats` through Datasette and sqlite-utils. Needs LIBRARY and DATASETTE.

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  sqlite3 school.db ".load '$LIBRARY'" "SELECT enroll_init();
    INSERT INTO seats(lop, capacity) VALUES ('Giải tích', 1);
    SELECT enroll('Giải tích', 'SV01'), enroll_wait('Giải tích', 'SV02');"
  ROW='{"lop": "Gi\u1ea3i t\u00edch", "capacity": 1, "enrolled": 1, "held": 0, "waiting": 1, '
  ROW+='"remaining": 0}'
}

datasette_get() {
  [ -x "$DATASETTE" ] || skip "Datasette comes from conda-forge, and micromamba is not installed"
  run "$DATASETTE" school.db --load-extension "$LIBRARY" --get "$1"
  [ "$status" = 0 ]
}

@test "sqlite-utils queries seats" {
  run sqlite-utils query school.db 'SELECT * FROM seats' --load-extension "$LIBRARY"
  [ "$output" = "[$ROW]" ]
}

@test "Datasette queries seats" {
  datasette_get '/school.json?sql=SELECT+*+FROM+seats&_shape=array'
  [ "$output" = "[$ROW]" ]
}

@test "Datasette lists, browses and filters a view of seats" {
  sqlite3 school.db 'CREATE VIEW classes AS SELECT * FROM seats'
  datasette_get /school
  [[ $output == *'href="/school/classes"'* ]]
  datasette_get '/school/classes?waiting__gt=0'
  [[ $output == *'>Giải tích</td>'* ]]
  datasette_get '/school/classes.json?remaining__gt=0&_shape=array'
  [ "$output" = '[]' ]
}
