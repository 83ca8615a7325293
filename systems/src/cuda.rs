//! Makes GPUs available to a binary that was built without one, or says what stands in the way.
//!
//! libtorch only answers that there is no GPU, so the driver is asked directly.

#![allow(unsafe_code, reason = "the libraries are loaded and called at run time")]

use std::ffi::{CStr, c_char, c_int};
use std::fs;
use std::num::NonZeroUsize;

use evalatin::runtime::Runtime;
use evalatin::runtime::protocol::{Gpu, Gpus};
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

/// The release of CUDA that PyPI's wheel is built for, which `evalatin setup` installs.
const DEFAULT_CUDA: [u32; 2] = [13, 0];

/// A job's share of a card's memory: for its context, cuDNN's workspace and the largest built-in network.
const BYTES_PER_JOB: usize = 4 << 30;
/// Processes take turns on a card, so more than these only wait for each other.
const MAX_JOBS: usize = 8;

// From cuda.h.
const ERROR_NO_DEVICE: c_int = 100;
const CAPABILITY_ATTRIBUTES: [c_int; 2] = [75, 76];
const COMPUTE_MODE_ATTRIBUTE: c_int = 20;
const MODE_DEFAULT: c_int = 0;
const MODE_PROHIBITED: c_int = 2;

/// What the driver says of a card.
#[derive(Clone, Copy, Debug)]
struct Card {
    capability: [c_int; 2],
    compute_mode: c_int,
    bytes: usize,
}

impl Card {
    /// How many jobs it takes at once. In an exclusive mode a second process would fail.
    fn jobs(self) -> NonZeroUsize {
        let most = if self.compute_mode == MODE_DEFAULT { MAX_JOBS } else { 1 };
        NonZeroUsize::new((self.bytes / BYTES_PER_JOB).min(most)).unwrap_or(NonZeroUsize::MIN)
    }

    /// Why a libtorch for this release of CUDA cannot use it, worded to follow the card's name.
    fn obstacle(self, cuda: [u32; 2]) -> Option<String> {
        // PyTorch dropped the kernels for older cards from its builds for CUDA 12.8 and later.
        let oldest @ [needed_major, needed_minor] = if cuda >= [12, 8] { [7, 5] } else { [5, 0] };
        let [major, minor] = self.capability;
        if self.capability < oldest {
            return Some(format!(
                "has compute capability {major}.{minor}, and libtorch needs {needed_major}.{needed_minor}; use a newer card"
            ));
        }
        (self.compute_mode == MODE_PROHIBITED)
            .then(|| "is in a compute mode that prohibits its use; see `nvidia-smi`".to_owned())
    }
}

/// Loads libtorch's CUDA backend if there is a card for it.
///
/// The linker drops that library, since nothing names its symbols. It registers its kernels as it
/// loads, which is too late once libtorch is in use: call this before anything else in tch.
pub fn load() -> Gpus {
    usable().unwrap_or_else(|obstacle| Gpus { usable: Vec::new(), obstacle: Some(obstacle) })
}

fn usable() -> Result<Gpus, String> {
    let mut gpus = Gpus::default();
    let cuda = Runtime::on_library_path().and_then(|runtime| runtime.cuda_release());
    let cuda = cuda.unwrap_or(DEFAULT_CUDA);
    for (index, card) in cards(cuda)?.into_iter().enumerate() {
        match card.obstacle(cuda) {
            None => gpus.usable.push(Gpu { index, jobs: card.jobs() }),
            Some(obstacle) => gpus.obstacle = Some(format!("GPU {index} {obstacle}")),
        }
    }
    if !gpus.usable.is_empty() {
        open("libtorch_cuda.so").map_err(|cause| {
            format!("libtorch's CUDA libraries do not load ({cause}); run `evalatin setup --gpu`, and unset LIBTORCH")
        })?;
        if tch::Cuda::device_count() == 0 {
            return Err("libtorch finds no GPU, though the driver does; see `nvidia-smi`".into());
        }
    }
    Ok(gpus)
}

