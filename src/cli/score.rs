use std::path::{Path, PathBuf};
use std::slice;

use clap::Args;
use evalatin::analysis::cautions;
use evalatin::corpus::{Document, Task};
use evalatin::report::{self, OutputFormat, render};
use evalatin::score::{Scorecard, evaluate, score_files};
use evalatin::storage::{input_name, is_stdin};

use super::{Context, Result, choices};

#[derive(Debug, Args)]
#[command(
    override_usage = "evalatin score [OPTIONS] <SUBMISSION>\n       evalatin score [OPTIONS] <GOLD> <SYSTEM>"
)]
pub struct Score {
    /// A stored system's name, or a folder, zip or file of CoNLL-U; or, before SYSTEM, the gold file. `-` is stdin.
    #[arg(value_name = "SUBMISSION|GOLD")]
    first: PathBuf,

    /// A system's CoNLL-U file, to score against GOLD as the organisers' scorer does
    system: Option<PathBuf>,

    /// With two files, print counts and not percentages
    #[arg(short, long, requires = "system")]
    counts: bool,

    /// How to write the table [default: table; with two files, the organisers' layout]
    #[arg(long, value_parser = choices::format())]
    format: Option<OutputFormat>,
}

impl Score {
    pub fn run(self, context: &Context) -> Result {
        match &self.system {
            Some(system) => self.two_files(system, context),
            None if is_stdin(&self.first) => self.piped(context),
            None => self.submission(context),
        }
    }

    fn two_files(&self, system: &Path, context: &Context) -> Result {
        if is_stdin(&self.first) && is_stdin(system) {
            return Err("only one of the two files can be stdin; name the other".into());
        }
        let open = |path| -> Result<Document> {
            let (document, quirks) = Document::open(path)?;
            if !quirks.is_empty() {
                context.note(format!("{}: {quirks}", document.name()));
            }
            Ok(document)
        };
        let gold = open(&self.first)?;
        let document = open(system)?;
        let evaluation = evaluate(&gold, &document)?;
        let untried = Task::BASIC.into_iter().filter(|&task| !document.has_labels(task));
        for note in untried.map(Task::not_attempted).chain(evaluation.notes.iter().cloned()) {
            context.note(format!("{}: {note}", document.name()));
        }
        let system = stem(system);
        let text = stem(&self.first);
        context.print(&match (self.format, self.counts) {
            (None, false) => evaluation.official_scores(),
            (None, true) => evaluation.official_counts(),
            (Some(format), false) => render(&[report::pair(&system, &text, &evaluation)], format),
            (Some(format), true) => render(&[report::counts(&system, &text, &evaluation)], format),
        })
    }

    fn submission(&self, context: &Context) -> Result {
        let dataset = context.dataset()?;
        let output = context.outputs(&dataset, slice::from_ref(&self.first))?.1.remove(0);
        context.note_gaps(&output);
        let record = output.record.as_ref().map(|record| (&*output.name, record));
        self.print(&output.name, &output.scorecard, cautions(&context.manifest, record), context)
    }

    fn piped(&self, context: &Context) -> Result {
        let dataset = context.dataset()?;
        let scored = score_files(&self.first, &dataset.all_gold()?, |note| context.note(note))?;
        scored.scorecard.gaps(&context.manifest).iter().for_each(|gap| context.note(gap));
        self.print(&input_name(&self.first), &scored.scorecard, Vec::new(), context)
    }

    fn print(
        &self,
        name: &str,
        scorecard: &Scorecard,
        cautions: Vec<String>,
        context: &Context,
    ) -> Result {
        let manifest = &context.manifest;
        let table = report::scorecard(name, scorecard, manifest, &manifest.gold_digest()?);
        context.print_tables(&[table.with_cautions(cautions)], self.format.unwrap_or_default())
    }
}

/// How a table names a file: the same whether or not it is gzipped.
fn stem(path: &Path) -> String {
    let name = input_name(path);
    let stem = Path::new(name.trim_end_matches(".gz")).file_stem();
    stem.unwrap_or_default().to_string_lossy().into_owned()
}
