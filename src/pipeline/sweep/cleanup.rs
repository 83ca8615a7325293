//! Deletes the models of finished trials from the cache. Those of Bacon's search would take 20 GB.

use std::collections::HashMap;

use super::trials::TrialPlan;
use crate::plan::{Place, StepId};
use crate::storage::FileError;

/// The steps that are to be deleted, each with the number of unfinished trials that need it.
#[derive(Debug, Default)]
pub(super) struct Cleanup(HashMap<StepId, usize>);

impl Cleanup {
    /// For a plan that has not run yet. A model that is already in the cache belongs to another
    /// run, and is kept.
    pub(super) fn new(plan: &TrialPlan) -> Self {
        let mut needed = HashMap::new();
        for trial in 0..plan.routes.len() {
            for step in own_steps(plan, trial) {
                *needed.entry(step).or_default() += 1;
            }
        }
        needed.retain(|&step, _| !plan.steps().is_done(step));
        Self(needed)
    }

    /// Deletes what only this trial still needed. Its result must have been stored.
    pub(super) fn finish(&mut self, plan: &TrialPlan, trial: usize) -> Result<(), FileError> {
        for step in own_steps(plan, trial) {
            let Some(unfinished) = self.0.get_mut(&step) else { continue };
            *unfinished -= 1;
            if *unfinished == 0 {
                plan.steps().delete(step)?;
            }
        }
        Ok(())
    }
}

/// The steps that hold a trial's models and predictions. Corpora and word vectors are not among them,
/// because other recipes share those.
fn own_steps(plan: &TrialPlan, trial: usize) -> Vec<StepId> {
    let end = plan.routes[trial].end;
    let mut steps = plan.steps().ancestry(end);
    steps.retain(|&step| {
        [end, plan.model(trial)].contains(&step)
            || plan.steps().nodes()[step].step.place() == Place::Worker
    });
    steps
}
