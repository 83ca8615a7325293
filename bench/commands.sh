#!/usr/bin/env bash
# Times the commands that read stored runs, on the built-in ones with three seeds of each of Wu & Nicolai's systems.
# Then it times the other commands that have no benchmark of their own.
# A seed that is not stored is stood in for by a copy of the first, which costs as much to read. Needs GNU time.
#
# Usage: commands.sh EVALATIN
set -euo pipefail

evalatin=$1
references=$(dirname "$0")/../submissions
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
source "$(dirname "$0")/measure.sh"

"$evalatin" fetch > /dev/null
mkdir "$work/runs"
for system in sdnc sdc sdsf ddnc ddc ddsf ensemble; do
    for seed in 2 3; do
        compgen -G "$references/$system+*seed=$seed" > /dev/null && continue
        cp -R "$references/$system" "$work/runs/$system+seed=$seed"
        sed -i "s/\"seed\": 1,/\"seed\": $seed,/" "$work/runs/$system+seed=$seed/submission.json"
    done
done

for command in table 'score sdc' 'errors sdc' "check --update --snapshot $work/scores.json" \
    'table --intervals' compare claims "report --out $work/report.html"; do
    # shellcheck disable=SC2086
    measure "${command%% --[uo]*}" 5 "$evalatin" $command --quiet --submissions "$work/runs" 2> /dev/null
done

"$evalatin" export sdc+seed=1 --out "$work/output" > /dev/null
"$evalatin" fetch --training | xargs -d '\n' cat > "$work/training.conllu"
echo 'Gallia est omnis divisa in partes tres.' > "$work/line.txt"

# Usage: other LABEL ARGUMENT...
other() {
    measure "$1" 5 "$evalatin" "${@:2}" --quiet 2> /dev/null
}
other fetch fetch
other 'fetch, validation' fetch --split validation --training
other cite cite
other validate validate "$work/output"
other 'score, a folder' score "$work/output"
other 'errors, a folder' errors "$work/output"
other import import "$work/output" --name mine --submissions "$work/imports"
other export export sdc+seed=1 --out "$work/output"
other 'leaks, the training set' leaks "$work/training.conllu"
other 'tag, one line' tag "$work/line.txt"
