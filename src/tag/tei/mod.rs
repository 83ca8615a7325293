//! Writes labels into the user's own TEI, as `<w lemma pos msd>` and `<pc>`, and changes nothing else.
//!
//! The document is never parsed into a tree and printed again. Tags are inserted between its bytes, so
//! taking them out gives the input. The `outline` says what the bytes of a token lie in, the `marker`
//! which element it gets, and `placement` where the tags can go. `edits` then writes them.

mod edits;
mod encoding;
mod marker;
mod outline;
mod placement;
mod word;

use std::io::{Read, Write};
use std::sync::Arc;

use indexmap::IndexSet;

pub use marker::TeiReport;

use super::sentence::{InputSentence, Source};
use super::{InputFormat, TagError};
use crate::corpus::ByTask;
use crate::edition::{EditionError, Layout, MAX_MARKUP_BYTES};
use crate::storage::At;
use encoding::Decoded;
use marker::Marker;
use outline::Outline;
use word::{Word, WordLabels};

/// A TEI input, which is held whole. The reader and the writer share its bytes.
#[derive(Clone)]
pub(super) struct TeiDocument {
    name: String,
    pub(super) bytes: Arc<Vec<u8>>,
}

impl TeiDocument {
    /// Reads an input that messages call `name`. It fails if the input is not TEI.
    pub(super) fn read(
        name: &str,
        input: impl Read,
        format: InputFormat,
    ) -> Result<Self, TagError> {
        let in_edition = |cause| TagError::Edition { name: name.to_owned(), cause };
        let mut bytes = Vec::new();
        input.take(MAX_MARKUP_BYTES + 1).read_to_end(&mut bytes).at(name)?;
        if bytes.len() as u64 > MAX_MARKUP_BYTES {
            return Err(in_edition(EditionError::TooLarge));
        }
        let layout = match format {
            InputFormat::Auto => {
                let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
                Some(Layout::detect(name, text.as_bytes()).map_err(in_edition)?)
            }
            InputFormat::Edition(layout) => Some(layout),
            InputFormat::Conllu => None,
        };
        if layout != Some(Layout::Tei) {
            return Err(TagError::NotTei(name.to_owned()));
        }
        Ok(Self { name: name.to_owned(), bytes: Arc::new(bytes) })
    }
}

/// Gathers the labelled words of one document, and then writes it.
pub(super) struct TeiWriter {
    document: TeiDocument,
    /// For each task, whether a `w` keeps the label that it has.
    keeps: ByTask<bool>,
    words: Vec<Word>,
    labels: IndexSet<WordLabels>,
}

impl TeiWriter {
    pub(super) fn new(document: TeiDocument, keeps: ByTask<bool>) -> Self {
        Self { document, keeps, words: Vec::new(), labels: IndexSet::new() }
    }

    pub(super) fn add(&mut self, sentence: &InputSentence) {
        let Source::Edition { sentence: read, .. } = &sentence.source else { return };
        for (token, annotation) in read.tokens.iter().zip(&sentence.annotations) {
            let bytes = token.bytes.start as usize..token.bytes.end as usize;
            let of_enclitic = annotation.split.as_ref().map(|split| &split.of_enclitic);
            for annotation in [Some(annotation), of_enclitic].into_iter().flatten() {
                let (labels, _) = self.labels.insert_full(WordLabels::of(annotation, &token.form));
                let form = (bytes.len() != token.form.len()).then(|| token.form.as_str().into());
                self.words.push(Word { bytes: bytes.clone(), labels, form });
            }
        }
    }

    /// Writes the document with the labels of all words that were added.
    pub(super) fn finish(mut self, out: impl Write) -> Result<TeiReport, TagError> {
        let damaged = || TagError::DamagedTei(self.document.name.clone());
        let decoded = Decoded::of(&self.document.bytes).ok_or_else(damaged)?;
        let outline = Outline::of(&decoded.text).ok_or_else(damaged)?;
        // The words of a note may have been read after the sentence that it interrupts.
        self.words.sort_by_key(|word| word.bytes.start);
        let marker = Marker {
            outline: &outline,
            labels: &self.labels,
            keeps: self.keeps,
            takes_unicode: decoded.takes_unicode(),
        };
        let mut report = TeiReport::default();
        let edits = marker.edits(&self.words, &mut report);
        decoded.write_back(out, |out| edits.apply(&decoded.text, outline.prefix(), out))?;
        Ok(report)
    }
}
