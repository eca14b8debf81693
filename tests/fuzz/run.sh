#!/usr/bin/env bash
# usage: run.sh finds-nothing|finds-flaw FUZZER FOLDER TARGET [LIBFUZZER_OPTION...]
# Fuzzes one target from its seeds and from the corpus in FOLDER, where it also leaves any find.
# A line of seeds/TARGET.txt is one input, in printf's %b escapes; add each find there.
set -eu
expected=$1 fuzzer=$2 folder=$3/$4 target=$4
shift 4
here=$(dirname "$0")

rm -rf "$folder/seeds"
mkdir -p "$folder/seeds" "$folder/corpus"
number=0
while IFS= read -r line; do
  number=$((number + 1))
  printf %b "$line" >"$folder/seeds/$number"
done <"$here/seeds/$target.txt"

status=0
FUZZ_TARGET=$target TMPDIR=$folder "$fuzzer" -max_len=1100 -timeout=120 -print_final_stats=1 \
  -dict="$here/words.dict" -artifact_prefix="$folder/" "$@" "$folder/corpus" "$folder/seeds" \
  >"$folder/log" 2>&1 || status=$?
runs=$(sed -n 's/^stat::number_of_executed_units: *//p' "$folder/log")

if [[ $expected = finds-nothing && $status = 0 && $runs -ge $number ]]; then
  echo "ok - $runs inputs break no promise of: $target"
elif [[ $expected = finds-flaw ]] && grep -aq 'Test unit written' "$folder/log"; then
  echo "ok - control: the fuzzer finds a flaw put into: $target"
else
  echo "not ok - the fuzzer $expected: $target"
  grep -avE '^(#[0-9]|INFO|stat::)' "$folder/log" | tail -n 60 | sed 's/^/# /'
  exit 1
fi
