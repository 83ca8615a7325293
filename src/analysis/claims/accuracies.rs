//! Counts how many of a paper's published accuracies ours match within tolerance.

use std::collections::BTreeMap;

use super::Verdict;
use super::finding::{Lacking, Outcome};
use super::selection::Selection;
use crate::corpus::Task;
use crate::dataset::Manifest;
use crate::score::Spread;

/// Our score minus a published one. Both are first rounded as tables show them, so that a reader who
/// subtracts them gets the same difference.
pub fn shown_gap(ours: f64, published: f64) -> f64 {
    let shown = |figure: f64| format!("{figure:.2}").parse().unwrap_or(figure);
    shown(shown(ours) - shown(published))
}

/// A published accuracy.
struct Published<'a> {
    task: Task,
    on: &'a str,
    published: f64,
    tolerance: f64,
}

/// Our accuracy minus a published one.
struct Gap {
    points: f64,
    is_within: bool,
    place: String,
}

/// `within` has the tolerance of each split or text. While a system is missing there is no verdict,
/// but the cells of the others are counted.
pub(super) fn judge(
    selection: &Selection,
    systems: &[&str],
    within: &BTreeMap<String, f64>,
) -> Result<Outcome, Lacking> {
    let mut gaps = Vec::new();
    for &system in systems {
        let is_missing = selection.missing(&[system])?.is_some();
        let reproduces = match selection.paper.and_then(|paper| paper.recipe(system)) {
            Some(recipe) => recipe.settings.reproduces.as_deref(),
            None if is_missing => None,
            None => selection.runs(system)?[0].record().reproduces.as_deref(),
        };
        let cells = cells(selection.evidence.manifest, reproduces.unwrap_or(system), within)?;
        if is_missing {
            continue;
        }
        for Published { task, on, published, tolerance } in cells {
            let points = shown_gap(selection.accuracy(system, on, task)?.mean, published);
            let place = format!("{system}, {task}, {on}");
            gaps.push(Gap { points, is_within: points.abs() <= tolerance, place });
        }
    }
    let Some(missing) = selection.missing(systems)? else {
        let outcome = summary(&gaps);
        return outcome
            .ok_or_else(|| Lacking::because("the manifest has no such published figures"));
    };
    Err(summary(&gaps).into_iter().fold(missing, |missing, others| {
        missing.with_detail(format!("the other systems have {}", others.found))
    }))
}

fn cells<'a>(
    manifest: &'a Manifest,
    system: &str,
    within: &'a BTreeMap<String, f64>,
) -> Result<Vec<Published<'a>>, Lacking> {
    let mut cells = Vec::new();
    for (name, &tolerance) in within {
        let split = manifest.splits.iter().find(|split| split.name == *name);
        if split.is_none() && manifest.texts().all(|text| text.name != *name) {
            return Err(Lacking::because(format!("no split or text is called {name:?}")));
        }
        let Some(published) = manifest.published_for(system) else { continue };
        for task in Task::ALL {
            let cell = |on: &'a String| {
                Some(Published { task, on, published: *published.of(task).get(on)?, tolerance })
            };
            let texts = split.iter().flat_map(|split| &split.texts);
            let of_texts: Vec<_> = texts.filter_map(|text| cell(&text.name)).collect();
            // Where texts have figures, the split's mean would count them twice.
            if of_texts.is_empty() {
                cells.extend(cell(name));
            }
            cells.extend(of_texts);
        }
    }
    Ok(cells)
}

fn summary(gaps: &[Gap]) -> Option<Outcome> {
    let widest = gaps.iter().max_by(|a, b| a.points.abs().total_cmp(&b.points.abs()))?;
    let misses = Vec::from_iter(gaps.iter().filter(|gap| !gap.is_within).map(|gap| gap.points));
    let matched = gaps.len() - misses.len();
    let verdict = match (matched, misses.len()) {
        (_, 0) => Verdict::Holds,
        (0, _) => Verdict::DoesNotHold,
        _ => Verdict::HoldsInPart,
    };
    let count = format!("{matched} of {} accuracies within tolerance", gaps.len());
    let mean = gaps.iter().map(|gap| gap.points.abs()).sum::<f64>() / gaps.len() as f64;
    let Gap { points, place, .. } = widest;
    Some(Outcome {
        verdict,
        found: format!(
            "{count}; largest difference {points:+.2} ({place}); mean absolute difference {mean:.2}"
        ),
        gist: [count].into_iter().chain(describe_misses(&misses)).collect::<Vec<_>>().join("; "),
    })
}

/// Such as `2 of ours are 1.0 to 3.1 points lower`, once for each direction in which there are misses.
fn describe_misses(misses: &[f64]) -> impl Iterator<Item = String> {
    [(1.0, "higher"), (-1.0, "lower")].into_iter().filter_map(|(sign, direction)| {
        let sizes = misses.iter().map(|points| sign * points).filter(|&size| size > 0.0);
        Some(match Spread::of(&Vec::from_iter(sizes))? {
            Spread { count: 1, mean, .. } => format!("1 of ours is {mean:.1} points {direction}"),
            Spread { count, lowest, highest, .. } => {
                format!("{count} of ours are {lowest:.1} to {highest:.1} points {direction}")
            }
        })
    })
}
