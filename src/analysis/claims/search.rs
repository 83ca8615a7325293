//! Claims about a cross-validated search over settings, which only a stored sweep can answer.

use serde::Deserialize;
use serde_json::json;

use super::Verdict;
use super::finding::Lacking;
use super::selection::Selection;
use crate::analysis::cautions::TRAINING;
use crate::analysis::seeds::experiment;
use crate::recipe::Recipe;
use crate::submission::SweepRecord;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    pub(super) published: f64,
    /// The name of the stored sweep that gives the figure, until the paper's own search is stored.
    sweep: Option<String>,
    /// The key whose correlation with accuracy is meant. Without one, the best setting's accuracy is.
    correlation: Option<String>,
    #[serde(default)]
    pub(super) within: f64,
}

impl Search {
    pub(super) fn judge(&self, selection: &Selection) -> Result<(String, Verdict), Lacking> {
        let described = selection.paper.and_then(|paper| paper.search_recipe());
        let names: Vec<_> =
            described.map(|recipe| &recipe.name).into_iter().chain(&self.sweep).collect();
        let first = names.first().ok_or_else(|| Lacking::because("the claim names no sweep"))?;
        let mut lacking = format!("needs the sweep {first}");
        for name in &names {
            let Some(sweep) = selection.evidence.store.find_sweep(name)? else { continue };
            let Some((figure, found)) = self.figure(&sweep) else {
                lacking = format!("{name} does not give this figure");
                continue;
            };
            if selection.paper.is_none()
                || described.is_some_and(|recipe| is_sweep_of(recipe, &sweep, selection))
            {
                let is_close = (figure - self.published).abs() <= self.within;
                return Ok((found, Verdict::holds_if(is_close)));
            }
            lacking = format!("{found}, but {name} is not the paper's whole search");
            lacking.extend(described.map(|recipe| format!("; needs the sweep {}", recipe.name)));
        }
        Err(Lacking::because(lacking))
    }

    /// The figure, and how it is shown.
    fn figure(&self, sweep: &SweepRecord) -> Option<(f64, String)> {
        let figure = match &self.correlation {
            Some(key) => sweep.correlation(key)?,
            None => sweep.best()?.accuracy.mean,
        };
        let decimals = if self.correlation.is_some() { 3 } else { 2 };
        Some((figure, format!("{figure:.decimals$} (from {})", sweep.size())))
    }
}

/// Whether a sweep ran all that the recipe describes, on the manifest's own training data.
fn is_sweep_of(recipe: &Recipe, sweep: &SweepRecord, selection: &Selection) -> bool {
    let design = &sweep.design;
    experiment(&design.settings) == experiment(&recipe.settings.to_json())
        && json!(design.grid) == json!(recipe.sweep.grid)
        && design.folds == recipe.sweep.all_folds()
        && design.screen >= recipe.sweep.screened_folds()
        && sweep.data.get(TRAINING) == Some(&selection.evidence.training_digest)
        && sweep.standings().len() == design.grid.values().map(Vec::len).product::<usize>()
}
