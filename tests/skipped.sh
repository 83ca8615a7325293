#!/usr/bin/env bash
# Names the tests that were skipped, and why. With EVALATIN_NO_SKIPS set, as in CI, any skip is a failure.
# Each line of FILE has what a test needs, a tab, and the test's name.
#
# Usage: skipped.sh FILE
set -euo pipefail

if [[ ! -s $1 ]]; then
    echo "No test was skipped."
    exit
fi

echo "Tests that were skipped: $(cut -f 2 "$1" | sort -u | wc -l)"
LC_ALL=C sort -u "$1" | awk -F '\t' '$1 != need { need = $1; print "These need " need } { print "    " $2 }'
if [[ -n ${EVALATIN_NO_SKIPS:-} ]]; then
    echo "EVALATIN_NO_SKIPS is set, so that is a failure." >&2
    exit 1
fi
