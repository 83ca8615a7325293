//! What surrounds the contents of every page: the head, the styles, and a footer that signs it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// Enough of a page's end to hold the footer, which only the credits and short scripts follow.
const FOOTER_BYTES: u64 = 1 << 14;

/// One kind of page.
pub(super) struct Frame {
    /// The words in the footer that tell this kind from others, so that only its like replaces it.
    pub(super) mark: &'static str,
    pub(super) scripts: &'static [&'static str],
}

impl Frame {
    /// A whole page. `signature` is that of its tables, and `credit` names the makers of the data.
    pub(super) fn page(&self, title: &str, body: Markup, signature: &str, credit: &str) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { (title) }
                    (body)
                    footer {
                        p { (signature) (self.mark) (crate::VERSION) "." }
                        p { (credit) }
                    }
                    @for script in self.scripts { script { (PreEscaped(script)) } }
                }
            }
        };
        page.into_string()
    }

    /// Whether a file is a page of this kind, from this release or an earlier one.
    pub(super) fn is_in(&self, path: &Path) -> bool {
        let has_marks = || -> io::Result<bool> {
            let mut file = File::open(path)?;
            let mut opening = vec![0; DOCTYPE.0.len()];
            file.read_exact(&mut opening)?;
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(FOOTER_BYTES)))?;
            let mut ending = Vec::new();
            file.read_to_end(&mut ending)?;
            let ending = String::from_utf8_lossy(&ending);
            let footer = ending.split_once("<footer><p>Signature: ");
            Ok(opening == DOCTYPE.0.as_bytes()
                && footer.is_some_and(|(_, footer)| footer.contains(self.mark)))
        };
        has_marks().unwrap_or(false)
    }
}
