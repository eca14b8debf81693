#!/usr/bin/env bash
# usage: cluster.sh PROGRAMS FOLDER PORT
# Runs three nodes on 127.0.0.1, at PORT and the two after it, until it is interrupted. Their data
# stays in FOLDER for the next run.
set -eu
programs=$1 folder=$2 port=$3
if ! [[ $port =~ ^[1-9][0-9]{0,4}$ ]] || ((port > 65533)); then
  echo "cluster: the port must be a number from 1 to 65533, not $port" >&2
  exit 2
fi

stop() {
  for pid in $(jobs -pr); do kill "$pid" 2>/dev/null || true; done
  wait
}
trap stop EXIT
trap 'exit 0' INT TERM

addresses=() members=()
for id in 1 2 3; do
  address=127.0.0.1:$((port + id - 1))
  addresses+=("$address") members+=("$id=$address")
  mkdir -p "$folder/$id"
  "$programs/enroll-node" "$id" "$address" "$folder/$id" &
  echo "process $!: $programs/enroll-node $id $address $folder/$id"
done

# A node that cannot start ends first, and has said why.
"$programs/enroll-join" "${members[@]}" &
wait -n
[ "$(jobs -pr | wc -l)" = 3 ]
nodes=$(IFS=, && echo "${addresses[*]}")
echo "Ready; Ctrl-C stops it. Try: $programs/enroll-example -nodes $nodes SV01 SV02 SV03"
wait
