//! The plots of published figures and of learning curves.

use maud::Markup;

use super::chart::{Axis, Chart, Series, Style};
use crate::corpus::Task;
use crate::dataset::Manifest;
use crate::submission::Record;

/// Each published accuracy against the reproduced one, as SVG. None if no run has published figures.
pub fn published_plot<'a>(
    manifest: &Manifest,
    runs: impl IntoIterator<Item = (&'a str, &'a Record)>,
) -> Option<String> {
    let series_of = |(name, record): (&str, &Record)| {
        let published = manifest.published_for(record.reproduces.as_ref()?)?;
        let figures = Task::ALL.into_iter().flat_map(|task| {
            published.of(task).iter().map(move |(on, &theirs)| (task, on, theirs))
        });
        let points = figures.filter_map(|(task, on, theirs)| {
            let ours = record.scorecard().on(manifest, on, task)?;
            Some((theirs, ours, format!("{name}, {task}, {on}: {ours:.2}, published {theirs:.2}")))
        });
        Some(Series { name: name.to_owned(), points: points.collect() })
            .filter(|series| !series.points.is_empty())
    };
    let series: Vec<_> = runs.into_iter().filter_map(series_of).collect();
    series.first()?;
    let axis = |label| {
        Axis::spanning(
            label,
            series.iter().flat_map(|series| &series.points).flat_map(|point| [point.0, point.1]),
        )
    };
    let x = axis("Published accuracy");
    let y = axis("Reproduced accuracy");
    let chart = Chart {
        title: "Published against reproduced, by split and text",
        x,
        y,
        style: Style::AgainstDiagonal,
        series,
    };
    Some(chart.svg().into_string())
}

/// Validation accuracy after each epoch, in one task. None if no run has a learning curve in it.
pub(super) fn learning_curves(runs: &[(&str, &Record)], task: Task) -> Option<Markup> {
    let series_of = |(name, record): &(String, &Record)| {
        let model = record.training.models.get(&task).unwrap_or(&record.training);
        let points = (1..).zip(&model.epochs).filter_map(|(number, epoch)| {
            let accuracy = epoch.validation.get(&task)?.percent();
            Some((f64::from(number), accuracy, format!("{name}, epoch {number}: {accuracy:.2}")))
        });
        Some(Series { name: name.to_owned(), points: points.collect() })
            .filter(|series| !series.points.is_empty())
    };
    // Recipes that share a network share its curve, and one would hide the other.
    let mut networks = Vec::<(String, &Record)>::new();
    for &(name, record) in runs {
        match networks.iter_mut().find(|(_, other)| other.training == record.training) {
            Some((names, _)) => *names += &format!(", {name}"),
            None => networks.push((name.to_owned(), record)),
        }
    }
    let series: Vec<_> = networks.iter().filter_map(series_of).collect();
    series.first()?;
    let points = || series.iter().flat_map(|series| &series.points);
    let x = Axis::spanning("Epoch", points().map(|point| point.0));
    let y = Axis::spanning("Validation accuracy", points().map(|point| point.1));
    Some(
        Chart { title: &format!("Learning curves: {task}"), x, y, style: Style::Lines, series }
            .svg(),
    )
}
