//! Labels text with an exported model and returns the result. [`tag_files`](super::tag_files) streams it.

use std::io::Write;
use std::path::Path;

use super::{Error, Input, Result};
use crate::architecture::exported::Onnx;
use crate::corpus::{ByTask, Conventions, Scheme, Task};
use crate::dataset::Manifest;
use crate::edition::{Account, Selection};
use crate::onnx::{Engine, ModelFile};
use crate::report::{self, Table};
use crate::runtime::OnnxRuntime;
use crate::storage::{Cache, FileError, input_name, open_input_within};
use crate::system::System;
use crate::tag::{
    Detail, Enclitics, InputFile, InputFormat, InputOutcome, MAX_TAGGED_BYTES, OutputFile, Style,
    TagError, TagFormat, TagInput, TaggedWord, Tagger, TeiReport, UserLexicon, find_inputs,
};

/// How text is read and labelled.
#[derive(Clone, Debug, Default)]
pub struct TagOptions<'a> {
    /// The format of the input.
    pub from: InputFormat,
    /// The kinds of text that are tagged beside an edition's main text.
    pub selection: Selection,
    /// A task whose annotation conventions to follow. Give at most one of this and `conventions`.
    pub manifest: Option<&'a Manifest>,
    /// The annotation conventions to follow. By default they are the model's own.
    pub conventions: Option<Conventions>,
    /// Which enclitics are split off. By default, those in running text under UD's conventions.
    pub enclitics: Option<Enclitics>,
    /// Whether lemmas spell consonantal u as `v`. By default the conventions decide.
    pub lemmas_with_v: Option<bool>,
    /// The labels that are not replaced where CoNLL-U input already has them.
    pub keep: Vec<Task>,
    /// Whether TEI output replaces the labels that the input's `<w>` have, except those in `keep`.
    pub replace_labels: bool,
    /// The user's own words, whose entries win over the model's labels.
    pub lexicon: Option<&'a UserLexicon>,
    /// Whether to give confidences and alternative analyses.
    pub detail: Detail,
}

/// The result of [`tag`].
#[derive(Debug)]
pub struct Tagged {
    /// The words of each sentence, with their labels.
    pub sentences: Vec<Vec<TaggedWord>>,
    /// The name of each sentence's input, which for a folder is the path of a file in it.
    pub files: Vec<String>,
    /// The sentences as CoNLL-U.
    pub conllu: String,
    /// A table of the first words.
    pub preview: Table,
    /// What the command would say of the input on stderr.
    pub notes: Vec<String>,
    /// The account of each input that was tagged to its end, with the input's name.
    pub accounts: Vec<(String, Account)>,
    /// Why some files of a folder could not be tagged to their ends. Any other input that fails
    /// makes [`tag`] fail.
    pub failures: Vec<TagError>,
}

/// Finds and loads ONNX Runtime. See [`Engine::load`] for when it may first be called.
pub fn load_engine() -> Result<Engine> {
    Ok(OnnxRuntime::find(&Cache::from_env()?)?.load()?)
}

/// Loads a file from `evalatin export-model`, or the built-in model if there is no path.
pub fn load_model(engine: Engine, path: Option<&Path>) -> Result<Onnx> {
    let file = path.map_or_else(ModelFile::shipped, ModelFile::open)?;
    Ok(Onnx::new(engine, &file)?)
}

/// Labels a text, a file or a folder on one thread, and returns the whole result. For a corpus use
/// [`tag_files`](super::tag_files) or [`tag_into_folder`](super::tag_into_folder), which stream.
pub fn tag(model: &mut Onnx, input: &Input, options: &TagOptions) -> Result<Tagged> {
    options.check(TagFormat::Conllu)?;
    let mut conllu = Vec::new();
    let output = (&mut conllu, TagFormat::Conllu);
    let (outcomes, kept) = with_tagger(model, 1, output, options, |tagger| {
        let mut tagger = tagger.keeping_words();
        let mut tag_text = |text: &str, format| {
            let input = TagInput { name: input.name(), reader: Ok(text.as_bytes()), output: None };
            tagger.tag_each([input], format, |_| ())
        };
        let outcomes = match input {
            Input::Text(text) => tag_text(text, options.from)?,
            Input::Words(text) if text.sentences.is_empty() => Vec::new(),
            Input::Words(text) => tag_text(&text.conllu()?, InputFormat::Conllu)?,
            Input::Path(path) => {
                let files = find_inputs(std::slice::from_ref(path), None);
                if files.len() > 1 {
                    tagger = tagger.in_standard_columns();
                }
                let inputs = files.into_iter().map(|file| open(file, None));
                tagger.tag_each(inputs, options.from, |_| ())?
            }
        };
        Ok((outcomes, tagger.finish()?))
    })?;
    let (files, sentences): (Vec<_>, Vec<_>) = kept.into_iter().unzip();
    let notes = options.notes().chain(outcomes.iter().flat_map(notes_on)).collect();
    let account = |outcome: &InputOutcome| {
        Some((outcome.name.clone(), outcome.result.as_ref().ok()?.account.clone()))
    };
    let accounts = outcomes.iter().filter_map(account).collect();
    let is_alone = outcomes.len() == 1;
    let mut failures = Vec::from_iter(outcomes.into_iter().filter_map(|it| it.result.err()));
    if let Some(failure) = failures.pop_if(|_| is_alone) {
        return Err(failure.into());
    }
    let preview = report::tagged(&input.name(), &sentences, options.detail);
    let conllu = String::from_utf8(conllu).expect("the tagger writes only strings");
    Ok(Tagged { sentences, files, conllu, preview, notes, accounts, failures })
}

