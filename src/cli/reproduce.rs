use crate::analysis::claims::{Assessment, Claims, Evidence};
use crate::analysis::{NamedRecord, TestSet, run_name};
use crate::dataset::Fraction;
use crate::dataset::{Dataset, Manifest};
use crate::pipeline::{RunError, Runner, Slurm};
use crate::recipe::{Override, Recipe};
use crate::report::{self, OutputFormat, Rerun, Results, Table, merge_notes};
use crate::submission::{Modality, Record};
use clap::Args;
use indexmap::IndexSet;

use super::context::terminal;
use super::metric_options::BrokenTreesOption;
use super::slurm_options::SlurmOptions;
use super::training_options::TrainingOptions;
use super::{Context, Result, choices};

/// What a new user is told after the first run.
const NEXT_STEPS: &str = "
Next: evalatin table           the scores of the stored full runs
      evalatin reproduce sdc   train one system in full
";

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
        let is_for_people = !matches!(self.format, OutputFormat::Csv | OutputFormat::Json);
        // The last table has different columns, so CSV, which has a single header, leaves it out.
        let has_closing_table = self.format != OutputFormat::Csv;
        let names = Vec::from_iter(recipes.iter().map(|recipe| without_quick(&recipe.name)));
        let full_runs = || -> Result<Results> {
            let all = context.stored_results()?;
            Ok(if self.systems.is_empty() { all } else { all.only(&names)? })
        };
        let mut tables = Vec::new();
        let mut assessment = None;
        if self.options.quick {
            let mut runs = self.quick(recipes, &mut dataset, slurm.as_ref(), context)?;
            let manifest = &dataset.manifest;
            let title = format!("Quick runs on {}: not comparable to full runs", manifest.title);
            if is_for_people {
                runs.iter_mut().for_each(|(name, _)| *name = without_quick(name));
            }
            let quick = Results::new(manifest, manifest.gold_digest()?, runs)?;
            let full = full_runs()?;
            if !is_for_people {
                tables.push(quick.overview_without_published(&title));
                tables.push(full.overview(&full.title()));
            } else {
                tables.push(quick.brief(&title));
                // The full runs of all systems would fill a screen, and `evalatin table` has them.
                tables.extend((!self.systems.is_empty()).then(|| full.brief(&full.title())));
            }
            if has_closing_table && self.systems.is_empty() {
                assessment = assess_claims(&dataset, context)?;
            }
        } else {
            let store = match self.replace_reference {
                true => context.store.clone().replacing_references(),
                false => context.store.clone(),
            };
            let runner = Runner { slurm: slurm.as_ref(), ..self.options.runner(&dataset) };
            let records = runner.reproduce(&recipes, Some(&store))?;
            let full = full_runs()?;
            tables.push(full.overview(&full.title()));
            if has_closing_table {
                tables.push(beside_references(recipes, records, context)?);
            }
        }
        tables.retain(|table| !table.rows.is_empty());
        self.print(tables, assessment, context)?;
        // A system that was asked for by name and did not run is a failure.
        if !self.systems.is_empty() && !unable.is_empty() {
            return Err(unable.join("\n").into());
        }
        unable.iter().for_each(|reason| context.note(format!("not run: {reason}")));
        Ok(())
    }

    /// Prints the tables, and then the verdicts on the papers, if there are any.
    fn print(
        &self,
        mut tables: Vec<Table>,
        verdicts: Option<Assessment>,
        context: &Context,
    ) -> Result {
        let Some(verdicts) = verdicts else { return context.print_tables(&tables, self.format) };
        if self.format != OutputFormat::Table {
            tables.push(report::verdicts(&verdicts).with_note(
                "These verdicts come from the full runs, not the quick ones. `evalatin claims` gives the evidence.",
            ));
            return context.print_tables(&tables, self.format);
        }
        context.print_tables(&tables, self.format)?;
        context.print(&format!("\n{}", report::brief_verdicts(&verdicts, terminal())))?;
        // The commands that it suggests are those of the default task.
        if context.manifest.name == Manifest::EVALATIN_2020 && !context.is_quiet() {
            context.print(NEXT_STEPS)?;
        }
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

    /// Runs the recipes without storing them. Offline, `dataset` becomes the sample.
    fn quick(
        &self,
        mut recipes: Vec<Recipe>,
        dataset: &mut Dataset,
        slurm: Option<&Slurm>,
        context: &Context,
    ) -> Result<Vec<NamedRecord>> {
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
        Ok(recipes.into_iter().map(|recipe| recipe.name).zip(records).collect())
    }
}

/// A run's name without the mark of a quick run, which the table's title already gives.
fn without_quick(name: &str) -> String {
    Vec::from_iter(name.split('+').filter(|&part| part != "quick")).join("+")
}

/// The verdicts on the papers' claims, from the stored full runs. `dataset` is the quick runs' data.
fn assess_claims(dataset: &Dataset, context: &Context) -> Result<Option<Assessment>> {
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
    Ok(Some(claims.assess(&evidence)?))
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
