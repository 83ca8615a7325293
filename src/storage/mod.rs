//! Files: digests, atomic writes, locks, the per-user cache and the folders built into the binary.

mod cache;
mod digest;
mod file;
mod folder;
mod format;

pub use cache::{Cache, Lock, NoCacheError};
pub use digest::Digest;
pub use file::{
    At, FileError, publish_folder, read_json, staging_folder, visible_files, write_atomically,
    write_json,
};
pub use folder::Folder;
pub use format::Format;

/// Where long work keeps its state, at any depth of its folder. It is deleted once the work is done.
pub const CHECKPOINT: &str = "checkpoint.safetensors";
