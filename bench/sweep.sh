#!/usr/bin/env bash
# Times one sweep with one job and with two, each from an empty cache.
#
# Usage: sweep.sh EVALATIN
set -euo pipefail

evalatin=$1
LIBTORCH=$("$evalatin" setup)
export LIBTORCH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for jobs in 1 2; do
    export EVALATIN_CACHE=$work/$jobs
    "$evalatin" fetch > /dev/null 2>&1
    started=$(date +%s%N)
    "$evalatin" sweep sdnc --quick --seeds 1,2 --folds 4 --jobs "$jobs" > /dev/null 2>&1
    milliseconds[jobs]=$((($(date +%s%N) - started) / 1000000))
done
awk -v one="${milliseconds[1]}" -v two="${milliseconds[2]}" \
    'BEGIN { printf "sweep of 8 trials: %.1f s with one job, %.1f s with two: %.2fx\n", one / 1e3, two / 1e3, one / two }'
