//! Takes a recipe to an ONNX file.

use super::recipe_plan::{RecipePlan, blank_history};
use super::{RunError, Runner};
use crate::architecture::Goal;
use crate::onnx::{Card, Credit, Numbers, OnnxError, SHIPPED};
use crate::plan::History;
use crate::recipe::{Architecture, Recipe};
use crate::storage::At;

impl Runner<'_> {
    /// The bytes of a recipe's model file. The model is trained first if need be.
    pub fn export(
        &self,
        recipe: &Recipe,
        licence: Option<String>,
        numbers: Numbers,
    ) -> Result<Vec<u8>, RunError> {
        let architecture = &recipe.settings.architecture;
        if matches!(architecture, Architecture::Onnx(exported) if exported.onnx.model.is_none()) {
            return Ok(SHIPPED.ok_or(OnnxError::NotBuiltIn)?.to_vec());
        }
        let mut plan = RecipePlan::new(self.dataset);
        let route = plan.reach(recipe, Goal::Model)?;
        let exportable = architecture.design().export().zip(route.training);
        let (export, (model, set)) =
            exportable.ok_or_else(|| RunError::NotExportable(recipe.name.clone()))?;
        self.complete(&plan)?;

        let mut history = blank_history(recipe);
        plan.steps().describe(model, &mut history)?;
        let History { modality, training, provenance, .. } = history;
        let manifest = &self.dataset.manifest;
        let used = manifest.sources.iter().filter(|(name, _)| {
            **name == manifest.annotated || provenance.data.contains_key(*name)
        });
        let credits = used.map(|(_, source)| Credit {
            credit: source.credit.clone(),
            licence: source.licence.clone(),
        });
        let sources = credits.collect();
        let folder = &plan.steps().nodes()[model].folder;
        let contents = export.contents(folder, &plan.steps().input_folders(model), numbers)?;
        let card =
            Card { format: contents.format, licence, sources, modality, training, provenance };
        Ok(contents.into_file(&card, &set.fingerprint()).at(folder)?)
    }
}
