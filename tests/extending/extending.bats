#!/usr/bin/env bats
# Each test changes a copy of the source, and then builds or lints it.

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  cp -R "$BATS_TEST_DIRNAME"/../../{Makefile,ext,sql} .
}

build_copy() {
  MAKEFLAGS='' make -s -j2 BUILD=build CFLAGS=-O0 all
}

# with LIBRARY SQL...
with() {
  sqlite3 term.db ".load '$1'" "${@:2}"
}

@test "a rule added as the manual says is created, validated, judged and audited" {
  cp "$BATS_TEST_DIRNAME/cohort_only.c" ext/rules
  sed -i 's/^PRIVATE const Rule \*window_rule(void);/&\nPRIVATE const Rule *cohort_only_rule(void);/' \
    ext/rules/rules.h
  sed -i 's/\bwindow_rule,/& cohort_only_rule,/' ext/rules/rules.c
  build_copy
  run with build/enroll "SELECT enroll_init(); INSERT INTO seats(lop, capacity) VALUES ('A', 9), ('B', 9);
    INSERT INTO enroll_student(sinh_vien, cohort) VALUES ('SV01', 'K68');
    SELECT enroll_can('A', 'SV02'); INSERT INTO enroll_only VALUES (' A ', 'K68'), ('B', 'K86');
    SELECT enroll('A', 'SV01'), enroll('A', 'SV02'); SELECT enroll_check();
    DELETE FROM seats WHERE lop = 'B'; SELECT enroll_check()"
  [[ ${lines[*]} == "ok enrolled enrolled|closed unknown cohort: enroll_only"*K86*" ok" ]]
  run with build/enroll "INSERT INTO enroll_only VALUES ('A', NULL)"
  [[ $output == *"enroll_only row for lop 'A': cohort is NULL"* ]]
}

@test "reformatting the schema's files changes no database" {
  with "$LIBRARY" 'SELECT enroll_init()'
  before=$(sqlite3 term.db 'PRAGMA schema_version')
  sed -i 's/--.*//; s/  */ /g; s/IF NOT EXISTS main\./if not exists\n  \/* ours *\/ main . /; s/, /,\n/g' sql/schema/*.sql
  build_copy
  [ "$(with build/enroll 'SELECT enroll_check(), enroll_init()' 'PRAGMA schema_version')" = $'ok|ok\n'"$before" ]
  rm term.db
  with build/enroll 'SELECT enroll_init()'
  [ "$(with "$LIBRARY" 'SELECT enroll_check()')" = ok ]
}

@test "the layout check objects to an include that points up, and to SQL in the engine" {
  read -ra folders <<<"$LAYERS"
  "$BATS_TEST_DIRNAME/../layers.sh" ext "${folders[@]}"
  echo '#include "engine/plan.h"' >>ext/store/draft.c
  echo 'const char *sql = "SELECT 1 FROM main.{classes}";' >>ext/engine/plan.c
  run "$BATS_TEST_DIRNAME/../layers.sh" ext "${folders[@]}"
  [[ $status != 0 && $output == *"store/ may include only"* && $output == *"has no SQL"* &&
    $output == *"name the user's tables"* ]]
}
