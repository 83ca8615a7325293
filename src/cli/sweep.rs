use std::num::NonZeroUsize;

use crate::pipeline::{Runner, preview};
use crate::recipe::{Override, Recipe};
use crate::report::{self, OutputFormat};
use crate::storage::Digest;
use clap::Args;
use toml::Value;

use super::slurm_options::SlurmOptions;
use super::training_options::TrainingOptions;
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Sweep {
    /// A built-in system or sweep, such as `bacon-grid`, or the path of a .toml recipe
    recipe: String,

    /// The values to try for a setting, such as network.hidden=50,100; may be repeated
    #[arg(long, value_name = "KEY=VALUES", value_parser = axis)]
    grid: Vec<(String, Vec<Value>)>,

    /// Cross-validate on this many folds of the training set
    #[arg(long, value_name = "K")]
    folds: Option<NonZeroUsize>,

    /// Run all settings on only the first N folds, and just the best setting on the rest
    #[arg(long, value_name = "N")]
    screen: Option<NonZeroUsize>,

    /// Train each setting with each of these random seeds, such as 1,2,3
    #[arg(long, value_delimiter = ',', conflicts_with = "seed")]
    seeds: Vec<u32>,

    /// Keep each trained model in the cache, instead of deleting it once it is scored
    #[arg(long)]
    keep_models: bool,

    /// Print the jobs and an estimate of their time, and run nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    options: TrainingOptions,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    slurm: SlurmOptions,
}

impl Sweep {
    /// A quick sweep is not stored.
    pub fn uses_store(&self) -> bool {
        !self.options.quick
    }

    pub fn run(self, context: &Context) -> Result {
        let recipe = self.recipe()?;
        let dataset = context.dataset()?;
        let store = self.uses_store().then_some(&context.store);
        if self.dry_run {
            let mut table = report::jobs(&recipe.name, &preview(&recipe, &dataset, store)?);
            let others = recipe.sweep.all_folds() - recipe.sweep.screened_folds();
            table.notes.extend(
                (others > 0)
                    .then(|| format!("The best setting then runs on {others} more fold(s).")),
            );
            return context.print_tables(&[table], self.format);
        }
        let slurm = self.slurm.slurm(context, self.options.jobs)?;
        let runner = Runner { slurm: slurm.as_ref(), ..self.options.runner(&dataset) };
        let record = runner.sweep(&recipe, store)?;
        context.print_tables(&report::sweep(&record), self.format)?;
        match record.trials.iter().filter(|trial| trial.result.is_none()).count() {
            0 => Ok(()),
            failed => Err(format!(
                "{failed} of {} trials failed; the same command runs only those again",
                record.trials.len()
            )
            .into()),
        }
    }

    fn recipe(&self) -> Result<Recipe> {
        let mut recipe = self.options.apply_to(&[self.options.find(&self.recipe)?])?.remove(0);
        let own = recipe.sweep.clone();
        let sweep = &mut recipe.sweep;
        // What is set for all trials is not varied.
        for Override { key, .. } in self.options.overrides() {
            sweep.grid.remove(&key);
            if key == "seed" {
                sweep.seeds.clear();
            }
        }
        sweep.grid.extend(self.grid.iter().cloned());
        (sweep.folds, sweep.screen) = (self.folds.or(own.folds), self.screen.or(own.screen));
        if !self.seeds.is_empty() {
            sweep.seeds.clone_from(&self.seeds);
        }
        if *sweep != own {
            recipe.name += &format!("+sweep={}", &Digest::of_json(sweep).short()[..6]);
        }
        recipe.sweep.keep_models |= self.keep_models;
        Ok(recipe)
    }
}

/// The values are the items of a TOML array, except that strings need no quotes.
fn axis(assignment: &str) -> std::result::Result<(String, Vec<Value>), &'static str> {
    let (key, values) = assignment.split_once('=').ok_or("expected key=value,value")?;
    let one = |text: &str| text.parse().unwrap_or_else(|_| text.into());
    let values = match format!("[{values}]").parse() {
        Ok(Value::Array(values)) => values,
        _ => values.split(',').map(str::trim).map(one).collect(),
    };
    Ok((key.trim().to_owned(), values))
}
