//! The accuracy of a sweep's trials against each of its numeric settings: a panel for each.

use maud::{Markup, html};

use super::axis::Axis;
use crate::score::Spread;
use crate::submission::SweepRecord;

// A panel and the plot's edges on it, in pixels.
const WIDTH: f64 = 270.0;
const HEIGHT: f64 = 250.0;
const LEFT: f64 = 36.0;
const RIGHT: f64 = 256.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 222.0;

/// The trials of one value are spread over this width, so that they hide fewer of each other.
const SCATTER: f64 = 20.0;

/// The height of the caption in a file.
const CAPTION: f64 = 44.0;

const COLOUR: &str = "#0072b2";
const LEGEND: &str =
    "A dot is one trial's accuracy in percent on its held-out fold, and the line joins the means.";

struct Panel<'a> {
    key: &'a str,
    correlation: f64,
    /// Each value of the key in ascending order, with the accuracies of its trials.
    columns: Vec<(f64, Vec<f64>)>,
}

/// The panels side by side as one SVG file. None if no numeric setting varies.
pub fn search_plot(sweep: &SweepRecord) -> Option<String> {
    let panels = panels(sweep);
    let axis = axis(&panels)?;
    // The legend is as wide as two and a half panels.
    let width = WIDTH * panels.len().max(3) as f64;
    let height = HEIGHT + CAPTION;
    let plot = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } width=(width) role="img" {
            title { "Accuracy against each setting" }
            rect width=(width) height=(height) fill="#fff" {}
            @for (index, panel) in panels.iter().enumerate() {
                g transform=(format!("translate({} 0)", WIDTH * index as f64)) { (panel.svg(axis)) }
            }
            g font-family="sans-serif" font-size="13" fill="#555" {
                text x="4" y=(HEIGHT + 14.0) { (caption(sweep)) }
                text x="4" y=(HEIGHT + 32.0) { (LEGEND) }
            }
        }
    };
    Some(plot.into_string())
}

/// The panels of each sweep one by one, so that a page can flow them.
pub(super) fn searches(sweeps: &[SweepRecord]) -> Markup {
    html! {
        @for sweep in sweeps {
            @let panels = panels(sweep);
            @if let Some(axis) = axis(&panels) {
                p .note { (caption(sweep)) " " (LEGEND) }
                .panels { @for panel in &panels { (panel.svg(axis)) } }
            }
        }
    }
}

fn caption(sweep: &SweepRecord) -> String {
    format!("The sweep {}: {}.", sweep.name, sweep.size())
}

/// The key that accuracy follows most closely comes first.
fn panels(sweep: &SweepRecord) -> Vec<Panel<'_>> {
    let mut panels = Vec::new();
    for key in sweep.design.grid.keys() {
        let Some((correlation, mut trials)) = sweep.correlation(key).zip(sweep.accuracy_by(key))
        else {
            continue;
        };
        trials.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let columns = trials.chunk_by(|(a, _), (b, _)| a == b).map(|trials| {
            (trials[0].0, Vec::from_iter(trials.iter().map(|&(_, accuracy)| accuracy)))
        });
        panels.push(Panel { key, correlation, columns: columns.collect() });
    }
    panels.sort_by(|a, b| b.correlation.abs().total_cmp(&a.correlation.abs()));
    panels
}

/// Every panel has all trials, so they share it.
fn axis(panels: &[Panel]) -> Option<Axis> {
    let columns = &panels.first()?.columns;
    Some(Axis::spanning(columns.iter().flat_map(|(_, accuracies)| accuracies).copied()))
}

impl Panel<'_> {
    fn svg(&self, axis: Axis) -> Markup {
        let y = |accuracy| axis.place(accuracy, BOTTOM, TOP);
        // Sizes mostly grow by factors, so the values get equal room.
        let room = (RIGHT - LEFT) / self.columns.len() as f64;
        let centre = |column: usize| (LEFT + room * (column as f64 + 0.5)).round();
        let title = format!("{} (r = {:.2})", self.key, self.correlation);
        let means = self.columns.iter().enumerate().filter_map(|(column, (_, accuracies))| {
            Some(format!("{},{} ", centre(column), y(Spread::of(accuracies)?.mean)))
        });
        html! {
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } width=(WIDTH) height=(HEIGHT) role="img"
                font-family="sans-serif" font-size="12" fill="#222" {
                title { (title) }
                text x="4" y="20" font-size="13" font-weight="bold" { (title) }
                @for tick in axis.ticks() {
                    line x1=(LEFT) x2=(RIGHT) y1=(y(tick)) y2=(y(tick)) stroke="#e4e4e4" {}
                    text x=(LEFT - 6.0) y=(y(tick) + 4.0) text-anchor="end" { (tick) }
                }
                @for (column, (value, accuracies)) in self.columns.iter().enumerate() {
                    text x=(centre(column)) y=(BOTTOM + 17.0) text-anchor="middle" { (value) }
                    g fill=(COLOUR) fill-opacity="0.4" {
                        @for (index, &accuracy) in accuracies.iter().enumerate() {
                            @let offset = SCATTER * ((index as f64 + 0.5) / accuracies.len() as f64 - 0.5);
                            circle cx=(format!("{:.1}", centre(column) + offset)) cy=(y(accuracy)) r="2" {}
                        }
                    }
                }
                polyline fill="none" stroke="#d55e00" stroke-width="2" points=(means.collect::<String>()) {}
            }
        }
    }
}
