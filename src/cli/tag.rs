use std::io::{self, BufWriter, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};

use crate::architecture::exported::Onnx;
use crate::onnx::{Engine, ModelFile};
use crate::runtime::OnnxRuntime;
use crate::storage::{At, Cache, input_name, is_stdin, open_input_within};
use crate::tag::{
    Detail, InputFormat, MAX_ALTERNATIVES, MAX_TAGGED_BYTES, TagError, TagFormat, Tagger,
};
use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Tag {
    /// Plain text or CoNLL-U, which may be gzipped; `-` is stdin
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,

    /// A file from `evalatin export-model` [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// What the input holds
    #[arg(long, value_enum, default_value_t)]
    from: InputChoice,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Target,

    /// Give the probability of each word's lemma and tag together
    #[arg(long)]
    confidence: bool,

    /// Give up to this many other analyses of each word, at most 100
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = alternatives())]
    alternatives: usize,
}

fn alternatives() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(0..=MAX_ALTERNATIVES as u64)
}

/// The values of `--from`.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum InputChoice {
    /// CoNLL-U if the file's name or its first lines say so, and else text
    #[default]
    Auto,
    /// Running text
    Text,
    /// CoNLL-U, or CoNLL-U Plus
    Conllu,
}

impl From<InputChoice> for InputFormat {
    fn from(source: InputChoice) -> Self {
        match source {
            InputChoice::Auto => Self::Auto,
            InputChoice::Text => Self::Text,
            InputChoice::Conllu => Self::Conllu,
        }
    }
}

/// The values of `--format`.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Target {
    /// CoNLL-U, with details in the MISC column
    #[default]
    Conllu,
    /// A header, and a row for each word
    Csv,
    /// A JSON object for each sentence, one a line
    Jsonl,
}

impl From<Target> for TagFormat {
    fn from(target: Target) -> Self {
        match target {
            Target::Conllu => Self::Conllu,
            Target::Csv => Self::Csv,
            Target::Jsonl => Self::Jsonl,
        }
    }
}

impl Tag {
    pub fn run(self, context: &Context) -> Result {
        // A slip in the last name should not show only after hours.
        self.files.iter().try_for_each(|path| check_file(path))?;
        let mut system = load_model(load_engine()?, self.model.as_deref())?;
        let detail = Detail { confidence: self.confidence, alternatives: self.alternatives };
        let mut tagger = Tagger::new(
            &mut system,
            BufWriter::new(io::stdout().lock()),
            self.format.into(),
            detail,
        );
        if self.files.len() > 1 {
            tagger = tagger.in_standard_columns();
        }
        if self.files.iter().any(|path| is_stdin(path)) && io::stdin().is_terminal() {
            context.note("reading what you type; a full stop or a blank line ends a sentence");
            tagger = tagger.unbatched();
        }
        for path in &self.files {
            let name = input_name(path);
            let input = open_input_within(path, MAX_TAGGED_BYTES)?;
            match tagger.tag(&name, input, self.from.into()) {
                Err(TagError::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => break,
                Ok(0) => context.note(format!("{name} holds no words")),
                other => drop(other?),
            }
        }
        Ok(())
    }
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
