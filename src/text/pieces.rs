//! Reads UTF-8 in pieces of bounded size that cut no word.

use std::io::{self, BufRead, Read};
use std::mem;

use crate::corpus::MAX_LINE_BYTES;

/// A long line is read in pieces of this size.
const PIECE_BYTES: u64 = 1 << 16;

/// Text that cannot be read. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TextError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("line {0} is not UTF-8; save the file as UTF-8")]
    NotUtf8(u64),
    #[error(
        "line {0} holds NUL bytes, as binary files and unmarked UTF-16 do; save the file as plain text in UTF-8"
    )]
    NulBytes(u64),
    #[error("line {0} goes on for over {limit} MiB without a space; this is no running text", limit = MAX_LINE_BYTES >> 20)]
    NoSpaces(u64),
}

/// The lines of a text, each with its ending, or the parts of a long one.
#[derive(Debug)]
pub(crate) struct Pieces<R> {
    input: R,
    /// What has been read of a word that the last piece cut.
    unfinished: Vec<u8>,
    /// The line of the next piece.
    pub(crate) line: u64,
}

impl<R: BufRead> Pieces<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, unfinished: Vec::new(), line: 1 }
    }

    /// None at the end of the input.
    pub(crate) fn read(&mut self) -> Result<Option<String>, TextError> {
        let mut piece = mem::take(&mut self.unfinished);
        let is_last = self.input.by_ref().take(PIECE_BYTES).read_until(b'\n', &mut piece)? == 0;
        if is_last && piece.is_empty() {
            return Ok(None);
        }
        if piece.contains(&0) {
            return Err(TextError::NulBytes(self.line));
        }
        if !is_last {
            let end = piece.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
            self.unfinished = piece.split_off(end);
        }
        if self.unfinished.len() as u64 > MAX_LINE_BYTES {
            return Err(TextError::NoSpaces(self.line));
        }
        let text = String::from_utf8(piece).map_err(|_| TextError::NotUtf8(self.line))?;
        self.line += u64::from(text.ends_with('\n'));
        Ok(Some(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_no_text_is_refused_with_its_line() {
        let error = |bytes: &[u8]| {
            let mut pieces = Pieces::new(bytes);
            std::iter::from_fn(|| pieces.read().transpose()).find_map(Result::err).unwrap()
        };
        assert!(matches!(error(b"arma\nc\xe6lum"), TextError::NotUtf8(2)));
        assert!(matches!(error(b"a\0r\0"), TextError::NulBytes(1)));
        assert!(matches!(error(&vec![b'a'; 2 << 20]), TextError::NoSpaces(1)));
    }
}
