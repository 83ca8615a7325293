# shellcheck shell=bash
# For benchmarks that have a folder for temporary files in `work`.

# Prints the median CPU time and the peak memory of a number of runs.
measure() {
    local label=$1 runs=$2
    for _ in $(seq "$runs"); do
        /usr/bin/time -f '%U %S %M' -o "$work/time" "${@:3}" > /dev/null
        awk '{ print $1 + $2, $1, $3 * 1024 / 1e6 }' "$work/time"
    done | sort -n | awk -v label="$label" -v middle=$(((runs + 1) / 2)) \
        'NR == middle { printf "%-24s %7.2f CPU-s (%.2f in user mode) %7.0f MB\n", label, $1, $2, $3 }'
}
