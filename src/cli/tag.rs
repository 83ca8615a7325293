use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use evalatin::onnx::{ModelFile, Onnx};
use evalatin::runtime::OnnxRuntime;
use evalatin::storage::{At, Cache};
use evalatin::tag::{Detail, InputFormat, TagError, TagFormat, Tagger};

use super::{Context, Result};

const STDIN: &str = "-";

#[derive(Debug, Args)]
pub struct Tag {
    /// Plain text or CoNLL-U; `-` is stdin
    #[arg(value_name = "FILE", default_value = STDIN)]
    files: Vec<PathBuf>,

    /// A file from `evalatin export-model` [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// What the input holds
    #[arg(long, value_enum, default_value_t)]
    from: InputFormat,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: TagFormat,

    /// Give the probability of each word's lemma and tag together
    #[arg(long)]
    confidence: bool,

    /// Give up to this many other analyses of each word
    #[arg(long, value_name = "N", default_value_t = 0)]
    alternatives: usize,
}

impl Tag {
    pub fn run(self, context: &Context) -> Result {
        let is_stdin = |path: &Path| path == STDIN;
        // A slip in the last name should not show only after hours.
        for path in self.files.iter().filter(|path| !is_stdin(path)) {
            if path.metadata().at(path)?.is_dir() {
                return Err(format!("{} is a folder; name the files in it", path.display()).into());
            }
        }
        let engine = OnnxRuntime::find(&Cache::from_env()?)?.load()?;
        let file = self.model.as_deref().map_or_else(ModelFile::shipped, ModelFile::open);
        let mut system = Onnx::new(engine, &file?)?;
        let detail = Detail { confidence: self.confidence, alternatives: self.alternatives };
        let mut tagger =
            Tagger::new(&mut system, BufWriter::new(io::stdout().lock()), self.format, detail);
        if self.files.iter().any(|path| is_stdin(path)) && io::stdin().is_terminal() {
            context.note("reading what you type; a full stop or a blank line ends a sentence");
            tagger = tagger.unbatched();
        }
        for path in &self.files {
            let name = if is_stdin(path) { "stdin".into() } else { path.display().to_string() };
            let outcome = match is_stdin(path) {
                true => tagger.tag(&name, io::stdin(), self.from),
                false => tagger.tag(&name, File::open(path).at(path)?, self.from),
            };
            match outcome {
                Err(TagError::Output(cause)) if cause.kind() == ErrorKind::BrokenPipe => break,
                Ok(0) => context.note(format!("{name} holds no words")),
                other => drop(other?),
            }
        }
        Ok(())
    }
}
