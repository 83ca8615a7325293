//! How far each reproduced accuracy is from the published one: a panel for each metric and split.

use maud::{Markup, html};

use super::axis::Axis;
use super::palette::Palette;
use crate::analysis::claims::{Tolerances, shown_gap};
use crate::analysis::{Line, Scoreboard};
use crate::dataset::{Modality, Split};
use crate::metric::Metric;
use crate::report::table::capitalised;

// A panel, in pixels. It is as wide as a phone, with names on the left and figures on the right.
const WIDTH: f64 = 360.0;
const LEFT: f64 = 128.0;
const RIGHT: f64 = 304.0;
const TOP: f64 = 30.0;
const ROW: f64 = 19.0;
const BELOW: f64 = 34.0;

/// Between the panels of a file, so that one's figures do not read as the next one's.
const GUTTER: f64 = 40.0;

/// A longer name would run into the plot.
const NAME_LENGTH: usize = 18;

const LEGEND: &str = "Our accuracy minus the published one, in points. The band is the tolerance, and a hollow dot lies outside it.";

struct Gap<'a> {
    system: &'a str,
    ours: f64,
    published: f64,
    tolerance: Option<f64>,
}

impl Gap<'_> {
    fn points(&self) -> f64 {
        shown_gap(self.ours, self.published)
    }
}

struct Panel<'a> {
    title: String,
    gaps: Vec<Gap<'a>>,
}

/// The panels as one SVG file. None if no line has both runs and published figures.
pub fn published_plot(board: &Scoreboard, tolerances: &Tolerances) -> Option<String> {
    let palette = Palette::of(&board.lines);
    let rows = rows(board, tolerances);
    // The legend is as wide as two panels.
    let columns = rows.iter().map(Vec::len).max()?.max(2);
    let width = (WIDTH + GUTTER) * columns as f64 - GUTTER;
    let mut placed = Vec::new();
    let mut top = 0.0;
    for row in &rows {
        for (column, panel) in row.iter().enumerate() {
            let at = format!("translate({} {top})", (WIDTH + GUTTER) * column as f64);
            placed.push(html! { g transform=(at) { (panel.svg(axis(row), &palette)) } });
        }
        top += row.iter().map(Panel::height).fold(0.0, f64::max);
    }
    let height = top + 24.0;
    let plot = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } width=(width) role="img" {
            title { "Reproduced against published accuracy" }
            rect width=(width) height=(height) fill="#fff" {}
            @for panel in &placed { (panel) }
            text x="4" y=(top + 12.0) font-family="sans-serif" font-size="13" fill="#555" { (LEGEND) }
        }
    };
    Some(plot.into_string())
}

/// The panels one by one, so that a page can flow them.
pub(super) fn gaps(board: &Scoreboard, tolerances: &Tolerances, palette: &Palette) -> Markup {
    let rows = rows(board, tolerances);
    html! {
        @if !rows.is_empty() { p .note { (LEGEND) } }
        @for row in &rows { .panels { @for panel in row { (panel.svg(axis(row), palette)) } } }
    }
}

/// A row of panels for each modality and metric that has a gap.
fn rows<'a>(board: &'a Scoreboard, tolerances: &Tolerances) -> Vec<Vec<Panel<'a>>> {
    let panel = |modality: Modality, metric: Metric, column: usize, split: &Split| {
        let gap = |line: &'a Line| {
            let reproduces = line.runs.first()?.record()?.reproduces.as_ref()?;
            let of_recipe = tolerances.get(line.name.split(['+', '@']).next()?);
            let within = of_recipe.or(tolerances.get(reproduces));
            Some(Gap {
                system: &line.name,
                ours: line.figures[column]?.seeds.mean,
                published: *board
                    .manifest
                    .published_for(reproduces)?
                    .of(metric)
                    .get(&split.name)?,
                tolerance: within.and_then(|within| within.get(&split.name).copied()),
            })
        };
        let lines = board.lines.iter().filter(|line| line.modality == modality);
        let title = format!("{}, {} ({modality})", capitalised(metric.title()), split.title);
        Panel { title, gaps: lines.filter_map(gap).collect() }
    };
    let mut rows = Vec::new();
    for modality in Modality::ALL {
        for metric in board.manifest.metrics() {
            let columns = Scoreboard::columns(board.manifest).enumerate();
            let of_metric = columns.filter(|(_, (other, _))| *other == metric);
            let panels =
                of_metric.map(|(column, (_, split))| panel(modality, metric, column, split));
            rows.push(Vec::from_iter(panels.filter(|panel| !panel.gaps.is_empty())));
        }
    }
    rows.retain(|row| !row.is_empty());
    rows
}

