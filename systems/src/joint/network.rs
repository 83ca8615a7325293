//! The library's `joint/onnx.rs` writes the same network as a graph, so a change here needs one there.

use evalatin::architecture::joint::{CANDIDATES, CASINGS, JointNetwork, Shape, TAGS};
use evalatin::architecture::network::Rows;
use tch::{Kind, Tensor};

use super::features::{EMBEDDING_FAN, FeatureLayers};
use super::tensors::{Input, Output};
use crate::nn::{BiLstm, Linear, Mode, Parameters};

#[derive(Debug)]
pub(super) struct Member {
    symbols: Tensor,
    styles: Tensor,
    facts: Linear,
    paradigm: Linear,
    candidate: Linear,
    /// A candidate's weight in its form's summary, and its score with each tag.
    verdicts: Linear,
    form: Linear,
    context: Vec<BiLstm>,
    head: Linear,
    /// A word's score for each tag, and what it looks for in a candidate.
    choice: Linear,
    pub(super) features: Option<FeatureLayers>,
    conventions: Option<ConventionLayers>,
    dropout: f64,
}

/// Where features are borrowed, a word's corpus enters only here, after the BiLSTM. It can then change
/// the lemma and the tag, but not the scores of the features.
#[derive(Debug)]
struct ConventionLayers {
    /// Each corpus's bias for the head.
    head: Tensor,
    /// A candidate's score with each tag, where the corpora disagree.
    verdicts: Linear,
    /// How much of those scores each corpus takes.
    gates: Tensor,
}

impl ConventionLayers {
    fn new(
        parameters: &mut Parameters,
        prefix: &str,
        settings: &JointNetwork,
        shape: Shape,
    ) -> Self {
        let name = |part: &str| format!("{prefix}.{part}");
        let corpora = (shape.styles / CASINGS) as i64;
        let narrow = settings.embeddings.get() as i64;
        let hidden = settings.hidden.get() as i64;
        Self {
            head: parameters.uniform(&name("head"), &[corpora, hidden], 1),
            verdicts: Linear::new(parameters, &name("verdicts"), narrow, TAGS as i64),
            gates: parameters.uniform(&name("gates"), &[corpora, TAGS as i64], 1),
        }
    }
}

impl Member {
    pub(super) fn new(
        parameters: &mut Parameters,
        member: usize,
        settings: &JointNetwork,
        shape: Shape,
        memberships: Option<&Rows<f32>>,
    ) -> Self {
        let name = |part: &str| format!("{member}.{part}");
        let narrow = settings.embeddings.get();
        let hidden = settings.hidden.get();
        let wide = 2 * hidden;
        let layer = |index| {
            let sizes = [wide as i64, hidden as i64];
            BiLstm::new(parameters, &name(&format!("context{index}")), sizes, 1, 0.0)
        };
        let context = (0..settings.layers.get()).map(layer).collect();
        let shown_styles = if shape.borrows_features { CASINGS } else { shape.styles };
        let [symbols, styles] =
            [("symbols", shape.symbols, narrow), ("styles", shown_styles, wide)].map(
                |(part, rows, width)| {
                    parameters.uniform(&name(part), &[rows as i64, width as i64], EMBEDDING_FAN)
                },
            );
        let mut linear = |part, input: usize, output: usize| {
            Linear::new(parameters, &name(part), input as i64, output as i64)
        };
        Self {
            symbols,
            styles,
            facts: linear("facts", shape.candidate_facts, narrow),
            paradigm: linear("paradigm", shape.endings, narrow),
            candidate: linear("candidate", narrow, narrow),
            verdicts: linear("verdicts", narrow, 1 + TAGS),
            form: linear("form", 2 * narrow + TAGS + shape.form_facts, wide),
            context,
            head: linear("head", wide, hidden),
            choice: linear("choice", hidden, TAGS + narrow),
            features: memberships.map(|it| {
                FeatureLayers::new(
                    parameters,
                    &name("features"),
                    settings,
                    it,
                    shape.borrows_features,
                )
            }),
            conventions: shape
                .borrows_features
                .then(|| ConventionLayers::new(parameters, &name("conventions"), settings, shape)),
            dropout: settings.dropout.get(),
        }
    }

