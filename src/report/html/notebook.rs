//! Tables for a page that is someone else's.

use maud::html;

use super::sections;
use crate::report::Table;

/// Tables as HTML without styles or scripts, as a notebook shows it.
pub fn notebook(tables: &[Table]) -> String {
    // The classes keep MathJax 2 and 3 from reading a user's `$` as the start of a formula.
    let markup = html! {
        div .tex2jax_ignore .mathjax_ignore {
            @for table in tables {
                p { strong { (table.title) } }
                (sections::table(table))
            }
        }
    };
    markup.into_string()
}
