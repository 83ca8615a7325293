//! Validation accuracy after each epoch: a plot for each modality and task.

use maud::{Markup, html};

use super::axis::Axis;
use super::palette::Palette;
use crate::analysis::Line;
use crate::corpus::Task;
use crate::dataset::Modality;
use crate::report::table::capitalised;
use crate::submission::Training;

// The canvas and the plot's edges on it, in pixels.
const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 290.0;
const LEFT: f64 = 36.0;
const RIGHT: f64 = 386.0;
const TOP: f64 = 32.0;
const BOTTOM: f64 = 250.0;

struct Curve<'a> {
    /// Recipes that share a network share its curve, and one would hide the other.
    runs: Vec<&'a str>,
    training: &'a Training,
    /// The epoch and the accuracy.
    points: Vec<(f64, f64)>,
}

pub(super) fn learning_curves(lines: &[Line], palette: &Palette) -> Markup {
    let mut plots = Vec::new();
    for modality in Modality::ALL {
        for task in Task::ALL {
            let curves = curves(lines.iter().filter(|line| line.modality == modality), task);
            if !curves.is_empty() {
                let title = format!("{} ({modality})", capitalised(task.title()));
                plots.push(plot(&title, &curves, palette));
            }
        }
    }
    html! {
        @if !plots.is_empty() {
            p .note { "Accuracy in percent on the held-out training sentences." }
            .panels.wide { @for plot in &plots { (plot) } }
        }
    }
}

fn curves<'a>(lines: impl Iterator<Item = &'a Line<'a>>, task: Task) -> Vec<Curve<'a>> {
    let mut curves = Vec::<Curve>::new();
    for run in lines.flat_map(|line| &line.runs) {
        let Some(record) = run.record() else { continue };
        let training = record.training.models.get(&task).unwrap_or(&record.training);
        if let Some(curve) = curves.iter_mut().find(|curve| curve.training == training) {
            curve.runs.push(run.name());
            continue;
        }
        let points = (1..).zip(&training.epochs).filter_map(|(number, epoch)| {
            Some((f64::from(number), epoch.validation.get(&task)?.percent()))
        });
        curves.push(Curve { runs: vec![run.name()], training, points: points.collect() });
    }
    curves.retain(|curve| !curve.points.is_empty());
    curves
}

fn plot(title: &str, curves: &[Curve], palette: &Palette) -> Markup {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let epochs = Axis::spanning(points().map(|point| point.0));
    let accuracies = Axis::spanning(points().map(|point| point.1));
    let x = |epoch| epochs.place(epoch, LEFT, RIGHT);
    let y = |accuracy| accuracies.place(accuracy, BOTTOM, TOP);
    html! {
        figure {
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" font-size="12" fill="#222" {
                title { "Learning curves: " (title) }
                text x="4" y="20" font-size="13" font-weight="bold" { (title) }
                @for tick in epochs.ticks() {
                    line x1=(x(tick)) x2=(x(tick)) y1=(TOP) y2=(BOTTOM) stroke="#e4e4e4" {}
                    text x=(x(tick)) y=(BOTTOM + 16.0) text-anchor="middle" { (tick) }
                }
                @for tick in accuracies.ticks() {
                    line x1=(LEFT) x2=(RIGHT) y1=(y(tick)) y2=(y(tick)) stroke="#e4e4e4" {}
                    text x=(LEFT - 6.0) y=(y(tick) + 4.0) text-anchor="end" { (tick) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(BOTTOM + 34.0) text-anchor="middle" { "Epoch" }
                @for curve in curves {
                    @let colour = palette.colour(curve.runs[0]);
                    polyline fill="none" stroke=(colour) stroke-width="1.2" points={ @for point in &curve.points { (x(point.0)) "," (y(point.1)) " " } } {}
                    @for &(epoch, accuracy) in &curve.points {
                        circle cx=(x(epoch)) cy=(y(accuracy)) r="1.6" fill=(colour) {
                            title { (format!("{}, epoch {epoch}: {accuracy:.2}", curve.runs.join(", "))) }
                        }
                    }
                }
            }
            figcaption .note { @for curve in curves { span .key { (palette.swatch(curve.runs[0])) (curve.runs.join(", ")) } " " } }
        }
    }
}
