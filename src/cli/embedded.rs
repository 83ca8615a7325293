//! The commands for a program that embeds them, such as the Python package. They run the command
//! line's own code, and return what it would print.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::iter;
use std::path::PathBuf;

use crate::architecture::exported::Onnx;
use crate::corpus::{Document, HeldText, Quirks, Task};
use crate::dataset::{Dataset, Manifest};
use crate::report::{self, Table};
use crate::score::{Scorecard, score_document};
use crate::storage::{input_name, open_input_within};
use crate::tag::{InputFormat, MAX_TAGGED_BYTES, TagFormat, TaggedWord, Tagger};
use clap::Parser;

pub use super::answer::Answer;
use super::tag::TagOptions;
pub use super::tag::{load_engine, load_model};
use super::{Cli, Context, NO_STORE, Result, score, tag};

/// The global options.
#[derive(Clone, Debug)]
pub struct Options {
    /// `--manifest`
    pub manifest: Option<PathBuf>,
    /// `--submissions`
    pub submissions: Option<PathBuf>,
}

/// Words to score or to tag.
#[derive(Clone, Debug)]
pub enum Words {
    /// What the command would be given: a file, or for `score` also a folder or a stored system's name.
    At(PathBuf),
    /// Sentences in memory.
    Held(HeldText),
}

/// What `score` found.
#[derive(Clone, Debug)]
pub struct Scores {
    /// Its table and notes.
    pub answer: Answer,
    /// In each attempted task, the percentage for each split and text that has one, as a mean over
    /// the system's seeds. Against a gold of the caller's, the one name is `all`.
    pub accuracy: BTreeMap<Task, Vec<(String, f64)>>,
}

/// What `tag` made.
#[derive(Clone, Debug)]
pub struct Tagged {
    /// A table of the first words.
    pub preview: Table,
    /// All words.
    pub sentences: Vec<Vec<TaggedWord>>,
    /// What the command writes.
    pub conllu: String,
}

/// What to tag.
#[derive(Clone, Debug)]
pub enum Untagged {
    /// Running text or CoNLL-U.
    Text(String),
    /// A file, or sentences that are cut into words.
    Words(Words),
}

impl Options {
    /// The task's data.
    pub fn dataset(self) -> Result<Dataset> {
        self.context()?.dataset()
    }

    fn context(self) -> Result<Context> {
        let mut context = Context::new(self.manifest, self.submissions)?;
        context.answer = Some(RefCell::default());
        Ok(context)
    }
}

/// Runs `evalatin ARGUMENTS`, for a command that prints tables.
pub fn tables(arguments: Vec<OsString>, options: Options) -> Result<Answer> {
    let cli = Cli::try_parse_from(iter::once("evalatin".into()).chain(arguments));
    let context = options.context()?;
    cli.map_err(complaint)?.command.run(&context)?;
    Ok(context.take_answer())
}

/// clap's message, without the advice on usage that follows it.
fn complaint(error: clap::Error) -> String {
    let message = error.to_string();
    let first_paragraph = message.split("\n\n").next().unwrap_or_default();
    first_paragraph.trim_start_matches("error: ").to_owned()
}

/// `evalatin score SUBMISSION`. Sentences in memory are paired with the test texts as a file's are.
pub fn score(system: Words, options: Options) -> Result<Scores> {
    if options.submissions.is_some() && matches!(system, Words::Held(_)) {
        return Err(NO_STORE.into());
    }
    let context = options.context()?;
    let (runs, table) = match &system {
        Words::At(reference) => score::submission(reference, &context)?,
        Words::Held(text) => {
            let document = score::noting_quirks(system.read()?, &context);
            let dataset = context.dataset()?;
            let scored = score_document(
                &document,
                &dataset.all_gold()?,
                &context.manifest.scoring,
                |note| context.note(note),
            )?;
            score::stream(&text.name, scored.scorecard, &context)?
        }
    };
    let manifest = &context.manifest;
    let splits = manifest.splits.iter().map(|split| &split.name);
    let names: Vec<_> = splits.chain(manifest.texts().map(|text| &text.name)).collect();
    let figures = |task| {
        let figure = |&name: &&String| {
            Some((name.clone(), Scorecard::over_runs(&runs, manifest, name, task)?.mean))
        };
        (task, names.iter().filter_map(figure).collect())
    };
    let attempted = Task::ALL.into_iter().filter(|&task| runs.iter().any(|run| run.attempts(task)));
    let answer = Answer { tables: vec![table], ..context.take_answer() };
    Ok(Scores { answer, accuracy: attempted.map(figures).collect() })
}

