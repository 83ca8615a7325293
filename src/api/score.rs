//! Scores one system against the task's test texts, or against gold labels of the caller's.

use std::num::NonZeroUsize;
use std::path::Path;

use indexmap::IndexMap;

use super::selection::{System, read_runs};
use super::{Context, Error, Input, Result};
use crate::analysis::{Output, TestSet, cautions};
use crate::corpus::{Document, Quirks, Task};
use crate::metric::{ByMetric, Metric};
use crate::parallel;
use crate::report::{self, Table};
use crate::score::{
    Evaluation, OfficialLayout, ScoreError, Scorecard, evaluate_with, score_document, score_files,
};
use crate::storage::is_stdin;

/// A system's scores on the test texts.
#[derive(Clone, Debug)]
pub struct Scores {
    /// Unrounded percentages by attempted metric, and then by the name of a split or text. Each is
    /// the mean over the system's seeds. A missing text has no entry, and nor has its split.
    pub accuracy: ByMetric<IndexMap<String, f64>>,
    /// The table of `evalatin score`.
    pub table: Table,
}

/// The scores of one input against one gold input.
#[derive(Debug)]
pub struct PairScores {
    /// The counts under each metric.
    pub evaluation: Evaluation,
    /// A table of the percentages.
    pub table: Table,
    system: String,
    gold: String,
}

impl PairScores {
    /// A table of the counts that the organisers' scorer prints with these flags.
    pub fn counts(&self, layout: OfficialLayout) -> Table {
        report::counts(&self.system, &self.gold, &self.evaluation, layout)
    }
}

/// Scores a system on the task's test texts, which are recognised by their words.
pub fn score(context: &Context, system: &Input) -> Result<Scores> {
    let scoring = &context.manifest.scoring;
    let note = |note| context.note(note);
    let scored = match system {
        Input::Path(path) if is_stdin(path) => {
            score_files(path, &context.dataset()?.all_gold()?, scoring, note)?
        }
        Input::Path(reference) => return score_runs(context, reference),
        Input::Text(_) | Input::Words(_) => {
            let document = noting_quirks(context, read(system)?);
            score_document(&document, &context.dataset()?.all_gold()?, scoring, note)?
        }
    };
    scored.scorecard.gaps(&context.manifest).into_iter().for_each(note);
    Scores::of(context, &system.name(), &[scored.scorecard])
}

/// Scores `system` against `gold`, as the organisers' scorer does.
pub fn score_against(context: &Context, gold: &Input, system: &Input) -> Result<PairScores> {
    if [gold, system].iter().all(|input| matches!(input, Input::Path(path) if is_stdin(path))) {
        return Err(Error::StdinTwice);
    }
    let manifest = &context.manifest;
    let mut documents = parallel::map(vec![gold, system], read).into_iter();
    let mut next_document = || -> Result<Document> {
        Ok(noting_quirks(context, documents.next().expect("both inputs were read")?))
    };
    let gold_document = next_document()?;
    let document = next_document()?;
    let evaluation = evaluate_with(&gold_document, &document, &manifest.scoring)?;
    if manifest.scoring.scores_only_trees() && evaluation.trees.is_none() {
        return Err(ScoreError::NoTrees { file: document.name().to_owned() }.into());
    }
    if !manifest.scoring.scores_trees() && gold_document.has_labels_beyond(&evaluation.tasks) {
        context.note(format!(
            "{} has features, which {} does not score; `--manifest evalatin-2022` does, and so does a treebank's manifest",
            gold_document.name(),
            manifest.title
        ));
    }
    let untried = evaluation.tasks.iter().copied().filter(|&task| !document.has_labels(task));
    for note in untried.map(Task::not_attempted).chain(evaluation.notes.iter().cloned()) {
        context.note(format!("{}: {note}", document.name()));
    }
    let system = title(system);
    let gold = title(gold);
    let table = report::pair(&system, &gold, &evaluation, manifest);
    Ok(PairScores { evaluation, table, system, gold })
}

/// Scores a folder or file, or each seed of a stored system.
fn score_runs(context: &Context, reference: &Path) -> Result<Scores> {
    let system = System::find(context, reference)?;
    let name = system.name();
    let dataset = context.dataset()?;
    let test = TestSet::load(&dataset)?;
    let mut runs = Vec::new();
    let mut records = Vec::new();
    let mut gaps = Vec::new();
    let summarise = |output: Output| (output.name, output.scorecard, output.record);
    for (name, scorecard, record) in
        read_runs(system.runs, NonZeroUsize::MIN, (&test, context), summarise)?
    {
        gaps.extend(context.gaps(&name, &scorecard));
        runs.push(scorecard);
        records.extend(record.map(|record| (name, record)));
    }
    context.note_all(gaps);
    let Scores { accuracy, mut table } = Scores::of(context, &name, &runs)?;
    let modality = records.first().map(|(_, record)| record.modality);
    table.notes.extend(modality.map(|modality| format!("{name} is of the {modality} modality.")));
    let records = records.iter().map(|(name, record)| (name.as_str(), record));
    Ok(Scores { accuracy, table: table.with_cautions(cautions(&context.manifest, records)) })
}

impl Scores {
    fn of(Context { manifest, .. }: &Context, system: &str, runs: &[Scorecard]) -> Result<Self> {
        let percentages = |metric| {
            let splits = manifest.shown_splits().map(|split| &split.name);
            let names = splits.chain(manifest.shown_texts().map(|text| &text.name));
            let mean = |name: &String| {
                Some((name.clone(), Scorecard::over_runs(runs, manifest, name, metric)?.mean))
            };
            (metric, names.filter_map(mean).collect())
        };
        let is_attempted = |&metric: &Metric| runs.iter().any(|run| run.attempts(metric));
        Ok(Self {
            accuracy: manifest
                .metrics()
                .into_iter()
                .filter(is_attempted)
                .map(percentages)
                .collect(),
            table: report::scorecard(system, runs, manifest, &manifest.gold_digest()?),
        })
    }
}

fn read(input: &Input) -> Result<(Document, Quirks)> {
    Ok(match input {
        Input::Path(path) => Document::open(path)?,
        Input::Text(text) => Document::read(&input.name(), text.as_bytes())?,
        Input::Words(text) if text.sentences.is_empty() => {
            return Err(Error::NoSentences(input.name()));
        }
        Input::Words(text) => Document::read(&text.name, text.conllu()?.as_bytes())?,
    })
}

/// Notes the irregularities that the reader tolerated.
fn noting_quirks(context: &Context, (document, quirks): (Document, Quirks)) -> Document {
    if !quirks.is_empty() {
        context.note(format!("{}: {quirks}", document.name()));
    }
    document
}

/// What a table calls an input. A file has the same title whether or not it is gzipped.
fn title(input: &Input) -> String {
    let name = input.name();
    let Input::Path(_) = input else { return name };
    let stem = Path::new(name.trim_end_matches(".gz")).file_stem();
    stem.unwrap_or_default().to_string_lossy().into_owned()
}
