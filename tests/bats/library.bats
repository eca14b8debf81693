#!/usr/bin/env bats
# The library as a file, loading it, and living without it.

load shells

# registered PRAGMA: the names that loading the extension adds to that list.
registered() {
  comm -13 <(plain_sql "SELECT name FROM pragma_$1" | sort -u) \
    <(sql "SELECT name FROM pragma_$1" | sort -u)
}

# A database with something in most of the extension's tables.
fill_term() {
  sql "SELECT enroll_init(), enroll_config('max_credits', 20);
    INSERT INTO enroll_meeting(lop, day, starts, ends, weeks)
      VALUES ('GT1', 'Thứ 2', '9h20', '11:00', '2-9'), ('CSDL', 'Mon', '10:00', '12:00', NULL);
    SELECT enroll('GT1', 'SV01', 'request-1'), enroll_hold('CTDL', 'SV01', 3600),
      enroll_wait('MMT', 'SV01'), enroll_wait('MMT', 'SV02')" >/dev/null
}

term_still_works() {
  sql_gives "SELECT enroll_check();
    SELECT enroll('GT1', 'SV01', 'request-1'), enroll('CSDL', 'SV01'), enroll('CTDL', 'SV02');
    SELECT unenroll('MMT', 'SV04');
    SELECT sinh_vien, position FROM enroll_waitlist" 'ok enrolled|time_clash|full dropped SV02|1'
}

@test "the library exports one symbol" {
  same "$(nm --dynamic --defined-only --format=just-symbols "$LIBRARY")" sqlite3_enroll_init
}

@test "the library needs only libc" {
  # Before glibc 2.34, threads were a separate file of the C library.
  same "$(objdump -p "$LIBRARY" | awk '$1 == "NEEDED" && $2 !~ /^libpthread/ { print $2 }')" libc.so.6
}

@test ".load enroll finds it on the loader's path, and loading twice is harmless" {
  same "$(LD_LIBRARY_PATH=$BUILD plain_sql '.load enroll' "SELECT enroll('CTDL', 'SV01')" \
    '.load enroll' "SELECT load_extension('enroll')" "SELECT enroll('CTDL', 'SV02')" 2>&1)" \
    'enrolled  full'
}

@test "loading writes nothing and changes no setting" {
  settings=$(printf 'PRAGMA %s;' busy_timeout foreign_keys journal_mode synchronous temp_store \
    recursive_triggers trusted_schema cache_size locking_mode query_only)
  cp "$DB" "$DB.before"
  [ "$(sql "$settings")" = "$(plain_sql "$settings")" ]
  cmp "$DB" "$DB.before"
}

@test "every function and virtual table is used by some .slt file" {
  records=$(grep -hv '^#' "$ROOT"/tests/slt/*/*.slt)
  functions=$(registered function_list) tables=$(registered module_list) unused=''
  [[ $functions == *enroll_version* && $tables == *seats* ]]
  for name in $functions; do grep -q "\b$name(" <<<"$records" || unused+=" $name"; done
  for name in $tables; do
    grep -qE "(FROM|INTO) (main\.)?$name\b" <<<"$records" || unused+=" $name"
  done
  same "$unused" ''
}

@test "without the extension the file reads, passes integrity_check and survives VACUUM" {
  fill_term
  same "$(plain_sql 'PRAGMA integrity_check' VACUUM 'PRAGMA integrity_check' \
    'SELECT count(*) FROM enroll_waitlist' 'SELECT lop FROM enroll_holds')" 'ok ok 2 CTDL'
  term_still_works
}

@test "without the extension the file dumps and restores" {
  fill_term
  dump=$(plain_sql .dump)
  DB=$BATS_TEST_TMPDIR/restored.db
  plain_sql <<<"$dump"
  [ "$(plain_sql .dump | sort)" = "$(sort <<<"$dump")" ]
  term_still_works
}

@test "a CHECK that names enroll() in someone else's file takes no seat" {
  plain_sql "CREATE TABLE note(x CHECK(max(x, 'SV01') IS NOT NULL));
    INSERT INTO note VALUES ('CTDL');
    PRAGMA writable_schema = ON;
    UPDATE sqlite_master SET sql = replace(sql, 'max(', 'enroll(') WHERE name = 'note'" 2>&1 ||
    skip 'this shell does not let a schema be edited'
  for statement in 'PRAGMA integrity_check' "INSERT INTO note VALUES ('CTDL')"; do
    run sql "$statement"
    [[ $output == *enroll* ]]
    # SQLite checks less when it has parsed the schema before the load.
    run plain_sql 'SELECT 1 FROM lop LIMIT 0' ".load '$LIBRARY'" "$statement"
    [[ $output == *enroll* ]]
  done
  same "$(plain_sql "SELECT con_lai FROM lop WHERE ma = 'CTDL'")" 1
}

@test "a view that names enroll() takes no seat, even if read before the load" {
  plain_sql "CREATE VIEW stored AS SELECT enroll('CTDL', 'SV01')"
  run plain_sql 'SELECT 1 FROM lop LIMIT 0' ".load '$LIBRARY'" 'SELECT * FROM stored'
  [[ $output == *"unsafe use of enroll"* ]]
}

@test "GROUP BY the outcome is refused before any seat is taken" {
  before=$(plain_sql 'SELECT count(*) FROM dangky')
  run sql "SELECT enroll('CTDL', value) AS r, count(*) FROM generate_series(1, 3) GROUP BY r"
  [[ $status != 0 && $output == *"nothing was changed"*enroll_batch* ]]
  same "$(plain_sql 'SELECT count(*) FROM dangky')" "$before"
}
