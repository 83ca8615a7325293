#!/usr/bin/env bash
# Times the scorer beside PyPI's udtools, on the gold files of 2022, with features, repeated 20 and 100 times.
# Needs GNU time, and Python with venv.
#
# Usage: score.sh EVALATIN
set -euo pipefail

evalatin=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source "$(dirname "$0")/measure.sh"

python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet "udtools==0.2.9"

# udtools wants a tree, so every word hangs from the first. Both scorers get the same file.
"$evalatin" fetch --manifest evalatin-2022 | xargs -d '\n' cat |
    awk 'BEGIN { FS = OFS = "\t" } $1 ~ /^[0-9]+$/ { $7 = ($1 == 1 ? 0 : 1) } 1' > "$work/1.conllu"
# The system has every fifth word's case wrong, since equal labels are the scorer's quickest way.
awk 'NR % 5 == 0 { sub(/Case=[A-Za-z]+/, "Case=Voc") } 1' "$work/1.conllu" > "$work/1.system"
for side in conllu system; do
    for _ in {1..20}; do cat "$work/1.$side"; done > "$work/20.$side"
    for _ in {1..5}; do cat "$work/20.$side"; done > "$work/100.$side"
done

score=("$evalatin" score --quiet --manifest ud-latin-perseus)
measure 'evalatin, 890k words' 9 "${score[@]}" "$work"/20.{conllu,system}
measure 'evalatin, 4.5M words' 3 "${score[@]}" "$work"/100.{conllu,system}
measure "as 2022's, 890k words" 9 "$evalatin" score --quiet --manifest evalatin-2022 "$work"/20.{conllu,system}
measure 'udtools, 890k words' 1 "$work/venv/bin/udeval" "$work"/20.{conllu,system}

started=$(date +%s%N)
for _ in {1..200}; do "$evalatin" --help > /dev/null; done
echo "evalatin --help: $((($(date +%s%N) - started) / 200000)) microseconds"
