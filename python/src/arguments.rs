//! Python's values as the library's.

use std::path::PathBuf;

use evalatin::cli::embedded::{self, Untagged, Words};
use evalatin::corpus::{HeldText, HeldWord, features};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyMapping, PyString};

/// The manifest, and the folder of stored runs.
#[derive(FromPyObject)]
pub struct Options(PathBuf, Option<PathBuf>);

impl From<Options> for embedded::Options {
    fn from(Options(manifest, submissions): Options) -> Self {
        Self { manifest: Some(manifest), submissions }
    }
}

/// A name, a path, or sentences of `(form, lemma, upos)`, after which may come the features.
pub fn labelled(value: &Bound<'_, PyAny>, name: &str) -> PyResult<Words> {
    if value.is_instance_of::<PyString>() || is_path(value)? {
        return Ok(Words::At(value.extract()?));
    }
    let word = |word: &Bound<'_, PyAny>| {
        let mut fields = items(word)?;
        let mut field = || fields.next()?.ok()?.extract::<Option<String>>().ok();
        let form = field()??;
        let lemma = field()?;
        let upos = field()?;
        let feats = match fields.next() {
            Some(value) => features_column(&value.ok()?)?,
            None => None,
        };
        Some(HeldWord { form, lemma, upos, feats })
    };
    let shape = "(form, lemma, upos), which features may follow as a str or a dict of str";
    sentences(value, name, shape, word).map(Words::Held)
}

/// The FEATS column for a string, a mapping from names to values, or `None`. The outer `None` means
/// a value of any other type.
fn features_column(value: &Bound<'_, PyAny>) -> Option<Option<String>> {
    let Ok(mapping) = value.cast::<PyMapping>() else { return value.extract().ok() };
    let pairs: Vec<(String, String)> = mapping.items().ok()?.extract().ok()?;
    let items = Vec::from_iter(pairs.iter().map(|(name, value)| format!("{name}={value}")));
    Some(Some(features::joined(items.iter().map(String::as_str))))
}

/// Text, a path, or sentences of forms.
pub fn untagged(value: &Bound<'_, PyAny>) -> PyResult<Untagged> {
    if value.is_instance_of::<PyString>() {
        return Ok(Untagged::Text(value.extract()?));
    }
    if is_path(value)? {
        return Ok(Untagged::Words(Words::At(value.extract()?)));
    }
    let word = |form: &Bound<'_, PyAny>| {
        Some(HeldWord { form: form.extract().ok()?, ..HeldWord::default() })
    };
    Ok(Untagged::Words(Words::Held(sentences(value, "the text", "str", word)?)))
}

fn is_path(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    value.hasattr("__fspath__")
}

/// Strings and mappings can be iterated too, but one that stands for a list is a slip.
fn items<'py>(value: &Bound<'py, PyAny>) -> Option<Bound<'py, PyIterator>> {
    let is_slip = value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.cast::<PyMapping>().is_ok();
    if is_slip { None } else { value.try_iter().ok() }
}

/// `shape` is how a message describes the values that `word` takes.
fn sentences(
    value: &Bound<'_, PyAny>,
    name: &str,
    shape: &str,
    word: impl Fn(&Bound<'_, PyAny>) -> Option<HeldWord>,
) -> PyResult<HeldText> {
    let unexpected = |place: String, found: &Bound<'_, PyAny>| {
        let found = format!("{found:?}");
        PyTypeError::new_err(format!(
            "{place} is {found:.60}; give a list of sentences, each a list of {shape}"
        ))
    };
    let mut sentences = Vec::new();
    for sentence in items(value).ok_or_else(|| unexpected(name.to_owned(), value))? {
        value.py().check_signals()?;
        let sentence = sentence?;
        let place = || format!("{name}: sentence {}", sentences.len() + 1);
        let mut words = Vec::new();
        for item in items(&sentence).ok_or_else(|| unexpected(place(), &sentence))? {
            let item = item?;
            let wrong = || unexpected(format!("{}, word {}", place(), words.len() + 1), &item);
            words.push(word(&item).ok_or_else(wrong)?);
        }
        sentences.push(words);
    }
    Ok(HeldText { name: name.to_owned(), sentences })
}
