#!/bin/sh
# usage: can-fail.sh SIM SLT SOUND_LIBRARY BROKEN_LIBRARY
# Shows that the simulator catches a broken extension and that the file it leaves is a true replay.
set -u
sim=$1 slt=$2 sound=$3 broken=$4
folder=$(mktemp -d) || exit
trap 'rm -rf "$folder"' EXIT

check() {
  name=$1
  shift
  if "$@"; then echo "ok - $name"; else echo "not ok - $name" && exit 1; fi
}

catches() {
  ! "$sim" "$broken" calls 1 20 "$folder" >"$folder/output" &&
    seed=$(sed -n 's/^not ok - simulated calls, seed //p' "$folder/output") &&
    replay=$folder/sim-calls-$seed.slt &&
    grep -qF "$replay" "$folder/output"
}

fails_at_last_record() {
  last=$(grep -nE '^(query|statement)' "$replay" | sed -n '$s/:.*//p')
  "$slt" "$broken" "$replay" | grep -qF "$replay:$last: "
}

passes_when_sound() {
  "$slt" "$sound" "$replay" >/dev/null
}

check 'the simulator catches a broken extension and names the seed and its replay' catches
check 'the replay fails at its last record with the broken extension' fails_at_last_record
check 'the replay passes with the sound extension' passes_when_sound
