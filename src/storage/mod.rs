//! Files: digests, atomic writes, locks, the per-user cache and the folders built into the binary.

mod cache;
mod destination;
mod digest;
mod file;
mod folder;
mod format;

pub use cache::{Cache, Lock, NoCacheError};
pub use destination::{Destination, check_writable};
pub use digest::Digest;
pub use file::{
    At, FileError, publish_folder, read_binary, read_json, staging_folder, visible_files,
    write_atomically, write_binary, write_json,
};
pub use folder::Folder;
pub use format::Format;

/// In a model's folder, what its network is built from.
pub const DESCRIPTION: &str = "model.json";
/// In a model's folder, its weights.
pub const WEIGHTS: &str = "model.safetensors";
/// Where long work keeps its state, at any depth of its folder. It is deleted once the work is done.
pub const CHECKPOINT: &str = "checkpoint.safetensors";
