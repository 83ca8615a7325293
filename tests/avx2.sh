#!/usr/bin/env bash
# Runs the code for a CPU with AVX2 and without AVX-512, whatever this machine has. QEMU presents a Zen 3
# to our kernels, to libtorch and to ONNX Runtime alike. It is slow, so only the numerical code runs on it.
# Needs Debian's qemu-user, and LIBTORCH and ORT_DYLIB_PATH.
#
# Usage: avx2.sh EVALATIN CARGO_TEST_COMMAND…
set -euo pipefail

# First libtorch's own AVX2 kernels, on the real CPU. QEMU 7.2 gets wrong results from oneDNN's LSTM for
# AVX2, which passes here, so under QEMU oneDNN keeps to SSE.
ONEDNN_MAX_CPU_ISA=AVX2 MKL_ENABLE_INSTRUCTIONS=AVX2 ATEN_CPU_CAPABILITY=avx2 "${@:2}" --lib -- nn:: train::
export ONEDNN_MAX_CPU_ISA=SSE41 OMP_NUM_THREADS=1

# `check=off` keeps QEMU from listing the features of that CPU that it lacks.
emulator="$(command -v qemu-x86_64) -cpu EPYC-Milan,check=off"

CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER=$emulator "${@:2}" --lib -- nn:: train:: vectors:: joint::

# QEMU does not follow a program into those that it starts, so evalatin finds a script as its worker.
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cp "$1" "$home/evalatin"
printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$(realpath "$1-worker")" > "$home/evalatin-worker"
chmod +x "$home/evalatin-worker"
cd "$home"
export EVALATIN_CACHE=$home/cache

# Each kind of network trains and predicts. The default precision must be fp32 there.
$emulator ./evalatin reproduce bacon sdc nmt joint-closed --manifest sample --set schedule.max_epochs=1 \
    --set network.hidden=16 --set word_vectors.width=16 --set vectors.width=16 > /dev/null
runs=$(./evalatin table --runs --manifest sample --format csv)
if [[ $runs != *,cpu,* || $runs == *bf16* ]]; then
    printf 'The runs should have trained in fp32:\n%s\n' "$runs" >&2
    exit 1
fi

# The built-in model multiplies 8-bit integers, which a CPU without VNNI does in another way.
text='Gallia est omnis divisa in partes tres, quarum unam incolunt Belgae.'
diff <(./evalatin tag <<< "$text") <($emulator ./evalatin tag <<< "$text")
echo "The kernels, the four networks and the built-in model work on a CPU with AVX2 alone."
