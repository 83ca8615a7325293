//! Writes labels into one TEI document, in memory.

use std::io::Read;

use super::tag::{notes_on, with_tagger};
use super::{Error, Input, Result, TagOptions};
use crate::architecture::exported::Onnx;
use crate::storage::open_input_within;
use crate::tag::{MAX_TAGGED_BYTES, TagError, TagFormat, TagInput};

/// The result of [`tag_tei`].
#[derive(Clone, Debug)]
pub struct TaggedTei {
    /// The document with its labels, in the encoding that it came in.
    pub document: Vec<u8>,
    /// What the command would say of the input on stderr.
    pub notes: Vec<String>,
}

/// Writes labels into one TEI document, as `--format tei` does, and returns it.
pub fn tag_tei(model: &mut Onnx, input: &Input, options: &TagOptions) -> Result<TaggedTei> {
    options.check(TagFormat::Tei)?;
    let name = input.name();
    let bytes: Box<dyn Read> = match input {
        Input::Text(text) => Box::new(text.as_bytes()),
        Input::Path(path) if path.is_dir() => return Err(Error::SeveralTeiDocuments),
        Input::Path(path) => Box::new(open_input_within(path, MAX_TAGGED_BYTES)?),
        Input::Words(_) => return Err(TagError::NotTei(name).into()),
    };
    let mut document = Vec::new();
    let input = TagInput { name, reader: Ok(bytes), output: None };
    let outcome = with_tagger(model, 1, (&mut document, TagFormat::Tei), options, |mut tagger| {
        Ok(tagger.tag_each([input], options.from, |_| ())?.remove(0))
    })?;
    let notes = options.notes().chain(notes_on(&outcome)).collect();
    outcome.result?;
    Ok(TaggedTei { document, notes })
}
