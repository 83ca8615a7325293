//! Tests one system against another, allowing for the choice of sentences and of seeds.
//!
//! A difference's variance is the paired bootstrap's plus that of each system's mean over its
//! seeds. Few seeds estimate theirs poorly, so the test is Welch's, with Satterthwaite's degrees of
//! freedom.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use statrs::distribution::ContinuousCDF;

use super::Verdict;
use super::finding::Lacking;
use super::selection::Selection;
use crate::analysis::significance::{student, two_sided_p};
use crate::analysis::{Estimate, Resampling, Sentences, Test, holm, shown_p};
use crate::corpus::Task;
use crate::score::Spread;

/// The customary level of significance.
pub(super) const LEVEL: f64 = 0.05;

/// Each pair of systems, in each task, on each split.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cells {
    pub(super) pairs: Vec<[String; 2]>,
    tasks: Vec<Task>,
    on: Vec<String>,
}

/// By how much one system is above another.
struct Difference {
    gain: Estimate,
    p: f64,
}

/// A variance, estimated with some degrees of freedom.
#[derive(Clone, Copy, Debug, Default)]
struct Variance {
    value: f64,
    degrees_of_freedom: f64,
}

/// In each cell, the first system must be higher.
pub(super) fn better(selection: &Selection, cells: &Cells) -> Result<(String, Verdict), Lacking> {
    let tests = test_cells(selection, cells)?;
    let verdict = if count_significant(&tests, -1.0) > 0 {
        Verdict::DoesNotHold
    } else if count_significant(&tests, 1.0) == tests.len() {
        Verdict::Holds
    } else {
        Verdict::WithinNoise
    };
    Ok((summary(&tests), verdict))
}

/// In no cell may the systems differ.
pub(super) fn level(selection: &Selection, cells: &Cells) -> Result<(String, Verdict), Lacking> {
    let tests = test_cells(selection, cells)?;
    Ok((summary(&tests), Verdict::holds_if(tests.iter().all(|test| test.p > LEVEL))))
}

/// The percentage of its errors that the first system loses to the second. The interval takes the
/// first system's errors as given, since they vary far less, relatively, than the difference.
pub(super) fn error_reduction(
    selection: &Selection,
    [from, to]: &[String; 2],
    on: &str,
    task: Task,
) -> Result<Estimate, Lacking> {
    let errors = 100.0 - selection.accuracy(from, on, task)?.mean;
    if errors == 0.0 {
        return Err(Lacking::because(format!("{from} makes no errors")));
    }
    let gain = differences(selection, &[[to.clone(), from.clone()]], on, task)?[0].gain;
    let share = |points: f64| 100.0 * points / errors;
    Ok(Estimate { value: share(gain.value), low: share(gain.low), high: share(gain.high) })
}

/// Says which of the systems have one seed, and whose spread they borrow. None if none does.
pub(super) fn borrowing(
    selection: &Selection,
    systems: &[&str],
) -> Result<Option<String>, Lacking> {
    let Some(lender) = selection.lender() else {
        return Ok(None);
    };
    let mut borrowers = BTreeSet::new();
    for &system in systems {
        if selection.runs(system)?.len() == 1 {
            borrowers.insert(system);
        }
    }
    Ok((!borrowers.is_empty()).then(|| borrow(&Vec::from_iter(borrowers), lender)))
}

/// Says that these systems borrow a spread.
pub(super) fn borrow(systems: &[&str], lender: &str) -> String {
    let verbs =
        if systems.len() == 1 { "has one seed and borrows" } else { "have one seed and borrow" };
    format!("{} {verbs} the spread of {lender}", systems.join(", "))
}

/// Each cell's difference, with its p-value after Holm's correction over the claim.
fn test_cells(selection: &Selection, cells: &Cells) -> Result<Vec<Difference>, Lacking> {
    let mut tests = Vec::new();
    for &task in &cells.tasks {
        for on in &cells.on {
            tests.extend(differences(selection, &cells.pairs, on, task)?);
        }
    }
    if tests.is_empty() {
        return Err(Lacking::because("the claim names no cell"));
    }
    let corrected = holm(&tests.iter().map(|test| test.p).collect::<Vec<_>>());
    Ok(tests.into_iter().zip(corrected).map(|(test, p)| Difference { p, ..test }).collect())
}

