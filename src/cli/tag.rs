use std::io::{self, BufWriter, ErrorKind, IsTerminal};
use std::path::PathBuf;

use crate::api::{self, MAX_JOBS, ModelChoice, StreamOptions, TagOptions, names};
use crate::corpus::{Conventions, Task};
use crate::edition::{Matter, Selection};
use crate::storage::is_stdin;
use crate::tag::{
    Detail, Enclitics, InputFormat, MAX_ALTERNATIVES, TagError, TagFormat, UserLexicon,
};
use clap::Args;
use clap::builder::RangedI64ValueParser;

use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Tag {
    /// Plain text, TEI, Tesserae, HTML, ALTO, PAGE or CoNLL-U, which may be gzipped, or a folder of them; `-` is stdin
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,

    /// Write one file for each input into this folder [default: all results go to stdout]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// A file from `evalatin export-model` [default: the built-in model]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,

    /// Your own words, names and abbreviations: a CSV or TSV of form, lemma, and optionally tag and features
    #[arg(long, value_name = "FILE")]
    lexicon: Option<PathBuf>,

    /// How to write the result
    #[arg(long, value_parser = choices::one_of(names::TAG_FORMATS), default_value = "conllu")]
    format: TagFormat,

    /// What the input holds
    #[arg(long, value_parser = choices::one_of(names::INPUT_FORMATS), default_value = "auto")]
    from: InputFormat,

    /// Also tag these kinds of text in an edition [default: only front-matter]
    #[arg(long, value_delimiter = ',', value_name = "KIND", value_parser = choices::one_of(names::MATTER))]
    include: Vec<&'static [Matter]>,

    /// Pass over these kinds of text, which are named as for --include and win over it
    #[arg(long, value_delimiter = ',', value_name = "KIND", value_parser = choices::one_of(names::MATTER), hide_possible_values = true)]
    exclude: Vec<&'static [Matter]>,

    /// Whose labels to give [default: those of --manifest, or else the model's own, which for the built-in one are 2020's]
    #[arg(long, value_parser = choices::one_of(names::CONVENTIONS))]
    conventions: Option<Conventions>,

    /// What becomes of -que and its like [default: split in running text under `ud`, and else keep]
    #[arg(long, value_parser = choices::one_of(names::ENCLITICS))]
    enclitics: Option<Enclitics>,

    /// How lemmas spell the consonant [default: v with `--format text`, and else as the conventions do]
    #[arg(long, value_parser = choices::one_of(names::CONSONANTS), value_name = "LETTER")]
    lemmas: Option<bool>,

    /// Keep these labels where CoNLL-U already has them [default: all are replaced]
    #[arg(long, value_delimiter = ',', value_name = "LABEL", value_parser = choices::one_of(names::LABELS))]
    keep: Vec<Task>,

    /// With `--format tei`, replace the labels that <w> elements already have [default: they are kept]
    #[arg(long)]
    replace_labels: bool,

    /// Replace the features that CoNLL-U already has, as is done by default
    #[arg(long, hide = true, conflicts_with = "keep")]
    replace_features: bool,

    /// Give the probability of each word's lemma and tag, and that of its features
    #[arg(long)]
    confidence: bool,

    /// Give up to this many other lemmas or tags for each word, and as many other sets of features; at most 100
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = alternatives())]
    alternatives: usize,

    /// How many threads label, up to 1024 [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = RangedI64ValueParser::<usize>::new().range(1..=MAX_JOBS as i64))]
    jobs: Option<usize>,
}

fn alternatives() -> RangedI64ValueParser<usize> {
    RangedI64ValueParser::new().range(0..=MAX_ALTERNATIVES as i64)
}

impl Tag {
    pub fn run(self, context: &Context) -> Result {
        let reads_stdin = self.files.iter().any(|path| is_stdin(path));
        if reads_stdin && self.lexicon.as_deref().is_some_and(is_stdin) {
            return Err(api::Error::StdinTwice.into());
        }
        let lexicon = self.lexicon.as_deref().map(UserLexicon::open).transpose()?;
        let options = TagOptions {
            from: self.from,
            selection: Selection::default()
                .including(self.include.concat())
                .excluding(self.exclude.concat()),
            manifest: context.named_task(),
            conventions: self.conventions,
            enclitics: self.enclitics,
            lemmas_with_v: self.lemmas,
            keep: self.keep,
            replace_labels: self.replace_labels,
            lexicon: lexicon.as_ref(),
            detail: Detail { confidence: self.confidence, alternatives: self.alternatives },
        };
        let stream = StreamOptions {
            model: self.model.as_deref().map_or(ModelChoice::BuiltIn, ModelChoice::File),
            format: self.format,
            jobs: self.jobs,
            is_interactive: reads_stdin && io::stdin().is_terminal(),
            hides_progress: self.out.is_none() && io::stdout().is_terminal(),
        };
        if let Some(folder) = &self.out {
            let written = api::tag_into_folder(context, &self.files, &options, stream, folder)?;
            let files = if written.len() == 1 { "file" } else { "files" };
            context.note(format!("wrote {} {files} into {}", written.len(), folder.display()));
            return Ok(());
        }
        let out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        match api::tag_files(context, &self.files, &options, stream, out) {
            // The reader has stopped early, as `head` does.
            Err(api::Error::Tag(TagError::Output(cause)))
                if cause.kind() == ErrorKind::BrokenPipe =>
            {
                Ok(())
            }
            outcome => Ok(outcome?),
        }
    }
}
