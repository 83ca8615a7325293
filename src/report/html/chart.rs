//! Axes, series and a legend, as SVG.

use maud::{Markup, html};

/// Okabe and Ito's colours, which stay apart under colour blindness.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444"];

// The canvas and the plot's edges on it, in pixels. The legend takes the room to the right.
const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 440.0;
const LEFT: f64 = 60.0;
const RIGHT: f64 = 540.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 390.0;

pub(super) struct Chart<'a> {
    pub(super) title: &'a str,
    pub(super) x: Axis<'a>,
    pub(super) y: Axis<'a>,
    pub(super) style: Style,
    pub(super) series: Vec<Series>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// Points, and the line on which x equals y.
    AgainstDiagonal,
    Lines,
}

pub(super) struct Series {
    pub(super) name: String,
    /// x, y, and the point's tooltip.
    pub(super) points: Vec<(f64, f64, String)>,
}

#[derive(Clone, Copy)]
pub(super) struct Axis<'a> {
    label: &'a str,
    low: f64,
    step: f64,
    steps: u32,
}

impl<'a> Axis<'a> {
    /// An axis with whole, round ticks that spans one or more values.
    pub(super) fn spanning(label: &'a str, values: impl Iterator<Item = f64>) -> Self {
        let (least, most) = values
            .fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
        let step = [1.0, 2.0, 5.0, 10.0, 20.0]
            .into_iter()
            .find(|step| (most - least) / step <= 8.0)
            .unwrap_or(100.0);
        let low = (least / step).floor() * step;
        Self { label, low, step, steps: (((most - low) / step).ceil() as u32).max(1) }
    }

    fn ticks(self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(move |tick| self.low + f64::from(tick) * self.step)
    }

    fn place(self, value: f64, from: f64, to: f64) -> f64 {
        let share = (value - self.low) / (self.step * f64::from(self.steps));
        ((from + share * (to - from)) * 10.0).round() / 10.0
    }
}

impl Chart<'_> {
    pub(super) fn svg(&self) -> Markup {
        let x = |value| self.x.place(value, LEFT, RIGHT);
        let y = |value| self.y.place(value, BOTTOM, TOP);
        let height = HEIGHT.max(TOP + 20.0 * (self.series.len() + 1) as f64);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) } width=(WIDTH) role="img"
                font-family="sans-serif" font-size="13" fill="#222" {
                title { (self.title) }
                rect width=(WIDTH) height=(height) fill="#fff" {}
                text x=(LEFT) y="22" font-weight="bold" { (self.title) }
                @for tick in self.x.ticks() {
                    line x1=(x(tick)) x2=(x(tick)) y1=(TOP) y2=(BOTTOM) stroke="#e4e4e4" {}
                    text x=(x(tick)) y=(BOTTOM + 18.0) text-anchor="middle" { (tick) }
                }
                @for tick in self.y.ticks() {
                    line x1=(LEFT) x2=(RIGHT) y1=(y(tick)) y2=(y(tick)) stroke="#e4e4e4" {}
                    text x=(LEFT - 8.0) y=(y(tick) + 4.0) text-anchor="end" { (tick) }
                }
                text x=((LEFT + RIGHT) / 2.0) y=(BOTTOM + 40.0) text-anchor="middle" { (self.x.label) }
                text transform={ "translate(18 " ((TOP + BOTTOM) / 2.0) ") rotate(-90)" } text-anchor="middle" { (self.y.label) }
                @if self.style == Style::AgainstDiagonal {
                    line x1=(LEFT) y1=(BOTTOM) x2=(RIGHT) y2=(TOP) stroke="#888" stroke-dasharray="5 4" {}
                }
                @for (index, series) in self.series.iter().enumerate() {
                    @let colour = COLOURS[index % COLOURS.len()];
                    // Once the colours run out, they come again as rings.
                    @let fill = if (index / COLOURS.len()).is_multiple_of(2) { colour } else { "#fff" };
                    @let row = TOP + 10.0 + 20.0 * index as f64;
                    g stroke=(colour) stroke-width="1.5" fill=(fill) {
                        @if self.style == Style::Lines {
                            polyline fill="none" points={ @for point in &series.points { (x(point.0)) "," (y(point.1)) " " } } {}
                        }
                        @for point in &series.points {
                            circle cx=(x(point.0)) cy=(y(point.1)) r="3.5" { title { (point.2) } }
                        }
                        circle cx=(RIGHT + 24.0) cy=(row) r="3.5" {}
                    }
                    text x=(RIGHT + 36.0) y=(row + 4.0) { (series.name) }
                }
            }
        }
    }
}
