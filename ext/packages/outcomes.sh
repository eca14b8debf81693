#!/bin/sh
# usage: outcomes.sh ext/rules/outcome.c py|cjs|d.cts
# Prints a module that lists the outcome words, so that the library's table is their one source.
set -eu
words=$(tr -d ' \n' < "$1" | grep -o '\[OUTCOME_[A-Z_]*\]={"[a-z_]*"' | sed 's/.*{/    /')
[ -n "$words" ]
note='The words that a call can answer. Generated from the C source of the library.'

case $2 in
py) printf '"""%s"""\n\nfrom typing import Literal\n\nOutcome = Literal[\n%s\n]\n' \
  "$note" "$(echo "$words" | sed 's/$/,/')" ;;
cjs) printf '// %s\nexports.OUTCOMES = Object.freeze([\n%s\n]);\n' \
  "$note" "$(echo "$words" | sed 's/$/,/')" ;;
d.cts) printf '// %s\nexport const OUTCOMES: readonly Outcome[];\nexport type Outcome =\n%s;\n' \
  "$note" "$(echo "$words" | sed 's/"/| "/')" ;;
*) exit 2 ;;
esac
