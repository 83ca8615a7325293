//! The folder of a Universal Dependencies treebank as a task, with no manifest to write.

use std::collections::BTreeSet;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use toml::{Table, Value, toml};

use super::ManifestError;
use super::built_in::FILE;
use super::other_corpora::file_name;
use crate::corpus::{Conventions, Document, Scheme, Upos};
use crate::storage::At;

/// A treebank that writes `v` has one in about a tenth of its lemmas, and any other next to none.
const V_SHARE: f64 = 0.02;

/// A file that is named as UD names them.
struct UdFile {
    name: String,
    /// Such as `la_perseus`.
    treebank: String,
    /// `train`, `dev` or `test`.
    part: String,
}

impl UdFile {
    /// Takes `la_perseus-ud-test.conllu`, and a piece of a large training set such as
    /// `de_hdt-ud-train-a-1.conllu`. Any other name, as that of a system's output, is no gold.
    fn parse(name: String) -> Option<Self> {
        let is_code = |code: &str, lengths: RangeInclusive<usize>| {
            let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
            lengths.contains(&code.len()) && code.bytes().all(is_plain)
        };
        let (treebank, rest) = name.strip_suffix(".conllu")?.split_once("-ud-")?;
        let (language, corpus) = treebank.split_once('_')?;
        let mut pieces = rest.split('-');
        let part = pieces.next()?;
        let is_part = match part {
            "train" => pieces.all(|piece| is_code(piece, 1..=2)),
            "dev" | "test" => pieces.next().is_none(),
            _ => false,
        };
        (is_part && is_code(language, 2..=3) && is_code(corpus, 1..=usize::MAX)).then(|| Self {
            treebank: treebank.to_owned(),
            part: part.to_owned(),
            name: name.clone(),
        })
    }
}

/// Whether a treebank with this name is of Latin.
pub(super) fn is_latin(name: &str) -> bool {
    name.starts_with("la_")
}

/// The manifest of a folder with files such as `la_perseus-ud-test.conllu`.
pub(super) fn manifest(folder: &Path) -> Result<Table, ManifestError> {
    let invalid = |cause: String| ManifestError::Invalid { path: folder.to_owned(), cause };
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        files.extend(UdFile::parse(file_name(&entry.at(folder)?.path())));
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    let names = BTreeSet::from_iter(files.iter().map(|file| file.treebank.as_str()));
    let name = match Vec::from_iter(names)[..] {
        [name] => name,
        [] => {
            return Err(invalid(format!(
                "it holds neither a {FILE} nor a treebank's files, named such as la_perseus-ud-test.conllu"
            )));
        }
        ref names => {
            return Err(invalid(format!(
                "it holds files of several treebanks ({}); move all but one to other folders",
                names.join(", ")
            )));
        }
    };
    let part = |part: &str| {
        let of_part = files.iter().filter(|file| file.part == part);
        Vec::from_iter(of_part.map(|file| file.name.as_str())).into_iter()
    };
    let split = |(name, title): (&str, &str)| {
        let text = |file: &str| toml! { name = (file.trim_end_matches(".conllu")) gold = file };
        let texts = Vec::from_iter(part(name).map(text));
        (!texts.is_empty()).then(|| toml! { name = name title = title texts = texts })
    };
    let splits = Vec::from_iter([("dev", "Dev"), ("test", "Test")].into_iter().filter_map(split));
    if splits.is_empty() {
        return Err(invalid(format!(
            "it has nothing to score; add {name}-ud-test.conllu or {name}-ud-dev.conllu"
        )));
    }
    let training = Vec::from_iter(part("train").map(|file| toml! { file = file }));
    let conventions = match part("train").next() {
        Some(file) => conventions(&Document::salvage(&folder.join(file)).document),
        None => Conventions::UD,
    };
    let conventions = Value::try_from(conventions).expect("they are a table");
    let raw =
        if is_latin(name) { vec!["latin-library", "perseus", "tesserae"] } else { Vec::new() };
    let title = format!("UD {name}");
    let credit = format!("The treebank {name}, in Universal Dependencies");
    Ok(toml! {
        format = 1
        name = name
        title = title
        tasks = ["lemma", "pos", "feats"]
        parsing = ["uas", "las", "clas", "mlas", "blex"]
        scoring = { metric = "f1" }
        annotated = "treebank"
        training = training
        splits = splits
        raw = raw
        conventions = conventions

        [sources.treebank]
        credit = credit
        licence = "See its LICENSE.txt"
        from = { folder = "." }
    })
}

/// How a treebank's training file spells its lemmas.
fn conventions(training: &Document) -> Conventions {
    let names = || training.words().filter(|word| word.upos() == Upos::Propn.name());
    let with_capital = names().filter(|word| word.lemma().starts_with(char::is_uppercase));
    let with_v = training.words().filter(|word| word.lemma().contains('v'));
    Conventions {
        scheme: Scheme::Ud,
        capitals: 2 * with_capital.count() > names().count(),
        v: with_v.count() as f64 > V_SHARE * training.words().len() as f64,
    }
}
