//! The kinds of region on a transcribed page, as PAGE XML and the SegmOnto vocabulary name them.

use super::matter::Matter;

/// Parts of the names of regions, in lower case and without hyphens.
const ZONES: [(&str, Matter); 13] = [
    ("margintext", Matter::Notes),
    ("marginalia", Matter::Notes),
    ("footnote", Matter::Notes),
    ("endnote", Matter::Notes),
    ("caption", Matter::Notes),
    ("numberingzone", Matter::Numbering),
    ("pagenumber", Matter::Numbering),
    ("quiremarks", Matter::Numbering),
    ("signaturemark", Matter::Numbering),
    ("runningtitle", Matter::Headings),
    ("catchword", Matter::Headings),
    ("head", Matter::Headings),
    ("footer", Matter::Headings),
];

/// The matter in a region of this kind. None for the main text, and for a kind that is not known.
pub(super) fn matter_of_zone(kind: &str) -> Option<Matter> {
    let kind = kind.to_lowercase().replace(['-', '_', ' '], "");
    ZONES.iter().find(|(name, _)| kind.contains(name)).map(|&(_, matter)| matter)
}
