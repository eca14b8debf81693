# Drives real sqlite3 shells on one database, over pipes. Every wait is for a line of output.

setup() {
  DB=$BATS_TEST_TMPDIR/test.db
  ROOT=$(dirname "${BASH_SOURCE[0]}")/../..
  declare -gA to_shell=() from_shell=() shell_pid=()
  plain_sql "PRAGMA journal_mode = ${JOURNAL:-delete}" ".read '$ROOT/sql/schema/base.sql'" \
    ".read '$ROOT/sql/sample.sql'" >/dev/null
}

teardown() {
  for name in "${!shell_pid[@]}"; do kill_shell "$name"; done
}

# plain_sql COMMAND... and sql COMMAND... run a shell to its end, without and with the extension.
plain_sql() {
  sqlite3 -init /dev/null -batch -bail -cmd '.timeout 60000' "$DB" "$@"
}

sql() {
  plain_sql -cmd ".load '$LIBRARY'" "$@"
}

# same ACTUAL EXPECTED. Line ends in ACTUAL count as spaces.
same() {
  [[ ${1//$'\n'/ } == "$2" ]] && return
  printf 'expected: %s\n  actual: %s\n' "$2" "$1" >&2
  return 1
}

# sql_gives SQL EXPECTED
sql_gives() {
  same "$(sql "$1" 2>&1)" "$2"
}

# open_shells NAME...: a name that starts with "plain" does not load the extension.
open_shells() {
  local name pipe input output
  for name; do
    pipe=$BATS_TEST_TMPDIR/$name
    mkfifo "$pipe.in" "$pipe.out"
    sqlite3 -init /dev/null -batch "$DB" <"$pipe.in" >"$pipe.out" 2>&1 3>&- &
    shell_pid[$name]=$!
    exec {input}>"$pipe.in" {output}<"$pipe.out"
    to_shell[$name]=$input from_shell[$name]=$output
    ask "$name" '.timeout 60000' ''
    [[ $name == plain* ]] || ask "$name" ".load '$LIBRARY'" ''
  done
}

kill_shell() {
  kill -KILL "${shell_pid[$1]}"
  wait "${shell_pid[$1]}" 2>/dev/null || true
  unset "shell_pid[$1]"
}

# send NAME SQL: does not wait for the reply.
send() {
  printf '%s\n.print (done)\n' "$2" >&"${to_shell[$1]}"
}

# receive NAME [PATTERN]: sets $ANSWER to the lines before the end of the reply, or before PATTERN.
receive() {
  local line
  ANSWER=''
  while IFS= read -r -t 90 -u "${from_shell[$1]}" line; do
    [[ $line =~ ${2:-^\(done\)$} ]] && return
    ANSWER+=${ANSWER:+$'\n'}$line
  done
  echo "shell $1 fell silent after: $ANSWER" >&2
  return 1
}

# ask NAME SQL EXPECTED
ask() {
  send "$1" "$2"
  receive "$1"
  same "$ANSWER" "$3"
}

# send_until_blocked NAME SQL: returns once the shell's trace shows that the call has done any
# reading it does without the lock and has begun its first write.
send_until_blocked() {
  send "$1" $'.trace stderr\n'"$2"$'\n.trace off'
  receive "$1" '^(-- )?INSERT'
}

# unblocked_with NAME EXPECTED: the answer to that call, which follows the rest of the trace.
unblocked_with() {
  receive "$1"
  same "${ANSWER##*$'\n'}" "$2"
}

# race NAME SQL NAME SQL: starts both at once; $ANSWERS is "first's reply/second's reply".
# Each shell gets its line without the end, so that starting both takes two one-byte writes. The
# subshell drops the trap that bats runs between commands, which would give one a head start.
race() {
  local one=${to_shell[$1]} other=${to_shell[$3]}
  printf %s "${2//$'\n'/ }" >&"$one"
  printf %s "${4//$'\n'/ }" >&"$other"
  ((++races % 2)) || one=${to_shell[$3]} other=${to_shell[$1]}
  (
    trap - DEBUG
    echo >&"$one"
    echo >&"$other"
  )
  send "$1" ''
  send "$3" ''
  receive "$1"
  ANSWERS=$ANSWER/
  receive "$3"
  ANSWERS+=$ANSWER
}

# either_way_round ONE OTHER: those were the two replies to the last race.
either_way_round() {
  [[ $ANSWERS == "$2/$1" ]] || same "$ANSWERS" "$1/$2"
}

# add_classes PREFIX COUNT SEATS: PREFIX1, PREFIX2, ...
add_classes() {
  plain_sql "INSERT INTO lop SELECT '$1' || value, $3 FROM generate_series(1, $2)"
}

# The number of classes C1, C2, ... whose one seat went to exactly one student, counted by plain SQL.
classes_sold_once() {
  plain_sql "SELECT count(*) FROM lop WHERE ma GLOB 'C[0-9]*' AND con_lai = 0
             AND (SELECT count(*) FROM dangky WHERE lop = ma) = 1"
}

# by_hand CLASS STUDENT: the correct transaction of a program that has no extension.
by_hand() {
  echo "BEGIN IMMEDIATE;
    UPDATE lop SET con_lai = con_lai - 1 WHERE ma = '$1' AND con_lai > 0;
    INSERT INTO dangky SELECT '$1', '$2' WHERE changes() = 1;
    SELECT iif(changes() = 1, 'enrolled', 'full');
    COMMIT;"
}
