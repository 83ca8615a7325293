//! Opens what a user names as input: a file or stdin, with gzip unpacked and the size bounded.
//!
//! ```no_run
//! let input = evalatin::storage::open_input("corpus.txt.gz".as_ref())?;
//! let text = std::io::read_to_string(input)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::{At, Bounded, FileError};

/// The most that an input may hold, unpacked: some 12 million words of CoNLL-U. EvaLatin's largest
/// file has about 2 MB.
pub const MAX_INPUT_BYTES: u64 = 512 << 20;

/// How gzip starts (RFC 1952). No UTF-8 text does.
const GZIP: [u8; 2] = [0x1f, 0x8b];

/// The bytes of an input. Past its limit, reading fails with [`ErrorKind::FileTooLarge`].
pub struct Input<'a> {
    name: String,
    reader: Box<dyn Read + 'a>,
}

/// Whether a path is `-`, which stands for stdin.
pub fn is_stdin(path: &Path) -> bool {
    path == "-"
}

/// How messages name an input.
pub fn input_name(path: &Path) -> String {
    if is_stdin(path) { "stdin".to_owned() } else { path.display().to_string() }
}

/// A file's own extension in lower case, whatever its folders are called. That of `a.tess.gz` is `tess`.
pub fn extension(name: &str) -> Option<String> {
    let name = name.to_lowercase();
    let unpacked = Path::new(name.strip_suffix(".gz").unwrap_or(&name));
    Some(unpacked.extension()?.to_string_lossy().into_owned())
}

/// Opens a file, or stdin for `-`, that holds up to [`MAX_INPUT_BYTES`]. gzip is known by its first
/// bytes, whatever the name.
pub fn open_input(path: &Path) -> Result<Input<'static>, FileError> {
    open_input_within(path, MAX_INPUT_BYTES)
}

/// As [`open_input`], with another limit.
pub fn open_input_within(path: &Path, limit: u64) -> Result<Input<'static>, FileError> {
    let name = input_name(path);
    if is_stdin(path) {
        return Input::new(&name, io::stdin(), 0, limit).at(&name);
    }
    let file = File::open(path).at(path)?;
    let size = file.metadata().at(path)?.len();
    Input::new(&name, file, size, limit).at(path)
}

/// The size that a gzipped file gives for its contents, which is good enough to show progress by.
/// None for any other file.
pub fn unpacked_size(path: &Path) -> Option<u64> {
    let mut file = File::open(path).ok()?;
    let mut start = [0; GZIP.len()];
    file.read_exact(&mut start).ok().filter(|()| start == GZIP)?;
    // The last four bytes hold the size (RFC 1952).
    let mut size = [0; 4];
    file.seek(SeekFrom::End(-4)).and_then(|_| file.read_exact(&mut size)).ok()?;
    Some(u32::from_le_bytes(size).into())
}

impl<'a> Input<'a> {
    /// `size` is what the reader is known to hold at least.
    pub(super) fn new(
        name: &str,
        reader: impl Read + 'a,
        size: u64,
        limit: u64,
    ) -> io::Result<Self> {
        let mut packed = Self { name: name.to_owned(), reader: Box::new(reader) };
        let unpacked: Box<dyn Read> = if packed.peek(GZIP.len())? == GZIP {
            Box::new(Gunzip(MultiGzDecoder::new(packed.reader)))
        } else {
            packed.reader
        };
        let reader = Box::new(Bounded::new(unpacked, limit).expecting(size));
        Ok(Self { name: packed.name, reader })
    }

    pub(super) fn of_bytes(name: String, bytes: Vec<u8>) -> Self {
        Self { name, reader: Box::new(Cursor::new(bytes)) }
    }

    /// The same input under another name in messages.
    pub(super) fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// How messages name it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Up to `count` of the next bytes, which stay to be read.
    pub(super) fn peek(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut start = Vec::new();
        self.reader.by_ref().take(count as u64).read_to_end(&mut start)?;
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(Cursor::new(start.clone()).chain(rest));
        Ok(start)
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader.read(buffer)
    }
}

/// Gives the decoder's terse errors a remedy.
struct Gunzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof | ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                let message =
                    format!("the gzip data is cut off or damaged ({cause}); get it again");
                io::Error::new(ErrorKind::InvalidData, message)
            }
            _ => cause,
        })
    }
}
