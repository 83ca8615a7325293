//! The `evalatin` command.

use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    evalatin::cli::main(env::args_os()).into()
}
