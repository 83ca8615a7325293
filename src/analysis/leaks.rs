//! Finds one text inside another, across editions, spellings and sentence splits.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::corpus::{Document, MAX_FILE_BYTES};
use crate::dataset::RawFormat;
use crate::score::Accuracy;
use crate::storage::{At, FileError};
use crate::vectors::plain_text;

/// Two texts overlap where they share this many words in a row. Stock phrases are shorter.
pub const RUN_WORDS: usize = 8;

/// The runs of words in some texts.
#[derive(Clone, Debug, Default)]
pub struct RunIndex(HashSet<u64>);

impl RunIndex {
    /// Adds a text, given as its tokens.
    pub fn add<'a>(&mut self, tokens: impl Iterator<Item = &'a str>) {
        self.0.extend(Runs::of(tokens).runs.into_iter().map(|(hash, _)| hash));
    }

    /// For each token of a text, whether it lies in one of the index's runs.
    pub fn cover<'a>(&self, tokens: impl Iterator<Item = &'a str>) -> Vec<bool> {
        Runs::of(tokens).covered_by(self)
    }
}

/// Each run of a text, as a hash of its words and the range of tokens that hold them.
struct Runs {
    runs: Vec<(u64, Range<usize>)>,
    tokens: usize,
}

impl Runs {
    fn of<'a>(tokens: impl Iterator<Item = &'a str>) -> Self {
        let (mut words, mut count) = (Vec::<(String, Range<usize>)>::new(), 0);
        for (index, token) in tokens.enumerate() {
            count = index + 1;
            for word in fold(token).split(' ').filter(|word| !word.is_empty()) {
                match words.last_mut() {
                    // Some treebanks write enclitics apart.
                    Some((host, tokens)) if matches!(word, "que" | "ue") => {
                        host.push_str(word);
                        tokens.end = count;
                    }
                    _ => words.push((word.to_owned(), index..count)),
                }
            }
        }
        let run = |words: &[(String, Range<usize>)]| {
            let mut hasher = DefaultHasher::new();
            words.iter().for_each(|(word, _)| word.hash(&mut hasher));
            (hasher.finish(), words[0].1.start..words[RUN_WORDS - 1].1.end)
        };
        Self { runs: words.windows(RUN_WORDS).map(run).collect(), tokens: count }
    }

    fn covered_by(&self, index: &RunIndex) -> Vec<bool> {
        let mut covered = vec![false; self.tokens];
        for (_, tokens) in self.runs.iter().filter(|(hash, _)| index.0.contains(hash)) {
            covered[tokens.clone()].fill(true);
        }
        covered
    }
}

/// A token's letters, less what editions disagree on, with spaces for punctuation and digits.
fn fold(token: &str) -> String {
    // Editors' brackets and daggers stand inside words.
    let kept = token.nfd().filter(|&c| !is_combining_mark(c) && !"[]<>()⟨⟩〈〉†*".contains(c));
    let letters = kept.flat_map(char::to_lowercase).map(|c| match c {
        'v' => 'u',
        'j' => 'i',
        'æ' | 'œ' => 'e',
        _ if c.is_alphabetic() => c,
        _ => ' ',
    });
    letters.collect::<String>().replace("ae", "e").replace("oe", "e")
}

/// How much of one test text a corpus holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leak {
    /// The text's name.
    pub text: String,
    /// How many of its tokens lie in a run that the corpus has.
    pub covered: Accuracy,
    /// Each file that has such a run, with the tokens that it covers alone; the most first.
    pub files: Vec<(PathBuf, u64)>,
}

/// A corpus file that could not be searched.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum LeakError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}: the file is over the limit of {} MiB; split it", .0.display(), MAX_FILE_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{}: {cause}", path.display())]
    Markup { path: PathBuf, cause: quick_xml::Error },
    #[error("{}: this is not UTF-8 text, so it cannot be searched; unpack it, convert it or leave it out", .0.display())]
    NotText(PathBuf),
}

/// Searches files of CoNLL-U or running text for each of the named texts.
pub fn find_leaks(texts: &[(&str, Document)], files: &[PathBuf]) -> Result<Vec<Leak>, LeakError> {
    let runs: Vec<_> =
        texts.iter().map(|(_, text)| Runs::of(text.all_tokens().map(|token| token.form))).collect();
    let mut covered: Vec<_> = runs.iter().map(|text| vec![false; text.tokens]).collect();
    let none = |(text, _): &(&str, _)| Leak {
        text: text.to_string(),
        covered: Accuracy::default(),
        files: Vec::new(),
    };
    let mut leaks: Vec<_> = texts.iter().map(none).collect();
    for file in files {
        let index = index_of(file)?;
        for ((text, covered), leak) in runs.iter().zip(&mut covered).zip(&mut leaks) {
            let here = text.covered_by(&index);
            covered.iter_mut().zip(&here).for_each(|(covered, here)| *covered |= here);
            if here.contains(&true) {
                leak.files.push((file.clone(), Accuracy::from_iter(here).correct));
            }
        }
    }
    for (leak, covered) in leaks.iter_mut().zip(covered) {
        leak.covered = covered.into_iter().collect();
        leak.files.sort_by_key(|&(_, tokens)| Reverse(tokens));
    }
    Ok(leaks)
}

/// Searches a file both as CoNLL-U and as running text unless it is clean CoNLL-U: a missed leak is
/// the costly mistake. Only forms matter here, so a treebank's faulty lines do not stop the search.
fn index_of(file: &Path) -> Result<RunIndex, LeakError> {
    let mut bytes = Vec::new();
    let decoded = DecodeReaderBytes::new(File::open(file).at(file)?);
    decoded.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).at(file)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(LeakError::TooLarge(file.to_owned()));
    }
    let contents = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let contents = contents.ok_or_else(|| LeakError::NotText(file.to_owned()))?;

    let mut index = RunIndex::default();
    let salvage =
        Document::salvage_from("", contents.replace("\r\n", "\n").replace('\r', "\n").as_bytes());
    index.add(salvage.document.all_tokens().map(|token| token.form));
    if !salvage.faults.is_empty() {
        let format = match file.extension().and_then(|extension| extension.to_str()) {
            Some("tess") => RawFormat::Tesserae,
            Some("xml") => RawFormat::Tei,
            _ => RawFormat::Plain,
        };
        let text = plain_text(&contents, format)
            .map_err(|cause| LeakError::Markup { path: file.to_owned(), cause })?;
        index.add(text.split_whitespace());
    }
    Ok(index)
}
