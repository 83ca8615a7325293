//! Picks the stored runs that stand for a paper's systems: those made as it describes, and no others.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Paper;
use super::evidence::{Evidence, Run};
use super::finding::Lacking;
use super::words::OfWords;
use crate::analysis::cautions::TRAINING;
use crate::analysis::seeds::{experiment, seed};
use crate::corpus::Task;
use crate::recipe::Recipe;
use crate::score::Spread;
use crate::submission::REFERENCE;

/// The evidence, as one paper's claims may use it.
pub(super) struct Selection<'a> {
    pub(super) evidence: &'a Evidence<'a>,
    /// Without a description of the paper, a system is the stored run of its name.
    pub(super) paper: Option<&'a Paper>,
}

/// A system's runs, one for each seed; or else why none counts.
type Found<'a> = Result<Vec<&'a Run>, String>;

impl<'a> Selection<'a> {
    /// The runs of a system, one for each seed. There is at least one.
    pub(super) fn runs(&self, system: &str) -> Result<Vec<&'a Run>, Lacking> {
        let runs = self.find(system)?.map_err(|why| self.needs(&[(why, vec![system])].into()))?;
        runs.iter().for_each(|run| run.is_used.set(true));
        Ok(runs)
    }

    /// As [`runs`](Self::runs), but without marking them as used. It is empty if none counts.
    pub(super) fn likely_runs(&self, system: &str) -> Vec<&'a Run> {
        self.find(system).ok().and_then(Result::ok).unwrap_or_default()
    }

    /// Says which of these systems have no run that counts, and why. None if all have one.
    pub(super) fn missing(&self, systems: &[&str]) -> Result<Option<Lacking>, Lacking> {
        let mut by_cause = BTreeMap::<_, Vec<_>>::new();
        for &system in systems {
            if let Err(why) = self.find(system)? {
                by_cause.entry(why).or_default().push(system);
            }
        }
        Ok((!by_cause.is_empty()).then(|| self.needs(&by_cause)))
    }

    /// A system's accuracy over its seeds.
    pub(super) fn accuracy(&self, system: &str, on: &str, task: Task) -> Result<Spread, Lacking> {
        let lacking = || Lacking::because(format!("{system} has no {task} figure on {on}"));
        let mut figures = Vec::new();
        for run in self.runs(system)? {
            let figure = self.evidence.scorecard(run)?.on(self.evidence.manifest, on, task);
            figures.push(figure.ok_or_else(lacking)?);
        }
        Spread::of(&figures).ok_or_else(lacking)
    }

    /// A measure of a system's words under each of its seeds. There is at least one. Runs that cannot
    /// give it are left out, as runs without lists are from top-3 accuracy.
    pub(super) fn over_seeds(&self, system: &str, measure: &OfWords) -> Result<Vec<f64>, Lacking> {
        let OfWords { on, task, ref compute } = *measure;
        let test = self.evidence.data()?.test;
        let scope = test.scope(on)?;
        let mut figures = Vec::new();
        let mut cause = format!("has no {task} figure on {on}");
        for run in self.runs(system)? {
            let output = self.evidence.kept_output(run)?;
            if output.covers(&scope, task) {
                match compute(output.words(test, &scope, task).collect()) {
                    Ok(figure) => figures.push(figure),
                    Err(why) => cause = why,
                }
            }
        }
        if figures.is_empty() {
            Err(Lacking::because(format!("{system} {cause}")))
        } else {
            Ok(figures)
        }
    }

    /// Says which systems lack a run, and for a rebuilt paper why the stored ones do not count.
    fn needs(&self, by_cause: &BTreeMap<String, Vec<&str>>) -> Lacking {
        let systems: Vec<_> = by_cause.values().flatten().copied().collect();
        let lacking = Lacking::because(format!("needs a run of {}", systems.join(", ")));
        if self.paper.is_none() {
            return lacking;
        }
        let causes =
            by_cause.iter().map(|(why, systems)| format!("for {}, {why}", systems.join(", ")));
        causes.fold(lacking, Lacking::with_detail)
    }

    fn find(&self, system: &str) -> Result<Found<'a>, Lacking> {
        let named = self.evidence.runs.iter().find(|run| run.submission.name == system);
        let absent = || "none is stored".to_owned();
        let Some(recipe) = self.paper.and_then(|paper| paper.recipe(system)) else {
            return Ok(named.map(|run| vec![run]).ok_or_else(absent));
        };
        let described = experiment(&recipe.settings.to_json());
        let mut why = named.map_or_else(absent, |run| difference(&run.experiment, &described));
        let mut runs = Vec::<&Run>::new();
        // Of two runs with one seed, that of the system's own name counts, as it does in the tables.
        let others = self.evidence.runs.iter().filter(|run| run.submission.name != system);
        for run in named.into_iter().chain(others).filter(|run| run.experiment == described) {
            if runs.iter().any(|kept| seed(kept.record()) == seed(run.record())) {
                continue;
            }
            match self.fault(run, recipe)? {
                Some(fault) => why = fault.to_owned(),
                None => runs.push(run),
            }
        }
        Ok(if runs.is_empty() { Err(why) } else { Ok(runs) })
    }

    /// What keeps a run with the right settings from counting, if anything.
    fn fault(&self, run: &Run, recipe: &Recipe) -> Result<Option<&'static str>, Lacking> {
        if recipe.members().is_empty() {
            // Runs of different training code are no repetitions of one experiment.
            let revision = |run: &Run| run.record().provenance.training_revision();
            let supersedes =
                |other: &Run| other.experiment == run.experiment && revision(other) > revision(run);
            if self.evidence.runs.iter().any(supersedes) {
                return Ok(Some("another run comes from later training code"));
            }
            let trained_on = run.record().provenance.data.get(TRAINING);
            let is_own_data = trained_on == Some(&self.evidence.training_digest);
            return Ok((!is_own_data).then_some("the stored run has other training data"));
        }
        let other_members = Some("the stored run has other members");
        let mut candidates = Vec::new();
        for member in recipe.members() {
            // No ensemble can be run of ensembles, and following one could lead in a circle.
            let member = self.paper.and_then(|paper| paper.recipe(member));
            let Some(member) = member.filter(|recipe| recipe.members().is_empty()) else {
                return Ok(other_members);
            };
            let described = experiment(&member.settings.to_json());
            // An ensemble under another seed is made of its members under that seed. Ensembles that
            // shared a member would vary too little.
            let own_seed = seed(run.record()).filter(|&seed| seed != recipe.settings.seed);
            let wanted_seed = own_seed.unwrap_or(member.settings.seed);
            let mut runs = Vec::new();
            for candidate in &self.evidence.runs {
                if seed(candidate.record()) == Some(wanted_seed)
                    && candidate.experiment == described
                    && self.fault(candidate, member)?.is_none()
                {
                    runs.push(candidate);
                }
            }
            candidates.push(runs);
        }
        for runs in candidates {
            if !self.holds_one_of(run, &runs)? {
                return Ok(other_members);
            }
        }
        Ok(None)
    }

    fn holds_one_of(&self, ensemble: &Run, runs: &[&Run]) -> Result<bool, Lacking> {
        let members = &ensemble.record().provenance.members;
        // Digests are slow, and need the texts. The references need none, because a test rebuilds
        // each reference ensemble from its members.
        let is_reference_member = |run: &&Run| {
            run.is_reference
                && members.contains_key(run.submission.name.trim_end_matches(REFERENCE))
        };
        let are_references = ensemble.is_reference && runs.iter().any(is_reference_member);
        if are_references || self.evidence.data().is_err() {
            return Ok(are_references);
        }
        for run in runs {
            let digest = self.evidence.digest(run)?;
            if members.values().any(|member| member == digest) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Names the top-level settings in which a stored run departs from a recipe.
fn difference(stored: &Value, described: &Value) -> String {
    if stored["architecture"] != described["architecture"] {
        return "the stored run is of another system".to_owned();
    }
    let keys =
        [stored, described].into_iter().filter_map(Value::as_object).flat_map(|all| all.keys());
    let keys: BTreeSet<_> = keys.filter(|&key| stored[key] != described[key]).cloned().collect();
    format!("the stored run has other settings of {}", Vec::from_iter(keys).join(" and "))
}
