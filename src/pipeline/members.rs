//! Finds the members of an ensemble, and combines their results.

use std::num::NonZeroUsize;
use std::time::Instant;

use super::RunError;
use super::outcome::Outcome;
use crate::corpus::{BlindText, Task};
use crate::recipe::{EnsembleSettings, Recipe};
use crate::storage::Digest;
use crate::submission::{Modality, Predictions, StepRecord, Store};
use crate::system::{Ensemble, System, SystemError, predict};

/// Where a member's lists come from.
pub(super) enum Member {
    /// The recipe at this position of the same run.
    Running(usize),
    Stored(Box<Outcome>),
}

impl Member {
    pub(super) fn running(&self) -> Option<usize> {
        if let Self::Running(position) = self { Some(*position) } else { None }
    }
}

/// For each member, the recipe of that name among `recipes`, or else its stored run.
pub(super) fn find(
    ensemble: &Recipe,
    recipes: &[Recipe],
    store: Option<&Store>,
    texts: &[BlindText],
) -> Result<Vec<Member>, RunError> {
    let find = |member: &String| {
        let recipe = ensemble.name.clone();
        if let Some(position) = recipes.iter().position(|other| other.is_variant_of(member)) {
            if !recipes[position].members().is_empty() {
                return Err(RunError::NestedEnsemble { recipe, member: member.clone() });
            }
            return Ok(Member::Running(position));
        }
        let member = ensemble.stored_member(member);
        let Some(stored) = store.map(|store| store.find(&member)).transpose()?.flatten() else {
            return Err(RunError::NoMember { recipe, member });
        };
        let draws = vec![stored.predictions_for(0, texts)?];
        Ok(Member::Stored(Box::new(Outcome { name: stored.name, record: stored.record, draws })))
    };
    ensemble.members().iter().map(find).collect()
}

/// The ensemble of the first draws of `members`. `score` makes an outcome of its predictions.
pub(super) fn combine(
    settings: &EnsembleSettings,
    members: &[&Outcome],
    texts: &[BlindText],
    score: impl FnOnce(Vec<Vec<Predictions>>) -> Result<Outcome, RunError>,
) -> Result<Outcome, RunError> {
    let started = Instant::now();
    let replay = |&outcome: &_| Box::new(Replay { outcome, texts }) as Box<dyn System>;
    let names = members.iter().map(|member| member.name.clone());
    let mut ensemble = Ensemble { members: names.zip(members.iter().map(replay)).collect() };
    let draw = texts.iter().map(|text| predict(&mut ensemble, text, settings.n_best));
    let draws = vec![draw.collect::<Result<_, _>>()?];
    let step = StepRecord {
        step: "ensemble".into(),
        commit: crate::COMMIT.into(),
        device: "cpu".into(),
        seconds: (started.elapsed().as_secs_f64() * 10.0).round() / 10.0,
        ..StepRecord::default()
    };

    let mut outcome = score(draws)?;
    let record = &mut outcome.record;
    record.provenance.steps.push(step);
    for member in members {
        if member.record.modality == Modality::Open {
            record.modality = Modality::Open;
        }
        record.provenance.members.insert(member.name.clone(), Digest::of_json(&member.draws[0]));
    }
    Ok(outcome)
}

/// A member's finished predictions, as a system.
struct Replay<'a> {
    outcome: &'a Outcome,
    texts: &'a [BlindText],
}

impl System for Replay<'_> {
    fn tasks(&self) -> Vec<Task> {
        self.outcome.record.tasks()
    }

    fn predict(&mut self, text: &BlindText, n: NonZeroUsize) -> Result<Predictions, SystemError> {
        let position = self.texts.iter().position(|known| known == text);
        Ok(self.outcome.draws[0][position.expect("it is a test text")].clone().truncated(n))
    }
}
