# shellcheck shell=bash

# Usage: conda_environment NAME MICROMAMBA_ARGUMENT…
# Installs packages from conda-forge into a folder under target/, unless they are there, and prints that folder.
conda_environment() {
    local target=${CARGO_TARGET_DIR:-$(dirname "${BASH_SOURCE[0]}")/../target}
    local home
    home=$(realpath --canonicalize-missing "$target/toolchains/$1")
    local receipt=$home/installed
    if [[ ! -f $receipt || $(< "$receipt") != "${*:2}" ]]; then
        if ! command -v micromamba > /dev/null; then
            echo "This needs micromamba, which installs programs from conda-forge." >&2
            return 1
        fi
        rm -rf "$home"
        micromamba create --quiet --yes --prefix "$home" --override-channels --channel conda-forge "${@:2}" >&2 || return
        echo "${*:2}" > "$receipt"
    fi
    echo "$home"
}
