#!/usr/bin/env bash
# Times `evalatin tag` on TEI beside the same sentences as plain text, and on one TEI file beside one
# ten times its size. It fails if TEI's rate is not within 10% of plain text's, or if ten times the
# size takes over eleven times the time or the memory. Needs GNU time.
#
# Usage: editions.sh EVALATIN
set -euo pipefail

evalatin=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$evalatin" setup --onnx > /dev/null

# Cicero's speeches in Perseus have markup around most names, and an apparatus in notes.
cache=$(dirname "$("$evalatin" fetch --raw | head -n 1)")/../..
tei=$(find "$cache"/perseus-* -name cic.oct1_lat.xml | head -n 1)
"$evalatin" tag "$tei" 2> /dev/null | sed -n 's/^# text = //p' > "$work/plain.txt"

# One document with the edition's `text` element ten times over.
{
    sed '/<\/teiHeader>/q' "$tei"
    echo '<text><group>'
    for _ in {1..10}; do sed '1,/<\/teiHeader>/d; s|</TEI.2>||' "$tei"; done
    echo '</group></text></TEI.2>'
} > "$work/tenfold.xml"

# Appends the tokens, the CPU-seconds and the peak kilobytes of one run to a file of results.
measure() {
    local tokens
    tokens=$(/usr/bin/time -o "$work/time" -f '%U %S %M' "$evalatin" tag --jobs 1 "$2" 2> /dev/null | grep -c '^[0-9]')
    awk -v tokens="$tokens" '{ print tokens, $1 + $2, $3 }' "$work/time" >> "$work/$1"
}
# The runs alternate, so that a change in the machine's load hits both alike.
for _ in {1..5}; do
    measure plain "$work/plain.txt"
    measure tei "$tei"
done
measure tenfold "$work/tenfold.xml"

median() { sort -k 2 -n "$work/$1" | sed -n 3p; }
echo "$(median plain) $(median tei) $(cat "$work/tenfold")" | awk '{
    printf "plain text: %7d tokens, %6.0f per CPU-second, %4.0f MB\n", $1, $1 / $2, $3 / 1000
    printf "TEI:        %7d tokens, %6.0f per CPU-second, %4.0f MB\n", $4, $4 / $5, $6 / 1000
    printf "TEI x 10:   %7d tokens, %6.0f per CPU-second, %4.0f MB\n", $7, $7 / $8, $9 / 1000
    share = ($4 / $5) / ($1 / $2)
    printf "TEI runs at %.0f%% of the rate of plain text\n", 100 * share
    exit !(share >= 0.9 && $8 <= 11 * $5 && $9 <= 11 * $6)
}'
