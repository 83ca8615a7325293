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

    /// The library's name ends in its release, which is whichever pip chose.
    fn in_package(package: &Path) -> Option<Self> {
        let mut files = fs::read_dir(package.join("capi")).ok()?.flatten();
        let library = files
            .find(|file| file.file_name().to_string_lossy().starts_with("libonnxruntime.so"))?;
        Some(Self(library.path()))
    }

    fn installed(cache: &Cache) -> Option<Self> {
        let path = folder(cache).join(format!("onnxruntime/capi/libonnxruntime.so.{RELEASE}"));
        path.is_file().then_some(Self(path))
    }
}

fn folder(cache: &Cache) -> PathBuf {
    cache.runtimes().join(format!("onnxruntime-{RELEASE}"))
}
