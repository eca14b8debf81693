#!/bin/sh
# usage: private_system.sh COMMAND...
# Runs a command, as root, over throwaway layers on /usr and /var, so that it can install and remove
# packages while the real system stays as it is. The layers are kept in ./layers between calls.
set -eu
# shellcheck disable=SC2016 # the inner shell expands these
exec unshare --mount sh -euc '
  for top in usr var; do
    layer=$PWD/layers/$top
    mkdir -p "$layer/upper" "$layer/work"
    mount -t overlay -o "lowerdir=/$top,upperdir=$layer/upper,workdir=$layer/work" overlay "/$top"
  done
  exec "$@"' sh "$@"
