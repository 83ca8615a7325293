//! The `evalatin` command.

use std::env;
use std::process::ExitCode;

/// Tagging makes many small and short-lived values, and spends a tenth less time with this.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    evalatin::cli::main(env::args_os()).into()
}
