use clap::Args;
use evalatin::dataset::{Dataset, Manifest};
use evalatin::pipeline::{RunError, Runner, Slurm};
use evalatin::recipe::{Fraction, Recipe};
use evalatin::report::{Results, Table, render};
use evalatin::submission::Modality;

use super::slurm_options::SlurmOptions;
use super::table::full_title;
use super::training_options::TrainingOptions;
use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Reproduce {
    /// Built-in recipes' names or paths of .toml files [default: every closed-modality recipe]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<String>,

    #[command(flatten)]
    options: TrainingOptions,

    #[command(flatten)]
    slurm: SlurmOptions,
}

impl Reproduce {
    pub fn run(self, context: &Context) -> Result {
        let (recipes, dataset) = (self.recipes()?, context.dataset()?);
        let (slurm, mut tables) = (self.slurm.slurm(context, self.options.jobs)?, Vec::new());
        if self.options.quick {
            tables.push(self.quick(recipes, dataset, slurm.as_ref(), context)?);
        } else {
            let runner = Runner { slurm: slurm.as_ref(), ..self.options.runner(&dataset) };
            runner.reproduce(&recipes, Some(&context.store))?;
        }
        tables.push(context.stored_results()?.overview(&full_title(context)));
        tables.retain(|table| !table.rows.is_empty());
        context.print(&render(&tables, self.options.format))
    }

    fn recipes(&self) -> Result<Vec<Recipe>> {
        let find = |reference: &str| self.options.find(reference);
        let mut recipes: Vec<_> =
            self.systems.iter().map(|system| find(system)).collect::<Result<_>>()?;
        if recipes.is_empty() {
            recipes = Recipe::built_in().into_iter().map(find).collect::<Result<_>>()?;
            recipes.retain(|recipe| recipe.settings.modality() == Modality::Closed);
        }
        // Quick runs are not stored, so an ensemble's members must run with it.
        let members: Vec<_> = recipes.iter().flat_map(Recipe::members).cloned().collect();
        for member in members.iter().filter(|_| self.options.quick) {
            let is_named = recipes.iter().any(|recipe| recipe.is_variant_of(member));
            if !is_named && Recipe::built_in().contains(&member.as_str()) {
                recipes.push(find(member)?);
            }
        }
        self.options.apply_to(&recipes)
    }

    fn quick(
        &self,
        mut recipes: Vec<Recipe>,
        mut dataset: Dataset,
        slurm: Option<&Slurm>,
        context: &Context,
    ) -> Result<Table> {
        let runner = Runner { slurm, ..self.options.runner(&dataset) };
        let records = match runner.reproduce(&recipes, None) {
            Err(RunError::Data(error))
                if error.is_offline() && dataset.manifest.name == Manifest::EVALATIN_2020 =>
            {
                context.note(error.to_string());
                context.note(
                    "there is no mirror and no network, so this run uses the built-in sample",
                );
                dataset.manifest = Manifest::find(Manifest::SAMPLE.as_ref())?;
                // The sample is too small to take a part of, or to need a cluster.
                recipes.iter_mut().for_each(|recipe| recipe.settings.data.share = Fraction::WHOLE);
                self.options.runner(&dataset).reproduce(&recipes, None)?
            }
            outcome => outcome?,
        };
        let manifest = &dataset.manifest;
        let runs = recipes.into_iter().map(|recipe| recipe.name).zip(records).collect();
        let title = format!(
            "Quick runs on {}: reduced training, not comparable with full runs",
            manifest.title
        );
        Ok(Results::new(manifest, manifest.gold_digest()?, runs)?.overview(&title))
    }
}
