//! Labels text with an exported model, either in memory or as a stream.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Context, Error, Input, Result};
use crate::architecture::exported::Onnx;
use crate::corpus::{ByTask, Conventions, Scheme, Task};
use crate::dataset::Manifest;
use crate::onnx::{Engine, ModelFile};
use crate::report::{self, Table};
use crate::runtime::OnnxRuntime;
use crate::storage::{At, Cache, input_name, is_stdin, open_input_within};
use crate::system::System;
use crate::tag::{
    Detail, Enclitics, InputFormat, MAX_TAGGED_BYTES, Style, TagFormat, TaggedWord, Tagger,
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
    /// Whether to give confidences and alternative analyses.
    pub detail: Detail,
}

/// The further options of [`tag_files`].
#[derive(Clone, Copy, Debug, Default)]
pub struct StreamOptions<'a> {
    /// An exported model to use in place of the built-in one.
    pub model: Option<&'a Path>,
    /// The format of the output.
    pub format: TagFormat,
    /// How many threads label. At least one does.
    pub jobs: usize,
    /// Whether a person is typing the input, so that each sentence must be answered at once.
    pub is_interactive: bool,
}

/// The result of [`tag`].
#[derive(Clone, Debug)]
pub struct Tagged {
    /// The words of each sentence, with their labels.
    pub sentences: Vec<Vec<TaggedWord>>,
    /// The same as CoNLL-U.
    pub conllu: String,
    /// A table of the first words.
    pub preview: Table,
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

/// Labels one input on one thread, and returns the whole result. For a corpus use [`tag_files`].
pub fn tag(model: &mut Onnx, input: &Input, options: &TagOptions) -> Result<Tagged> {
    let style = options.apply_to(model)?;
    let names = model.clone();
    let is_name = |word: &str| names.is_name(word);
    let mut conllu = Vec::new();
    let mut tagger = Tagger::new(model, &mut conllu, TagFormat::Conllu, options.detail)
        .in_style(style)
        .knowing_names(&is_name)
        .keeping_words();
    let name = input.name();
    match input {
        Input::Path(path) => {
            check_file(path)?;
            tagger.tag(&name, open_input_within(path, MAX_TAGGED_BYTES)?, options.from)
        }
        Input::Text(text) => tagger.tag(&name, text.as_bytes(), options.from),
        Input::Words(text) if text.sentences.is_empty() => Ok(0),
        Input::Words(text) => tagger.tag(&name, text.conllu()?.as_bytes(), InputFormat::Conllu),
    }?;
    let sentences = tagger.finish()?;
    let preview = report::tagged(&name, &sentences, options.detail);
    let conllu = String::from_utf8(conllu).expect("the tagger writes only strings");
    Ok(Tagged { sentences, conllu, preview })
}

/// Loads a model, labels the files, and writes each sentence to `out` when it is ready.
pub fn tag_files(
    context: &Context,
    files: &[PathBuf],
    options: &TagOptions,
    stream: StreamOptions,
    out: impl Write,
) -> Result {
    if stream.format == TagFormat::Lemmas && options.detail != Detail::default() {
        return Err(Error::DetailInLemmaList);
    }
    // Otherwise a typo in the last file's name would show only after hours of tagging.
    files.iter().try_for_each(|path| check_file(path))?;
    let mut model = load_model(load_engine()?, stream.model)?;
    if stream.format == TagFormat::Lemmas {
        check_gives_lemmas(&model, "`--format lemmas`")?;
    }
    let style = options.apply_to(&mut model)?;
    let mut copies = vec![model.clone(); stream.jobs.saturating_sub(1)];
    let names = model.clone();
    let is_name = |word: &str| names.is_name(word);
    let mut tagger = Tagger::new(&mut model, out, stream.format, options.detail)
        .with_copies(&mut copies)
        .in_style(style)
        .knowing_names(&is_name);
    if files.len() > 1 {
        tagger = tagger.in_standard_columns();
    }
    if stream.is_interactive {
        context.note("reading what you type; a full stop or a blank line ends a sentence");
        tagger = tagger.unbatched();
    }
    let open = |path: &PathBuf| Ok((input_name(path), open_input_within(path, MAX_TAGGED_BYTES)?));
    let counts = tagger.tag_all(files.iter().map(open), options.from)?;
    tagger.finish()?;
    for (path, _) in files.iter().zip(counts).filter(|&(_, count)| count == 0) {
        context.note(format!("{} holds no words", input_name(path)));
    }
    Ok(())
}

impl TagOptions<'_> {
    /// Sets the model's conventions, and returns the matching style for the tagger.
    fn apply_to(&self, model: &mut Onnx) -> Result<Style> {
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

fn check_gives_lemmas(model: &Onnx, flag: &'static str) -> Result {
    if model.tasks().contains(&Task::Lemma) { Ok(()) } else { Err(Error::NoLemmas(flag)) }
}

fn check_file(path: &Path) -> Result {
    if !is_stdin(path) && path.metadata().at(path)?.is_dir() {
        return Err(Error::IsFolder(path.to_owned()));
    }
    Ok(())
}
