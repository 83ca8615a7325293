//! Converts Python's arguments to the library's types.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use evalatin::api::names::{self, Names};
use evalatin::api::{
    self, CompareOptions, Context, Input, MAX_JOBS, RESAMPLES, StreamOptions, TagOptions,
};
use evalatin::corpus::{InMemoryText, InMemoryWord, features};
use evalatin::dataset::{Manifest, MetricChoice};
use evalatin::edition::Selection;
use evalatin::progress::Progress;
use evalatin::tag::{Detail, MAX_ALTERNATIVES, UserLexicon};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyMapping, PyString};

use crate::work::{failure, interruptibly};

/// The manifest, the folder of stored runs, and what is scored.
#[derive(FromPyObject)]
pub struct Source(PathBuf, pub Option<PathBuf>, MetricArguments);

/// What is scored, from a dict.
#[derive(Default, FromPyObject)]
#[pyo3(from_item_all)]
struct MetricArguments {
    metrics: Vec<String>,
    splits: Vec<String>,
    subtypes: bool,
    allow_broken_trees: bool,
}

impl Default for Source {
    fn default() -> Self {
        Self(Manifest::EVALATIN_2020.into(), None, MetricArguments::default())
    }
}

impl Source {
    pub fn open(self) -> api::Result<Context> {
        let Self(task, submissions, arguments) = self;
        let MetricArguments { metrics, splits, subtypes, allow_broken_trees } = arguments;
        let metrics = each_name(&metrics).map(str::parse).collect::<Result<_, _>>()?;
        let splits = each_name(&splits).map(str::to_owned).collect();
        let choice = MetricChoice { metrics, subtypes, allow_broken_trees, splits };
        let mut context = Context::open_with(task, submissions, &choice)?;
        context.progress = Progress::stderr();
        Ok(context)
    }
}

/// The options of `compare`, from a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct CompareArguments {
    method: Option<String>,
    resamples: Option<i64>,
    seed: Option<i128>,
    pairs: bool,
    each_seed: bool,
}

impl CompareArguments {
    pub fn options(self) -> PyResult<CompareOptions> {
        let resamples = |count| within(count, RESAMPLES, "--resamples <RESAMPLES>");
        let seed = |seed| within(seed, 0..=u64::MAX.into(), "--seed <SEED>");
        Ok(CompareOptions {
            method: named(self.method, names::METHODS, "--method <METHOD>")?,
            resamples: self.resamples.map(resamples).transpose()?,
            seed: self.seed.map(seed).transpose()?,
            pairs: self.pairs,
            each_seed: self.each_seed,
        })
    }
}

/// Your own words, names and abbreviations, from a CSV or TSV file as for `--lexicon`.
///
/// Give it as `lexicon=` in place of the path, so that many calls read the file only once.
#[pyclass(frozen, module = "evalatin._native")]
pub struct Lexicon(Arc<UserLexicon>);

#[pymethods]
impl Lexicon {
    #[new]
    fn new(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        interruptibly(py, move || Ok(Self(Arc::new(UserLexicon::open(&path)?))))
    }
}

/// The options of `Tagger.tag`, from a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct TagArguments {
    layout: Option<String>,
    include: Vec<String>,
    exclude: Vec<String>,
    manifest: Option<PathBuf>,
    conventions: Option<String>,
    enclitics: Option<String>,
    lemmas: Option<String>,
    keep: Vec<String>,
    replace_labels: bool,
    lexicon: Option<Py<Lexicon>>,
    confidence: bool,
    alternatives: i64,
}

/// Options of `tag` whose values are valid, and whose files have not been read yet.
pub struct CheckedTagArguments {
    options: TagOptions<'static>,
    manifest: Option<PathBuf>,
    lexicon: Option<Arc<UserLexicon>>,
}

impl CheckedTagArguments {
    /// Reads the files that the options name, and runs `work` with the whole options.
    pub fn with<T>(self, work: impl FnOnce(&TagOptions) -> api::Result<T>) -> api::Result<T> {
        let manifest = self.manifest.as_deref().map(Manifest::find).transpose()?;
        work(&TagOptions {
            manifest: manifest.as_ref(),
            lexicon: self.lexicon.as_deref(),
            ..self.options
        })
    }
}

impl TagArguments {
    pub fn check(self) -> PyResult<CheckedTagArguments> {
        let keep = all_named(&self.keep, names::LABELS, "--keep <LABEL>")?;
        let include = all_named(&self.include, names::MATTER, "--include <KIND>")?;
        let exclude = all_named(&self.exclude, names::MATTER, "--exclude <KIND>")?;
        let allowed = 0..=MAX_ALTERNATIVES as i64;
        let alternatives = within(self.alternatives, allowed, "--alternatives <N>")?;
        let options = TagOptions {
            from: named(self.layout, names::INPUT_FORMATS, "--from <FROM>")?.unwrap_or_default(),
            selection: Selection::default().including(include.concat()).excluding(exclude.concat()),
            manifest: None,
            conventions: named(
                self.conventions,
                names::CONVENTIONS,
                "--conventions <CONVENTIONS>",
            )?,
            enclitics: named(self.enclitics, names::ENCLITICS, "--enclitics <ENCLITICS>")?,
            lemmas_with_v: named(self.lemmas, names::CONSONANTS, "--lemmas <LETTER>")?,
            keep,
            replace_labels: self.replace_labels,
            lexicon: None,
            detail: Detail { confidence: self.confidence, alternatives },
        };
        let lexicon = self.lexicon.map(|lexicon| Arc::clone(&lexicon.get().0));
        Ok(CheckedTagArguments { options, manifest: self.manifest, lexicon })
    }
}

