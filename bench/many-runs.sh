#!/usr/bin/env bash
# Measures the time and peak memory of `claims`, `compare` and `report` with 200 stored runs beside
# the built-in ones, and fails if one of them takes 500 MB.
#
# Usage: many-runs.sh EVALATIN
set -euo pipefail

evalatin=$1
references=$(dirname "$0")/../submissions
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$evalatin" fetch > /dev/null
mkdir "$work/runs"
# These have the longest lists. The copies of `sdc` pass for other seeds, so that `claims` reads them all.
for copy in {1..50}; do
    for system in ensemble ddc ddsf sdc; do
        cp -R "$references/$system" "$work/runs/$system-$copy"
    done
    sed -i "s/\"seed\": 1,/\"seed\": $((100 + copy)),/" "$work/runs/sdc-$copy/submission.json"
done

measure() {
    /usr/bin/time -o "$work/cost" -f '%e %M' "$evalatin" "$@" --submissions "$work/runs" > /dev/null
    read -r seconds kibibytes < "$work/cost"
    megabytes=$((kibibytes * 1024 / 1000000))
    echo "${*/"$work/"/}, 200 runs: $seconds s, $megabytes MB"
    ((megabytes < 500))
}
measure claims
measure compare --each-seed
measure compare --each-seed --pairs
measure compare --each-seed --pairs --format json
measure report --out "$work/report.html"
