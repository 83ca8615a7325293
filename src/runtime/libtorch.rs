//! Installs and finds libtorch, which comes from PyTorch's wheels.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::wheels::{self, PYTHON};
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
        "`{PYTHON} -m pip` could not install {name} ({cause}); it needs Python 3 with pip, and a package index that has a wheel for this system"
    )]
    Pip { name: String, cause: String },
    #[error("ONNX Runtime is not installed; run `evalatin setup --onnx`")]
    NoOnnx,
    #[error(
        "neural systems are trained only on Linux, which includes WSL; tagging needs only `evalatin setup --onnx`"
    )]
    NotLinux,
}

/// The `torch` folder of an installed PyTorch.
#[derive(Clone, Debug)]
pub struct Runtime(PathBuf);

impl Runtime {
    /// Fails on a system for which there is no worker.
    pub(super) fn check_system() -> Result<(), RuntimeError> {
        if cfg!(target_os = "linux") { Ok(()) } else { Err(RuntimeError::NotLinux) }
    }

    /// The runtime that `LIBTORCH` names, or else one on `LD_LIBRARY_PATH`, or else the installed one.
    pub fn find(cache: &Cache) -> Result<Self, RuntimeError> {
        Self::check_system()?;
        if let Some(root) = env::var_os("LIBTORCH").filter(|root| !root.is_empty()) {
            return Self::at(Path::new(&root)).ok_or(RuntimeError::OtherVersion(root.into()));
        }
        let installed =
            [Flavour::Gpu, Flavour::Cpu].map(|flavour| folder(cache, flavour).join("torch"));
        let installed = || installed.iter().find_map(|root| Self::at(root));
        Self::on_library_path().or_else(installed).ok_or(RuntimeError::Missing)
    }

    /// The first runtime on `LD_LIBRARY_PATH`, which is the one that a worker has loaded.
    pub fn on_library_path() -> Option<Self> {
        let search_path = env::var_os("LD_LIBRARY_PATH")?;
        env::split_paths(&search_path).find_map(|lib| Self::at(lib.parent()?))
    }

    /// Installs the runtime into the cache, unless it is there.
    pub fn install(
        cache: &Cache,
        flavour: Flavour,
        progress: &Progress,
    ) -> Result<Self, RuntimeError> {
        Self::check_system()?;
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

    /// The major and the minor release of CUDA that it was built for, if its version says.
    pub fn cuda_release(&self) -> Option<[u32; 2]> {
        // Such a version is `2.11.0+cu128`.
        let text = version_files(&self.0).find(|text| text.contains("+cu"))?;
        let (_, suffix) = text.split_once("+cu")?;
        let number: u32 = suffix.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        Some([number / 10, number % 10])
    }

    /// The folders of its libraries, for `LD_LIBRARY_PATH`.
    pub(super) fn library_path(&self) -> OsString {
        let mut path = self.0.join("lib").into_os_string();
        // NVRTC opens `libnvrtc-builtins` by name when it first compiles a kernel. Python preloads
        // that library from one of these folders, for CUDA 13 and for CUDA 12.
        for folder in ["nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib"] {
            let folder = self.0.with_file_name(folder);
            if folder.is_dir() {
                path.push(":");
                path.push(folder);
            }
        }
        path
    }

    /// tch does not check the version behind `LIBTORCH`, and another one fails in obscure ways.
    fn at(root: &Path) -> Option<Self> {
        let is_pinned = version_files(root)
            .any(|text| text.split(['\'', '"', '+', '\n']).any(|word| word == TORCH));
        (is_pinned && root.join("lib/libtorch_cpu.so").is_file()).then(|| Self(root.to_owned()))
    }
}

/// A wheel has the first of these files, and the archive from pytorch.org the second.
fn version_files(root: &Path) -> impl Iterator<Item = String> {
    ["version.py", "build-version"].into_iter().flat_map(|file| fs::read_to_string(root.join(file)))
}

fn folder(cache: &Cache, flavour: Flavour) -> PathBuf {
    let kind = match flavour {
        Flavour::Cpu => "cpu",
        Flavour::Gpu => "gpu",
    };
    cache.runtimes().join(format!("torch-{TORCH}-{kind}"))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_runtime_knows_its_cuda_and_the_folder_of_nvrtc() {
        let site = tempfile::tempdir().unwrap();
        let folders = ["torch/lib", "nvidia/cu13/lib"].map(|folder| site.path().join(folder));
        folders.iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
        let runtime = Runtime(site.path().join("torch"));
        assert!(env::split_paths(&runtime.library_path()).eq(folders));

        for (version, release) in
            [("cu130", Some([13, 0])), ("cu128", Some([12, 8])), ("cpu", None)]
        {
            let text = format!("__version__ = '{TORCH}+{version}'\n");
            fs::write(runtime.root().join("version.py"), text).unwrap();
            assert_eq!(runtime.cuda_release(), release);
        }
    }
}
