//! Files: users' inputs, limits, digests, atomic writes, locks, the per-user cache and the folders built into the binary.

mod bundle;
mod cache;
pub mod checkpoint;
mod destination;
mod digest;
mod file;
mod folder;
mod format;
mod input;
mod limit;
mod lock;
mod slashes;
mod spreadsheet;

pub use bundle::{
    Found, MAX_ARCHIVE_ENTRIES, archive_stem, for_each_input, for_each_unpacked, is_litter,
    starts_as_zip,
};
pub use cache::{Cache, NoCacheError};
pub use destination::{Destination, check_writable};
pub use digest::Digest;
pub use file::{
    At, FileError, publish_folder, read_binary, read_json, staging_folder, visible_files,
    walk_visible, write_atomically, write_binary, write_json,
};
pub use folder::{Folder, MAX_SOURCE_FILE_BYTES};
pub use format::{Format, Formats};
pub use input::{
    Input, MAX_INPUT_BYTES, extension, input_name, is_stdin, open_input, open_input_within,
    unpacked_size,
};
pub use limit::{Bounded, read_bounded};
pub use lock::Lock;
pub use slashes::with_slashes;

pub(crate) use spreadsheet::{from_spreadsheet_text, spreadsheet_text};

/// In a model's folder, what its network is built from.
pub const DESCRIPTION: &str = "model.json";
/// In a model's folder, its weights.
pub const WEIGHTS: &str = "model.safetensors";