fn differences(
    selection: &Selection,
    pairs: &[[String; 2]],
    on: &str,
    task: Task,
) -> Result<Vec<Difference>, Lacking> {
    let names = Vec::from_iter(BTreeSet::from_iter(pairs.as_flattened()));
    let test = selection.evidence.data()?.test;
    let mut systems = Vec::new();
    for name in &names {
        // This fails unless every run covers the cell.
        selection.accuracy(name, on, task)?;
        let tallies = selection.runs(name)?.into_iter().map(|run| selection.evidence.tally(run));
        systems.push(tallies.collect::<Result<_, _>>()?);
    }
    let seeds = pairs.iter().map(|pair| seed_variances(selection, pair, on, task));
    let seeds = seeds.collect::<Result<Vec<_>, _>>()?;
    let texts = Sentences::count(&systems, test, &test.scope(on)?, task);
    let resampling = Resampling::new(&texts, Test::default());

    let difference = |(pair, seeds): (&[String; 2], Vec<Variance>)| {
        let [a, b] = pair.each_ref().map(|name| names.partition_point(|other| *other < name));
        let gain = resampling.difference(a, b);
        if seeds.is_empty() {
            return Difference { gain, p: resampling.p(a, b) };
        }
        let sentences: usize = texts.iter().map(|text| text.words.len()).sum();
        let degrees_of_freedom = (sentences - texts.len()).max(1) as f64;
        let of_sentences = Variance { value: resampling.variance(a, b), degrees_of_freedom };
        welch(gain.value, &[seeds, vec![of_sentences]].concat())
    };
    Ok(pairs.iter().zip(seeds).map(difference).collect())
}

/// What seeds add to the variance of a pair's difference, a term for each independent estimate.
/// Runs that are not rebuilt from a paper are the very outputs in question, and add none.
fn seed_variances(
    selection: &Selection,
    pair: &[String; 2],
    on: &str,
    task: Task,
) -> Result<Vec<Variance>, Lacking> {
    if selection.paper.is_none() {
        return Ok(Vec::new());
    }
    // Two systems that lean on one lender share an estimate, and so its degrees of freedom.
    let mut by_owner = BTreeMap::<_, Variance>::new();
    for system in pair {
        let seeds = selection.runs(system)?.len();
        let owner = selection.lender().filter(|_| seeds == 1).unwrap_or(system);
        let spread = selection.accuracy(owner, on, task)?;
        let term = by_owner.entry(owner).or_default();
        term.value += deviation(owner, spread)?.powi(2) / seeds as f64;
        term.degrees_of_freedom = (spread.count - 1) as f64;
    }
    Ok(by_owner.into_values().collect())
}

/// The standard deviation between a system's seeds.
pub(super) fn deviation(system: &str, spread: Spread) -> Result<f64, Lacking> {
    spread.deviation.ok_or_else(|| {
        Lacking::because(format!("needs {system} under a second seed, to know the spread"))
    })
}

/// Half the width of the 95% interval around an estimate with this variance.
pub(super) fn margin(variance: f64, degrees_of_freedom: f64) -> f64 {
    variance.sqrt() * student(degrees_of_freedom).inverse_cdf(1.0 - LEVEL / 2.0)
}

fn welch(gain: f64, terms: &[Variance]) -> Difference {
    let variance: f64 = terms.iter().map(|term| term.value).sum();
    if variance == 0.0 {
        let p = if gain == 0.0 { 1.0 } else { 0.0 };
        return Difference { gain: Estimate { value: gain, low: gain, high: gain }, p };
    }
    let weights =
        terms.iter().map(|term| (term.value / variance).powi(2) / term.degrees_of_freedom);
    let degrees_of_freedom = weights.sum::<f64>().recip();
    let margin = margin(variance, degrees_of_freedom);
    Difference {
        gain: Estimate { value: gain, low: gain - margin, high: gain + margin },
        p: two_sided_p(gain / variance.sqrt(), degrees_of_freedom),
    }
}

/// The cells in which the first system is significantly higher, or with a negative sign lower.
fn count_significant(tests: &[Difference], sign: f64) -> usize {
    tests.iter().filter(|test| test.p <= LEVEL && test.gain.value * sign > 0.0).count()
}

fn summary(tests: &[Difference]) -> String {
    if let [Difference { gain, p }] = tests {
        let Estimate { value, low, high } = gain;
        return format!(
            "{value:+.2} points (95% interval {low:+.2} to {high:+.2}), p = {:.4}",
            shown_p(*p)
        );
    }
    let count = |sign: f64| tests.iter().filter(|test| test.gain.value * sign > 0.0).count();
    format!(
        "of {} cells, {} higher ({} significantly) and {} lower ({})",
        tests.len(),
        count(1.0),
        count_significant(tests, 1.0),
        count(-1.0),
        count_significant(tests, -1.0)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn welch_gives_the_tabulated_quantiles_of_t() {
        // One term keeps its degrees of freedom, and two equal ones add theirs.
        let half = Variance { value: 0.5, degrees_of_freedom: 2.0 };
        for (terms, quantile) in
            [(vec![Variance { value: 1.0, ..half }], 4.303), (vec![half; 2], 2.776)]
        {
            let Difference { gain, p } = welch(quantile, &terms);
            assert!((p - LEVEL).abs() < 1e-4 && gain.low.abs() < 1e-3, "{p}, {gain:?}");
        }
    }
}
