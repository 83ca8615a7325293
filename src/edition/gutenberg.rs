//! The lines with which Project Gutenberg sets a book off from its header and its licence.

/// A line that is the last of the header, or the first of the licence.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    Start,
    End,
}

impl Marker {
    /// The marker that a line is, in any of the wordings that the project has used.
    pub(super) fn of(line: &str) -> Option<Self> {
        let line = line.trim_start();
        if !line.starts_with('*') && !line.starts_with("End of ") {
            return None;
        }
        let line = line.trim_start_matches(['*', ' ']).to_ascii_lowercase();
        let names_project = line.contains("project gutenberg");
        if (line.starts_with("start of ") && names_project)
            || line.starts_with("end*the small print")
        {
            Some(Self::Start)
        } else {
            (line.starts_with("end of ") && names_project).then_some(Self::End)
        }
    }
}

/// Whether a text opens with the project's header, which only the marker at its end shows.
pub(super) fn has_header(opening: &str) -> bool {
    opening.split(['\n', '\r']).find_map(Marker::of) == Some(Marker::Start)
}
