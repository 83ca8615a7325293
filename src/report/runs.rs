//! The tables that tell how runs went: training, cost and spread.

use super::task_columns::TaskColumns;
use super::{Cell, Results, Table};
use crate::corpus::Task;
use crate::score::{Accuracy, Spread};
use crate::submission::{Record, StepRecord, Training};

impl Results<'_> {
    /// Each run's validation accuracy, epochs, device, time and commit.
    pub fn runs(&self) -> Table {
        let tasks = TaskColumns::of(self.runs.iter().map(|(_, run)| &run.training.validation));
        let mut rows = Vec::new();
        for (system, Record { training, provenance, modality, .. }) in &self.runs {
            let (steps, vectors): (Vec<_>, Vec<_>) = provenance.steps.iter().partition(|step| {
                !matches!(
                    &*step.step,
                    "corpus" | "folded-corpus" | "word-vectors" | "grapheme-vectors"
                )
            });
            let minutes = |steps: &[&StepRecord]| {
                steps.iter().map(|step| step.seconds / 60.0).reduce(|a, b| a + b)
            };
            let peak_bytes = steps.iter().find_map(|step| step.peak_bytes);
            for (name, model) in training.by_model(system) {
                let of_network = |cell| if model.epochs.is_empty() { Cell::Missing } else { cell };
                let precision =
                    if model.epochs.iter().any(|epoch| epoch.bf16) { ", bf16" } else { "" };
                let first = |text: &dyn Fn(&StepRecord) -> String| {
                    steps.first().map_or(Cell::Missing, |step| Cell::text(text(step)))
                };
                let of_other_models = (training.seconds() - model.seconds()) / 60.0;
                let course = vec![
                    provenance.schedule().map_or(Cell::Missing, Cell::text),
                    of_network(Cell::Count(model.epochs.len() as u64)),
                    model.best_epoch.map_or(Cell::Missing, |epoch| Cell::Count(epoch as u64)),
                    of_network(Cell::text(if model.stopped_early { "yes" } else { "no" })),
                    first(&|step| step.device.clone() + precision),
                    Cell::figure(minutes(&vectors)),
                    Cell::figure(minutes(&steps).map(|all| all - of_other_models)),
                    peak_bytes
                        .map_or(Cell::Missing, |bytes| Cell::Count(bytes.div_ceil(1_000_000))),
                    first(&|step| short_commit(&step.commit)),
                    Cell::text(modality),
                ];
                rows.push(
                    [vec![Cell::text(name)], tasks.cells(&model.validation), course].concat(),
                );
            }
        }
        let course = [
            "Schedule",
            "Epochs",
            "Kept",
            "Stopped early",
            "Device",
            "Vector minutes",
            "Model minutes",
            "Peak MB",
            "Commit",
            "Modality",
        ];
        let headings = tasks.headings(&["System"], "Validation ", &course);
        Table::new(format!("Runs on {}", self.manifest.title), &headings, rows).with_note(
            "Kept is the epoch whose weights were used. Minutes are wall-clock time on one thread, for the word vectors and for the model. A step that runs share counts for each of them.",
        ).with_cautions(self.cautions(|_| true))
    }

    /// The spread of each run that has several draws.
    pub fn draws(&self) -> Table {
        let mut rows = Vec::new();
        for (system, record) in self.runs.iter().filter(|(_, record)| record.draws.len() > 1) {
            for (task, split) in Task::ALL
                .iter()
                .flat_map(|&task| self.manifest.splits.iter().map(move |split| (task, split)))
            {
                let figures = record
                    .draws
                    .iter()
                    .map(|draw| draw.mean(split, task))
                    .collect::<Option<Vec<_>>>();
                let Some(spread) = figures.and_then(|figures| Spread::of(&figures)) else {
                    continue;
                };
                let published = self
                    .published_beside(record)
                    .and_then(|published| published.of(task).get(&split.name));
                rows.push(vec![
                    Cell::text(system),
                    Cell::text(task),
                    Cell::text(&split.name),
                    Cell::Count(spread.count as u64),
                    Cell::Figure(spread.lowest),
                    Cell::Figure(spread.mean),
                    Cell::Figure(spread.highest),
                    Cell::figure(spread.deviation),
                    Cell::figure(published.copied()),
                    Cell::text(record.modality),
                ]);
            }
        }
        let headings = [
            "System",
            "Task",
            "Split",
            "Draws",
            "Lowest",
            "Mean",
            "Highest",
            "SD",
            "Published",
            "Modality",
        ];
        Table::new(format!("Spread over draws on {}", self.manifest.title), &headings, rows)
            .with_note("A draw is one repetition of a random prediction with the same trained model. The other tables show the first draw. SD is the sample standard deviation.")
            .with_note(self.signature())
            .with_cautions(self.cautions(|system| {
                self.runs.iter().any(|(name, record)| name == system && record.draws.len() > 1)
            }))
    }
}

/// The losses and the validation accuracy after each epoch.
pub fn learning_curve(title: &str, training: &Training) -> Table {
    let tasks = TaskColumns::of(training.epochs.iter().map(|epoch| &epoch.validation));
    let rows = (1..).zip(&training.epochs).map(|(number, epoch)| {
        let losses = [epoch.train_loss, epoch.validation_loss].map(Cell::Precise);
        [vec![Cell::Count(number)], losses.into(), tasks.cells(&epoch.validation)].concat()
    });
    let headings = tasks.headings(&["Epoch", "Training loss", "Validation loss"], "", &[]);
    let mut table = Table::new(format!("Learning curve of {title}"), &headings, rows);
    let kept = |epoch| format!("The weights of epoch {epoch} were kept.");
    table.notes.extend(training.best_epoch.map(kept));
    table
}

/// A trained model's accuracy on the held-out sentences.
pub fn validation(title: &str, training: &Training) -> Table {
    let tasks = TaskColumns::of([&training.validation]);
    let row = |&task| {
        [Cell::text(task)]
            .into_iter()
            .chain(accuracy_cells(training.validation.get(&task).copied()))
            .collect()
    };
    let headings = ["Task", "Correct", "Total", "Accuracy"];
    Table::new(format!("Validation of {title}"), &headings, tasks.tasks().iter().map(row))
}

/// A trained model's accuracy on each group of withheld files.
pub fn withheld(title: &str, training: &Training) -> Table {
    let tasks = TaskColumns::of(training.withheld.values());
    let row = |(group, scores): (&String, _)| {
        [Cell::text(group)].into_iter().chain(tasks.cells(scores)).collect()
    };
    Table::new(
        format!("Withheld files of {title}"),
        &tasks.headings(&["Files"], "", &[]),
        training.withheld.iter().map(row),
    )
}

fn short_commit(commit: &str) -> String {
    let dirty = if commit.ends_with("-dirty") { "-dirty" } else { "" };
    commit.chars().take(7).chain(dirty.chars()).collect()
}

fn accuracy_cells(accuracy: Option<Accuracy>) -> [Cell; 3] {
    accuracy.map_or([const { Cell::Missing }; 3], |accuracy| {
        [
            Cell::Count(accuracy.correct),
            Cell::Count(accuracy.total),
            Cell::Figure(accuracy.percent()),
        ]
    })
}
