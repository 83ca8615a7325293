use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::RunError;
use crate::progress::Bar;
use crate::recipe::Fraction;
use crate::storage::At;
use crate::task::Dataset;
use crate::vectors::{corpus_sentences, plain_text};

/// Writes the raw corpora as grapheme keys, a sentence a line, and returns the number of words.
pub(super) fn write_corpus(
    dataset: &Dataset,
    share: Fraction,
    path: &Path,
    bar: &Bar,
) -> Result<usize, RunError> {
    let mut out = BufWriter::new(File::create(path).at(path)?);
    let mut words = 0;
    for raw in &dataset.manifest.raw {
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
            for sentence in corpus_sentences(&text) {
                words += sentence.len();
                writeln!(out, "{}", sentence.join(" ")).at(path)?;
            }
        }
    }
    out.into_inner().at(path)?.sync_all().at(path)?;
    Ok(words)
}
