//! The folder of a Universal Dependencies treebank as a task, with no manifest to write.

use std::fs;
use std::path::Path;

use toml::{Table, Value, toml};

use super::ManifestError;
use super::other_corpora::file_name;
use crate::corpus::{Conventions, Document, Scheme, Upos};
use crate::storage::At;

/// A treebank that writes `v` has one in about a tenth of its lemmas, and any other next to none.
const V_SHARE: f64 = 0.02;

/// The manifest of a folder with files such as `la_perseus-ud-test.conllu`; none for any other.
pub(super) fn manifest(folder: &Path) -> Result<Option<Table>, ManifestError> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        files.push(file_name(&entry.at(folder)?.path()));
    }
    files.retain(|file| file.ends_with(".conllu") && !file.starts_with('.'));
    files.sort();
    let part = |part: &str| {
        let mark = format!("-ud-{part}");
        files.iter().map(String::as_str).filter(move |file| file.contains(&mark))
    };
    let split = |(name, title): (&str, &str)| {
        let text = |file: &str| toml! { name = (file.trim_end_matches(".conllu")) gold = file };
        let texts = Vec::from_iter(part(name).map(text));
        (!texts.is_empty()).then(|| toml! { name = name title = title texts = texts })
    };
    let splits = Vec::from_iter([("dev", "Dev"), ("test", "Test")].into_iter().filter_map(split));
    let Some((name, _)) = part("").next().and_then(|file| file.split_once("-ud-")) else {
        return Ok(None);
    };
    let training = Vec::from_iter(part("train").map(|file| toml! { file = file }));
    let conventions = match part("train").next() {
        Some(file) => conventions(&Document::salvage(&folder.join(file)).document),
        None => Conventions::UD,
    };
    let conventions = Value::try_from(conventions).expect("they are a table");
    let is_latin = name.starts_with("la_");
    let raw = if is_latin { vec!["latin-library", "perseus", "tesserae"] } else { Vec::new() };
    let title = format!("UD {name}");
    let credit = format!("The treebank {name}, in Universal Dependencies");
    Ok(Some(toml! {
        format = 1
        name = name
        title = title
        tasks = ["lemma", "pos", "feats"]
        annotated = "treebank"
        training = training
        splits = splits
        raw = raw
        conventions = conventions

        [sources.treebank]
        credit = credit
        licence = "See its LICENSE.txt"
        from = { folder = "." }
    }))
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
