//! Claims about a cross-validated search over settings, which only a stored sweep can answer.

use serde::Deserialize;
use serde_json::json;

use super::Verdict;
use super::finding::{Lacking, Outcome};
use super::region::Region;
use super::selection::Selection;
use crate::analysis::cautions::TRAINING;
use crate::analysis::seeds::experiment;
use crate::corpus::Upos;
use crate::recipe::Recipe;
use crate::submission::SweepRecord;

/// The figure is the best setting's accuracy, unless one of the last three fields names another.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    published: f64,
    #[serde(default)]
    within: f64,
    /// The name of the stored sweep that gives the figure, until the paper's own search is stored.
    sweep: Option<String>,
    /// The key whose correlation with accuracy is meant.
    correlation: Option<String>,
    /// The gold and the given tag, whose share of the best setting's errors is meant.
    confusion: Option<[Upos; 2]>,
    /// Whether the claim is that every trial's top-3 accuracy is above the published figure.
    #[serde(default)]
    lowest_top_3: bool,
}

impl Search {
    pub(super) fn region(&self) -> Region {
        match self.lowest_top_3 {
            true => Region::Above(self.published),
            false => Region::About(self.published, self.within),
        }
    }

    /// Whether it names more than one figure.
    pub(super) fn is_ambiguous(&self) -> bool {
        let named = [self.correlation.is_some(), self.confusion.is_some(), self.lowest_top_3];
        named.into_iter().filter(|&is_named| is_named).count() > 1
    }

    /// The stored sweep that it is judged on. Until the paper's search is complete that is the claim's
    /// own sweep, or else what there is of the paper's.
    pub(super) fn sweep(&self, selection: &Selection) -> Result<Option<SweepRecord>, Lacking> {
        let find = |name: Option<&str>| name.map(|name| selection.evidence.store.find_sweep(name));
        let described = described(selection);
        let of_paper = find(described.map(|recipe| &*recipe.name)).transpose()?.flatten();
        if of_paper.as_ref().is_some_and(|sweep| counts(sweep, selection)) {
            return Ok(of_paper);
        }
        Ok(find(self.sweep.as_deref()).transpose()?.flatten().or(of_paper))
    }

    pub(super) fn judge(&self, selection: &Selection) -> Result<Outcome, Lacking> {
        let needed = described(selection).map(|recipe| &recipe.name).or(self.sweep.as_ref());
        let needed = needed.ok_or_else(|| Lacking::because("the claim names no sweep"))?;
        let lacking = Lacking::because(format!("needs all trials of the sweep {needed}"));
        let Some(sweep) = self.sweep(selection)? else { return Err(lacking) };
        let decimals = if self.correlation.is_some() { 3 } else { 2 };
        let size = sweep.size();
        match (self.figure(&sweep), counts(&sweep, selection)) {
            (Some(figure), true) => {
                let verdict = Verdict::holds_if(self.region().contains(figure));
                Ok(Outcome::new(verdict, format!("{figure:.decimals$} (from {size})")))
            }
            (Some(figure), false) => {
                let name = &sweep.name;
                Err(lacking.with_detail(format!("{name} gives {figure:.decimals$} (from {size})")))
            }
            (None, true) => {
                Err(Lacking::because(format!("{} does not give this figure", sweep.name)))
            }
            (None, false) => Err(lacking),
        }
    }

    fn figure(&self, sweep: &SweepRecord) -> Option<f64> {
        if let Some(key) = &self.correlation {
            sweep.correlation(key)
        } else if let Some([gold, given]) = self.confusion {
            sweep.share_of_confusion(gold, given)
        } else if self.lowest_top_3 {
            sweep.lowest_top_3()
        } else {
            Some(sweep.best()?.accuracy.mean)
        }
    }
}

/// The recipe of the paper's search.
fn described<'a>(selection: &Selection<'a>) -> Option<&'a Recipe> {
    selection.paper?.search_recipe()
}

/// Whether a sweep can decide a claim: it is complete, and for a rebuilt paper it ran all that the
/// paper's recipe describes, on the manifest's own training data.
fn counts(sweep: &SweepRecord, selection: &Selection) -> bool {
    let design = &sweep.design;
    let is_of = |recipe: &Recipe| {
        experiment(&design.settings) == experiment(&recipe.settings.to_json())
            && json!(design.grid) == json!(recipe.sweep.grid)
            && design.folds == recipe.sweep.all_folds()
            && design.screen >= recipe.sweep.screened_folds()
            && sweep.data.get(TRAINING) == Some(&selection.evidence.training_digest)
    };
    sweep.is_complete() && (selection.paper.is_none() || described(selection).is_some_and(is_of))
}
