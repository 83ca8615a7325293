use std::path::{Path, PathBuf};
use std::slice;

use clap::Args;
use evalatin::corpus::{Document, Task};
use evalatin::report::{self, OutputFormat, render};
use evalatin::score::evaluate;

use super::{Context, Result};

#[derive(Debug, Args)]
#[command(
    override_usage = "evalatin score [OPTIONS] <SUBMISSION>\n       evalatin score [OPTIONS] <GOLD> <SYSTEM>"
)]
pub struct Score {
    /// A stored system's name or a folder of CoNLL-U files; or, before SYSTEM, the gold file
    #[arg(value_name = "SUBMISSION|GOLD")]
    first: PathBuf,

    /// A system's CoNLL-U file, to score against GOLD as the organisers' scorer does
    system: Option<PathBuf>,

    /// With two files, print counts and not percentages
    #[arg(short, long, requires = "system")]
    counts: bool,

    /// How to write the table [default: table; with two files, the organisers' layout]
    #[arg(long)]
    format: Option<OutputFormat>,
}

impl Score {
    pub fn run(self, context: &Context) -> Result {
        match &self.system {
            Some(system) => self.two_files(system, context),
            None => self.submission(context),
        }
    }

    fn two_files(&self, system: &Path, context: &Context) -> Result {
        let open = |path| -> Result<Document> {
            let (document, quirks) = Document::open(path)?;
            if !quirks.is_empty() {
                context.note(format!("{}: {quirks}", document.name()));
            }
            Ok(document)
        };
        let (gold_document, document) = (open(&self.first)?, open(system)?);
        let evaluation = evaluate(&gold_document, &document)?;
        let untried = Task::ALL.into_iter().filter(|&task| !document.has_labels(task));
        for note in untried.map(Task::not_attempted).chain(evaluation.notes.iter().cloned()) {
            context.note(format!("{}: {note}", document.name()));
        }
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (system, text) = (stem(system), stem(&self.first));
        context.print(&match (self.format, self.counts) {
            (None, false) => evaluation.official_scores(),
            (None, true) => evaluation.official_counts(),
            (Some(format), false) => render(&[report::pair(&system, &text, &evaluation)], format),
            (Some(format), true) => render(&[report::counts(&system, &text, &evaluation)], format),
        })
    }

    fn submission(&self, context: &Context) -> Result {
        let (dataset, manifest) = (context.dataset()?, &context.manifest);
        let output = context.outputs(&dataset, slice::from_ref(&self.first))?.1.remove(0);
        context.note_gaps(&output);
        let table =
            report::scorecard(&output.name, &output.scorecard, manifest, &manifest.gold_digest()?);
        context.print(&render(&[table], self.format.unwrap_or_default()))
    }
}
