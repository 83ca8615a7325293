#!/usr/bin/env bash
# Tries the GPU bundle as its host would: with PyTorch, and with nothing else of this machine's.
#
# Usage: gpu-bundle.sh ARCHIVE PYTHON
set -euo pipefail

bytes=$(stat --format %s "$1")
if ((bytes > 15000000)); then
    echo "$1 has $bytes bytes, which is over 15 MB" >&2
    exit 1
fi

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
tar -xf "$1" -C "$home" --strip-components 1
check=(env -i HOME="$home" CUDA_VISIBLE_DEVICES= "$2" -B "$home/check_gpu.py" --small)
if "${check[@]}" 2> /dev/null; then
    echo "check_gpu.py passed without a GPU" >&2
    exit 1
fi
"${check[@]}" --emulated