/// The further options of `Tagger.tag_files`.
pub fn stream_options(format: String, jobs: Option<i64>) -> PyResult<StreamOptions<'static>> {
    let allowed = 1..=MAX_JOBS as i64;
    Ok(StreamOptions {
        format: named(Some(format), names::TAG_FORMATS, "--format <FORMAT>")?.unwrap_or_default(),
        jobs: jobs.map(|jobs| within(jobs, allowed, "--jobs <N>")).transpose()?,
        ..StreamOptions::default()
    })
}

/// The value that has this name. An unknown name fails with the command's message for `flag`.
fn named<T: Copy>(name: Option<String>, choices: Names<T>, flag: &str) -> PyResult<Option<T>> {
    let Some(name) = name else { return Ok(None) };
    names::find(choices, &name).map(Some).ok_or_else(|| {
        let known = Vec::from_iter(choices.iter().map(|(_, spellings, _)| spellings[0])).join(", ");
        failure(format!("invalid value '{name}' for '{flag}'\n  [possible values: {known}]"))
    })
}

/// The names in some strings. As on the command line, one may have several names with commas.
fn each_name(lists: &[String]) -> impl Iterator<Item = &str> {
    lists.iter().flat_map(|list| list.split(','))
}

/// The values that some strings name.
fn all_named<T: Copy>(lists: &[String], choices: Names<T>, flag: &str) -> PyResult<Vec<T>> {
    each_name(lists)
        .filter_map(|name| named(Some(name.to_owned()), choices, flag).transpose())
        .collect()
}

/// Converts a number in `range`. Any other fails with the command's message for `flag`.
fn within<N, T>(number: N, range: RangeInclusive<N>, flag: &str) -> PyResult<T>
where
    N: Copy + Debug + PartialOrd + TryInto<T>,
{
    number.try_into().ok().filter(|_| range.contains(&number)).ok_or_else(|| {
        failure(format!("invalid value '{number:?}' for '{flag}': {number:?} is not in {range:?}"))
    })
}

/// The input of `score`: a name, a path, or sentences of `(form, lemma, upos[, feats[, head, deprel]])`.
pub fn labelled(value: &Bound<'_, PyAny>, name: &str) -> PyResult<Input> {
    if value.is_instance_of::<PyString>() || is_path(value)? {
        return Ok(Input::Path(value.extract()?));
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
        // A tagger's `Word` has other things after its features, and they are passed over.
        let mut next = || fields.next()?.ok();
        let arc = next().zip(next()).and_then(|(head, relation)| {
            Some((head.extract::<u32>().ok()?, relation.extract::<String>().ok()?))
        });
        let (head, relation) = arc.unzip();
        Some(InMemoryWord { form, lemma, upos, feats, head, relation })
    };
    let shape = "(form, lemma, upos), which features may follow as a str or a dict of str, and then a head and a relation";
    sentences(value, name, shape, word).map(Input::Words)
}

/// The FEATS column for a string, a mapping from names to values, or `None`. The outer `None` means
/// a value of any other type.
fn features_column(value: &Bound<'_, PyAny>) -> Option<Option<String>> {
    let Ok(mapping) = value.cast::<PyMapping>() else { return value.extract().ok() };
    let pairs: Vec<(String, String)> = mapping.items().ok()?.extract().ok()?;
    let items = Vec::from_iter(pairs.iter().map(|(name, value)| format!("{name}={value}")));
    Some(Some(features::joined(items.iter().map(String::as_str))))
}

/// The input of `tag`: text, a path, or sentences of forms.
pub fn untagged(value: &Bound<'_, PyAny>) -> PyResult<Input> {
    if value.is_instance_of::<PyString>() {
        return Ok(Input::Text(value.extract()?));
    }
    if is_path(value)? {
        return Ok(Input::Path(value.extract()?));
    }
    let word = |form: &Bound<'_, PyAny>| {
        Some(InMemoryWord { form: form.extract().ok()?, ..InMemoryWord::default() })
    };
    sentences(value, "the text", "str", word).map(Input::Words)
}

fn is_path(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    value.hasattr("__fspath__")
}

/// Iterates over a list or the like. Strings and mappings are refused, since they are surely mistakes.
fn items<'py>(value: &Bound<'py, PyAny>) -> Option<Bound<'py, PyIterator>> {
    let is_mistake = value.is_instance_of::<PyString>()
        || value.is_instance_of::<PyBytes>()
        || value.cast::<PyMapping>().is_ok();
    if is_mistake { None } else { value.try_iter().ok() }
}

/// Converts nested lists with `word`. `shape` describes a valid word in error messages.
fn sentences(
    value: &Bound<'_, PyAny>,
    name: &str,
    shape: &str,
    word: impl Fn(&Bound<'_, PyAny>) -> Option<InMemoryWord>,
) -> PyResult<InMemoryText> {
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
    Ok(InMemoryText { name: name.to_owned(), sentences })
}
