//! What a TEI header declares about the text: its scheme of citation, its languages and its apparatus.

use foldhash::HashSet;

use crate::text::{Element, is_latin_tag};

/// No scheme of citation has more levels, and later ones are ignored.
pub(super) const MAX_LEVELS: usize = 16;

/// One level of a citation, as `refsDecl` declares it.
#[derive(Debug, Default)]
pub(super) struct Level {
    /// Its name in lower case, such as `chapter`.
    pub(super) unit: String,
    /// The element whose `n` it is, in lower case, if the declaration says.
    pub(super) element: String,
    /// What follows its number, if that is not a full stop.
    pub(super) delimiter: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Header {
    /// The levels of the first scheme of citation, the largest first.
    pub(super) levels: Vec<Level>,
    /// Whether that scheme has ended, so that any further one is an alternative.
    has_scheme: bool,
    /// Whether the apparatus only refers to a text that is complete without it.
    pub(super) is_text_outside_apparatus: bool,
    /// The tags that it declares to be Latin. In P4 a file names its languages as it likes.
    latin_tags: HashSet<String>,
    /// The tag of the `language` element whose name comes next.
    open_language: Option<String>,
}

impl Header {
    pub(super) fn open(&mut self, element: &Element) {
        let attribute = |name| element.attribute(name).map(String::from);
        let unit = |name| attribute(name).unwrap_or_default().to_lowercase();
        match &*element.name {
            "language" => self.open_language = attribute("id"),
            "variantencoding" => {
                self.is_text_outside_apparatus =
                    attribute("method").is_some_and(|method| method != "parallel-segmentation");
            }
            _ if self.has_scheme || self.levels.len() >= MAX_LEVELS => {}
            "state" | "refstate" if attribute("unit").is_some() => self.levels.push(Level {
                unit: unit("unit"),
                delimiter: attribute("delim"),
                ..Level::default()
            }),
            "step" => self.levels.push(Level {
                unit: unit("refunit"),
                delimiter: attribute("delim"),
                ..Level::default()
            }),
            "citestructure" => {
                // Here the delimiter is the one before the number.
                if let Some(outer) = self.levels.last_mut() {
                    outer.delimiter = attribute("delim");
                }
                let element = last_step(&attribute("match").unwrap_or_default());
                self.levels.push(Level { unit: unit("unit"), element, delimiter: None });
            }
            "crefpattern" => {
                self.add_pattern(unit("n"), &attribute("replacementpattern").unwrap_or_default());
            }
            _ => {}
        }
    }

    pub(super) fn close(&mut self, name: &str) {
        self.open_language = None;
        self.has_scheme |= matches!(name, "refsdecl" | "citestructure") && !self.levels.is_empty();
    }

    pub(super) fn text(&mut self, text: &str) {
        if let Some(tag) = self.open_language.take()
            && text.trim_start().to_lowercase().starts_with("latin")
        {
            self.latin_tags.insert(tag);
        }
    }

    /// Whether a language tag means Latin. None if it names no one language.
    pub(super) fn is_latin(&self, tag: &str) -> Option<bool> {
        if self.latin_tags.contains(tag) { Some(true) } else { is_latin_tag(tag) }
    }

    /// Takes a pattern of CTS, whose XPath has `$1`, `$2` and so on where the numbers go. There is one
    /// pattern for each level, and it ends with that level's number.
    fn add_pattern(&mut self, unit: String, path: &str) {
        let depth = path.matches('$').count();
        if (1..=MAX_LEVELS).contains(&depth) {
            self.levels.resize_with(depth.max(self.levels.len()), Level::default);
            self.levels[depth - 1] = Level { unit, element: last_step(path), delimiter: None };
        }
    }
}

/// The element that an XPath ends in, such as `l` for `//tei:l[@n='$2']`.
fn last_step(path: &str) -> String {
    let step = path.rsplit('/').next().unwrap_or_default();
    let name = step.split(['[', ')']).next().unwrap_or_default();
    name.rsplit(':').next().unwrap_or_default().trim().to_lowercase()
}
