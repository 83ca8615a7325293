//! Makes GPUs available to a binary that was built without one, or says what stands in the way.
//!
//! libtorch only answers that there is no GPU, so the driver is asked directly.

#![allow(unsafe_code, reason = "the libraries are loaded and called at run time")]

use std::ffi::{CStr, c_char, c_int};
use std::fs;

use evalatin::runtime::protocol::Gpus;
use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

/// PyTorch 2.11's wheel is built for CUDA 13.0, which the driver reports as this number.
const OLDEST_CUDA: c_int = 13_000;
/// It has no kernels for an earlier compute capability.
const OLDEST_CAPABILITY: [c_int; 2] = [7, 5];

// From cuda.h.
const ERROR_NO_DEVICE: c_int = 100;
const CAPABILITY_ATTRIBUTES: [c_int; 2] = [75, 76];

/// Loads libtorch's CUDA backend if there is a card for it.
///
/// The linker drops that library, since nothing names its symbols. It registers its kernels as it
/// loads, which is too late once libtorch is in use: call this before anything else in tch.
pub fn load() -> Gpus {
    usable().unwrap_or_else(|obstacle| Gpus { usable: Vec::new(), obstacle: Some(obstacle) })
}

fn usable() -> Result<Gpus, String> {
    let mut gpus = Gpus::default();
    for (index, capability @ [major, minor]) in capabilities()?.into_iter().enumerate() {
        if capability >= OLDEST_CAPABILITY {
            gpus.usable.push(index);
        } else {
            gpus.obstacle = Some(format!(
                "GPU {index} has compute capability {major}.{minor}, and libtorch needs 7.5; use a card of 2018 or later"
            ));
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

/// The compute capability of each card that the driver shows.
fn capabilities() -> Result<Vec<[c_int; 2]>, String> {
    let driver = match open("libcuda.so.1") {
        Ok(library) => Driver(library),
        Err(cause) if has_nvidia_card() => {
            return Err(format!(
                "the NVIDIA driver does not load ({cause}); install driver 580 or later, or give the container its GPUs"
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
    if version < OLDEST_CUDA {
        let [major, minor] = [version / 1000, version % 1000 / 10];
        return Err(format!(
            "the NVIDIA driver is for CUDA {major}.{minor}, and libtorch needs 13.0; install driver 580 or later"
        ));
    }
    (0..count).map(|index| driver.capability(index)).collect()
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

    fn capability(&self, index: c_int) -> Result<[c_int; 2], String> {
        type Device = extern "C" fn(&mut c_int, c_int) -> c_int;
        type Attribute = extern "C" fn(&mut c_int, c_int, c_int) -> c_int;
        let mut device = 0;
        let mut capability = [0; 2];
        // SAFETY: the signatures are those of cuda.h.
        unsafe {
            self.check(self.function::<Device>("cuDeviceGet")?(&mut device, index))?;
            let attribute = self.function::<Attribute>("cuDeviceGetAttribute")?;
            for (part, key) in capability.iter_mut().zip(CAPABILITY_ATTRIBUTES) {
                self.check(attribute(part, key, device))?;
            }
        }
        Ok(capability)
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
