//! Makes GPUs available to a binary that was built without one.

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

/// Loads libtorch's CUDA backend if it and its libraries are installed, and counts the GPUs.
///
/// The linker drops that library, since nothing names its symbols. It registers its kernels as it
/// loads, which is too late once libtorch is in use: call this before anything else in tch.
#[allow(unsafe_code, reason = "loading a library runs its initialisers")]
pub fn load() -> usize {
    // SAFETY: the library belongs to the libtorch that is already loaded, and is never unloaded.
    match unsafe { Library::open(Some("libtorch_cuda.so"), RTLD_LAZY | RTLD_GLOBAL) } {
        Ok(library) => {
            library.into_raw();
            tch::Cuda::device_count() as usize
        }
        Err(_) => 0,
    }
}
