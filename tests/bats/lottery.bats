#!/usr/bin/env bats
# sql/lottery.sql, as a registrar runs it.

load shells

# Twenty students want two courses, each with five seats, before the window opens.
add_wishes() {
  add_classes K 2 5
  sql "SELECT enroll_init();
    INSERT INTO enroll_section(lop, course) VALUES ('K1', 'Đồ án'), ('K2', 'DB');
    INSERT INTO enroll_window(opens_at) VALUES (4000000000);
    CREATE TABLE wish(sinh_vien, rank, wish);
    INSERT INTO wish SELECT 'S' || value, rank, wish
      FROM generate_series(1, 20), (SELECT '10' AS rank, '[\"DB\"]' AS wish UNION SELECT '2', 'đồ án')"
}

draw() {
  sql ".parameter set :seed \"$1\"" ".read '$ROOT/sql/lottery.sql'" 2>&1
}

turns_in() {
  sql "SELECT turn FROM $1 JOIN lottery_ticket USING (sinh_vien) WHERE lop = '$2' ORDER BY $3"
}

@test "lottery: openssl gives each ticket, and the lowest have the first turns" {
  "$ROOT/tests/need.sh" openssl
  add_wishes
  draw "'draw 007'"
  expected=$(for id in S{1..20}; do
    echo "$(printf %s "draw 007$id" | openssl dgst -sha3-256 -r | cut -d' ' -f1)|$id"
  done | LC_ALL=C sort)
  sql_gives 'SELECT ticket, sinh_vien FROM lottery_ticket ORDER BY turn' "${expected//$'\n'/ }"
  same "$(turns_in dangky K1 turn)" '1 2 3 4 5'
  same "$(turns_in dangky K2 turn)" '6 7 8 9 10'
}

@test "lottery: a tier is served first, and losers queue by tier and then in reverse" {
  add_wishes
  sql "CREATE TABLE lottery_tier(sinh_vien, tier);
    INSERT INTO lottery_tier SELECT ' s' || value, '1' FROM generate_series(1, 7)"
  draw "'seed'"
  same "$(turns_in dangky K2 turn)" '3 4 5 6 7'
  same "$(turns_in enroll_waitlist K1 position)" "7 6 $(seq -s' ' 20 -1 8)"
  same "$(turns_in enroll_waitlist K2 position)" "2 1 $(seq -s' ' 20 -1 8)"
  sql_gives "SELECT count(*), enroll_check() FROM enroll_permit" '0|ok'
  sql_gives ".read '$ROOT/sql/reports/wishes.sql'" "1|2|7|5|71|2 1|10|7|5|71|2 1|all|14|10|71|4 \
2|2|13|0|0|13 2|10|13|0|0|13 2|all|26|0|0|26 all|2|20|5|25|15 all|10|20|5|25|15 all|all|40|10|25|30"
}

# refused SEED WORDS: nothing is given, and the message has the words.
refused() {
  local before message
  before=$(sql 'SELECT count(*) FROM enroll_log')
  if message=$(draw "$1"); then return 1; fi
  [[ $message == *"$2"* ]]
  sql_gives 'SELECT count(*) FROM enroll_log' "$before"
}

@test "lottery: a seed read as a number, a bad row and a second draw are refused" {
  add_wishes
  refused 007 'give the seed as text'
  sql "INSERT INTO wish VALUES ('S1', 'first', 'DB')"
  refused "'a'" "is 'first', not a whole number"
  sql "DELETE FROM wish WHERE rank = 'first'"
  draw "'a'"
  refused "'b'" 'drawn already'
}
