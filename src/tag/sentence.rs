//! One sentence on its way from an input, through a system, to the output.

use std::sync::Arc;

use crate::corpus::{ByTask, Passage, Task};
use crate::edition::Sentence;
use crate::submission::{Doubts, Hypothesis, Probability};
use crate::text::Enclitic;

#[derive(Debug)]
pub(super) struct InputSentence {
    /// The name of its input.
    pub(super) file: Arc<str>,
    pub(super) source: Source,
    /// One for each token of an edition, or for each word of CoNLL-U. Empty until it is labelled.
    pub(super) annotations: Vec<Annotation>,
}

/// A sentence as its reader gives it.
#[derive(Debug)]
pub(super) enum Source {
    /// From running text, TEI and the like. `id` counts the sentences of all inputs.
    Edition { sentence: Sentence, id: u64, starts_document: bool },
    /// From CoNLL-U, with the comments and columns that the output must keep.
    Conllu(Passage),
}

/// What tagging adds to one word of the input.
#[derive(Debug)]
pub(super) struct Annotation {
    /// The best first.
    pub(super) hypotheses: Vec<Hypothesis>,
    /// The input's own labels that `--keep` preserves. They need not be valid in UD.
    pub(super) kept: ByTask<Option<String>>,
    /// An enclitic that stays on the word.
    pub(super) enclitic: Option<Enclitic>,
    /// Set if the word becomes a multiword token. The other fields then describe the host.
    pub(super) split: Option<Box<Split>>,
}

/// A word that is split into its host and its enclitic.
#[derive(Debug)]
pub(super) struct Split {
    pub(super) host: String,
    pub(super) enclitic: String,
    pub(super) of_enclitic: Annotation,
}

impl Annotation {
    pub(super) fn new(hypotheses: Vec<Hypothesis>) -> Self {
        Self { hypotheses, kept: ByTask::default(), enclitic: None, split: None }
    }

    /// The label to write. It is `_` if the system gives none and the input's is not kept, since a
    /// gold label that stayed would be scored as the system's.
    pub(super) fn label(&self, task: Task) -> &str {
        self.kept[task].as_deref().unwrap_or(self.hypotheses[0].label(task))
    }

    /// Whether the lemma to write is one that the system made up.
    pub(super) fn is_guessed(&self) -> bool {
        self.doubts(Task::Lemma).is_some_and(|doubts| doubts.is_guessed)
    }

    /// The probability of the features to write, given the lemma and the tag. None if they are not the system's.
    pub(super) fn feats_confidence(&self) -> Option<f64> {
        let is_given = self.kept[Task::Feats].is_none()
            && self.hypotheses[0].labels.get(Task::Feats).is_some();
        let probability =
            self.doubts(Task::Feats).map_or(Probability::CERTAIN, |it| it.of_features);
        is_given.then_some(probability.get())
    }

    /// Up to `most` other features for the same lemma and tag, each with its probability given those.
    pub(super) fn feats_alternatives(&self, most: usize) -> Vec<(String, f64)> {
        let others = self.doubts(Task::Feats).into_iter().flat_map(|it| &it.other_features);
        others
            .take(most)
            .map(|(features, probability)| (features.clone(), probability.get()))
            .collect()
    }

    /// The system's doubts, unless the input's own label is kept in this task.
    fn doubts(&self, task: Task) -> Option<&Doubts> {
        self.hypotheses[0].doubts.as_deref().filter(|_| self.kept[task].is_none())
    }
}

impl Source {
    /// Only the comments at the end of a CoNLL-U file have no words.
    pub(super) fn has_words(&self) -> bool {
        match self {
            Self::Edition { .. } => true,
            Self::Conllu(passage) => passage.words().next().is_some(),
        }
    }

    /// About how many bytes into its input it ends, given where the sentence before it ended.
    pub(super) fn position_after(&self, before: u64) -> u64 {
        match self {
            Self::Edition { sentence, .. } => {
                sentence.tokens.last().map_or(before, |token| token.offsets.end.max(before))
            }
            Self::Conllu(passage) => {
                let fields = passage.lines.iter().flat_map(|line| &line.fields);
                before + fields.map(|field| field.len() as u64 + 1).sum::<u64>()
            }
        }
    }

    /// How many lines it takes in CoNLL-U, comments included. Batches are measured in these.
    pub(super) fn lines(&self) -> usize {
        match self {
            Self::Edition { sentence, starts_document, .. } => {
                let optional = [*starts_document, sentence.starts_paragraph].map(usize::from);
                // Every sentence has the comments `sent_id` and `text`.
                sentence.tokens.len() + 2 + optional.iter().sum::<usize>()
            }
            Self::Conllu(passage) => passage.lines.len(),
        }
    }
}
