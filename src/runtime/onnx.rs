//! Installs and finds ONNX Runtime, which comes from its makers' wheel.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{Host, RuntimeError, wheels};
use crate::onnx::{Engine, OnnxError};
use crate::progress::Progress;
use crate::storage::Cache;

/// The release that the built-in model's stored scores come from.
const RELEASE: &str = "1.30.0";

/// The shared library of an ONNX Runtime.
#[derive(Clone, Debug)]
pub struct OnnxRuntime(PathBuf);

impl OnnxRuntime {
    /// The library that `ORT_DYLIB_PATH` names, or else that of the host's Python, or else the
    /// installed one.
    pub fn find(cache: &Cache) -> Result<Self, RuntimeError> {
        let named = env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty());
        named
            .map(|path| Self(path.into()))
            .or_else(|| Self::in_package(Host::onnx_package()?))
            .or_else(|| Self::installed(cache))
            .ok_or(RuntimeError::NoOnnx)
    }

    /// Installs it into the cache, unless it is there.
    pub fn install(cache: &Cache, progress: &Progress) -> Result<Self, RuntimeError> {
        let name = format!("ONNX Runtime {RELEASE}");
        let wheel = format!("onnxruntime=={RELEASE}");
        wheels::install(&name, &folder(cache), &["--no-deps", &wheel], progress, || {
            Self::installed(cache)
        })
    }

    /// The library's file.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// See [`Engine::load`].
    pub fn load(&self) -> Result<Engine, OnnxError> {
        Engine::load(&self.0)
    }

    fn in_package(package: &Path) -> Option<Self> {
        let mut files = fs::read_dir(package.join("capi")).ok()?.flatten();
        let library = files.find(|file| is_library(&file.file_name().to_string_lossy()))?;
        Some(Self(library.path()))
    }

    fn installed(cache: &Cache) -> Option<Self> {
        Self::in_package(&folder(cache).join("onnxruntime"))
    }
}

/// Whether a file of the wheel is the library. On Linux and macOS its name holds its release,
/// which is whichever pip chose.
fn is_library(name: &str) -> bool {
    name.starts_with("libonnxruntime.") || name == "onnxruntime.dll"
}

fn folder(cache: &Cache) -> PathBuf {
    cache.runtimes().join(format!("onnxruntime-{RELEASE}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_is_found_in_the_wheel_of_each_system() {
        let others = [
            "libonnxruntime_providers_shared.so",
            "onnxruntime_providers_shared.dll",
            "onnxruntime_pybind11_state.so",
            "onnxruntime_pybind11_state.pyd",
        ];
        for name in ["libonnxruntime.so.1.30.0", "libonnxruntime.1.23.2.dylib", "onnxruntime.dll"] {
            let package = tempfile::tempdir().unwrap();
            let libraries = package.path().join("capi");
            fs::create_dir(&libraries).unwrap();
            for other in others {
                fs::write(libraries.join(other), "").unwrap();
            }
            assert!(OnnxRuntime::in_package(package.path()).is_none());

            fs::write(libraries.join(name), "").unwrap();
            let found = OnnxRuntime::in_package(package.path()).unwrap();
            assert_eq!(found.path(), libraries.join(name));
        }
    }
}
