#!/bin/sh
# usage: layers.sh FOLDER LAYER...
# Checks the layout that docs/architecture.md describes. The layers come from the top down.
set -u
cd "$1" || exit 1
shift
status=0

# forbid WHY PATTERN FOLDER...
forbid() {
  why=$1 pattern=$2
  shift 2
  if grep -rnE --include='*.[ch]' "$pattern" "$@" >&2; then
    echo "layers: $why" >&2
    status=1
  fi
}

above=
for layer; do
  [ -z "$above" ] || forbid "$layer/ may include only the folders below it" "#include \"($above)/" "$layer"
  case $layer in
    store | audit) ;;
    *) forbid "only store/ and audit/ may name the user's tables in SQL" \
      '\{(classes|enrollments)\}|main\.(lop|dangky)\b' "$layer" ;;
  esac
  above=${above:+$above|}$layer
done
forbid 'engine/ has no SQL' '" ?(SELECT|INSERT|UPDATE|DELETE|REPLACE|PRAGMA) |db_(query|write|prepare|integer)' engine
forbid 'engine/ knows nothing of rush mode' '[Rr]ush' engine
forbid 'db/ knows nothing of seats' '\b(dangky|con_lai|sinh_vien|Ledger|Draft|Schema)\b' db
exit $status
