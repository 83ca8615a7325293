#!/usr/bin/env bash
# Times `evalatin compare` on fifteen systems: `lookup`, trained on fifteen shares of the data.
#
# Usage: compare.sh EVALATIN
set -euo pipefail

evalatin=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$evalatin" fetch > /dev/null
for share in {85..99}; do
    "$evalatin" reproduce lookup --set "data.share=0.$share" --submissions "$work" > /dev/null 2>&1
done
for method in bootstrap randomisation; do
    /usr/bin/time -f "compare, 15 systems, $method: %e s" "$evalatin" compare --method "$method" "$work"/* > /dev/null
done