/// `evalatin score GOLD SYSTEM --format table`
pub fn score_against(gold: Words, system: Words, options: Options) -> Result<Scores> {
    if options.submissions.is_some() {
        return Err(NO_STORE.into());
    }
    let context = options.context()?;
    let gold_document = score::noting_quirks(gold.read()?, &context);
    let document = score::noting_quirks(system.read()?, &context);
    let evaluation = score::against_gold(&gold_document, &document, &context)?;
    let table =
        report::pair(&system.title(), &gold.title(), &evaluation, context.manifest.scoring.metric);
    let scores = evaluation.scores.into_iter();
    let accuracy = scores.map(|(task, all)| (task, vec![("all".to_owned(), all.percent())]));
    let answer = Answer { tables: vec![table], ..context.take_answer() };
    Ok(Scores { answer, accuracy: accuracy.collect() })
}

/// `evalatin tag FLAGS`, for one input and on one thread.
pub fn tag(model: &mut Onnx, input: Untagged, flags: Vec<OsString>) -> Result<Tagged> {
    #[derive(Parser)]
    #[command(no_binary_name = true)]
    struct Flags {
        #[command(flatten)]
        options: TagOptions,
        #[arg(long)]
        manifest: Option<PathBuf>,
    }
    let Flags { options, manifest } = Flags::try_parse_from(flags).map_err(complaint)?;
    let task = manifest.as_deref().map(Manifest::find).transpose()?;
    let detail = options.detail();
    let style = options.apply_to(model, task.as_ref())?;
    let names = model.clone();
    let is_name = |word: &str| names.is_name(word);
    let mut conllu = Vec::new();
    let mut tagger = Tagger::new(model, &mut conllu, TagFormat::Conllu, detail)
        .in_style(style)
        .knowing_names(&is_name)
        .keeping_words();
    let name = match &input {
        Untagged::Text(_) => "the text".to_owned(),
        Untagged::Words(Words::At(path)) => input_name(path),
        Untagged::Words(Words::Held(text)) => text.name.clone(),
    };
    match input {
        Untagged::Text(text) => tagger.tag(&name, text.as_bytes(), options.from),
        Untagged::Words(Words::At(path)) => {
            tag::check_file(&path)?;
            tagger.tag(&name, open_input_within(&path, MAX_TAGGED_BYTES)?, options.from)
        }
        Untagged::Words(Words::Held(text)) if text.sentences.is_empty() => Ok(0),
        Untagged::Words(Words::Held(text)) => {
            tagger.tag(&name, text.conllu()?.as_bytes(), InputFormat::Conllu)
        }
    }?;
    let sentences = tagger.finish()?;
    let preview = report::tagged(&name, &sentences, detail);
    Ok(Tagged { preview, sentences, conllu: String::from_utf8(conllu)? })
}

impl Words {
    fn read(&self) -> Result<(Document, Quirks)> {
        Ok(match self {
            Self::At(path) => Document::open(path)?,
            Self::Held(HeldText { name, sentences }) if sentences.is_empty() => {
                return Err(format!("{name}: there are no sentences to score").into());
            }
            Self::Held(text) => Document::read(&text.name, text.conllu()?.as_bytes())?,
        })
    }

    fn title(&self) -> String {
        match self {
            Self::At(path) => score::stem(path),
            Self::Held(text) => text.name.clone(),
        }
    }
}
