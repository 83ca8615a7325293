use clap::Args;
use evalatin::report::{self, render};
use evalatin::run::Trained;

use super::training_options::TrainingOptions;
use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Train {
    /// A built-in recipe's name, or the path of a .toml file
    recipe: String,

    #[command(flatten)]
    options: TrainingOptions,
}

impl Train {
    pub fn run(self, context: &Context) -> Result {
        let recipe = self.options.apply_to(&[self.options.find(&self.recipe)?])?.remove(0);
        let Trained { folder, training } =
            self.options.runner(&context.dataset()?).train(&recipe)?;
        context.note(format!(
            "the model is in {}; `evalatin reproduce` with the same arguments scores it on the test texts",
            folder.display()
        ));
        let title = format!("{} on {}", recipe.name, context.manifest.title);
        let mut tables =
            vec![report::learning_curve(&title, &training), report::validation(&title, &training)];
        tables.retain(|table| !table.rows.is_empty());
        context.print(&render(&tables, self.options.format))
    }
}
