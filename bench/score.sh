#!/usr/bin/env bash
# Times the scorer beside PyPI's udtools, on the gold files repeated 10 and 100 times.
# Needs GNU time, and Python with venv.
#
# Usage: score.sh EVALATIN
set -euo pipefail

evalatin=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet "udtools==0.2.9"

# udtools wants a tree, so every word hangs from the first. Both scorers get the same file.
"$evalatin" fetch | xargs -d '\n' cat |
    awk 'BEGIN { FS = OFS = "\t" } NF == 10 { $7 = ($1 == 1 ? 0 : 1) } 1' > "$work/1.conllu"
for _ in {1..10}; do cat "$work/1.conllu"; done > "$work/10.conllu"
for _ in {1..10}; do cat "$work/10.conllu"; done > "$work/100.conllu"

# Prints the median CPU time and the peak memory of a number of runs.
measure() {
    local label=$1 runs=$2
    for _ in $(seq "$runs"); do
        /usr/bin/time -f '%U %S %M' -o "$work/time" "${@:3}" > /dev/null
        awk '{ print $1 + $2, $1, $3 * 1024 / 1e6 }' "$work/time"
    done | sort -n | awk -v label="$label" -v middle=$(((runs + 1) / 2)) \
        'NR == middle { printf "%-24s %7.2f CPU-s (%.2f in user mode) %7.0f MB\n", label, $1, $2, $3 }'
}

measure 'evalatin, 818k words' 9 "$evalatin" score "$work/10.conllu" "$work/10.conllu"
measure 'evalatin, 8.2M words' 5 "$evalatin" score "$work/100.conllu" "$work/100.conllu"
measure 'udtools, 818k words' 1 "$work/venv/bin/udeval" "$work/10.conllu" "$work/10.conllu"

started=$(date +%s%N)
for _ in {1..200}; do "$evalatin" --help > /dev/null; done
echo "evalatin --help: $((($(date +%s%N) - started) / 200000)) microseconds"
