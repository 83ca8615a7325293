//! Feeds the graph of an exported joint model, and reads its outputs.

use std::num::NonZeroUsize;

use super::encodings::{Encoded, Encodings};
use super::group::{Form, Group};
use super::labeller::BATCH_WORDS;
use super::onnx::{ENCODED_CANDIDATES, ENCODED_FORMS};
use super::{Batch, FeatureOutput, Labeller, Lexicon, Output};
use crate::corpus::{AllowedLemmas, BlindText, Conventions, Task};
use crate::onnx::{Feed, Front, OnnxError, SENTENCES, Session};
use crate::submission::Predictions;

/// The words of a batch whose forms are encoded only once. A large batch would then share no more
/// work, and a small one has less padding and fits the processor's cache.
const SMALL_BATCH_WORDS: usize = 400;

/// A joint model, less its graph.
#[derive(Debug)]
pub(crate) struct JointFront {
    labeller: Labeller,
    encodings: Encodings,
}

impl JointFront {
    pub(crate) fn new(lexicon: Lexicon) -> Self {
        Self { labeller: Labeller::new(lexicon), encodings: Encodings::default() }
    }

    fn run(&self, session: &mut Session, group: &Group) -> Result<Output, OnnxError> {
        let lexicon = &self.labeller.lexicon;
        let mut feed = match session.has_encoder() {
            true => {
                let encode = |forms: &[Form]| encode(session, Batch::of_forms(lexicon, forms));
                feed_of_encoded(self.encodings.get_all(&group.distinct, encode)?)
            }
            false => feed_of_forms(Batch::of_forms(lexicon, &group.distinct)),
        };
        SENTENCES.feed(&mut feed, &group.lengths);
        feed.vector("forms", group.forms.clone());
        feed.vector("styles", group.styles.clone());
        let has_cells = lexicon.morphology().is_some() && !lexicon.borrows_features();
        if has_cells {
            feed.vector("choices", vec![group.choices as i64]);
        }

        let outputs = session.run(feed)?;
        let features = lexicon.morphology().map(|_| {
            Ok::<_, OnnxError>(FeatureOutput {
                cells: if has_cells { outputs.get("cells")? } else { Vec::new() },
                queries: outputs.get("queries")?,
                table: outputs.get("table")?,
            })
        });
        Ok(Output { probabilities: outputs.probabilities()?, features: features.transpose()? })
    }
}

impl Front for JointFront {
    fn tasks(&self) -> &[Task] {
        self.labeller.lexicon.tasks()
    }

    fn conventions(&self) -> Conventions {
        self.labeller.lexicon.conventions()
    }

    fn is_name(&self, word: &str) -> Option<bool> {
        let attested = self.labeller.lexicon.word_counts.get(word);
        (attested.frequency > 0.0).then_some(attested.capitals >= 0.5)
    }

    fn reads_punctuation(&self) -> bool {
        self.labeller.lexicon.heeds_commas()
    }

    fn predict(
        &self,
        session: &mut Session,
        text: &BlindText,
        allowed: &AllowedLemmas,
        n_best: NonZeroUsize,
        conventions: Conventions,
    ) -> Result<Predictions, OnnxError> {
        let batch_words = if session.has_encoder() { SMALL_BATCH_WORDS } else { BATCH_WORDS };
        let network = |group: &Group| self.run(session, group);
        self.labeller.label_among(text, allowed, n_best, conventions, batch_words, network)
    }
}

fn encode(session: &mut Session, forms: Batch) -> Result<Encoded, OnnxError> {
    let slots = forms.slots.clone();
    let padding = forms.padding.clone();
    let outputs = session.encode(feed_of_forms(forms))?;
    let values = [outputs.get(ENCODED_FORMS)?, outputs.get(ENCODED_CANDIDATES)?];
    Ok(Encoded::new(values, slots, padding))
}

/// A batch's forms as the inputs of the encoder, or of a graph that is not cut.
fn feed_of_forms(batch: Batch) -> Feed {
    let mut feed = Feed::default();
    feed.vector("stems", batch.stems);
    for (name, rows) in [
        ("form_symbols", batch.form_symbols),
        ("slots", batch.slots),
        ("candidate_symbols", batch.candidate_symbols),
    ] {
        feed.matrix(name, rows.values, rows.width);
    }
    for (name, rows) in [
        ("form_facts", batch.form_facts),
        ("padding", batch.padding),
        ("candidate_facts", batch.candidate_facts),
        ("paradigms", batch.paradigms),
    ] {
        feed.matrix(name, rows.values, rows.width);
    }
    if !batch.inflection_rows.is_empty() {
        feed.vector("inflection_rows", batch.inflection_rows);
        feed.matrix("inflections", batch.inflections.values, batch.inflections.width);
    }
    feed
}

/// Encoded forms as inputs of the rest of the graph.
fn feed_of_encoded(Encoded { forms, candidates, slots, padding }: Encoded) -> Feed {
    let mut feed = Feed::default();
    feed.matrix("slots", slots.values, slots.width);
    for (name, rows) in
        [(ENCODED_FORMS, forms), (ENCODED_CANDIDATES, candidates), ("padding", padding)]
    {
        feed.matrix(name, rows.values, rows.width);
    }
    feed
}
