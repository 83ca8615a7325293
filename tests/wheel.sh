#!/usr/bin/env bash
# Installs the Python package as a user would, in a fresh environment outside the checkout, and runs its
# tests and the examples of docs/python.md there.
#
# Usage: wheel.sh FILE.whl | wheel.sh git+URL, and then any arguments for pytest
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/..")
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT

python3 -m venv "$home/venv"
"$home/venv/bin/pip" install --quiet --no-compile --disable-pip-version-check "$1" pandas pytest
cp -R "$checkout/python/tests" "$checkout/docs/python.md" "$home"

# The package must find the ONNX Runtime that came with it.
unset ORT_DYLIB_PATH PYTHONPATH
export EVALATIN_REFERENCE=${EVALATIN_REFERENCE:-$checkout/../shared/reference}
cd "$home"
venv/bin/python -m pytest --quiet -rs tests "${@:2}"
