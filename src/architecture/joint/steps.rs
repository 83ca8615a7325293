//! The steps that read what is not annotated: raw text, and a lemma list.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use serde_json::Value;

use super::lemma_list::LemmaList;
use super::word_counts::{Counter, WordCounts};
use crate::architecture::raw::{Segmenter, split_sentences};
use crate::dataset::Dataset;
use crate::plan::{Key, Measured, Plan, Site, Step, StepError};
use crate::storage::{At, Digest, FileError, write_binary};
use crate::text::{Kind, fold};

/// Shorter sentences are mostly headings.
const MIN_WORDS: usize = 3;

/// Gives each distinct sentence once, folded, and gathers the [`WordCounts`] of its words.
#[derive(Debug, Default)]
pub(super) struct Folded {
    /// The kinds of token that are kept beside words.
    kept: Vec<Kind>,
    seen: HashSet<Digest>,
    counter: Counter,
}

impl Folded {
    pub(super) fn keeping(kinds: &[Kind]) -> Self {
        Self { kept: kinds.to_vec(), ..Self::default() }
    }
}

impl Segmenter for Folded {
    const KIND: &str = "folded-corpus";
    const REVISION: u32 = 1;

    fn fresh(&self) -> Self {
        Self::keeping(&self.kept)
    }

    fn sentences(&mut self, text: &str) -> Vec<Vec<String>> {
        let text = text.replace('\0', " ");
        let mut sentences = Vec::new();
        for mut tokens in split_sentences(&text) {
            let is_kept = |kind| kind == Kind::Word || self.kept.contains(&kind);
            tokens.retain(|token| is_kept(Kind::of(token)));
            let words: Vec<_> = tokens.iter().map(|token| fold(token)).collect();
            // Latin has no w, so a sentence with one is most likely an editor's English.
            let is_latin = words.len() >= MIN_WORDS && !words.iter().any(|word| word.contains('w'));
            if is_latin && self.seen.insert(Digest::of(words.concat())) {
                for (position, (word, token)) in words.iter().zip(&tokens).enumerate() {
                    let has_capital = token.starts_with(char::is_uppercase);
                    self.counter.add(word, (position > 0).then_some(has_capital));
                }
                sentences.push(words);
            }
        }
        sentences
    }

    fn finish(self, folder: &Path) -> Result<(), FileError> {
        write_binary(&folder.join(WordCounts::FILE), &self.counter.finish())
    }
}

/// Reads the first file of a source, which is gzipped Turtle.
#[derive(Debug)]
pub(super) struct LemmaListStep {
    pub(super) source: String,
    pub(super) digests: BTreeMap<String, Digest>,
}

impl Step for LemmaListStep {
    fn key(&self) -> Key {
        Key { kind: "lemma-list", revision: 2, data: self.digests.clone(), settings: Value::Null }
    }

    fn label(&self) -> String {
        self.key().kind.to_owned()
    }

    /// LiLa's takes about so long.
    fn seconds(&self, _: &Plan) -> f64 {
        5.0
    }

    fn check(&self, dataset: &Dataset) -> Result<(), StepError> {
        Ok(dataset.source(&self.source).map(drop)?)
    }

    fn run(&self, site: &Site) -> Result<Measured, StepError> {
        let source = site.dataset.source(&self.source)?;
        let file = source.files().next().unwrap_or_default();
        let turtle = source.read(file)?;
        let list = LemmaList::read(MultiGzDecoder::new(&*turtle)).at(source.path(file))?;
        write_binary(&site.folder.join(LemmaList::FILE), &list)?;
        Ok(Measured::default())
    }
}
