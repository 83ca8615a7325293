//! Labels text with an exported model and returns the result. [`tag_files`](super::tag_files) streams it.

use std::path::Path;

use super::{Error, Input, Result};
use crate::architecture::exported::Onnx;
use crate::corpus::{ByTask, Conventions, Scheme, Task};
use crate::dataset::Manifest;
use crate::onnx::{Engine, ModelFile};
use crate::report::{self, Table};
use crate::runtime::OnnxRuntime;
use crate::storage::{Cache, FileError, input_name, open_input_within};
use crate::system::System;
use crate::tag::{
    Detail, Enclitics, InputFile, InputFormat, InputOutcome, MAX_TAGGED_BYTES, OutputFile, Style,
    TagError, TagFormat, TagInput, TaggedWord, Tagger, UserLexicon, find_inputs,
};

/// How text is read and labelled.
#[derive(Clone, Debug, Default)]
pub struct TagOptions<'a> {
    /// The format of the input.
    pub from: InputFormat,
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
    let style = options.apply_to(model)?;
    let names = model.clone();
    let is_name = |word: &str| names.is_name(word);
    let mut conllu = Vec::new();
    let mut tagger = Tagger::new(model, &mut conllu, TagFormat::Conllu, options.detail)
        .in_style(style)
        .with_lexicon(options.lexicon)
        .knowing_names(&is_name)
        .keeping_words();
    let name = input.name();
    let mut tag_text = |text: &str, format| {
        let input = TagInput { name: name.clone(), reader: Ok(text.as_bytes()), output: None };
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
    let (files, sentences): (Vec<_>, Vec<_>) = tagger.finish()?.into_iter().unzip();
    let notes = options.notes().chain(outcomes.iter().flat_map(notes_on)).collect();
    let is_alone = outcomes.len() == 1;
    let mut failures = Vec::from_iter(outcomes.into_iter().filter_map(|it| it.result.err()));
    if let Some(failure) = failures.pop_if(|_| is_alone) {
        return Err(failure.into());
    }
    let preview = report::tagged(&name, &sentences, options.detail);
    let conllu = String::from_utf8(conllu).expect("the tagger writes only strings");
    Ok(Tagged { sentences, files, conllu, preview, notes, failures })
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
    if summary.sentences == 0 {
        notes.push(format!("{name} holds no words"));
    }
    notes
}

impl TagOptions<'_> {
    /// What to tell the user of the files that the options name.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        self.lexicon.into_iter().flat_map(UserLexicon::notes).cloned()
    }

    /// Sets the model's conventions, and returns the matching style for the tagger.
    pub(super) fn apply_to(&self, model: &mut Onnx) -> Result<Style> {
        let chosen = match (self.conventions, self.manifest) {
            (Some(_), Some(_)) => return Err(Error::ConventionsTwice),
            (Some(conventions), None) => conventions,
            (None, Some(manifest)) => manifest.conventions,
            (None, None) => model.own_conventions(),
        };
        if self.lemmas_with_v.is_some() {
            check_gives_lemmas(model, "--lemmas")?;
        }
        model.conventions = Conventions { v: self.lemmas_with_v.unwrap_or(chosen.v), ..chosen };
        let usual = match chosen.scheme {
            Scheme::Ud => Enclitics::SplitInEditions,
            Scheme::Evalatin2020 => Enclitics::Keep,
        };
        Ok(Style {
            conventions: model.conventions,
            enclitics: self.enclitics.unwrap_or(usual),
            keeps: ByTask::from_fn(|task| self.keep.contains(&task)),
        })
    }
}

pub(super) fn check_gives_lemmas(model: &Onnx, flag: &'static str) -> Result {
    if model.tasks().contains(&Task::Lemma) { Ok(()) } else { Err(Error::NoLemmas(flag)) }
}
