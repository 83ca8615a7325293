use crate::analysis::claims::{Claims, Evidence};
use crate::analysis::{TestSet, run_name};
use crate::api::{self, View};
use crate::dataset::Fraction;
use crate::dataset::{Dataset, Manifest};
use crate::pipeline::{RunError, Runner, Slurm};
use crate::recipe::{Override, Recipe};
use crate::report::{self, OutputFormat, Rerun, Results, Table, merge_notes};
use crate::submission::{Modality, Record};
use clap::Args;
use indexmap::IndexSet;

use super::metric_options::BrokenTreesOption;
use super::slurm_options::SlurmOptions;
use super::training_options::TrainingOptions;
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Reproduce {
    /// Built-in systems, such as `bacon`, or paths of .toml recipes [default: every built-in system of the closed modality that the task has data for]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<String>,

    /// Train each system with each of these random seeds, such as 1,2,3
    #[arg(long, value_delimiter = ',', conflicts_with = "seed")]
    seeds: Vec<u32>,

    /// For maintainers: overwrite the repository's own stored run of each system
    #[arg(long, conflicts_with = "quick")]
    replace_reference: bool,

    #[command(flatten)]
    options: TrainingOptions,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    slurm: SlurmOptions,

    #[command(flatten)]
    pub scoring: BrokenTreesOption,
}

impl Reproduce {
    pub fn run(self, context: &Context) -> Result {
        let recipes = self.recipes(&context.manifest)?;
        let mut dataset = context.dataset()?;
        let (recipes, unable) = self.options.runner(&dataset).runnable(recipes);
        let unable = merge_notes(&Vec::from_iter(unable.iter().map(RunError::to_string)));
        if recipes.is_empty() {
            return Err(unable.join("\n").into());
        }
        let slurm = self.slurm.slurm(context, self.options.jobs)?;
        let full_runs = || api::table(context, &View::Published { each_seed: false, all: false });
        // The last table has different columns, so CSV, which has a single header, leaves it out.
        let has_closing_table = self.format != OutputFormat::Csv;
        let mut tables = Vec::new();
        if self.options.quick {
            tables.push(self.quick(recipes, &mut dataset, slurm.as_ref(), context)?);
            tables.extend(full_runs()?);
            if has_closing_table {
                tables.extend(verdicts(&dataset, context)?);
            }
        } else {
            let store = match self.replace_reference {
                true => context.store.clone().replacing_references(),
                false => context.store.clone(),
            };
            let runner = Runner { slurm: slurm.as_ref(), ..self.options.runner(&dataset) };
            let records = runner.reproduce(&recipes, Some(&store))?;
            tables.extend(full_runs()?);
            if has_closing_table {
                tables.push(beside_references(recipes, records, context)?);
            }
        }
        tables.retain(|table| !table.rows.is_empty());
        context.print_tables(&tables, self.format)?;
        // A system that was asked for by name and did not run is a failure.
        if !self.systems.is_empty() && !unable.is_empty() {
            return Err(unable.join("\n").into());
        }
        unable.iter().for_each(|reason| context.note(format!("not run: {reason}")));
        Ok(())
    }

    fn recipes(&self, manifest: &Manifest) -> Result<Vec<Recipe>> {
        let find = |reference: &str| self.options.find(reference);
        let mut recipes: Vec<_> =
            self.systems.iter().map(|system| find(system)).collect::<Result<_>>()?;
        if recipes.is_empty() {
            recipes = Recipe::built_in().into_iter().map(find).collect::<Result<_>>()?;
            recipes.retain(|recipe| recipe.settings.modality() == Modality::Closed);
            // With nothing to train on, only the built-in model can run.
            if manifest.training.is_empty() && manifest.is_latin() {
                recipes.push(find("joint-shipped")?);
            }
        }
        // Quick runs are not stored, so an ensemble's members must run with it.
        let members: Vec<_> = recipes.iter().flat_map(Recipe::members).cloned().collect();
        for member in members.iter().filter(|_| self.options.quick) {
            let is_named = recipes.iter().any(|recipe| recipe.is_variant_of(member));
            if !is_named && Recipe::built_in().contains(&member.as_str()) {
                recipes.push(find(member)?);
            }
        }
        self.under_each_seed(&recipes)
    }

    /// The recipes with the command's overrides, once for each seed. They are ordered by seed, so
    /// that an interrupted command leaves complete sets of results.
    fn under_each_seed(&self, recipes: &[Recipe]) -> Result<Vec<Recipe>> {
        let overrides = self.options.overrides();
        if self.seeds.is_empty() {
            return self.options.apply_to(recipes);
        }
        if overrides.iter().any(|change| change.key == "seed") {
            return Err("give the seeds with either `--seeds` or `--set seed=`, not both".into());
        }
        let mut all = Vec::new();
        for seed in IndexSet::<u32>::from_iter(self.seeds.iter().copied()) {
            let seed = Override { key: "seed".into(), value: seed.into() };
            all.extend(Recipe::with_overrides(recipes, &[&overrides[..], &[seed]].concat())?);
        }
        Ok(all)
    }

    fn quick(
        &self,
        mut recipes: Vec<Recipe>,
        dataset: &mut Dataset,
        slurm: Option<&Slurm>,
        context: &Context,
    ) -> Result<Table> {
        let runner = Runner { slurm, ..self.options.runner(dataset) };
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
                self.options.runner(dataset).reproduce(&recipes, None)?
            }
            outcome => outcome?,
        };
        let manifest = &dataset.manifest;
        let runs = recipes.into_iter().map(|recipe| recipe.name).zip(records).collect();
        let title = format!(
            "Quick runs on {}: reduced training, not comparable with full runs",
            manifest.title
        );
        Ok(Results::new(manifest, manifest.gold_digest()?, runs)?
            .overview_without_published(&title))
    }
}

/// The verdicts on the papers' claims, from the stored full runs. `dataset` is the quick runs' data.
fn verdicts(dataset: &Dataset, context: &Context) -> Result<Option<Table>> {
    let claims = Claims::of(&context.manifest)?;
    if claims.claims.is_empty() {
        return Ok(None);
    }
    let has_data = dataset.manifest.name == context.manifest.name;
    let test = has_data.then(|| TestSet::load(dataset)).transpose()?;
    let evidence = match &test {
        Some(test) => Evidence::gather(test, &context.store)?,
        None => Evidence::from_records(&context.manifest, &context.store)?,
    };
    let table = report::verdicts(&claims.assess(&evidence)?);
    Ok(Some(table.with_note(
        "These verdicts come from the full runs, not the quick ones. `evalatin claims` gives the evidence.",
    )))
}

fn beside_references(
    recipes: Vec<Recipe>,
    records: Vec<Record>,
    context: &Context,
) -> Result<Table> {
    let mut reruns = Vec::new();
    for (Recipe { name, .. }, record) in recipes.into_iter().zip(records) {
        // A variant that has no reference run is compared with the reference run of its base recipe.
        let recipe = name.split('+').next().unwrap_or(&name);
        let mut reference = context.store.reference(&name)?.or(context.store.reference(recipe)?);
        if let Some(run) = &mut reference {
            run.name = run_name(&context.store, &run.name)?;
        }
        reruns.push(Rerun { name: run_name(&context.store, &name)?, record, reference });
    }
    Ok(report::reruns(&context.manifest, &reruns))
}
