#!/usr/bin/env bash
# Installs evalatin as a user would, and checks that it tags, scores, prints the table and trains outside
# the checkout, with no LD_LIBRARY_PATH. LIBTORCH and ORT_DYLIB_PATH name runtimes, to spare second downloads.
#
# Usage: install.sh archive FILE | install.sh git URL
set -euo pipefail

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
mkdir -p "$home/bin" "$home/cache/runtime/torch-2.11.0-cpu"
ln -s "$LIBTORCH" "$home/cache/runtime/torch-2.11.0-cpu/torch"
ln -s "${ORT_DYLIB_PATH%/onnxruntime/capi/*}" "$home/cache/runtime/onnxruntime-1.30.0"

evalatin() {
    (cd "$home" && env -i PATH="$home/bin" EVALATIN_CACHE="$home/cache" evalatin "$@")
}

expect() {
    local output
    output=$(evalatin "${@:2}" 2>&1) && [[ $output == *"$1"* ]] && return
    printf 'evalatin %s did not print "%s":\n%s\n' "${*:2}" "$1" "$output" >&2
    exit 1
}

case $1 in
archive) tar -xzf "$2" -C "$home/bin" --strip-components 1 ;;
git)
    env -u LIBTORCH cargo install --locked --root "$home" --git "$2" evalatin
    LIBTORCH=$(evalatin setup) cargo install --locked --root "$home" --git "$2" evalatin-systems
    ;;
*) exit 2 ;;
esac

printf '1\tcano\tcano\tVERB\t_\t_\t_\t_\t_\t_\n\n' > "$home/line.conllu"
expect 'Lemmas     |    100.00' score line.conllu line.conllu
expect $'\tpartes\tpars\tNOUN' tag <<< 'Gallia est omnis divisa in partes tres.'
expect 'lookup' table
expect 'Validation of bacon+quick' train bacon --quick --manifest sample
echo "The installation from $2 tags, scores, prints the table and trains."
