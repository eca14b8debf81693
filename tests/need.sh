#!/bin/sh
# usage: need.sh PACKAGE...
# Installs those of these Debian packages that are missing, saying so first, or names them and fails.
set -eu
exec >&2

if ! command -v dpkg-query >/dev/null; then
  echo "Not Debian or Ubuntu; assuming that you have the equivalents of: $*"
  exit 0
fi

for package; do
  shift
  dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
    set -- "$@" "$package"
done
[ $# -gt 0 ] || exit 0

apt_get() {
  set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@"
  [ "$(id -u)" = 0 ] || set -- sudo "$@"
  "$@" >/dev/null
}

echo "Installing missing packages: $*"
apt_get update || echo "Could not refresh the package lists; trying those at hand."
apt_get install -y --no-install-recommends "$@" || {
  echo "Could not install them. As root, run: apt-get install $*"
  exit 1
}
