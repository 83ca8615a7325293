#!/usr/bin/env bash
# Counts what a GPU would be asked to do in a training step, and in labelling 100 validation sentences.
#
# Usage: operations.sh TRAINING_STEP
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo '| Recipe | Step: operations | Uploads | Waits | Validation: operations | Uploads | Waits |'
echo '|---|--:|--:|--:|--:|--:|--:|'
for recipe in bacon sdc ddc nmt joint-closed; do
    mkdir "$work/$recipe"
    counts=$("$1" "$work/$recipe" "$recipe" emulated 0 0 | sed 's/.*"counts"//' | grep -oE '[0-9]+' | xargs printf ' %s |')
    echo "| \`$recipe\` |$counts"
done
