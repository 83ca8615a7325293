//! One colour a system, wherever it appears.

use std::collections::HashMap;

use maud::{Markup, html};

use crate::analysis::Line;

/// The golden angle, by which any number of hues stay spread around the wheel.
const HUE_STEP: f64 = 137.508;

/// Hues that come close again differ in lightness. All are dark enough for white paper.
const LIGHTNESS: [u8; 3] = [40, 27, 50];

/// Colours by the name of a system or of one of its runs.
pub(super) struct Palette(HashMap<String, String>);

impl Palette {
    pub(super) fn of(lines: &[Line]) -> Self {
        let mut colours = HashMap::new();
        for (index, line) in lines.iter().filter(|line| !line.runs.is_empty()).enumerate() {
            let hue = (205.0 + HUE_STEP * index as f64) % 360.0;
            let colour = format!("hsl({hue:.0},72%,{}%)", LIGHTNESS[index % LIGHTNESS.len()]);
            for name in line.runs.iter().map(|run| run.name()).chain([&*line.name]) {
                colours.insert(name.to_owned(), colour.clone());
            }
        }
        Self(colours)
    }

    /// Grey for published figures, which no plot shows as a system.
    pub(super) fn colour(&self, name: &str) -> &str {
        self.0.get(name).map_or("#bbb", String::as_str)
    }

    pub(super) fn swatch(&self, name: &str) -> Markup {
        html! { span .swatch style={ "background:" (self.colour(name)) } {} }
    }
}
