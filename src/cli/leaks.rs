use std::path::PathBuf;

use crate::analysis::LeakSearch;
use crate::report::{self, OutputFormat};
use crate::storage::visible_files;
use clap::Args;

use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Leaks {
    /// Files or folders of running text, CoNLL-U, tables, JSON, XML or HTML; `-` is stdin
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,
}

impl Leaks {
    pub fn run(self, context: &Context) -> Result {
        let mut files = Vec::new();
        for path in &self.paths {
            let found = if path == "-" { vec![path.clone()] } else { visible_files(path)? };
            if found.is_empty() {
                let folder = path.display();
                return Err(
                    format!("{folder}: nothing was found: the folder holds no files").into()
                );
            }
            files.extend(found);
        }
        let mut search = LeakSearch::new(&context.dataset()?.all_blind()?);
        let failures: Vec<_> = files.iter().filter_map(|file| search.search(file).err()).collect();
        let mut leaks = search.finish();
        // A row of zeros would vouch for the files that were not searched.
        leaks.retain(|leak| failures.is_empty() || !leak.files.is_empty());
        let table = report::leaks(&leaks).with_cautions(&failures);
        if leaks.is_empty() {
            failures.iter().for_each(|failure| context.progress.say(failure.to_string()));
        } else {
            context.print_tables(&[table], self.format)?;
        }
        match failures.len() {
            0 => Ok(()),
            count => Err(format!("{count} of {} files could not be checked", files.len()).into()),
        }
    }
}
