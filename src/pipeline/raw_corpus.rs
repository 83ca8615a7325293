//! The steps that read what is not annotated: raw text, and a lemma list.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::RunError;
use crate::dataset::Dataset;
use crate::joint::{Census, LemmaList};
use crate::progress::Bar;
use crate::recipe::{Fraction, JointCorpus};
use crate::storage::{At, Digest, write_binary};
use crate::text::{Kind, Sentences, fold, plain_text};
use crate::vectors::corpus_sentences;

/// The text that vectors learn from: a sentence a line.
pub(super) const CORPUS: &str = "corpus.txt";

/// Shorter sentences are mostly headings.
const MIN_WORDS: usize = 3;

/// Writes the raw corpora as Bacon's grapheme keys, and returns the number of words.
pub(super) fn write_corpus(
    dataset: &Dataset,
    share: Fraction,
    folder: &Path,
    bar: &Bar,
) -> Result<usize, RunError> {
    write_sentences(dataset, share, &[], folder, bar, |text| corpus_sentences(text).collect())
}

/// Writes the raw corpora folded and with each sentence once, and their [`Census`]. Returns the
/// number of words.
pub(super) fn write_folded(
    dataset: &Dataset,
    settings: &JointCorpus,
    folder: &Path,
    bar: &Bar,
) -> Result<usize, RunError> {
    let (mut seen, mut tally) = (HashSet::new(), Census::tally());
    let words = write_sentences(dataset, settings.share, &settings.except, folder, bar, |text| {
        let (mut sentences, text) = (Vec::new(), text.replace('\0', " "));
        for mut tokens in Sentences::new(text.as_bytes()).map_while(Result::ok) {
            tokens.retain(|token| Kind::of(&token.form) == Kind::Word);
            let words: Vec<_> = tokens.iter().map(|token| fold(&token.form)).collect();
            // Latin has no w, and the English of the editors has many.
            let is_latin = words.len() >= MIN_WORDS && !words.iter().any(|word| word.contains('w'));
            if is_latin && seen.insert(Digest::of(words.concat())) {
                for (position, (word, token)) in words.iter().zip(&tokens).enumerate() {
                    tally.add(
                        word,
                        (position > 0).then(|| token.form.starts_with(char::is_uppercase)),
                    );
                }
                sentences.push(words);
            }
        }
        sentences
    })?;
    write_binary(&folder.join(Census::FILE), &tally.finish())?;
    Ok(words)
}

/// Reads the first file of a source, which is gzipped Turtle.
pub(super) fn write_lemma_list(
    dataset: &Dataset,
    source: &str,
    folder: &Path,
) -> Result<(), RunError> {
    let source = dataset.source(source)?;
    let file = source.files().next().unwrap_or_default();
    let list = LemmaList::read(MultiGzDecoder::new(&*source.read(file)?)).at(source.path(file))?;
    Ok(write_binary(&folder.join(LemmaList::FILE), &list)?)
}

/// Writes what `sentences` makes of each file's text, and returns the number of words.
fn write_sentences(
    dataset: &Dataset,
    share: Fraction,
    except: &[String],
    folder: &Path,
    bar: &Bar,
    mut sentences: impl FnMut(&str) -> Vec<Vec<String>>,
) -> Result<usize, RunError> {
    let path = &folder.join(CORPUS);
    let (mut out, mut words) = (BufWriter::new(File::create(path).at(path)?), 0);
    for raw in dataset.manifest.raw.iter().filter(|raw| !except.contains(&raw.source)) {
        let source = dataset.source(&raw.source)?;
        // Files at even intervals, so that a small share still spans the authors.
        let quota = |files: usize| (files as f64 * share.get()).ceil();
        let total = source.files().count() as u64;
        for (index, file) in
            source.files().enumerate().filter(|&(index, _)| quota(index + 1) > quota(index))
        {
            bar.set(&raw.source, index as u64, total);
            let contents = io::read_to_string(&*source.read(file)?).at(source.path(file))?;
            let text = plain_text(&contents, raw.format)
                .map_err(|cause| RunError::Markup { path: source.path(file), cause })?;
            for sentence in sentences(&text) {
                words += sentence.len();
                writeln!(out, "{}", sentence.join(" ")).at(path)?;
            }
        }
    }
    out.into_inner().at(path)?.sync_all().at(path)?;
    Ok(words)
}
