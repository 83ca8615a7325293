#!/usr/bin/env bash
# Installs evalatin as a user would, and checks that it tags, scores, prints the table and trains outside
# the checkout, with no LD_LIBRARY_PATH. LIBTORCH and ORT_DYLIB_PATH name runtimes, to spare second downloads.
#
# `old-linux` runs the archive on glibc 2.28 and GCC 8's libraries, as RHEL 8 would. It needs micromamba.
#
# Usage: install.sh archive FILE | install.sh old-linux FILE | install.sh git URL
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
old-linux)
    source "$(dirname "$0")/../release/conda.sh"
    old=$(conda_environment old-linux sysroot_linux-64=2.28 libstdcxx-ng=8.5.0 libgcc-ng=8.5.0)
    glibc=$old/x86_64-conda-linux-gnu/sysroot/lib64
    mkdir "$home/unpacked"
    tar -xzf "$2" -C "$home/unpacked" --strip-components 1
    for program in evalatin evalatin-worker; do
        cat > "$home/bin/$program" << END
#!/bin/sh
exec "$glibc/ld-2.28.so" --inhibit-cache --library-path "$glibc:$old/lib:\${LD_LIBRARY_PATH:-$glibc}" "$home/unpacked/$program" "\$@"
END
        chmod +x "$home/bin/$program"
    done
    ;;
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
