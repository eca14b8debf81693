#!/bin/sh
# Packs an installed tree as a Debian package: deb.sh VERSION STAGE FOLDER.
# The tree is STAGE/debian/sqlite-enroll, where dpkg's tools expect it.
set -eu
umask 022
version=$1 stage=$2 folder=$3
tree=debian/sqlite-enroll
root=$stage/$tree
docs=$root/usr/share/doc/sqlite-enroll
# The project has no address, and .invalid is reserved for addresses that reach nobody.
maintainer="${DEBFULLNAME:-enroll maintainers} <${DEBEMAIL:-nobody@enroll.invalid}>"

# Debian keeps a plugin in a folder of its own. The link is what a bare `.load enroll` finds.
mkdir "$root/usr/lib/sqlite-enroll"
strip --strip-unneeded --remove-section=.comment -o "$root/usr/lib/sqlite-enroll/enroll.so" \
  "$root/usr/lib/enroll.so"
chmod 644 "$root/usr/lib/sqlite-enroll/enroll.so"
ln -sf sqlite-enroll/enroll.so "$root/usr/lib/enroll.so"

mv "$docs/NOTICE" "$docs/copyright"
gzip -9n > "$docs/changelog.gz" <<END
sqlite-enroll ($version) unstable; urgency=medium

  * Release $version. CHANGELOG.md in this folder lists what changed.

 -- $maintainer  $(date -R -r CHANGELOG.md)
END

install -d -m 755 "$root/DEBIAN"
cat > "$stage/debian/control" <<'END'
Source: sqlite-enroll

Package: sqlite-enroll
Architecture: any
END
depends=$(cd "$stage" && dpkg-shlibdeps -O "$tree/usr/lib/sqlite-enroll/enroll.so")
size=$(du -sk "$root" | cut -f1)
(cd "$root" && find usr -type f -exec md5sum {} + > DEBIAN/md5sums)

cat > "$root/DEBIAN/control" <<END
Package: sqlite-enroll
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $size
Depends: ${depends#shlibs:Depends=}
Recommends: sqlite3 (>= 3.34.0)
Section: database
Priority: optional
Description: SQLite extension that gives out seats in classes atomically
 After ".load enroll", SELECT enroll(class, student) takes a seat or says why
 not. It also keeps waitlists and holds, and applies timetable rules.
END
dpkg-deb --root-owner-group --build "$root" "$folder"
