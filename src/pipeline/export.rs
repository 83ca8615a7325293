//! Takes a recipe to an ONNX file.

use super::plan::{Goal, Plan};
use super::reproduce::history;
use super::{RunError, Runner};
use crate::onnx::{Card, Credit, Numbers, SHIPPED, Source};
use crate::recipe::{Architecture, OnnxSettings, Recipe, Unseen};
use crate::storage::Format;
use crate::submission::Provenance;

impl Runner<'_> {
    /// The bytes of a recipe's model file. The model is trained first if need be.
    pub fn export(
        &self,
        recipe: &Recipe,
        licence: Option<String>,
        numbers: Numbers,
    ) -> Result<Vec<u8>, RunError> {
        if let Architecture::Onnx { onnx: OnnxSettings { model: None, .. } } =
            recipe.settings.architecture
        {
            return Ok(SHIPPED.to_vec());
        }
        let mut plan = Plan::new(self.dataset);
        let end = plan.reach(recipe, Goal::Model)?;
        let model = &plan.steps[end];
        let source = match &recipe.settings.architecture {
            Architecture::Joint(joint) => Source::Joint(&joint.network),
            Architecture::Bacon(bacon) if bacon.prediction.unseen == Unseen::Fasttext => {
                Source::Bacon(&bacon.network, &plan.steps[model.needs[0]].folder)
            }
            _ => return Err(RunError::NotExportable(recipe.name.clone())),
        };
        self.first_of(self.execute(&plan, &[], |_| Ok(()))?)?;

        let mut provenance = Provenance::of(&recipe.name, recipe.settings.to_json());
        let training = history(&plan, end, &mut provenance)?;
        let manifest = &self.dataset.manifest;
        let used = manifest.sources.iter().filter(|(name, _)| {
            **name == manifest.annotated || provenance.data.contains_key(*name)
        });
        let sources = used
            .map(|(_, source)| Credit {
                credit: source.credit.clone(),
                licence: source.licence.clone(),
            })
            .collect();
        let card = Card {
            format: Format,
            licence,
            sources,
            modality: recipe.settings.modality(),
            training,
            provenance,
        };
        Ok(source.export(&model.folder, &card, numbers)?)
    }
}
