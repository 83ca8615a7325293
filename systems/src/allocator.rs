//! Tunes the C library's allocator, from which libtorch takes its tensors.

/// Keeps freed memory in the process. By default glibc returns a step's tensors to the kernel, and
/// the next step spends a tenth of its time on page faults to get them back.
#[allow(unsafe_code, reason = "mallopt is a C function")]
pub fn keep_freed_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: both calls only set a number; the second sets the highest that glibc allows.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 30);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
    }
}
