#!/bin/sh
# Installs PostgreSQL's programs if they are missing, without the system-wide server that Debian
# would create and start: the benchmark runs its own.
set -eu
need=$(dirname "$0")/../need.sh
setting=/etc/postgresql-common/createcluster.d/enroll-bench.conf

as_root() {
  [ "$(id -u)" = 0 ] || set -- sudo "$@"
  "$@"
}

for program in /usr/lib/postgresql/*/bin/postgres; do
  [ ! -x "$program" ] || exit 0
done

"$need" postgresql-common
as_root mkdir -p "$(dirname "$setting")"
trap 'as_root rm -f "$setting"' EXIT
echo 'create_main_cluster = false' | as_root tee "$setting" >/dev/null
"$need" postgresql
