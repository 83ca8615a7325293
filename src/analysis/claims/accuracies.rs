//! Counts the published accuracies that are matched. Every count of matching cells comes from here.

use std::collections::BTreeMap;

use super::Verdict;
use super::finding::Lacking;
use super::selection::Selection;
use crate::corpus::Task;
use crate::dataset::Manifest;

/// Our figure less a published one, as tables show them, so that a reader's subtraction agrees.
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

/// How far we are from one.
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
) -> Result<(String, Verdict), Lacking> {
    let mut gaps = Vec::new();
    let mut unjudged = 0;
    for &system in systems {
        let is_missing = selection.missing(&[system])?.is_some();
        let reproduces = match selection.paper.and_then(|paper| paper.recipe(system)) {
            Some(recipe) => recipe.settings.reproduces.as_deref(),
            None if is_missing => None,
            None => selection.runs(system)?[0].record().reproduces.as_deref(),
        };
        let cells = cells(selection.evidence.manifest, reproduces.unwrap_or(system), within)?;
        if is_missing {
            unjudged += cells.len();
            continue;
        }
        for Published { task, on, published, tolerance } in cells {
            let points = shown_gap(selection.accuracy(system, on, task)?.mean, published);
            let place = format!("{system}, {task}, {on}");
            gaps.push(Gap { points, is_within: points.abs() <= tolerance, place });
        }
    }
    match (summary(&gaps), selection.missing(systems)?) {
        (Some(summary), None) => {
            Ok((summary, Verdict::holds_if(gaps.iter().all(|gap| gap.is_within))))
        }
        (Some(summary), Some(missing)) => {
            let all = gaps.len() + unjudged;
            Err(Lacking::because(format!("{summary}; the verdict on all {all} {missing}")))
        }
        (None, Some(missing)) => Err(Lacking::because(missing)),
        (None, None) => Err(Lacking::because("the manifest has no such published figures")),
    }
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

fn summary(gaps: &[Gap]) -> Option<String> {
    let widest = gaps.iter().max_by(|a, b| a.points.abs().total_cmp(&b.points.abs()))?;
    let matched = gaps.iter().filter(|gap| gap.is_within).count();
    let mean = gaps.iter().map(|gap| gap.points.abs()).sum::<f64>() / gaps.len() as f64;
    Some(format!(
        "{matched} of {} within; widest gap {:+.2} ({}); mean absolute gap {mean:.2}",
        gaps.len(),
        widest.points,
        widest.place
    ))
}
