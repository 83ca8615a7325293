#!/usr/bin/env bash
# Times the Python module's `score` and `tag`, the latter beside the executable's.
#
# Usage: python.sh EVALATIN WHEEL
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/venv"
"$work/venv/bin/pip" install --quiet --disable-pip-version-check "$2"

# Both sides run the same ONNX Runtime.
ORT_DYLIB_PATH=$("$work/venv/bin/evalatin" setup --onnx)
export ORT_DYLIB_PATH
"$1" export joint-shipped --out "$work/submission" > /dev/null
"$1" fetch --blind | xargs -d '\n' cat > "$work/test.conllu"
"$work/venv/bin/python" -B "$(dirname "$0")/module.py" "$1" "$work/submission" "$work/test.conllu"
