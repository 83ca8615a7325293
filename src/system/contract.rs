use std::collections::BTreeMap;
use std::error::Error;
use std::num::NonZeroUsize;

use crate::corpus::{AllowedLemmas, BlindText, LabelledWord, Sentence, Task, TrainingData};
use crate::score::{Accuracy, TextScores};
use crate::submission::{Hypothesis, Predictions};

/// Something that labels Latin.
pub trait System {
    /// The tasks that it attempts.
    fn tasks(&self) -> Vec<Task>;

    /// Whether it has learnt enclitics as words of their own, and so should be shown them.
    fn knows_enclitics(&self) -> bool {
        false
    }

    /// Whether it takes hints from commas and other marks, and so should be shown them.
    fn reads_punctuation(&self) -> bool {
        false
    }

    /// For each word, from one to `n_best` hypotheses, the best first, with labels only in
    /// the attempted tasks. A sentence's labels do not depend on the other sentences.
    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError>;

    /// As [`predict`](Self::predict), but some forms are known to have one of a few lemmas. A system
    /// that can weigh any lemma then chooses among those, and gives the tag and the features that go
    /// with its choice. Other systems ignore them, so the caller must still check the answer.
    fn predict_among(
        &mut self,
        text: &BlindText,
        _allowed: &AllowedLemmas,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        self.predict(text, n_best)
    }
}

/// A system that gave no usable predictions.
#[derive(Debug, thiserror::Error)]
pub enum SystemError {
    /// The system reported a failure of its own.
    #[error(transparent)]
    Failed(Box<dyn Error + Send + Sync>),
    /// The predictions do not keep the promises of [`System::predict`].
    #[error("the system broke its contract: {0}")]
    Contract(String),
}

impl SystemError {
    /// Wraps a system's own error.
    pub fn failed(cause: impl Error + Send + Sync + 'static) -> Self {
        Self::Failed(Box::new(cause))
    }
}

/// Calls [`System::predict`], and checks that the answer has the promised shape.
pub fn predict(
    system: &mut dyn System,
    text: &BlindText,
    n_best: NonZeroUsize,
) -> Result<Predictions, SystemError> {
    let predictions = system.predict(text, n_best)?;
    let given = predictions.0.len();
    let words = text.forms().count();
    if given != words {
        return Err(SystemError::Contract(format!("it labelled {given} of {words} words")));
    }
    let tasks = system.tasks();
    let is_well_formed = |Hypothesis { labels, .. }: &Hypothesis| {
        labels.tasks().all(|task| {
            let label = labels.column(task);
            tasks.contains(&task) && !label.is_empty() && !label.contains(['\t', '\n', '\r'])
        })
    };
    for (form, hypotheses) in text.forms().zip(&predictions.0) {
        let keeps_promises = (1..=n_best.get()).contains(&hypotheses.len())
            && hypotheses.is_sorted_by(|a, b| a.probability >= b.probability)
            && hypotheses.iter().all(is_well_formed);
        if !keeps_promises {
            return Err(SystemError::Contract(format!("for {form:?} it gave {hypotheses:?}")));
        }
    }
    Ok(predictions)
}

/// A system's accuracy on held-out sentences, in the tasks that both have.
pub fn validate(
    system: &mut dyn System,
    sentences: &[Sentence],
) -> Result<TextScores, SystemError> {
    let predictions = predict(system, &BlindText::of(sentences), NonZeroUsize::MIN)?;
    let mut tasks = system.tasks();
    tasks.retain(|&task| sentences.iter().flatten().any(|word| word.labels.get(task).is_some()));
    Ok(tasks.into_iter().map(|task| (task, accuracy(&predictions, sentences, task, 1))).collect())
}

/// How many words of some sentences have their label among their best `top` hypotheses.
pub fn accuracy(
    predictions: &Predictions,
    sentences: &[Sentence],
    task: Task,
    top: usize,
) -> Accuracy {
    let is_right = |(word, ranked): (&LabelledWord, &Vec<Hypothesis>)| {
        ranked.iter().take(top).any(|one| one.is_right(task, word.labels.column(task)))
    };
    sentences.iter().flatten().zip(&predictions.0).map(is_right).collect()
}

/// A system's accuracy on each group of withheld files.
pub fn validate_withheld(
    system: &mut dyn System,
    data: &TrainingData,
) -> Result<BTreeMap<String, TextScores>, SystemError> {
    data.withheld
        .iter()
        .map(|(group, sentences)| Ok((group.clone(), validate(system, sentences)?)))
        .collect()
}