/// The panels of a row share it, so that their gaps compare.
fn axis(row: &[Panel]) -> Axis {
    let extremes = |gap: &Gap| {
        let tolerance = gap.tolerance.unwrap_or(0.0);
        [gap.points(), -tolerance, tolerance]
    };
    Axis::spanning(row.iter().flat_map(|panel| &panel.gaps).flat_map(extremes))
}

impl Panel<'_> {
    fn height(&self) -> f64 {
        TOP + ROW * self.gaps.len() as f64 + BELOW
    }

    fn svg(&self, axis: Axis, palette: &Palette) -> Markup {
        let x = |points| axis.place(points, LEFT, RIGHT);
        let bottom = self.height() - BELOW;
        let top_of = |index: usize| TOP + ROW * index as f64;
        html! {
            svg viewBox={ "0 0 " (WIDTH) " " (self.height()) } width=(WIDTH) height=(self.height()) role="img"
                font-family="sans-serif" font-size="12" fill="#222" {
                title { (self.title) }
                text x="4" y="20" font-size="13" font-weight="bold" { (self.title) }
                @for (index, gap) in self.gaps.iter().enumerate() {
                    @if let Some(tolerance) = gap.tolerance {
                        @let width = format!("{:.1}", x(tolerance) - x(-tolerance));
                        rect x=(x(-tolerance)) y=(top_of(index)) width=(width) height=(ROW) fill="#dcefe0" shape-rendering="crispEdges" {}
                    }
                }
                @for tick in axis.ticks() {
                    line x1=(x(tick)) x2=(x(tick)) y1=(TOP) y2=(bottom) stroke="#000" stroke-opacity=(if tick == 0.0 { 0.6 } else { 0.1 }) {}
                    text x=(x(tick)) y=(bottom + 15.0) text-anchor="middle" fill="#555" { (tick) }
                }
                @for (index, gap) in self.gaps.iter().enumerate() {
                    @let y = top_of(index) + ROW / 2.0;
                    @let colour = palette.colour(gap.system);
                    @let is_outside = gap.tolerance.is_some_and(|tolerance| gap.points().abs() > tolerance);
                    g {
                        title { (format!("{}: {:.2}, published {:.2}", gap.system, gap.ours, gap.published)) }
                        text x="4" y=(y + 4.0) { (shortened(gap.system)) }
                        line x1=(x(0.0)) x2=(x(gap.points())) y1=(y) y2=(y) stroke=(colour) stroke-width="1.5" {}
                        circle cx=(x(gap.points())) cy=(y) r="3.5" stroke=(colour) stroke-width="2" fill=(if is_outside { "#fff" } else { colour }) {}
                        text x=(WIDTH - 8.0) y=(y + 4.0) text-anchor="end" font-weight=[is_outside.then_some("bold")] { (format!("{:+.2}", gap.points())) }
                    }
                }
            }
        }
    }
}

fn shortened(name: &str) -> String {
    if name.chars().count() <= NAME_LENGTH {
        return name.to_owned();
    }
    name.chars().take(NAME_LENGTH - 1).chain(['…']).collect()
}
