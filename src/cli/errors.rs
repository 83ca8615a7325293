use std::path::PathBuf;

use crate::analysis::{TestSet, TrainingForms};
use crate::report::{ErrorAnalysis, OutputFormat, Section};
use clap::Args;

use super::selection::System;
use super::{Context, Result, choices};

const DEFAULT_TOP: u32 = 15;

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

    /// How many errors a list shows for each task, up to 100,000 [default: 15]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    top: Option<u32>,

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
        let sections = self.sections()?;
        let references: Vec<_> = [self.system].into_iter().chain(self.against).collect();
        let systems = System::find_all(context, &references)?;
        let dataset = context.dataset()?;
        let test = TestSet::load(&dataset)?;
        let outputs = systems.into_iter().map(|system| system.read(&test, context).collect());
        let outputs: Vec<Vec<_>> = outputs.collect::<Result<_>>()?;
        context.note_all(outputs.iter().flatten().flat_map(|run| context.gaps(run)).collect());
        let on = self.on.map(|name| test.scope(&name)).transpose()?;
        let analysis = ErrorAnalysis {
            test: &test,
            lexicon: &TrainingForms::of(&dataset.training()?.concat()),
            system: &outputs[0],
            against: outputs.get(1).map(Vec::as_slice),
            on: on.as_ref(),
            feature: self.feature.as_deref(),
            top: self.top.unwrap_or(DEFAULT_TOP) as usize,
        };
        let tables: Vec<_> =
            sections.iter().flat_map(|&section| analysis.tables(section)).collect();
        if tables.is_empty() {
            context.note(
                "these sections are empty: the system has no such labels, or no errors in them",
            );
        }
        context.print_tables(&tables, self.format)
    }

    /// The sections to print. It fails if a flag would show in none of them.
    fn sections(&self) -> Result<Vec<Section>> {
        let changes = self.against.as_ref().map(|_| Section::Changes);
        let matrix = self.feature.as_ref().map(|_| Section::FeatureConfusion);
        let sections = match &self.only[..] {
            [] if matrix.is_some() => matrix.into_iter().chain(changes).collect(),
            [] => Section::ALL.to_vec(),
            chosen => chosen.to_vec(),
        };
        let lacks = |section: Option<Section>| section.is_some_and(|it| !sections.contains(&it));
        let has_list = sections.iter().any(|section| section.has_list(matrix.is_some()));
        let (flag, section) = if lacks(changes) {
            ("--against", "changes")
        } else if lacks(matrix) {
            ("--feature", "feature-confusion")
        } else if self.top.is_some() && !has_list {
            ("--top", "commonest")
        } else {
            return Ok(sections);
        };
        Err(format!(
            "{flag} has no effect on these sections; leave it out, or add `--only {section}`"
        )
        .into())
    }
}
