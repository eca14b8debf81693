#!/bin/sh
# Packs an installed tree as a Debian package: deb.sh VERSION STAGE FOLDER.
# The tree is STAGE/debian/sqlite-enroll, where dpkg's tools expect it.
set -eu
version=$1 stage=$2 folder=$3
tree=debian/sqlite-enroll

install -d -m 755 "$stage/$tree/DEBIAN"
cat > "$stage/debian/control" <<'END'
Source: sqlite-enroll

Package: sqlite-enroll
Architecture: any
END
depends=$(cd "$stage" && dpkg-shlibdeps -O "$tree/usr/lib/enroll.so")
size=$(du -sk "$stage/$tree" | cut -f1)

cat > "$stage/$tree/DEBIAN/control" <<END
Package: sqlite-enroll
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: enroll maintainers
Installed-Size: $size
Depends: ${depends#shlibs:Depends=}
Recommends: sqlite3 (>= 3.34.0)
Section: database
Priority: optional
Description: SQLite extension that gives out seats in classes atomically
 After ".load enroll", SELECT enroll(class, student) takes a seat or says why
 not. It also keeps waitlists and holds, and applies timetable rules.
END
dpkg-deb --root-owner-group --build "$stage/$tree" "$folder"
