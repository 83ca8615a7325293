#!/usr/bin/env bash
# Type-checks the Rust of the command and of the Python module for macOS and Windows. The C in their
# dependencies is not compiled and nothing is linked, because that needs Apple's and Microsoft's own libraries.
#
# Usage: toolchain.sh cross compile.sh
set -euo pipefail

# Build scripts get this in place of a C compiler and an archiver. On Windows they go on to copy the archive.
nothing=$CARGO_TARGET_DIR/compile-nothing
mkdir -p "$CARGO_TARGET_DIR"
cat > "$nothing" << 'END'
#!/bin/sh
for argument; do
    case $argument in -out:*) : > "${argument#-out:}" ;; esac
done
END
chmod +x "$nothing"

for target in aarch64-apple-darwin x86_64-pc-windows-msvc; do
    env "CC_$target=$nothing" "AR_$target=$nothing" RUSTFLAGS='--deny warnings' \
        cargo check --locked --target "$target" --package evalatin --package evalatin-python --features binding
done
