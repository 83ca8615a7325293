use std::io::{self, BufWriter, ErrorKind, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::thread;

use crate::architecture::exported::Onnx;
use crate::corpus::{ByTask, Conventions, Scheme, Task};
use crate::dataset::Manifest;
use crate::onnx::{Engine, ModelFile};
use crate::runtime::OnnxRuntime;
use crate::storage::{At, Cache, input_name, is_stdin, open_input_within};
use crate::system::System;
use crate::tag::{
    Detail, Enclitics, InputFormat, MAX_ALTERNATIVES, MAX_TAGGED_BYTES, Style, TagError, TagFormat,
    Tagger,
};
use clap::Args;
use clap::builder::RangedI64ValueParser;

use super::{Context, Result, choices};

/// Far more than any machine has cores; each thread takes some 60 MB.
const MAX_JOBS: i64 = 1024;

#[derive(Debug, Args)]
pub struct Tag {
    /// Plain text, TEI, Tesserae, HTML or CoNLL-U, which may be gzipped; `-` is stdin
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,

    /// A file from `evalatin export-model` [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// How to write the result
    #[arg(long, value_parser = choices::tag_format(), default_value = "conllu")]
    format: TagFormat,

    #[command(flatten)]
    options: TagOptions,

    /// How many threads label, up to 1024 [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = RangedI64ValueParser::<usize>::new().range(1..=MAX_JOBS))]
    jobs: Option<usize>,
}

/// The flags that a program which embeds `tag` has too.
#[derive(Clone, Debug, Args)]
pub struct TagOptions {
    /// What the input holds
    #[arg(long, value_parser = choices::input_format(), default_value = "auto")]
    pub from: InputFormat,

    /// Whose labels to give [default: those of --manifest, or else the model's own, which for the built-in one are 2020's]
    #[arg(long, value_parser = choices::conventions())]
    conventions: Option<Conventions>,

    /// What becomes of -que and its like [default: split in running text under `ud`, and else keep]
    #[arg(long, value_parser = choices::enclitics())]
    enclitics: Option<Enclitics>,

    /// How lemmas spell the consonant [default: as the conventions do]
    #[arg(long, value_parser = choices::consonant(), value_name = "LETTER")]
    lemmas: Option<bool>,

    /// Keep these labels where CoNLL-U already has them [default: all are replaced]
    #[arg(long, value_delimiter = ',', value_name = "LABEL", value_parser = choices::task())]
    keep: Vec<Task>,

    /// Replace the features that CoNLL-U already has, as is done by default
    #[arg(long, hide = true, conflicts_with = "keep")]
    replace_features: bool,

    /// Give the probability of each word's lemma and tag together
    #[arg(long)]
    confidence: bool,

    /// Give up to this many other analyses of each word, at most 100
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = alternatives())]
    alternatives: usize,
}

fn alternatives() -> RangedI64ValueParser<usize> {
    RangedI64ValueParser::new().range(0..=MAX_ALTERNATIVES as i64)
}

impl TagOptions {
    pub fn detail(&self) -> Detail {
        Detail { confidence: self.confidence, alternatives: self.alternatives }
    }

    /// Sets a model to the conventions that are asked for, and returns the style that goes with them.
    /// `task` is the manifest, if the user named one.
    pub fn apply_to(&self, model: &mut Onnx, task: Option<&Manifest>) -> Result<Style> {
        let chosen = match (self.conventions, task) {
            (Some(_), Some(_)) => {
                return Err(
                    "--manifest and --conventions both choose the conventions; give only one"
                        .into(),
                );
            }
            (Some(conventions), None) => conventions,
            (None, Some(task)) => task.conventions,
            (None, None) => model.own_conventions(),
        };
        if self.lemmas.is_some() {
            check_gives_lemmas(model, "--lemmas")?;
        }
        model.conventions = Conventions { v: self.lemmas.unwrap_or(chosen.v), ..chosen };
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

impl Tag {
    pub fn run(self, context: &Context) -> Result {
        if self.format == TagFormat::Lemmas && self.options.detail() != Detail::default() {
            return Err("`--format lemmas` has no place for --confidence or --alternatives; leave them out, or choose another format".into());
        }
        // A slip in the last name should not show only after hours.
        self.files.iter().try_for_each(|path| check_file(path))?;
        let mut model = load_model(load_engine()?, self.model.as_deref())?;
        if self.format == TagFormat::Lemmas {
            check_gives_lemmas(&model, "`--format lemmas`")?;
        }
        let style = self.options.apply_to(&mut model, context.named_task())?;
        let jobs = self
            .jobs
            .unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));
        let mut copies = vec![model.clone(); jobs - 1];
        let names = model.clone();
        let is_name = |word: &str| names.is_name(word);
        let out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        let mut tagger = Tagger::new(&mut model, out, self.format, self.options.detail())
            .with_copies(&mut copies)
            .in_style(style)
            .knowing_names(&is_name);
        if self.files.len() > 1 {
            tagger = tagger.in_standard_columns();
        }
        if self.files.iter().any(|path| is_stdin(path)) && io::stdin().is_terminal() {
            context.note("reading what you type; a full stop or a blank line ends a sentence");
            tagger = tagger.unbatched();
        }
        let open =
            |path: &PathBuf| Ok((input_name(path), open_input_within(path, MAX_TAGGED_BYTES)?));
        let tagged = tagger.tag_all(self.files.iter().map(open), self.options.from);
        let counts = match tagged.and_then(|counts| tagger.finish().map(|_| counts)) {
            Err(TagError::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => return Ok(()),
            outcome => outcome?,
        };
        for (path, _) in self.files.iter().zip(counts).filter(|&(_, count)| count == 0) {
            context.note(format!("{} holds no words", input_name(path)));
        }
        Ok(())
    }
}

fn check_gives_lemmas(model: &Onnx, flag: &str) -> Result {
    if !model.tasks().contains(&Task::Lemma) {
        return Err(format!("this model gives no lemmas; leave out {flag}, or use another").into());
    }
    Ok(())
}

/// Finds and loads ONNX Runtime. See [`Engine::load`] for when it may first be called.
pub fn load_engine() -> Result<Engine> {
    Ok(OnnxRuntime::find(&Cache::from_env()?)?.load()?)
}

/// The model in a file, or else the built-in one.
pub fn load_model(engine: Engine, path: Option<&Path>) -> Result<Onnx> {
    let file = path.map_or_else(ModelFile::shipped, ModelFile::open)?;
    Ok(Onnx::new(engine, &file)?)
}

pub fn check_file(path: &Path) -> Result {
    if !is_stdin(path) && path.metadata().at(path)?.is_dir() {
        return Err(format!("{} is a folder; name the files in it", path.display()).into());
    }
    Ok(())
}
