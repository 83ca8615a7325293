//! One row of a user's lexicon.

use unicode_normalization::UnicodeNormalization;

use crate::corpus::{BLANK, Upos, features};
use crate::text::{fold, is_separator};

/// A form with the labels that the user wants for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub(super) form: String,
    pub(super) lemma: String,
    /// None leaves the tag to the model.
    pub(super) upos: Option<Upos>,
    /// As CoNLL-U writes them. None leaves the features to the model.
    pub(super) feats: Option<String>,
}

impl Entry {
    /// The entry for a row's form, lemma, tag and features, or what is wrong with them.
    pub(super) fn parse([form, lemma, tag, feats]: [&str; 4]) -> Result<Self, String> {
        if let Some(cell) = [form, lemma].into_iter().find(|cell| is_spreadsheet_error(cell)) {
            return Err(format!("{cell} is a spreadsheet's error; format the cell as text"));
        }
        if form.is_empty() {
            return Err("the form is missing".to_owned());
        }
        if [form, lemma].iter().any(|cell| cell.contains(char::is_control)) {
            return Err("a cell holds a tab or a line break; check its quotation marks".to_owned());
        }
        if form.contains(is_separator) {
            let remedy = match lemma {
                "" => "separate the columns by commas, semicolons or tabs",
                _ => "give each word a row of its own",
            };
            return Err(format!("the form {form:?} has a space; {remedy}"));
        }
        if lemma.is_empty() || lemma == BLANK {
            return Err(format!("{form:?} has no lemma"));
        }
        Ok(Self {
            form: form.nfc().collect(),
            lemma: lemma.nfc().collect(),
            upos: parse_tag(tag)?,
            feats: parse_features(feats)?,
        })
    }

    /// Whether its form ends in a full stop.
    pub(super) fn is_abbreviation(&self) -> bool {
        self.form.ends_with('.')
    }
}

/// A lemma as models know it: folded, and without the number that tells homographs apart, as in `occido2`.
pub(super) fn plain_lemma(lemma: &str) -> String {
    let unnumbered = lemma.trim_end_matches(|c: char| c.is_numeric() || " #_".contains(c));
    fold(if unnumbered.is_empty() { lemma } else { unnumbered })
}

/// A spreadsheet takes `-que` for a formula, and saves `#NAME?` or `Err:509` in its place.
fn is_spreadsheet_error(cell: &str) -> bool {
    let is_excels = cell.starts_with('#') && cell.ends_with(['?', '!']);
    is_excels || cell == "#N/A" || cell.starts_with("Err:")
}

fn parse_tag(tag: &str) -> Result<Option<Upos>, String> {
    if tag.is_empty() || tag == BLANK {
        return Ok(None);
    }
    Upos::from_name(&tag.to_ascii_uppercase()).map(Some).ok_or_else(|| {
        let tags = Upos::ALL.map(Upos::name).join(", ");
        format!("{tag:?} is no tag of Universal Dependencies; use one of {tags}")
    })
}

fn parse_features(cell: &str) -> Result<Option<String>, String> {
    if cell.is_empty() {
        return Ok(None);
    }
    let is_name = |text: &str| {
        !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "[]".contains(c))
    };
    let mut items = Vec::new();
    let mut names = Vec::new();
    for item in features::items(cell) {
        let (name, values) = features::split(item);
        let name = name.trim();
        let values = Vec::from_iter(values.split(',').map(str::trim));
        if !is_name(name) || !values.iter().copied().all(is_name) {
            return Err(format!("{cell:?} are no features; write them as Case=Nom|Number=Sing"));
        }
        if names.contains(&name) {
            return Err(format!("the feature {name} is given twice; give each reading a row"));
        }
        names.push(name);
        items.push(format!("{name}={}", values.join(",")));
    }
    Ok(Some(features::joined(items.iter().map(String::as_str))))
}
