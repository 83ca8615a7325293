//! Finds the members of an ensemble, and combines their results.

use std::num::NonZeroUsize;
use std::time::Instant;

use super::MemberError;
use super::outcome::Outcome;
use crate::architecture::ensemble::Ensemble;
use crate::corpus::BlindText;
use crate::plan::History;
use crate::recipe::Recipe;
use crate::storage::Digest;
use crate::submission::{Modality, Parses, Predictions, StepRecord, Store};
use crate::system::{Stored, System, predict};

/// Where an ensemble member's n-best lists come from.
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
) -> Result<Vec<Member>, MemberError> {
    let names: Vec<_> =
        ensemble.members().iter().map(|name| ensemble.stored_member(name)).collect();
    let mut members = Vec::new();
    for (index, (member, name)) in ensemble.members().iter().zip(&names).enumerate() {
        if let Some(twin) = names[..index].iter().position(|earlier| earlier == name) {
            return Err(MemberError::Twins(ensemble.members()[twin].clone(), member.clone()));
        }
        // A variant of the member's recipe from `--set` also counts, unless it is another member
        // or has another seed.
        let is_changed = |other: &Recipe| {
            other.is_variant_of(member)
                && !names.contains(&other.name)
                && seed_in(&other.name) == seed_in(name)
        };
        let exact = recipes.iter().position(|other| other.name == *name);
        members.push(match exact.or_else(|| recipes.iter().position(is_changed)) {
            Some(position) if recipes[position].members().is_empty() => Member::Running(position),
            Some(_) => return Err(MemberError::Nested(member.clone())),
            None => {
                let stored = store.map(|store| store.find(name)).transpose()?.flatten();
                let stored = stored.ok_or_else(|| MemberError::Missing(name.clone()))?;
                let draws = vec![stored.predictions_for(0, texts)?];
                Member::Stored(Box::new(Outcome {
                    // An ensemble votes on labels alone.
                    parses: Parses::default(),
                    name: stored.name,
                    record: stored.record,
                    draws,
                }))
            }
        });
    }
    Ok(members)
}

/// The part of a run's name that gives its seed, unless it has the recipe's own.
fn seed_in(name: &str) -> Option<&str> {
    name.split('+').find(|change| change.starts_with("seed="))
}

/// Combines the members' predictions for each text, and records their provenance in `history`.
/// Of a member with several draws, only the first is used.
pub(super) fn combine(
    members: &[&Outcome],
    texts: &[BlindText],
    n_best: NonZeroUsize,
    history: &mut History,
) -> Result<Vec<Predictions>, MemberError> {
    let started = Instant::now();
    let provenance = &mut history.provenance;
    let mut trained_here = None;
    for (index, member) in members.iter().enumerate() {
        let Outcome { name, record, draws, .. } = member;
        let is_twin = |other: &&&Outcome| {
            other.record.provenance.settings == record.provenance.settings && other.draws == *draws
        };
        if let Some(twin) = members[..index].iter().find(is_twin) {
            return Err(MemberError::Twins(twin.name.clone(), name.clone()));
        }
        // Members must share their training set, except exported models, which may be of another task.
        let data = &record.provenance.data;
        if let Some(digest) = data.get("training").filter(|_| !data.contains_key("model")) {
            let (first, of_first) = *trained_here.get_or_insert((name, digest));
            if digest != of_first {
                return Err(MemberError::MixedTraining(first.clone(), name.clone()));
            }
            provenance.data.insert("training".to_owned(), digest.clone());
        }
        if record.modality == Modality::Open {
            history.modality = Modality::Open;
        }
        let cautions = record.provenance.cautions.iter();
        provenance
            .cautions
            .extend(cautions.map(|caution| format!("in its member {name}, {caution}")));
        add_new(&mut provenance.removed, &record.provenance.removed);
        add_new(&mut provenance.unchecked, &record.provenance.unchecked);
        add_new(&mut provenance.overlap, &record.provenance.overlap);
        provenance.members.insert(name.clone(), Digest::of_json(&draws[0]));
    }

    let replays = members.iter().map(|Outcome { name, record, draws, .. }| {
        let stored = Stored { tasks: record.tasks(), texts, predictions: &draws[0] };
        (name.clone(), Box::new(stored) as Box<dyn System>)
    });
    let mut ensemble = Ensemble { members: replays.collect() };
    let draw = texts.iter().map(|text| predict(&mut ensemble, text, n_best));
    let draw = draw.collect::<Result<_, _>>()?;
    provenance.steps.push(StepRecord::of("ensemble", started.elapsed().as_secs_f64()));
    Ok(draw)
}

/// Appends the items that are not yet in `all`. Members mostly have the same training data, so the
/// leak guard reports the same findings for each.
fn add_new<T: Clone + PartialEq>(all: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !all.contains(item) {
            all.push(item.clone());
        }
    }
}