    pub(super) fn forward(&self, input: &Input, mode: Mode) -> Output {
        let dropout = |values: &Tensor| mode.dropout(values, self.dropout);
        let slots = CANDIDATES as i64;
        let tags = TAGS as i64;
        let embedded = |symbols: &Tensor| {
            gathered(&self.symbols, symbols).sum_dim_intlist(1, false, Kind::Float)
        };

        let mut evidence = embedded(&input.candidate_symbols)
            + self.facts.forward(&input.candidate_facts, mode)
            + self.paradigm.forward(&input.paradigms, mode).index_select(0, &input.stems);
        if let Some((layers, inflections)) = self.features.as_ref().zip(input.inflections.as_ref())
        {
            evidence += layers.evidence(inflections, mode);
        }
        let candidates = self.candidate.forward(&evidence.relu(), mode).relu(); // [candidates, narrow]
        let verdicts = gathered(&self.verdicts.forward(&candidates, mode), &input.slots)
            + input.padding.unsqueeze(2);
        let in_slots = gathered(&candidates, &input.slots); // [forms, slots, narrow]
        let weights = verdicts.narrow(2, 0, 1);
        let priors = verdicts.narrow(2, 1, tags);

        // The neighbours of a word get to see what it could be.
        let summary = weights.transpose(1, 2).softmax(2, Kind::Float).bmm(&in_slots).squeeze_dim(1);
        let likely_tags = priors
            .reshape([-1, slots * tags])
            .softmax(1, Kind::Float)
            .view([-1, slots, tags])
            .sum_dim_intlist(1, false, Kind::Float);
        let parts =
            [embedded(&input.form_symbols), summary, likely_tags, input.form_facts.shallow_clone()];
        let forms =
            self.form.forward(&mode.dropout(&Tensor::cat(&parts, 1), self.dropout / 2.0), mode);

        let of_words = |of_forms: &Tensor| of_forms.index_select(0, &input.forms);
        let styles = match self.conventions {
            Some(_) => input.styles.remainder(CASINGS as i64),
            None => input.styles.shallow_clone(),
        };
        let mut states = (of_words(&forms) + self.styles.index_select(0, &styles)).relu(); // [words, wide]
        for layer in &self.context {
            states = layer.forward(&dropout(&states), &input.sentences, mode) + states;
        }
        let states = dropout(&states);
        let mut head = self.head.forward(&states, mode);
        let mut priors = of_words(&priors);
        if let Some(layers) = &self.conventions {
            let corpora = input.styles.divide_scalar_mode(CASINGS as i64, "floor");
            head = &head + layers.head.index_select(0, &corpora);
            let verdicts = layers.verdicts.forward(&candidates, mode);
            let gates = layers.gates.index_select(0, &corpora).unsqueeze(1);
            priors = &priors + gathered(&verdicts, &of_words(&input.slots)) * gates;
        }
        let choice = self.choice.forward(&head.relu(), mode);
        let of_tags = choice.narrow(1, 0, tags);
        let wanted = choice.slice(1, tags, None, 1);
        let of_candidates =
            (of_words(&in_slots) * wanted.unsqueeze(1)).sum_dim_intlist(2, true, Kind::Float);
        let scores = priors + of_candidates + of_tags.unsqueeze(1);
        let log_probabilities =
            scores.view([-1, slots * tags]).log_softmax(1, Kind::Float).view([-1, slots, tags]);
        Output { log_probabilities, states, candidates }
    }
}

/// From `[any, width]` and the indices `[rows, columns]` to `[rows, columns, width]`.
fn gathered(table: &Tensor, indices: &Tensor) -> Tensor {
    table.index_select(0, &indices.view(-1)).view([indices.size()[0], indices.size()[1], -1])
}
