//! A combination of other systems' predictions. It has no steps of its own: it is made of its members'
//! finished runs, by [`pipeline`](crate::pipeline).

mod system;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

pub use self::system::Ensemble;
use super::{Design, Export, PlanError, Planner, Request, Route};
use crate::corpus::Task;
use crate::dataset::DataSettings;
use crate::submission::Modality;

/// All members' lists are in memory at once, some 20 MB each.
const MAX_MEMBERS: usize = 100;

/// The settings of a recipe that names other systems.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Combination {
    /// Which those are.
    pub ensemble: EnsembleSettings,
}

/// The settings of an [`Ensemble`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnsembleSettings {
    /// The names of its systems.
    pub members: Vec<String>,
    /// The most hypotheses that are stored for a word.
    #[serde(default = "as_in_the_paper")]
    pub n_best: NonZeroUsize,
}

fn as_in_the_paper() -> NonZeroUsize {
    const { NonZeroUsize::new(10).unwrap() }
}

impl Design for Combination {
    fn tasks(&self) -> Option<&[Task]> {
        None
    }

    /// It turns out open if a member is.
    fn modality(&self, data: &DataSettings) -> Modality {
        Modality::of(data)
    }

    /// Its members get it.
    fn takes_seed(&self) -> bool {
        true
    }

    fn fault(&self) -> Option<String> {
        let members = &self.ensemble.members;
        if members.is_empty() {
            Some("`ensemble.members` names no system".into())
        } else if members.len() > MAX_MEMBERS {
            Some(format!("`ensemble.members` is over the limit of {MAX_MEMBERS} systems"))
        } else {
            let has_twins = BTreeSet::from_iter(members).len() < members.len();
            has_twins.then(|| "`ensemble.members` names a system twice".into())
        }
    }

    fn plan(&self, _: &Request, _: &mut Planner) -> Result<Route, PlanError> {
        Err(PlanError::NotTrainable("an ensemble"))
    }

    fn export(&self) -> Option<&dyn Export> {
        None
    }
}
