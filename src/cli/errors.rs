use std::path::PathBuf;

use clap::{Args, ValueEnum};
use evalatin::analysis::Lexicon;
use evalatin::report::{ErrorAnalysis, OutputFormat, Section, render};

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Errors {
    /// A stored system's name, or a folder of CoNLL-U
    system: PathBuf,

    /// Also show what the system fixes and breaks against this one
    #[arg(long, value_name = "OTHER", required_if_eq("only", "changes"))]
    against: Option<PathBuf>,

    /// Look at one split or text
    #[arg(long, value_name = "NAME")]
    on: Option<String>,

    /// Print only these sections
    #[arg(long, value_delimiter = ',', value_name = "SECTION")]
    only: Vec<Section>,

    /// How many errors a list shows for each task
    #[arg(long, default_value_t = 15, value_name = "N")]
    top: usize,

    /// How to write the tables
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

impl Errors {
    pub fn run(self, context: &Context) -> Result {
        let dataset = context.dataset()?;
        let references: Vec<_> = [self.system].into_iter().chain(self.against).collect();
        let (test, outputs) = context.outputs(&dataset, &references)?;
        outputs.iter().for_each(|output| context.note_gaps(output));
        let on = self.on.map(|name| test.scope(&name)).transpose()?;
        let analysis = ErrorAnalysis {
            test: &test,
            lexicon: &Lexicon::of(&dataset.training()?.concat()),
            system: &outputs[0],
            against: outputs.get(1),
            on: on.as_ref(),
            top: self.top,
        };
        let sections = if self.only.is_empty() { Section::value_variants() } else { &self.only };
        let tables: Vec<_> =
            sections.iter().flat_map(|&section| analysis.tables(section)).collect();
        context.print(&render(&tables, self.format))
    }
}
