# shellcheck shell=bash
# For benchmarks that have a folder for temporary files in `work`.

# Usage: measure LABEL RUNS COMMAND...
# Prints the CPU time, wall-clock time and peak memory of the run whose CPU time is the median.
measure() {
    local label=$1 runs=$2
    for _ in $(seq "$runs"); do
        /usr/bin/time -f '%U %S %e %M' -o "$work/time" "${@:3}" > /dev/null
        awk '{ print $1 + $2, $3, $4 * 1024 / 1e6 }' "$work/time"
    done | sort -n | awk -v label="$label" -v middle=$(((runs + 1) / 2)) \
        'NR == middle { printf "%-24s %7.2f CPU-s %7.2f s %7.0f MB\n", label, $1, $2, $3 }'
}
