use std::path::{Path, PathBuf};

use crate::analysis::{TestSet, cautions};
use crate::corpus::{Document, Quirks, Task};
use crate::report::{self, OutputFormat, Table};
use crate::score::{Evaluation, Scorecard, evaluate_with, score_files};
use crate::storage::{input_name, is_stdin};
use clap::Args;

use super::selection::System;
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
    /// Two files and stdin are never looked up among the stored runs.
    pub fn uses_store(&self) -> bool {
        self.system.is_none() && !is_stdin(&self.first)
    }

    pub fn run(self, context: &Context) -> Result {
        let (_, table) = match &self.system {
            Some(system) => return self.two_files(system, context),
            None if is_stdin(&self.first) => piped(&self.first, context)?,
            None => submission(&self.first, context)?,
        };
        context.print_tables(&[table], self.format.unwrap_or_default())
    }

    fn two_files(&self, system: &Path, context: &Context) -> Result {
        if is_stdin(&self.first) && is_stdin(system) {
            return Err("only one of the two files can be stdin; name the other".into());
        }
        let gold = noting_quirks(Document::open(&self.first)?, context);
        let document = noting_quirks(Document::open(system)?, context);
        let evaluation = against_gold(&gold, &document, context)?;
        let system = stem(system);
        let text = stem(&self.first);
        let table = match (self.format, self.counts) {
            (None, false) => return context.print(&evaluation.official_scores()),
            (None, true) => return context.print(&evaluation.official_counts()),
            (Some(_), false) => {
                report::pair(&system, &text, &evaluation, context.manifest.scoring.metric)
            }
            (Some(_), true) => report::counts(&system, &text, &evaluation),
        };
        context.print_tables(&[table], self.format.unwrap_or_default())
    }
}

pub fn noting_quirks((document, quirks): (Document, Quirks), context: &Context) -> Document {
    if !quirks.is_empty() {
        context.note(format!("{}: {quirks}", document.name()));
    }
    document
}

pub fn against_gold(gold: &Document, document: &Document, context: &Context) -> Result<Evaluation> {
    let evaluation = evaluate_with(gold, document, &context.manifest.scoring)?;
    if gold.has_labels_beyond(evaluation.tasks) {
        context.note(format!(
            "{} has features, which {} does not score; `--manifest evalatin-2022` does, and so does a treebank's manifest",
            gold.name(),
            context.manifest.title
        ));
    }
    let untried = evaluation.tasks.iter().copied().filter(|&task| !document.has_labels(task));
    for note in untried.map(Task::not_attempted).chain(evaluation.notes.iter().cloned()) {
        context.note(format!("{}: {note}", document.name()));
    }
    Ok(evaluation)
}

/// Scores files, or each seed of a stored system.
pub fn submission(reference: &Path, context: &Context) -> Result<(Vec<Scorecard>, Table)> {
    let system = System::find(context, reference)?;
    let name = system.name();
    let dataset = context.dataset()?;
    let test = TestSet::load(&dataset)?;
    let mut runs = Vec::new();
    let mut records = Vec::new();
    let mut gaps = Vec::new();
    for output in system.read(&test, context) {
        let output = output?;
        gaps.extend(context.gaps(&output));
        runs.push(output.scorecard);
        records.extend(output.record.map(|record| (output.name, record)));
    }
    context.note_all(gaps);
    let mut table = table(&name, &runs, context)?;
    let modality = records.first().map(|(_, record)| record.modality);
    table.notes.extend(modality.map(|modality| format!("{name} is of the {modality} modality.")));
    let records = records.iter().map(|(name, record)| (name.as_str(), record));
    Ok((runs, table.with_cautions(cautions(&context.manifest, records))))
}

fn piped(stdin: &Path, context: &Context) -> Result<(Vec<Scorecard>, Table)> {
    let dataset = context.dataset()?;
    let scored = score_files(stdin, &dataset.all_gold()?, &context.manifest.scoring, |note| {
        context.note(note)
    })?;
    stream(&input_name(stdin), scored.scorecard, context)
}

/// Reports on labels that are in no file.
pub fn stream(
    name: &str,
    scorecard: Scorecard,
    context: &Context,
) -> Result<(Vec<Scorecard>, Table)> {
    scorecard.gaps(&context.manifest).iter().for_each(|gap| context.note(gap));
    let runs = vec![scorecard];
    let table = table(name, &runs, context)?;
    Ok((runs, table))
}

fn table(name: &str, runs: &[Scorecard], context: &Context) -> Result<Table> {
    let manifest = &context.manifest;
    Ok(report::scorecard(name, runs, manifest, &manifest.gold_digest()?))
}

/// How a table names a file: the same whether or not it is gzipped.
pub fn stem(path: &Path) -> String {
    let name = input_name(path);
    let stem = Path::new(name.trim_end_matches(".gz")).file_stem();
    stem.unwrap_or_default().to_string_lossy().into_owned()
}
