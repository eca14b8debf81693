#!/usr/bin/env bats
# The commands that the README gives a new user.

load shells

project_make() {
  MAKEFLAGS='' make -s -C "$ROOT" BUILD="$BUILD" "$@"
}

# Runs need.sh where only `present` is installed and apt-get logs its arguments and exits with $1.
need_with_apt_status() {
  cd "$BATS_TEST_TMPDIR" || return
  printf '#!/bin/sh\ncase "$*" in *present) echo installed ;; *) exit 1 ;; esac\n' >dpkg-query
  printf '#!/bin/sh\necho "$*" >>apt.log; exit %s\n' "$1" >apt-get
  printf '#!/bin/sh\nexec "$@"\n' >sudo
  chmod +x dpkg-query apt-get sudo
  PATH=$PWD:$PATH "$ROOT/tests/need.sh" "${@:2}"
}

@test "make demo shows one winner, one loser and no seat left" {
  run project_make demo
  [ "$status" = 0 ]
  same "$(grep -oE ': (enrolled|full) ' <<<"$output" | sort | xargs)" ': enrolled : full'
  same "$(grep CTDL <<<"$output" | tail -1 | grep -oE '[0-9]+')" '3 3 0 0 0'
}

@test "make shell opens the file with the extension loaded" {
  mv "$DB" "$DB with space"
  same "$(project_make shell DB="$DB with space" <<<"SELECT enroll('CTDL', 'SV01');")" enrolled
}

@test "need.sh installs only what is missing, and says so" {
  run need_with_apt_status 0 present
  [[ $status == 0 && $output == '' && ! -e $BATS_TEST_TMPDIR/apt.log ]]
  run need_with_apt_status 0 one present two
  same "$status $output" '0 Installing missing packages: one two'
  grep -q 'install .* one two$' "$BATS_TEST_TMPDIR/apt.log"
}

@test "need.sh names what it cannot install, and fails" {
  run need_with_apt_status 100 present one
  [[ $status == 1 && ${lines[-1]} == *"apt-get install one" ]]
}
