//! Installs and finds libtorch, which comes from PyTorch's wheels.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::wheels;
use crate::progress::Progress;
use crate::storage::{Cache, FileError};

/// The release that tch 0.24 is built for.
const TORCH: &str = "2.11.0";

/// The wheel's CPU library links to these two, even where there is no GPU.
const CPU_DEPENDENCIES: [&str; 2] = ["nvidia-cuda-runtime==13.0.96", "nvidia-cuda-cupti==13.0.85"];

/// Which libraries are installed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// Only what the CPU needs.
    Cpu,
    /// CUDA's libraries too.
    Gpu,
}

/// A runtime that cannot be installed or used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum RuntimeError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("the libtorch runtime is not installed; run `evalatin setup`")]
    Missing,
    #[error("LIBTORCH is {}, which is not PyTorch {TORCH}; unset it and run `evalatin setup`", .0.display())]
    OtherVersion(PathBuf),
    #[error(
        "`python3 -m pip` could not install {name} ({cause}); it needs Linux, Python 3 with pip, and a package index"
    )]
    Pip { name: String, cause: String },
    #[error("ONNX Runtime is not installed; run `evalatin setup --onnx`")]
    NoOnnx,
}

/// The `torch` folder of an installed PyTorch.
#[derive(Clone, Debug)]
pub struct Runtime(PathBuf);

impl Runtime {
    /// The runtime that `LIBTORCH` names, or else one on `LD_LIBRARY_PATH`, or else the installed one.
    pub fn find(cache: &Cache) -> Result<Self, RuntimeError> {
        if let Some(root) = env::var_os("LIBTORCH").filter(|root| !root.is_empty()) {
            return Self::at(Path::new(&root)).ok_or(RuntimeError::OtherVersion(root.into()));
        }
        let search_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
        let on_path =
            env::split_paths(&search_path).filter_map(|lib| Some(lib.parent()?.to_owned()));
        let installed =
            [Flavour::Gpu, Flavour::Cpu].map(|flavour| folder(cache, flavour).join("torch"));
        on_path.chain(installed).find_map(|root| Self::at(&root)).ok_or(RuntimeError::Missing)
    }

    /// Installs the runtime into the cache, unless it is there.
    pub fn install(
        cache: &Cache,
        flavour: Flavour,
        progress: &Progress,
    ) -> Result<Self, RuntimeError> {
        let folder = folder(cache, flavour);
        let wheel = format!("torch=={TORCH}");
        let mut arguments = vec![&*wheel];
        if flavour == Flavour::Cpu {
            arguments.extend(["--no-deps"].into_iter().chain(CPU_DEPENDENCIES));
        }
        wheels::install(&format!("PyTorch {TORCH}"), &folder, &arguments, progress, || {
            Self::at(&folder.join("torch"))
        })
    }

    /// The value for `LIBTORCH`.
    pub fn root(&self) -> &Path {
        &self.0
    }

    /// tch does not check the version behind `LIBTORCH`, and another one fails in obscure ways.
    fn at(root: &Path) -> Option<Self> {
        // A wheel has the first file, and the archive from pytorch.org the second.
        let mut versions = ["version.py", "build-version"]
            .into_iter()
            .flat_map(|file| fs::read_to_string(root.join(file)));
        let is_pinned =
            versions.any(|text| text.split(['\'', '"', '+', '\n']).any(|word| word == TORCH));
        (is_pinned && root.join("lib/libtorch_cpu.so").is_file()).then(|| Self(root.to_owned()))
    }
}

fn folder(cache: &Cache, flavour: Flavour) -> PathBuf {
    let kind = match flavour {
        Flavour::Cpu => "cpu",
        Flavour::Gpu => "gpu",
    };
    cache.runtimes().join(format!("torch-{TORCH}-{kind}"))
}
