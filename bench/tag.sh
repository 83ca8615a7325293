#!/usr/bin/env bash
# Times `evalatin tag` beside UDPipe 1, both with features, and on two cores, and measures its memory on a large input.
# Needs GNU time, and Python with venv. UDPipe's model is kept in FOLDER.
#
# Usage: tag.sh EVALATIN FOLDER
set -euo pipefail

evalatin=$1
work=$2
adapter=("$work/venv/bin/python" "$(dirname "$0")/../examples/udpipe/adapter.py")
"$evalatin" setup --onnx > /dev/null

if [[ ! -f $work/features.udpipe ]]; then
    python3 -m venv "$work/venv"
    "$work/venv/bin/pip" install --quiet "ufal.udpipe==1.4.0.1"
    "$evalatin" fetch --training --manifest evalatin-2022 | xargs -d '\n' cat |
        "${adapter[@]}" train "$work/features.udpipe" 2> "$work/training.log"
fi
"$evalatin" fetch --blind | xargs -d '\n' cat > "$work/test.conllu"
words=$(grep -c '^[0-9]' "$work/test.conllu")

# Adds a command's CPU-seconds to a tagger's file of times. They include starting and loading the model.
measure() {
    taskset --cpu-list 0 /usr/bin/time -f '%U %S' -a -o "$work/$1.times" "${@:2}" < "$work/test.conllu" > /dev/null
}

# The taggers take turns, because the speed of a shared machine changes from one minute to the next.
rm -f "$work"/*.times
for _ in {1..5}; do
    measure evalatin "$evalatin" tag --quiet
    measure UDPipe "${adapter[@]}" tag "$work/features.udpipe"
done
for tagger in evalatin UDPipe; do
    awk -v words="$words" '{ printf "%.0f\n", words / ($1 + $2) }' "$work/$tagger.times" | sort -n | paste -s |
        awk -v tagger=$tagger '{ printf "%-9s %6d tokens per CPU-second (median of five, from %d to %d)\n", tagger, $3, $1, $5 }'
done

echo 'Gallia est omnis divisa in partes tres.' |
    /usr/bin/time -f 'a first sentence: %e s' "$evalatin" tag > /dev/null

# Its many distinct words fill the tagger's memory of analyses, which a repeated text would not.
cache=$(dirname "$("$evalatin" fetch --raw | head -n 1)")/../..
find "$cache"/latin-library-* -name '*.txt' -print0 | sort -z | xargs -0 cat | tr -d '\0' |
    awk '(words += NF) <= 1e7' > "$work/large.txt"
/usr/bin/time -f "$(wc -w < "$work/large.txt") words of text: %e s, %U CPU-s, %M kB" "$evalatin" tag "$work/large.txt" > /dev/null

awk '(words += NF) <= 1e6' "$work/large.txt" > "$work/million.txt"
for jobs in 1 2; do
    /usr/bin/time -f "a million words, --jobs $jobs: %e s" "$evalatin" tag --jobs $jobs "$work/million.txt" | md5sum
done
