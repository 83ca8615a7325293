//! What systems see: labelled sentences to learn from, and blind text to label.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ConlluError, Conventions, Document, Fault, Labels, Task, Upos, Word};
use crate::storage::Digest;

/// A word with its gold labels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LabelledWord {
    /// The form.
    pub form: String,
    /// Its labels.
    #[serde(flatten)]
    pub labels: Labels,
}

impl LabelledWord {
    /// A form with a lemma and a tag.
    pub fn new(form: impl Into<String>, lemma: impl Into<String>, upos: Upos) -> Self {
        Self { form: form.into(), labels: Labels::new(lemma, upos) }
    }

    /// The lemma; the form, in a task without lemmas.
    pub fn lemma(&self) -> &str {
        self.labels.get(Task::Lemma).unwrap_or(&self.form)
    }

    /// The tag; `X`, in a task without tags.
    pub fn upos(&self) -> Upos {
        self.labels.upos().unwrap_or(Upos::X)
    }
}

/// A sentence with its gold labels.
pub type Sentence = Vec<LabelledWord>;

/// Sentences of forms and nothing else, so that gold labels cannot reach a system.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlindText {
    /// The forms of each sentence.
    pub sentences: Vec<Vec<String>>,
}

impl BlindText {
    /// The forms of labelled sentences.
    pub fn of(sentences: &[Sentence]) -> Self {
        let forms = |sentence: &Sentence| sentence.iter().map(|word| word.form.clone()).collect();
        Self { sentences: sentences.iter().map(forms).collect() }
    }

    /// The text as a document without labels. Messages call it `name`.
    pub fn document(&self, name: &str) -> Document {
        let mut document = Document::new(name);
        let mut line = 0;
        for forms in self.sentences.iter().filter(|forms| !forms.is_empty()) {
            // Lines are numbered as the document is written: two comments, the words, a blank line.
            line += 2;
            for form in forms {
                line += 1;
                document.push_word(Word::blind(form, line));
            }
            document.end_sentence();
            line += 1;
        }
        document
    }

    /// All forms, in order.
    pub fn forms(&self) -> impl Iterator<Item = &str> {
        self.sentences.iter().flatten().map(String::as_str)
    }

    /// The digest of the forms, one a line. Stored predictions name their text by it.
    pub fn digest(&self) -> Digest {
        Digest::of(self.forms().flat_map(|form| [form, "\n"]).collect::<String>())
    }
}

impl Document {
    /// The forms alone.
    pub fn blind(&self) -> BlindText {
        let form = |index| self.word(index).form.to_owned();
        BlindText { sentences: self.sentences().map(|words| words.map(form).collect()).collect() }
    }

    /// The sentences with their labels in some tasks, for training. If that of tags is among them,
    /// every word must have one. In a document without any features, `_` does not say that a word
    /// has none, and is no label.
    pub fn labelled(&self, tasks: &[Task]) -> Result<Vec<Sentence>, ConlluError> {
        let mut tasks = tasks.to_vec();
        tasks.retain(|&task| task != Task::Feats || self.has_labels(task));
        let labelled = |index| {
            let word = self.word(index);
            let labels = tasks
                .iter()
                .fold(Labels::default(), |labels, &task| labels.with(task, word.label(task)));
            if tasks.contains(&Task::Pos) && labels.upos().is_none() {
                return Err(ConlluError {
                    file: self.name().to_owned(),
                    line: Some(word.line),
                    fault: Fault::UnknownTag(word.upos().to_owned()),
                    after_a_word: true,
                });
            }
            Ok(LabelledWord { form: word.form.to_owned(), labels })
        };
        self.sentences().map(|words| words.map(labelled).collect()).collect()
    }
}

/// The training set, divided into what a model learns from and what it is selected on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainingData {
    /// The sentences to learn from.
    pub train: Vec<Sentence>,
    /// The held-out sentences.
    pub validation: Vec<Sentence>,
    /// Where in `train` each corpus with other conventions starts. The task's own data comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corpora: Vec<usize>,
    /// Whole files that are kept from training, in named groups, to score on text of another kind.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub withheld: BTreeMap<String, Vec<Sentence>>,
    /// How the task writes its labels.
    #[serde(default, skip_serializing_if = "Conventions::is_default")]
    pub conventions: Conventions,
}

