use clap::Args;
use evalatin::report::{self, OutputFormat};

use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Table {
    /// Also list the published systems that have no stored run
    #[arg(long, group = "view")]
    all: bool,

    /// Print a paper's tables in their own layout: `bacon` or `wu-nicolai`
    #[arg(long, group = "view", value_name = "NAME")]
    paper: Option<String>,

    /// Print each run's validation accuracy, epochs, device and time
    #[arg(long, group = "view")]
    runs: bool,

    /// Print the spread of the systems that have several draws
    #[arg(long, group = "view")]
    draws: bool,

    /// Print the results of a stored sweep
    #[arg(long, group = "view", value_name = "NAME")]
    sweep: Option<String>,

    /// How to write the tables
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,
}

impl Table {
    pub fn run(self, context: &Context) -> Result {
        let results = context.stored_results()?;
        let tables = if let Some(name) = &self.paper {
            let papers = &context.manifest.papers;
            let paper = papers.iter().find(|paper| paper.name == *name).ok_or_else(|| {
                let known: Vec<_> = papers.iter().map(|paper| paper.name.as_str()).collect();
                format!("no paper is called {name:?}; the papers are: {}", known.join(", "))
            })?;
            paper.tables.iter().map(|layout| results.paper(layout)).collect()
        } else if let Some(name) = &self.sweep {
            let unknown = || format!("no stored sweep is called {name:?}");
            report::sweep(&context.store.find_sweep(name)?.ok_or_else(unknown)?)
        } else if self.runs {
            vec![results.runs()]
        } else if self.draws {
            vec![results.draws()]
        } else if self.all {
            vec![results.overview_with_all_published(&full_title(context))]
        } else {
            vec![results.overview(&full_title(context))]
        };
        context.print_tables(&tables, self.format)
    }
}

pub fn full_title(context: &Context) -> String {
    format!("Full runs on {}: accuracy in percent", context.manifest.title)
}