/// The cards that the driver shows, if it can serve a libtorch for this release of CUDA.
fn cards([needed, _]: [u32; 2]) -> Result<Vec<Card>, String> {
    // A driver serves every minor release of its major one.
    let oldest_driver = if needed >= 13 { 580 } else { 525 };
    let driver = match open("libcuda.so.1") {
        Ok(library) => Driver(library),
        Err(cause) if has_nvidia_card() => {
            return Err(format!(
                "the NVIDIA driver does not load ({cause}); install driver {oldest_driver} or later, or give the container its GPUs"
            ));
        }
        Err(_) => return Ok(Vec::new()),
    };
    let mut version = 0;
    let mut count = 0;
    // SAFETY: the signatures are those of cuda.h, and the pointers are to live integers.
    unsafe {
        match driver.function::<extern "C" fn(u32) -> c_int>("cuInit")?(0) {
            ERROR_NO_DEVICE => return Ok(Vec::new()),
            status => driver.check(status)?,
        }
        type Get = extern "C" fn(&mut c_int) -> c_int;
        driver.check(driver.function::<Get>("cuDriverGetVersion")?(&mut version))?;
        driver.check(driver.function::<Get>("cuDeviceGetCount")?(&mut count))?;
    }
    let [major, minor] = [version / 1000, version % 1000 / 10];
    if major.cast_unsigned() < needed {
        return Err(format!(
            "the NVIDIA driver is for CUDA {major}.{minor}, and libtorch needs {needed}.0; install driver {oldest_driver} or later"
        ));
    }
    (0..count).map(|index| driver.card(index)).collect()
}

struct Driver(&'static Library);

impl Driver {
    /// # Safety
    /// `F` must be the function's type.
    unsafe fn function<F: Copy>(&self, name: &str) -> Result<F, String> {
        // SAFETY: the caller vouches for the type, and the library is never unloaded.
        let symbol = unsafe { self.0.get::<F>(name.as_bytes()) };
        Ok(*symbol.map_err(|_| format!("the NVIDIA driver lacks {name}; install it again"))?)
    }

    fn card(&self, index: c_int) -> Result<Card, String> {
        type Device = extern "C" fn(&mut c_int, c_int) -> c_int;
        type Attribute = extern "C" fn(&mut c_int, c_int, c_int) -> c_int;
        type Memory = extern "C" fn(&mut usize, c_int) -> c_int;
        let mut device = 0;
        let mut card = Card { capability: [0; 2], compute_mode: 0, bytes: 0 };
        // SAFETY: the signatures are those of cuda.h.
        unsafe {
            self.check(self.function::<Device>("cuDeviceGet")?(&mut device, index))?;
            let attribute = self.function::<Attribute>("cuDeviceGetAttribute")?;
            for (part, key) in card.capability.iter_mut().zip(CAPABILITY_ATTRIBUTES) {
                self.check(attribute(part, key, device))?;
            }
            self.check(attribute(&mut card.compute_mode, COMPUTE_MODE_ATTRIBUTE, device))?;
            self.check(self.function::<Memory>("cuDeviceTotalMem_v2")?(&mut card.bytes, device))?;
        }
        Ok(card)
    }

    fn check(&self, status: c_int) -> Result<(), String> {
        type Describe = extern "C" fn(c_int, &mut *const c_char) -> c_int;
        if status == 0 {
            return Ok(());
        }
        let mut text = std::ptr::null();
        // SAFETY: the signature is that of cuda.h, and the driver points at a static string or at none.
        let text = unsafe {
            self.function::<Describe>("cuGetErrorString")?(status, &mut text);
            if text.is_null() { c"unknown" } else { CStr::from_ptr(text) }
        };
        Err(format!(
            "the NVIDIA driver fails with error {status} ({}); see `nvidia-smi`",
            text.to_string_lossy()
        ))
    }
}

/// A library stays loaded for good, since libtorch keeps pointers into it.
fn open(name: &str) -> Result<&'static Library, libloading::Error> {
    // SAFETY: both libraries are ones that libtorch itself would load.
    let library = unsafe { Library::open(Some(name), RTLD_LAZY | RTLD_GLOBAL) }?;
    Ok(Box::leak(Box::new(library)))
}

/// Whether the PCI bus has a display controller of NVIDIA's.
fn has_nvidia_card() -> bool {
    fs::read_dir("/sys/bus/pci/devices").into_iter().flatten().flatten().any(|device| {
        let field = |name| fs::read_to_string(device.path().join(name)).unwrap_or_default();
        field("vendor").starts_with("0x10de") && field("class").starts_with("0x03")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_takes_jobs_by_its_memory_and_only_one_in_an_exclusive_mode() {
        const EXCLUSIVE_PROCESS: c_int = 3;
        let jobs = |(gibibytes, compute_mode): (usize, _)| {
            Card { capability: [9, 0], compute_mode, bytes: gibibytes << 30 }.jobs().get()
        };
        let cards =
            [(2, MODE_DEFAULT), (16, MODE_DEFAULT), (80, MODE_DEFAULT), (80, EXCLUSIVE_PROCESS)];
        assert_eq!(cards.map(jobs), [1, 4, 8, 1]);
    }
}
