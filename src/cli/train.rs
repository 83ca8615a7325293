use crate::analysis::guard_findings;
use crate::api::{self, Input};
use crate::pipeline::Trained;
use crate::recipe::Recipe;
use crate::report::{self, OutputFormat};
use crate::submission::with_seed;
use clap::Args;

use super::metric_options::ValidationOption;
use super::training_options::TrainingOptions;
use super::{Context, Result, choices};

const SPLIT_HELP: &str = "Label the validation split and store the run, for `score`, `compare`, `errors` and `check` with the same flag. An outside command is only run.";

#[derive(Debug, Args)]
#[command(mut_arg("split", |split| split.conflicts_with("quick").help(SPLIT_HELP)))]
pub struct Train {
    /// A built-in system, such as `bacon`, or the path of a .toml recipe
    recipe: String,

    #[command(flatten)]
    options: TrainingOptions,

    #[command(flatten)]
    pub splits: ValidationOption,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,
}

impl Train {
    pub fn run(self, context: &Context) -> Result {
        let recipe = self.options.apply_to(&[self.options.find(&self.recipe)?])?.remove(0);
        if self.splits.split.is_some() {
            return self.store_validation_run(recipe, context);
        }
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

    /// The context's task is the validation split, so the run goes into that task's store.
    fn store_validation_run(&self, recipe: Recipe, context: &Context) -> Result {
        let seed = recipe.settings.seed;
        let run = with_seed(&recipe.name, seed);
        self.options.runner(&context.dataset()?).reproduce(&[recipe], Some(&context.store))?;
        context.print_tables(&[api::score(context, &Input::Path(run.into()))?.table], self.format)
    }
}
