use crate::analysis::guard_findings;
use crate::pipeline::Trained;
use crate::report::{self, OutputFormat};
use clap::Args;

use super::training_options::TrainingOptions;
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Train {
    /// A built-in system, such as `bacon`, or the path of a .toml recipe
    recipe: String,

    #[command(flatten)]
    options: TrainingOptions,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,
}

impl Train {
    pub fn run(self, context: &Context) -> Result {
        let recipe = self.options.apply_to(&[self.options.find(&self.recipe)?])?.remove(0);
        let Trained { folder, training, provenance } =
            self.options.runner(&context.dataset()?).train(&recipe)?;
        context.note(format!(
            "the model is in {}; `evalatin reproduce` with the same arguments scores it on the test texts",
            folder.display()
        ));
        let title = |name: &str| format!("{name} on {}", context.manifest.title);
        let models = training.by_model(&recipe.name).into_iter();
        let mut tables: Vec<_> =
            models.map(|(name, model)| report::learning_curve(&title(&name), model)).collect();
        let validation = report::validation(&title(&recipe.name), &training);
        tables.push(validation.with_cautions(guard_findings(&provenance)));
        tables.push(report::withheld(&title(&recipe.name), &training));
        tables.retain(|table| !table.rows.is_empty());
        context.print_tables(&tables, self.format)
    }
}
