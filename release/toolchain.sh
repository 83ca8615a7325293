#!/usr/bin/env bash
# Runs a command with compilers from conda-forge, which it first installs under target/. Needs micromamba
# and x86-64 Linux.
#
#   x86_64   C and C++ compilers for glibc 2.28, with this machine's Rust
#   cross    a C compiler for aarch64 Linux with glibc 2.28, and a Rust that compiles for any system
#   linters  actionlint and ShellCheck
#
# Usage: toolchain.sh NAME COMMAND…
set -euo pipefail

source "$(dirname "$0")/conda.sh"

# conda-forge's GCC would write this machine's path to its libraries into every program.
drop_rpath() {
    sed --in-place 's/%{!static:-rpath [^}]*}//' "$("$1" -print-file-name=specs)"
}

case $1 in
x86_64)
    home=$(conda_environment x86_64 gxx_impl_linux-64=12.4.0 sysroot_linux-64=2.28)
    tools=$home/bin/x86_64-conda-linux-gnu
    drop_rpath "$tools-gcc"
    export CC=$tools-gcc
    export CXX=$tools-g++
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=$tools-gcc
    ;;
cross)
    home=$(conda_environment cross rust=1.95.0 rust-src=1.95.0 gcc_impl_linux-aarch64=14.3.0 sysroot_linux-aarch64=2.28)
    # Cargo compiles the standard library from its source, so no target has to be installed. It allows
    # that only with the first of these variables.
    export RUSTC_BOOTSTRAP=1
    export CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
    export CARGO_TARGET_DIR=$home-target
    export CARGO_PROFILE_DEV_DEBUG=false
    tools=$home/bin/aarch64-conda-linux-gnu
    drop_rpath "$tools-gcc"
    export PATH=$home/bin:$PATH
    export CC_aarch64_unknown_linux_gnu=$tools-gcc
    export AR_aarch64_unknown_linux_gnu=$tools-ar
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=$tools-gcc
    ;;
linters)
    home=$(conda_environment linters actionlint=1.7.12 shellcheck=0.11.0)
    export PATH=$home/bin:$PATH
    ;;
*)
    echo "There is no toolchain called $1." >&2
    exit 2
    ;;
esac
exec "${@:2}"
