//! From numbers to verdicts.

use std::collections::BTreeMap;
use std::fmt;

use super::file::{Cells, Check, Claim, Search};
use crate::analysis::{
    Judged, Lexicon, Output, Resampling, Sentences, Test, TestSet, UnknownScope, holm,
};
use crate::corpus::{Sentence, Task};
use crate::dataset::DataError;
use crate::submission::Store;

const LEVEL: f64 = 0.05;

/// What the numbers say of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// They bear it out.
    Holds,
    /// They contradict it.
    DoesNotHold,
    /// A claimed difference is not significant either way.
    WithinNoise,
    /// The runs that it needs do not exist.
    NoRuns,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Holds => "holds",
            Self::DoesNotHold => "does not hold",
            Self::WithinNoise => "within noise",
            Self::NoRuns => "no runs",
        })
    }
}

/// A verdict with its evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The published figure, and what counts as agreeing with it.
    pub expected: String,
    /// What was computed, or what is lacking.
    pub found: String,
    /// The verdict.
    pub verdict: Verdict,
}

/// Why a claim cannot be checked.
pub(super) struct Lacking(pub(super) String);

impl From<UnknownScope> for Lacking {
    fn from(error: UnknownScope) -> Self {
        Self(error.to_string())
    }
}

/// The data and the runs that claims are checked against.
#[derive(Debug)]
pub struct Evidence<'a> {
    pub(super) test: &'a TestSet<'a>,
    pub(super) runs: &'a [Output],
    pub(super) training: Vec<Sentence>,
    pub(super) lexicon: Lexicon,
    /// Where claims find their sweeps.
    sweeps: Option<&'a Store>,
}

fn holds_if(condition: bool) -> Verdict {
    if condition { Verdict::Holds } else { Verdict::DoesNotHold }
}

impl<'a> Evidence<'a> {
    /// Reads the training set. Claims find their systems among `runs` by name.
    pub fn gather(test: &'a TestSet, runs: &'a [Output]) -> Result<Self, DataError> {
        let training = test.dataset.training()?.concat();
        Ok(Self { test, runs, lexicon: Lexicon::of(&training), training, sweeps: None })
    }

    /// The same, with the sweeps in a store.
    pub fn with_sweeps(self, store: &'a Store) -> Self {
        Self { sweeps: Some(store), ..self }
    }

    /// Checks one claim.
    pub fn judge(&self, claim: &Claim) -> Finding {
        let (expected, outcome) = match &claim.check {
            Check::Figure { of, is } => {
                let show = |figure: f64| {
                    if figure.fract() == 0.0 { figure.to_string() } else { format!("{figure:.2}") }
                };
                (
                    is.to_string(),
                    of.compute(self).map(|figure| (show(figure), holds_if(is.is_met_by(figure)))),
                )
            }
            Check::Accuracies { systems, within } => {
                let tolerances: Vec<_> =
                    within.iter().map(|(split, points)| format!("{split} ± {points}")).collect();
                (tolerances.join(", "), self.accuracies(systems, within))
            }
            Check::Better(cells) => ("each higher, p ≤ 0.05".to_owned(), self.better(cells)),
            Check::Level(cells) => ("no difference, p > 0.05".to_owned(), self.level(cells)),
            Check::Search(search) => {
                (format!("{} ± {}", search.published, search.within), self.search(search))
            }
        };
        let (found, verdict) = outcome.unwrap_or_else(|Lacking(what)| (what, Verdict::NoRuns));
        Finding { expected, found, verdict }
    }

    pub(super) fn run(&self, system: &str) -> Result<&Output, Lacking> {
        self.runs
            .iter()
            .find(|run| run.name == system)
            .ok_or_else(|| Lacking(format!("needs a run of {system}")))
    }

    pub(super) fn accuracy(&self, system: &str, on: &str, task: Task) -> Result<f64, Lacking> {
        let figure = self.run(system)?.scorecard.on(&self.test.dataset.manifest, on, task);
        figure.ok_or_else(|| Lacking(format!("{system} has no {task} figure on {on}")))
    }

    pub(super) fn with_words(
        &self,
        system: &str,
        on: &str,
        task: Task,
        measure: impl FnOnce(Vec<Judged>) -> Result<f64, Lacking>,
    ) -> Result<f64, Lacking> {
        self.accuracy(system, on, task)?;
        measure(self.run(system)?.words(self.test, &self.test.scope(on)?, task).collect())
    }

