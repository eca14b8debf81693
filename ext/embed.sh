#!/bin/sh
# Prints a C header that holds each given SQL file as a string: sql/schema/base.sql is base_sql.
# Bytes, not string literals, because C promises only 4095 characters for a literal.
set -eu
for file in "$@"; do
  printf 'static const char %s[] = {\n' "$(basename "$file" | tr '.-' '__')"
  od -An -v -to1 "$file" | sed "s/[0-7]\{3\}/'\\\\&',/g"
  printf '0};\n'
done
