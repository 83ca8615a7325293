#!/usr/bin/env bash
# Exports each kind of model from the sample task, and has ONNX's own checker read it.
#
# Usage: onnx.sh EVALATIN PYTHON
set -euo pipefail

EVALATIN_CACHE=$(mktemp -d)
export EVALATIN_CACHE
trap 'rm -rf "$EVALATIN_CACHE"' EXIT

for recipe in joint-closed bacon; do
    for weights in fp32 fp16 int8; do
        file=$EVALATIN_CACHE/$recipe-$weights.onnx
        log=$("$1" export-model "$recipe" --quick --manifest sample --weights "$weights" --out "$file" 2>&1) || { echo "$log" >&2 && exit 1; }
    done
done
"$2" -c 'import onnx, sys; [onnx.checker.check_model(file, full_check=True) for file in sys.argv[1:]]' "$EVALATIN_CACHE"/*.onnx
echo "The exported models pass onnx.checker."