    fn accuracies(
        &self,
        systems: &[String],
        within: &BTreeMap<String, f64>,
    ) -> Result<(String, Verdict), Lacking> {
        let manifest = &self.test.dataset.manifest;
        let mut gaps = Vec::new();
        for system in systems {
            let reproduces =
                self.run(system)?.record.as_ref().and_then(|record| record.reproduces.as_deref());
            let published = manifest.published_for(reproduces.unwrap_or(system));
            for (split, &tolerance) in within {
                let split = self.test.scope(split)?;
                for task in Task::ALL {
                    let figures = published.iter().flat_map(|published| published.of(task));
                    let (texts, mean): (Vec<_>, Vec<_>) =
                        figures.partition(|(on, _)| split.texts.contains(on));
                    // Where texts have figures, the split's mean would count them twice.
                    let mean =
                        mean.into_iter().filter(|(on, _)| **on == split.name && texts.is_empty());
                    for (on, figure) in texts.iter().copied().chain(mean) {
                        gaps.push((
                            self.accuracy(system, on, task)? - figure,
                            tolerance,
                            format!("{system}, {task}, {on}"),
                        ));
                    }
                }
            }
        }
        let close = gaps.iter().filter(|(gap, tolerance, _)| gap.abs() <= *tolerance).count();
        let widest = gaps.iter().max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()));
        let (gap, _, cell) =
            widest.ok_or(Lacking("the manifest has no such published figures".into()))?;
        Ok((
            format!("{close} of {} within; widest gap {gap:+.2} ({cell})", gaps.len()),
            holds_if(close == gaps.len()),
        ))
    }

    fn search(&self, search: &Search) -> Result<(String, Verdict), Lacking> {
        let name = search.sweep.as_ref().ok_or(Lacking("the claim names no sweep".into()))?;
        let stored = self.sweeps.map(|store| store.find_sweep(name)).transpose();
        let stored = stored.map_err(|cause| Lacking(cause.to_string()))?.flatten();
        let sweep = stored.ok_or_else(|| Lacking(format!("needs the sweep {name}")))?;
        let (figure, decimals) = match &search.correlation {
            Some(key) => (sweep.correlation(key), 3),
            None => (sweep.best().map(|best| best.accuracy.mean), 2),
        };
        let figure = figure.ok_or_else(|| Lacking(format!("{name} does not give this figure")))?;
        let verdict = holds_if((figure - search.published).abs() <= search.within);
        Ok((format!("{figure:.decimals$} (from {})", sweep.size()), verdict))
    }

    fn better(&self, cells: &Cells) -> Result<(String, Verdict), Lacking> {
        let tests = self.paired_tests(cells)?;
        let significant =
            |sign: f64| tests.iter().filter(|&&(gain, p)| p <= LEVEL && gain * sign > 0.0).count();
        let verdict = match (significant(1.0), significant(-1.0)) {
            (_, 1..) => Verdict::DoesNotHold,
            (higher, 0) if higher == tests.len() => Verdict::Holds,
            _ => Verdict::WithinNoise,
        };
        Ok((summary(&tests), verdict))
    }

    fn level(&self, cells: &Cells) -> Result<(String, Verdict), Lacking> {
        let tests = self.paired_tests(cells)?;
        Ok((summary(&tests), holds_if(tests.iter().all(|&(_, p)| p > LEVEL))))
    }

    /// For each cell, the first system's gain, and its p-value after Holm's correction over the claim.
    fn paired_tests(&self, Cells { pairs, tasks, on }: &Cells) -> Result<Vec<(f64, f64)>, Lacking> {
        let (mut gains, mut p_values) = (Vec::new(), Vec::new());
        for (&task, on) in tasks.iter().flat_map(|task| on.iter().map(move |on| (task, on))) {
            let mut systems = Vec::new();
            for system in pairs.as_flattened() {
                self.accuracy(system, on, task)?;
                systems.push(vec![self.run(system)?]);
            }
            let resampling = Resampling::new(
                &Sentences::count(&systems, self.test, &self.test.scope(on)?, task),
                Test::default(),
            );
            for first in (0..systems.len()).step_by(2) {
                gains.push(resampling.difference(first, first + 1).value);
                p_values.push(resampling.p(first, first + 1));
            }
        }
        if gains.is_empty() {
            Err(Lacking("the claim names no cell".into()))
        } else {
            Ok(gains.into_iter().zip(holm(&p_values)).collect())
        }
    }
}

fn summary(tests: &[(f64, f64)]) -> String {
    if let [(gain, p)] = tests {
        return format!("{gain:+.2} points, p = {p:.4}");
    }
    let side = |sign: f64| {
        let cells = || tests.iter().filter(move |(gain, _)| gain * sign > 0.0);
        (cells().count(), cells().filter(|&&(_, p)| p <= LEVEL).count())
    };
    let ((higher, surely_higher), (lower, surely_lower)) = (side(1.0), side(-1.0));
    format!(
        "of {} cells, {higher} higher ({surely_higher} significantly) and {lower} lower ({surely_lower})",
        tests.len()
    )
}
