#!/usr/bin/env bash
# Times the scorer with all metrics of trees beside UD's udeval, on the gold files of EvaLatin 2024 and 2026,
# repeated 40 times. Needs GNU time, and Python with venv.
#
# Usage: parsing.sh EVALATIN
set -euo pipefail

evalatin=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source "$(dirname "$0")/measure.sh"

python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet "udtools==0.2.9"

for task in evalatin-2024 evalatin-2026; do "$evalatin" fetch --manifest $task; done | xargs -d '\n' cat > "$work/1.gold"
# Like a real parser, the system gets about a quarter of the words wrong. Attaching a word to the root keeps a tree a tree.
awk 'BEGIN { FS = OFS = "\t"; RS = ""; ORS = "\n" }
    {
        lines = split($0, line, "\n")
        for (i = 1; i <= lines; i++) { split(line[i], field); if (field[7] == "0") root = field[1] }
        for (i = 1; i <= lines; i++) {
            $0 = line[i]
            if ($1 ~ /^[0-9]+$/ && $7 != "0") {
                words++
                if (words % 4 == 0) $7 = root
                if (words % 9 == 0) $8 = "dep"
                if (words % 5 == 0) sub(/Case=[A-Za-z]+/, "Case=Voc", $6)
            }
            print
        }
        print ""
    }' "$work/1.gold" > "$work/1.system"
for side in gold system; do
    for _ in {1..40}; do cat "$work/1.$side"; done > "$work/40.$side"
done

score=("$evalatin" score --verbose --quiet --manifest evalatin-2026)
measure 'evalatin, 22k words' 9 "${score[@]}" "$work"/1.{gold,system}
measure 'udeval, 22k words' 3 "$work/venv/bin/udeval" --verbose "$work"/1.{gold,system}
measure 'evalatin, 870k words' 9 "${score[@]}" "$work"/40.{gold,system}
measure 'udeval, 870k words' 1 "$work/venv/bin/udeval" --verbose "$work"/40.{gold,system}
