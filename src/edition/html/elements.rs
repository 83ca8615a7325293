//! What the elements of a web page mean for its text.

use crate::edition::matter::Matter;
use crate::edition::xml::is_among;

/// Elements that have no content and no end tag.
pub(super) const VOID: &str =
    "area base basefont br col embed frame hr img input link meta param source track wbr";

/// Elements whose content the tokeniser gives as one string, because it is code and not text.
pub(super) const CODE: &str = "iframe noembed noscript script style";

/// The elements that may stand in `head`. Any other ends it, even without an end tag.
pub(super) const METADATA: &str = "base link meta noscript script style template title";

/// Elements that start and end a paragraph.
pub(super) const BLOCKS: &str = "address article aside blockquote body caption center dd details \
    dialog div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr \
    html legend li main menu nav ol p pre section summary table tbody td tfoot th thead tr ul";

/// Blocks that hold no other block, and so end where one starts.
pub(super) const LEAF_BLOCKS: &str = "h1 h2 h3 h4 h5 h6 p";

/// Elements that wrap much of a page. Their `lang` is often that of the site, and not of the text.
pub(super) const WRAPPERS: &str = "article body div html main section";

/// Elements that end without an end tag where another of their group starts.
pub(super) const SIBLINGS: [&str; 4] = ["li", "dd dt", "td th", "tr"];

const BY_ELEMENT: [(Matter, &str); 5] = [
    (Matter::Header, "head title"),
    (Matter::Headings, "caption h1 h2 h3 h4 h5 h6 header hgroup"),
    (Matter::Notes, "aside figcaption rp rt"),
    (Matter::Deletions, "del"),
    (Matter::Boilerplate, "button dialog footer menu nav select svg template textarea"),
];

/// Whole names of classes and ARIA roles, without hyphens and underscores. A part of a name shows
/// nothing: `has-footnotes` and `linenumbers` are classes of the text itself.
const BY_CLASS: [(Matter, &str); 5] = [
    (
        Matter::Notes,
        "docendnote docendnotes docfootnote endnote endnotes footnote footnotes sidenote",
    ),
    (
        Matter::Numbering,
        "docnoteref docpagebreak fnanchor footnoteref linenum linenumber lineno pagenum pagenumber \
         versenum versenumber",
    ),
    (Matter::Headings, "pagehead"),
    (Matter::Speakers, "speaker"),
    (Matter::Boilerplate, "mweditsection navigation pgboilerplate"),
];

/// The matter in an element. `classes` are its classes and roles, and `content` is the page from its
/// content on.
pub(super) fn matter_of<'c>(
    name: &str,
    classes: impl Iterator<Item = &'c str>,
    content: &str,
) -> Option<Matter> {
    let find = |table: &[(Matter, &str)], name: &str| {
        table.iter().find(|(_, names)| is_among(names, name)).map(|&(matter, _)| matter)
    };
    // A class of the whole page says how the page is styled.
    let mut classes = classes.filter(|_| !matches!(name, "html" | "body" | "main" | "article"));
    classes
        .find_map(|class| find(&BY_CLASS, &class.to_ascii_lowercase().replace(['-', '_'], "")))
        .or_else(|| find(&BY_ELEMENT, name))
        .or_else(|| (name == "sup" && !is_raised_ending(content)).then_some(Matter::Numbering))
}

/// Whether raised text is the end of a word, as in `q<sup>ue</sup>`, and not the mark of a note.
fn is_raised_ending(content: &str) -> bool {
    let rest = content.trim_start_matches(char::is_alphabetic);
    content.len() - rest.len() > 1 && rest.starts_with("</")
}
