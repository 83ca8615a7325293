use std::path::PathBuf;

use crate::analysis::TrainingForms;
use crate::report::{ErrorAnalysis, OutputFormat, Section};
use clap::Args;

use super::{Context, Result, choices};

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
    #[arg(long, value_delimiter = ',', value_name = "SECTION", value_parser = choices::section())]
    only: Vec<Section>,

    /// Show the confusion matrix of this feature, such as Case
    #[arg(long, value_name = "NAME")]
    feature: Option<String>,

    /// How many errors a list shows for each task, up to 100,000
    #[arg(long, default_value_t = 15, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    top: u32,

    /// How to write the tables
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,
}

impl Errors {
    pub fn run(self, context: &Context) -> Result {
        let counted = &context.manifest.scoring.features;
        if let Some(name) = self.feature.as_ref().filter(|name| !counted.contains(name)) {
            let known = if counted.is_empty() { "none".to_owned() } else { counted.join(", ") };
            let task = &context.manifest.title;
            return Err(format!("{task} scores no feature {name:?}; it scores {known}").into());
        }
        let dataset = context.dataset()?;
        let references: Vec<_> = [self.system].into_iter().chain(self.against).collect();
        let (test, outputs) = context.outputs(&dataset, &references)?;
        outputs.iter().for_each(|output| context.note_gaps(output));
        let on = self.on.map(|name| test.scope(&name)).transpose()?;
        let analysis = ErrorAnalysis {
            test: &test,
            lexicon: &TrainingForms::of(&dataset.training()?.concat()),
            system: &outputs[0],
            against: outputs.get(1),
            on: on.as_ref(),
            feature: self.feature.as_deref(),
            top: self.top as usize,
        };
        let sections = match (&self.only[..], &self.feature) {
            ([], None) => &Section::ALL[..],
            ([], Some(_)) => &[Section::FeatureConfusion],
            (chosen, _) => chosen,
        };
        let tables: Vec<_> =
            sections.iter().flat_map(|&section| analysis.tables(section)).collect();
        context.print_tables(&tables, self.format)
    }
}