/// Runs `work` with a tagger that follows the options, and labels on so many threads.
pub(super) fn with_tagger<W: Write, T>(
    model: &mut Onnx,
    threads: usize,
    (out, format): (W, TagFormat),
    options: &TagOptions,
    work: impl FnOnce(Tagger<W>) -> Result<T>,
) -> Result<T> {
    let style = options.apply_to(model, format)?;
    let mut copies = vec![model.clone(); threads - 1];
    let names = model.clone();
    let is_name = |word: &str| names.is_name(word);
    let tagger = Tagger::new(model, out, format, options.detail)
        .with_copies(&mut copies)
        .in_style(style)
        .selecting(options.selection)
        .with_lexicon(options.lexicon)
        .knowing_names(&is_name);
    work(tagger)
}

/// Opens a file that [`find_inputs`] has found, or passes on why it has not.
pub(super) fn open(
    file: Result<InputFile, FileError>,
    output: Option<OutputFile>,
) -> TagInput<crate::storage::Input<'static>> {
    let name = input_name(file.as_ref().map_or_else(|error| &error.path, |file| &file.path));
    let reader = file.and_then(|file| open_input_within(&file.path, MAX_TAGGED_BYTES));
    TagInput { name, reader, output }
}

/// What to tell the user of an input that was tagged to its end.
pub(super) fn notes_on(InputOutcome { name, result }: &InputOutcome) -> Vec<String> {
    let mut notes = Vec::new();
    let Ok(summary) = result else { return notes };
    let TeiReport { unmarked_words, kept_elements } = summary.tei;
    if unmarked_words > 0 {
        notes.push(format!(
            "{name}: {unmarked_words} of its words got no <w>, since no tag can stand inside an entity or a CDATA section"
        ));
    }
    if kept_elements > 0 {
        notes.push(format!(
            "{name}: {kept_elements} of its <w> elements kept labels that differ from the model's; to replace those, give --replace-labels"
        ));
    }
    notes.push(if summary.sentences == 0 && summary.account == Account::default() {
        format!("{name} holds no words")
    } else {
        format!("{name}: {}", summary.account)
    });
    notes
}

impl TagOptions<'_> {
    /// What to tell the user of the files that the options name.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        self.lexicon.into_iter().flat_map(UserLexicon::notes).cloned()
    }

    /// Refuses the options that a format has no place for.
    pub(super) fn check(&self, format: TagFormat) -> Result {
        let has_details = self.detail != Detail::default();
        match format {
            TagFormat::Lemmas if has_details => Err(Error::DetailInFormat("lemmas")),
            TagFormat::Tei if has_details => Err(Error::DetailInFormat("tei")),
            TagFormat::Tei => Ok(()),
            _ if self.replace_labels => Err(Error::UnusedReplaceLabels),
            _ => Ok(()),
        }
    }

    /// Sets the model's conventions, and returns the matching style for the tagger.
    fn apply_to(&self, model: &mut Onnx, format: TagFormat) -> Result<Style> {
        let chosen = match (self.conventions, self.manifest) {
            (Some(_), Some(_)) => return Err(Error::ConventionsTwice),
            (Some(conventions), None) => conventions,
            (None, Some(manifest)) => manifest.conventions,
            (None, None) => model.own_conventions(),
        };
        if self.lemmas_with_v.is_some() {
            check_gives_lemmas(model, "--lemmas")?;
        }
        // The text format is for readers, who look `video` up in a dictionary and not `uideo`.
        let v = self.lemmas_with_v.unwrap_or(chosen.v || format == TagFormat::Text);
        model.conventions = Conventions { v, ..chosen };
        let usual = match chosen.scheme {
            Scheme::Ud => Enclitics::SplitInEditions,
            Scheme::Evalatin2020 => Enclitics::Keep,
        };
        // A `<w>` with labels is mostly an editor's work, which a model must not undo unasked.
        let keeps_all = format == TagFormat::Tei && !self.replace_labels;
        Ok(Style {
            conventions: model.conventions,
            enclitics: self.enclitics.unwrap_or(usual),
            keeps: ByTask::from_fn(|task| keeps_all || self.keep.contains(&task)),
        })
    }
}

pub(super) fn check_gives_lemmas(model: &Onnx, flag: &'static str) -> Result {
    if model.tasks().contains(&Task::Lemma) { Ok(()) } else { Err(Error::NoLemmas(flag)) }
}
