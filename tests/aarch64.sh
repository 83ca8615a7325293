#!/usr/bin/env bash
# Tries the wheel for aarch64 Linux under QEMU, with that processor's Python, ONNX Runtime and glibc 2.28.
# Needs micromamba and Debian's qemu-user.
#
# Usage: aarch64.sh FILE.whl
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/..")
source "$checkout/release/conda.sh"
system=$(conda_environment aarch64 --platform linux-aarch64 --no-pyc python=3.12 libstdcxx sysroot_linux-aarch64=2.28)

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
python3 -m pip install --quiet --no-compile --disable-pip-version-check --target "$home/packages" --only-binary :all: \
    --python-version 3.12 --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 "$1" pytest
cp -R "$checkout/python/tests" "$home"

# QEMU looks for each file in this folder first. ONNX Runtime crashes if /proc/cpuinfo describes an x86.
mkdir -p "$home/root/proc"
ln -s "$system"/aarch64-conda-linux-gnu/sysroot/{lib,lib64,usr} "$home/root"
for core in $(seq 0 $(($(nproc --all) - 1))); do
    printf '%s\t: %s\n' processor "$core" 'CPU implementer' 0x41 'CPU architecture' 8 'CPU variant' 0x4 'CPU part' 0xd0c 'CPU revision' 1
    echo
done > "$home/root/proc/cpuinfo"

# QEMU does not follow a program into those that it starts, so the command is a script that starts QEMU again.
python=("$(command -v qemu-aarch64)" -cpu neoverse-n1 -L "$home/root" -E "LD_LIBRARY_PATH=$system/lib" "$system/bin/python3")
printf '#!/bin/sh\nexec %s "$@"\n' "$(printf '%q ' "${python[@]}" "$home/packages/bin/evalatin")" > "$home/evalatin"
chmod +x "$home/evalatin"

unset ORT_DYLIB_PATH
cd "$home"
PYTHONPATH=$home/packages EVALATIN_COMMAND=$home/evalatin "${python[@]}" -m pytest --quiet tests/test_every_system.py
