#!/usr/bin/env bash
# Holds the scorer to UD's own on both built-in treebanks and on random trees, and the output of `tag` to UD's validator.
#
# Usage: ud.sh EVALATIN FOLDER_WITH_UDTOOLS
set -euo pipefail

evalatin=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The counts of the rows that both scorers have.
counts() {
    grep -E '^(UPOS|UFeats|Lemmas|UAS|LAS|CLAS|MLAS|BLEX) ' | tr -d ' '
}

for task in ud-latin-perseus ud-latin-udante; do
    if ! "$evalatin" fetch --manifest "$task" > "$work/gold.txt"; then
        printf '%s\t%s\n' "the tasks' data: \`evalatin fetch\`, with the network or EVALATIN_MIRROR" \
            "tests/ud.sh on $task" >> "${EVALATIN_SKIPPED:-/dev/stderr}"
        continue
    fi
    while read -r gold; do
        "$evalatin" tag "$gold" --manifest "$task" > "$work/tagged.conllu"
        "$evalatin" score "$gold" "$work/tagged.conllu" --counts --quiet --manifest "$task" | counts > "$work/ours"
        "$2/udeval" --counts "$gold" "$work/tagged.conllu" | counts | diff - "$work/ours"
    done < "$work/gold.txt"
done

"$2/python" -B "$(dirname "$0")/random_trees.py" "$evalatin" "$2/udeval"

cat > "$work/verse.tess" << 'END'
<verg. aen. 1.1>	Arma virumque canō, Troiae qui primus ab oris
<verg. aen. 1.2>	Italiam venit. Tum "tecum factumst," ait M'. Curius a. d. IV Kal. Mai. (λόγος) 1492.
END
for options in '' '--conventions ud --confidence --alternatives 2'; do
    # The validator wants a tree, so each word is given the first as its head.
    # shellcheck disable=SC2086
    "$evalatin" tag "$work/verse.tess" "$(dirname "$0")"/../sample/raw/*.txt $options |
        awk 'BEGIN { FS = OFS = "\t" } $1 ~ /^[0-9]+$/ { $7 = ($1 == 1 ? 0 : 1); $8 = ($1 == 1 ? "root" : $4 == "PUNCT" ? "punct" : "dep") } 1' |
        "$2/udvalidate" --lang la
done