impl TrainingData {
    /// Each sentence to learn from, with 0 for the task's own data and from 1 for the other corpora.
    pub fn by_corpus(&self) -> impl Iterator<Item = (usize, &Sentence)> {
        let corpus = |index| self.corpora.partition_point(|&start| start <= index);
        self.train.iter().enumerate().map(move |(index, sentence)| (corpus(index), sentence))
    }

    /// Keeps the share `used` of each document's sentences, and holds out the share `held_out` of those.
    /// Each `fold`, from 0, holds out other sentences.
    ///
    /// Sentences are ranked by a digest of their position. The division thus depends on no seed and
    /// no random number generator, and all systems are validated on the same sentences.
    pub fn divide(documents: Vec<Vec<Sentence>>, used: f64, held_out: f64, fold: usize) -> Self {
        let (train, validation) = Self::division(documents, used, held_out, fold);
        Self { train, validation, ..Self::default() }
    }

    /// The training part and the validation part of [`divide`](Self::divide), for anything that
    /// stands for the sentences, such as their positions.
    pub fn division<T>(
        documents: Vec<Vec<T>>,
        used: f64,
        held_out: f64,
        fold: usize,
    ) -> (Vec<T>, Vec<T>) {
        let mut train = Vec::new();
        let mut held = Vec::new();
        for (document, sentences) in documents.into_iter().enumerate() {
            let kept = (sentences.len() as f64 * used).ceil();
            let [start, end] = [fold, fold + 1]
                .map(|folds| (kept * held_out * folds as f64).round().min(kept) as usize);
            // A short document still gives one, as long as it has another left to train on.
            let at_least = usize::from(held_out > 0.0 && kept > 1.0);
            let validation =
                if fold == 0 { 0..end.max(at_least) } else { start.max(at_least)..end };
            let mut ranked: Vec<_> = sentences.into_iter().enumerate().collect();
            ranked.sort_by_cached_key(|(index, _)| Digest::of(format!("{document}:{index}")));
            for (rank, (_, sentence)) in ranked.into_iter().take(kept as usize).enumerate() {
                if validation.contains(&rank) { &mut held } else { &mut train }.push(sentence);
            }
        }
        (train, held)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(name: &str, sentences: usize) -> Vec<Sentence> {
        let word = |index| LabelledWord::new(format!("{name}{index}"), name, Upos::X);
        (0..sentences).map(|index| vec![word(index)]).collect()
    }

    #[test]
    fn each_document_gives_its_share_and_no_sentence_is_on_both_sides() {
        let data = TrainingData::divide(vec![document("a", 100), document("b", 30)], 1.0, 0.1, 0);
        let held_out = |name| data.validation.iter().filter(|s| s[0].lemma() == name).count();
        assert_eq!((held_out("a"), held_out("b"), data.train.len()), (10, 3, 117));
        assert!(data.validation.iter().all(|sentence| !data.train.contains(sentence)));
    }

    #[test]
    fn a_short_document_still_gives_a_sentence_to_each_side() {
        let sizes = |sentences, held_out| {
            let data = TrainingData::divide(vec![document("a", sentences)], 1.0, held_out, 0);
            (data.train.len(), data.validation.len())
        };
        assert_eq!([sizes(3, 0.1), sizes(1, 0.1), sizes(3, 0.0)], [(2, 1), (1, 0), (3, 0)]);
    }

    #[test]
    fn each_sentence_is_held_out_in_exactly_one_fold() {
        for (sentences, folds) in
            (1..40).flat_map(|count| [2, 3, 5, 10].map(|folds| (count, folds)))
        {
            let divide = |fold| {
                TrainingData::divide(vec![document("a", sentences)], 1.0, 1.0 / folds as f64, fold)
            };
            let mut held_out: Vec<_> =
                (0..folds).flat_map(|fold| divide(fold).validation).collect();
            held_out.sort_by_key(|sentence| sentence[0].form[1..].parse::<usize>().unwrap());
            assert_eq!(held_out, document("a", sentences), "{folds} folds");
        }
    }

    #[test]
    fn a_share_of_the_data_keeps_the_proportions() {
        let data = TrainingData::divide(vec![document("a", 100)], 0.2, 0.1, 0);
        assert_eq!((data.train.len(), data.validation.len()), (18, 2));
    }
}
