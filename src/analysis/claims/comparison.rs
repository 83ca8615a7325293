//! Differences between systems, and the claims about them.
//!
//! The test set is the authors' own, so it is fixed, and only the seeds of rebuilt systems are random.

use indexmap::IndexMap;
use serde::Deserialize;

use super::Verdict;
use super::finding::{Lacking, Outcome};
use super::region::{CONFIDENCE, Decision, Region};
use super::selection::Selection;
use crate::analysis::{Estimate, Resampling, SeedEstimate, SeedVariance, Sentences, Test};
use crate::corpus::Task;
use crate::score::Spread;

/// The smallest gap, in points, that Wu & Nicolai treat as an effect.
const DEFAULT_MARGIN: f64 = 0.23;

/// Each pair of systems, in each task, on each split.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cells {
    pub(super) pairs: Vec<[String; 2]>,
    tasks: Vec<Task>,
    on: Vec<String>,
    /// For a claim that the systems are level, the widest gap that counts as none.
    pub(super) within: Option<f64>,
}

impl Cells {
    /// The differences that count as level.
    pub(super) fn level(&self) -> Region {
        Region::About(0.0, self.within.unwrap_or(DEFAULT_MARGIN))
    }

    /// Says which systems a claim of `better` expects to score higher, such as `a above b, c; d above e`.
    pub(super) fn expected_order(&self) -> String {
        let mut lower_systems = IndexMap::<_, Vec<&str>>::new();
        for [higher, lower] in &self.pairs {
            lower_systems.entry(higher).or_default().push(lower);
        }
        let clauses = lower_systems
            .iter()
            .map(|(higher, lower)| format!("{higher} above {}", lower.join(", ")));
        Vec::from_iter(clauses).join("; ")
    }
}

/// Judges the claim that in each cell, the first system's score minus the second's lies in a region.
pub(super) fn judge(
    selection: &Selection,
    cells: &Cells,
    region: Region,
) -> Result<Outcome, Lacking> {
    let mut differences = Vec::new();
    for &task in &cells.tasks {
        for on in &cells.on {
            for pair in &cells.pairs {
                differences.push(difference(selection, pair, on, task)?);
            }
        }
    }
    let Decision { verdict, inside, outside } = region.decide(&differences);
    let all = differences.len();
    let agreeing = differences.iter().filter(|one| region.contains(one.value)).count();
    let (mut found, gist) = match differences[..] {
        [] => return Err(Lacking::because("the claim names no cell")),
        [only] => {
            let Estimate { value, low, high } = only.interval(CONFIDENCE);
            let found = format!("{value:+.2} points (90% interval {low:+.2} to {high:+.2})");
            (found.clone(), found)
        }
        _ => {
            let gist = format!("our means agree with the paper in {agreeing} of {all} comparisons");
            let opposed = all - agreeing;
            let found = format!(
                "{gist} ({inside} significantly), and disagree in {opposed} ({outside} significantly)"
            );
            (found, gist)
        }
    };
    if verdict == Verdict::Undecided {
        found += &seeds_needed(region, &differences);
    }
    Ok(Outcome { verdict, found, gist })
}

/// A clause on how many seeds an undecided claim would take, or nothing if seeds would not help.
pub(super) fn seeds_needed(region: Region, estimates: &[SeedEstimate]) -> String {
    match region.seeds_to_decide(estimates) {
        // With under four the shortfall is in the estimate of the variance, which this rule ignores.
        None | Some(0..4) => String::new(),
        Some(seeds @ 4..1000) => format!("; about {seeds} seeds would decide it"),
        Some(_) => "; over a thousand seeds would be needed to decide it".to_owned(),
    }
}

/// The second system's relative error reduction over the first, in percent. The first system's error
/// rate is taken as fixed, because its relative variance is far smaller than that of the difference.
pub(super) fn error_reduction(
    selection: &Selection,
    [from, to]: &[String; 2],
    on: &str,
    task: Task,
) -> Result<SeedEstimate, Lacking> {
    let errors = 100.0 - selection.accuracy(from, on, task)?.mean;
    if errors == 0.0 {
        return Err(Lacking::because(format!("{from} makes no errors")));
    }
    Ok(difference(selection, &[to.clone(), from.clone()], on, task)?.times(100.0 / errors))
}

/// By how many points the first system is above the second.
fn difference(
    selection: &Selection,
    pair @ [first, second]: &[String; 2],
    on: &str,
    task: Task,
) -> Result<SeedEstimate, Lacking> {
    // These fail unless every run covers the cell.
    let of_first = selection.accuracy(first, on, task)?;
    let of_second = selection.accuracy(second, on, task)?;
    let Some(paper) = selection.paper else { return over_sentences(selection, pair, on, task) };

    let own_variance = |system: &str, figures: Spread| match SeedVariance::of(figures) {
        _ if paper.seed_spread.iter().any(|pooled| pooled == system) => Ok(None),
        // An ensemble varies less than its members do, so their variance cannot stand in for its own.
        None if paper.is_ensemble(system) || paper.seed_spread.is_empty() => {
            Err(Lacking::because(format!("needs a second seed of {system}")))
        }
        own => Ok(own),
    };
    SeedEstimate::difference(
        (of_first, own_variance(first, of_first)?),
        (of_second, own_variance(second, of_second)?),
        || pooled_variance(selection, &paper.seed_spread, on, task),
    )
}

/// The variance between seeds in one cell, pooled over those of some systems that have runs.
fn pooled_variance(
    selection: &Selection,
    systems: &[String],
    on: &str,
    task: Task,
) -> Result<SeedVariance, Lacking> {
    let mut figures = Vec::new();
    for system in systems {
        if selection.missing(&[system])?.is_none() {
            figures.push(selection.accuracy(system, on, task)?);
        }
    }
    let lacking = || Lacking::because(format!("needs a second seed of {}", systems.join(" or ")));
    SeedVariance::pooled(&figures).ok_or_else(lacking)
}

/// The difference between two of the authors' own outputs. They have no seeds to vary, so the
/// variance comes from a bootstrap over the test sentences.
fn over_sentences(
    selection: &Selection,
    pair: &[String; 2],
    on: &str,
    task: Task,
) -> Result<SeedEstimate, Lacking> {
    let test = selection.evidence.data()?.test;
    let mut systems = Vec::new();
    for system in pair {
        systems.push(vec![selection.evidence.tally(selection.runs(system)?[0])?]);
    }
    let texts = Sentences::count(&systems, test, &test.scope(on)?, task);
    let resampling = Resampling::new(&texts, Test::default());
    let sentences: usize = texts.iter().map(|text| text.words.len()).sum();
    let degrees_of_freedom = (sentences - texts.len()).max(1) as f64;
    let value = resampling.difference(0, 1).value;
    Ok(SeedEstimate::without_seeds(value, resampling.variance(0, 1), degrees_of_freedom))
}
