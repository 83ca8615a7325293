#!/usr/bin/env bash
# Fails if a program or library in an archive or a wheel needs a newer system than RHEL 8.
#
# Usage: symbols.sh FILE…
set -euo pipefail

# The newest version of each library's symbols that RHEL 8 has.
declare -A newest=([GLIBC]=2.28 [GLIBCXX]=3.4.25 [CXXABI]=1.3.11 [GCC]=7.0.0)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

check_binary() {
    local need library version
    for need in $(readelf --version-info "$1" | sed -n 's/.*Name: \([^ ]*\)  Flags.*/\1/p'); do
        library=${need%%_*}
        version=${need#*_}
        [[ -v newest[$library] ]] || continue
        if ! printf '%s\n' "$version" "${newest[$library]}" | sort --version-sort --check=quiet; then
            echo "$(basename "$1") needs $need, for:" >&2
            readelf --dyn-syms --wide --demangle "$1" | grep --fixed-strings "@$need " >&2 || true
            status=1
        fi
    done
}

for file; do
    folder=$(mktemp -d --tmpdir="$work")
    case $file in
    *.whl) python3 -m zipfile --extract "$file" "$folder" ;;
    *) tar -xf "$file" -C "$folder" ;;
    esac
    mapfile -t binaries < <(grep --recursive --files-with-matches --text --max-count 1 $'^\x7fELF' "$folder")
    if ((${#binaries[@]} == 0)); then
        echo "$file has no program and no library." >&2
        status=1
    fi
    for binary in "${binaries[@]}"; do
        check_binary "$binary"
    done
done

((status == 0)) && echo "The symbols of $* are all in RHEL 8."
exit "$status"
