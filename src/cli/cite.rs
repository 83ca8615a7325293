use std::path::PathBuf;

use crate::analysis::Run;
use crate::api::selection::{Choice, Location, systems_by_task};
use crate::report;
use clap::Args;
use indexmap::IndexSet;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Cite {
    /// The systems to cite, named as for `table` [default: every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,
}

impl Cite {
    pub fn run(self, context: &Context) -> Result {
        let mut entries = IndexSet::new();
        let tasks = context.tasks();
        for (task, systems) in tasks.iter().zip(systems_by_task(tasks, &self.systems)?) {
            let mut choices = Choice::find_all(task, &systems, &systems)?;
            // Plain files do not record which papers or data they came from, so there is nothing to cite.
            choices.retain(|choice| !matches!(choice.runs(), [Location::Files { .. }]));
            let stored = |run| match run {
                Location::Stored(submission) => Ok(Run::Stored(submission)),
                Location::Files { name, .. } => Err(format!("{name} is no stored run").into()),
            };
            let lines = choices.into_iter().map(|choice| choice.line(&task.manifest, stored));
            entries.extend(report::citations(&task.manifest, &lines.collect::<Result<Vec<_>>>()?));
        }
        context.print(&Vec::from_iter(entries).join("\n"))
    }
}
