//! The process that the library runs in: the `evalatin` executable, or a Python interpreter.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, io};

static HOST: OnceLock<Host> = OnceLock::new();

/// Paths that the Python package passes in, because they cannot be derived from the interpreter's own path.
#[derive(Clone, Debug)]
pub struct Host {
    /// The script that this process runs as the `evalatin` command, if it does.
    pub command: Option<PathBuf>,
    /// The folder of its package `onnxruntime`, if it has one.
    pub onnx_package: Option<PathBuf>,
}

impl Host {
    /// Makes this the process's host. Only the first call has an effect.
    pub fn announce(self) {
        HOST.get_or_init(|| self);
    }

    /// The file that starts the `evalatin` command again.
    pub fn command() -> io::Result<PathBuf> {
        HOST.get().and_then(|host| host.command.clone()).map_or_else(env::current_exe, Ok)
    }

    pub(super) fn onnx_package() -> Option<&'static Path> {
        HOST.get()?.onnx_package.as_deref()
    }
}
