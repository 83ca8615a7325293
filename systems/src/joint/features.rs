//! Chooses a word's features, given its context and, unless they are borrowed, its lemma and tag.

use evalatin::architecture::joint::{JointNetwork, TAGS};
use evalatin::architecture::network::Rows;
use tch::{Kind, Tensor};

use super::tensors::{Inflections, Input, Output};
use crate::nn::{Linear, Mode, Parameters, upload};

/// Embeddings start within ±1/√ of this, so that the sum of a word's eight is about as large as its facts.
pub(super) const EMBEDDING_FAN: i64 = 25;

#[derive(Debug)]
pub(super) struct FeatureLayers {
    /// Adds to a candidate's evidence, so that a word's neighbours see what case it could have.
    inflections: Linear,
    context: Linear,
    /// Borrowed features do without, since the lemma and the tag depend on the conventions.
    of_cell: Option<CellLayers>,
    query: Linear,
    /// A bundle's row is the sum of its atoms' rows, and one of its own.
    atoms: Tensor,
    bundles: Tensor,
    memberships: Tensor,
}

/// What a query takes from a word's lemma and tag.
#[derive(Debug)]
struct CellLayers {
    lexical: Linear,
    tags: Tensor,
}

impl FeatureLayers {
    pub(super) fn new(
        parameters: &mut Parameters,
        prefix: &str,
        settings: &JointNetwork,
        memberships: &Rows<f32>,
        are_borrowed: bool,
    ) -> Self {
        let name = |part: &str| format!("{prefix}.{part}");
        let narrow = settings.embeddings.get() as i64;
        let hidden = settings.hidden.get() as i64;
        let atoms = memberships.width as i64;
        let bundles = memberships.count() as i64;
        Self {
            inflections: Linear::new(parameters, &name("inflections"), 2 * atoms, narrow),
            context: Linear::new(parameters, &name("context"), 2 * hidden, hidden),
            of_cell: (!are_borrowed).then(|| CellLayers {
                lexical: Linear::new(parameters, &name("lexical"), narrow + 2 * atoms, hidden),
                tags: parameters.uniform(&name("tags"), &[TAGS as i64, hidden], EMBEDDING_FAN),
            }),
            query: Linear::new(parameters, &name("query"), hidden, narrow),
            atoms: parameters.uniform(&name("atoms"), &[atoms, narrow], EMBEDDING_FAN),
            bundles: parameters.uniform(&name("bundles"), &[bundles, narrow], bundles),
            memberships: upload(&memberships.values, parameters.device).view([bundles, atoms]),
        }
    }

    /// `[candidates, narrow]`
    pub(super) fn evidence(&self, inflections: &Inflections, mode: Mode) -> Tensor {
        self.inflections.forward(&inflections.facts, mode).index_select(0, &inflections.rows)
    }

    /// `[choices, narrow]`, for choices that are each a word of the batch and one of its cells.
    pub(super) fn queries(
        &self,
        input: &Input,
        output: &Output,
        [words, cells]: [&Tensor; 2],
        mode: Mode,
    ) -> Tensor {
        let of_context = self.context.forward(&output.states.index_select(0, words), mode);
        let Some(CellLayers { lexical, tags }) = &self.of_cell else {
            return self.query.forward(&of_context.relu(), mode);
        };
        let inflections = input.inflections.as_ref().expect("the lexicon has features");
        let slots = cells.divide_scalar_mode(TAGS as i64, "floor");
        let forms = input.forms.index_select(0, words);
        let chosen = input.slots.index(&[Some(forms), Some(slots)]);
        let parts = [
            output.candidates.index_select(0, &chosen),
            inflections.facts.index_select(0, &inflections.rows.index_select(0, &chosen)),
        ];
        let hidden = lexical.forward(&Tensor::cat(&parts, 1), mode)
            + of_context
            + tags.index_select(0, &cells.remainder(TAGS as i64));
        self.query.forward(&hidden.relu(), mode)
    }

    /// Whether a query depends on the word's cell.
    pub(super) fn needs_cells(&self) -> bool {
        self.of_cell.is_some()
    }

    /// `[bundles, narrow]`
    fn table(&self) -> Tensor {
        self.bundles.addmm(&self.memberships, &self.atoms)
    }

    /// The table for decoding. For borrowed features the atoms' rows follow, from which the decoder
    /// scores a bundle that no training word had.
    pub(super) fn decoding_table(&self) -> Tensor {
        if self.needs_cells() {
            self.table()
        } else {
            Tensor::cat(&[&self.table(), &self.atoms], 0)
        }
    }

    /// The log-probability of each bundle: `[choices, bundles]`.
    pub(super) fn log_probabilities(&self, queries: &Tensor, mode: Mode) -> Tensor {
        mode.linear(queries, &self.table(), None).log_softmax(1, Kind::Float)
    }
}
