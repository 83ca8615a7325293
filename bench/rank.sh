#!/usr/bin/env bash
# Times `evalatin rank` on forty runs for EvaLatin 2020, and fails if it takes ten CPU-seconds.
# Each of ten teams sends a zip of four runs, and each run has 18 files with 164,000 labels.
#
# Usage: rank.sh EVALATIN
set -euo pipefail

evalatin=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$evalatin" export lookup --out "$work/lookup" --team TEAM > /dev/null
mkdir "$work/inbox"
for team in {1..10}; do
    mkdir "$work/team"
    for run in {1..4}; do
        for file in "$work"/lookup/*; do
            name=$(basename "$file")
            # Each run is the stored `lookup` with other labels spoilt. All are closed, because one
            # ranking of forty has more pairs to test than two of twenty.
            awk -F '\t' -v OFS='\t' -v seed=$((4 * team + run)) '
                BEGIN { srand(seed) }
                NF == 10 && rand() < seed / 1000 { if ($3 != "_") $3 = "res"; else $4 = "X" }
                { print }
            ' "$file" > "$work/team/${name/TEAM_1/team${team}_$run}"
        done
    done
    python3 -m zipfile -c "$work/inbox/team$team.zip" "$work/team"
    rm -r "$work/team"
done

/usr/bin/time -o "$work/cost" -f '%U %S %M' \
    "$evalatin" rank "$work/inbox" --problems "$work/problems" --page "$work/ranking.html" --only status --format csv > "$work/status.csv"
(($(grep -c ',ranked,' "$work/status.csv") == 40))
awk '{ printf "rank, 40 runs: %.1f CPU-seconds, %d MB\n", $1 + $2, $3 * 1024 / 1e6; exit $1 + $2 >= 10 }' "$work/cost"
