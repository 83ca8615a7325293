use std::path::{Path, PathBuf};

use clap::Args;
use evalatin::corpus::{Document, Task};
use evalatin::report::{self, OutputFormat, render};
use evalatin::score::{Scorecard, evaluate, score_files};
use evalatin::submission::Submission;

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
        let (name, scorecard) = if self.first.exists() && !Submission::is_in(&self.first) {
            self.files(context)?
        } else {
            let submission = context.submission(&self.first)?;
            let scorecard = submission.rescore(0, &context.dataset()?)?;
            (submission.name, scorecard)
        };
        let manifest = &context.manifest;
        scorecard.gaps(manifest).iter().for_each(|gap| context.note(gap));
        let table = report::scorecard(&name, &scorecard, manifest, &manifest.gold_digest()?);
        context.print(&render(&[table], self.format.unwrap_or_default()))
    }

    fn files(&self, context: &Context) -> Result<(String, Scorecard)> {
        let path = &self.first;
        if context.store.get(&path.to_string_lossy()).is_ok() {
            context.note(format!(
                "scoring the files in ./{}, not the stored system of that name",
                path.display()
            ));
        }
        let dataset = context.dataset()?;
        let gold =
            context.manifest.texts().map(|text| Ok((text.name.as_str(), dataset.gold(text)?)));
        let scorecard =
            score_files(path, &gold.collect::<Result<Vec<_>>>()?, |note| context.note(note))?;
        // `.` and `..` have a name only once they are resolved.
        let name = path
            .file_name()
            .map(Into::into)
            .or_else(|| Some(path.canonicalize().ok()?.file_name()?.to_owned()));
        Ok((name.unwrap_or_default().to_string_lossy().into_owned(), scorecard))
    }
}
