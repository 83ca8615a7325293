//! Reading with a limit on the size, so that no file can take all memory or fill a disk.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::{At, FileError};
use crate::interrupt::checkpoint;

/// A reader that fails with [`ErrorKind::FileTooLarge`] at its limit, where [`Read::take`] would
/// silently truncate the input.
#[derive(Debug)]
pub struct Bounded<R> {
    reader: R,
    limit: u64,
    bytes: u64,
}

impl<R: Read> Bounded<R> {
    /// Allows `limit` bytes, which messages give in whole MiB.
    pub fn new(reader: R, limit: u64) -> Self {
        Self { reader, limit, bytes: 0 }
    }

    /// Fails at the first read if the size, known beforehand, is over the limit.
    pub(super) fn expecting(self, size: u64) -> Self {
        if size > self.limit { Self { bytes: size, ..self } } else { self }
    }
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        checkpoint();
        let count = self.reader.read(buffer)?;
        self.bytes = self.bytes.saturating_add(count as u64);
        if self.bytes > self.limit { Err(too_large(self.limit)) } else { Ok(count) }
    }
}

pub(super) fn too_large(limit: u64) -> io::Error {
    let message = format!("the contents are over the limit of {} MiB", limit >> 20);
    io::Error::new(ErrorKind::FileTooLarge, message)
}

/// The bytes of a file that has no more than `limit`.
pub fn read_bounded(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let file = File::open(path).at(path)?;
    let size = file.metadata().at(path)?.len();
    if size > limit {
        return Err(too_large(limit)).at(path);
    }
    // A pipe or a device gives no size, so the reading is bounded too.
    let mut bytes = Vec::with_capacity(size as usize);
    Bounded::new(file, limit).read_to_end(&mut bytes).at(path)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_itself_is_allowed_and_one_byte_more_is_not() {
        let read = |bytes: &[u8]| io::read_to_string(Bounded::new(bytes, 4));
        assert_eq!(read(b"arma").unwrap(), "arma");
        assert_eq!(read(b"armat").unwrap_err().kind(), ErrorKind::FileTooLarge);
    }
}
