use std::path::PathBuf;

use clap::Args;
use evalatin::analysis::find_leaks;
use evalatin::report::{self, OutputFormat, render};
use evalatin::storage::visible_files;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Leaks {
    /// Files or folders of CoNLL-U, plain text, Tesserae (.tess) or TEI (.xml)
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,

    /// How to write the table
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

impl Leaks {
    pub fn run(self, context: &Context) -> Result {
        let mut files = Vec::new();
        for path in &self.paths {
            match visible_files(path)? {
                found if found.is_empty() => {
                    return Err(format!(
                        "{}: nothing was found: the folder holds no files",
                        path.display()
                    )
                    .into());
                }
                found => files.extend(found),
            }
        }
        let leaks = find_leaks(&context.dataset()?.all_blind()?, &files)?;
        context.print(&render(&[report::leaks(&leaks)], self.format))
    }
}
