//! Has a system label a batch of sentences, and decides what becomes of their enclitics.

use std::num::NonZeroUsize;

use super::sentence::{Annotation, InputSentence, Source, Split};
use super::{Enclitics, Style};
use crate::corpus::{BLANK, ByTask, Conventions, Labels, Line, Passage, Role, Task, Upos};
use crate::edition::{Fixed, NormalForm};
use crate::submission::Hypothesis;
use crate::system::{System, SystemError, TreebankText, TreebankWord, predict_with_rules};
use crate::text::{Enclitic, usual_spelling};

/// Fills in the annotations of each sentence.
pub(super) fn label(
    system: &mut dyn System,
    sentences: &mut [InputSentence],
    n_best: NonZeroUsize,
    style: Style,
) -> Result<(), SystemError> {
    let (words, normal_forms): (Vec<_>, Vec<_>) =
        sentences.iter().map(|sentence| system_input(&sentence.source)).unzip();
    let tasks = system.tasks();
    let predictions = predict_with_rules(system, &TreebankText(words), n_best)?.0.into_iter();
    let mut annotator = Annotator { predictions, tasks, style };
    for (InputSentence { source, annotations, .. }, normal_forms) in
        sentences.iter_mut().zip(normal_forms)
    {
        *annotations = match source {
            Source::Edition { sentence, .. } => {
                let tokens = sentence.tokens.iter().zip(&normal_forms);
                tokens.map(|(token, normal)| annotator.token(&token.form, normal)).collect()
            }
            Source::Conllu(passage) => annotator.passage(passage),
        };
    }
    Ok(())
}

/// The words that the system sees and, for an edition, the normal form of each token.
fn system_input(source: &Source) -> (Vec<TreebankWord>, Vec<NormalForm>) {
    let word = |form: &str, is_attached| TreebankWord { form: form.to_owned(), is_attached };
    match source {
        Source::Edition { sentence, .. } => {
            let normal_forms = Vec::from_iter(sentence.normal_forms());
            let forms = normal_forms.iter().flat_map(|it| [Some(&*it.word), it.verb]).flatten();
            (forms.map(|form| word(form, false)).collect(), normal_forms)
        }
        Source::Conllu(passage) => {
            let of_line =
                |line: &Line| word(&line.fields[passage.columns.form], line.role == Role::Attached);
            (passage.words().map(of_line).collect(), Vec::new())
        }
    }
}

/// Hands a batch's predictions out to its words, in the order of [`system_input`].
struct Annotator {
    predictions: std::vec::IntoIter<Vec<Hypothesis>>,
    tasks: Vec<Task>,
    style: Style,
}

impl Annotator {
    fn next_prediction(&mut self) -> Vec<Hypothesis> {
        self.predictions.next().expect("each word has labels")
    }

    /// Annotates one token of an edition.
    fn token(&mut self, form: &str, normal: &NormalForm) -> Annotation {
        let splits = self.style.enclitics != Enclitics::Keep;
        let mut hypotheses = self.next_prediction();
        if let Some(fixed) = normal.fixed {
            let labels = fixed_labels(fixed, form, self.style.conventions).only(&self.tasks);
            hypotheses = vec![Hypothesis::certain(labels)];
        }
        let Some(verb) = normal.verb else {
            return self.with_enclitic(&normal.word, hypotheses, splits);
        };
        // The system has labelled the `est` of `factumst` as a word of its own.
        let of_enclitic = Annotation::new(self.next_prediction());
        let mut annotation = Annotation::new(hypotheses);
        if splits {
            let host = normal.word.clone();
            annotation.split = Some(Box::new(Split { host, enclitic: verb.into(), of_enclitic }));
        } else {
            annotation.enclitic = Some(Enclitic::St);
        }
        annotation
    }

    /// Annotates the words of a sentence of CoNLL-U.
    fn passage(&mut self, passage: &Passage) -> Vec<Annotation> {
        let splits = self.style.enclitics == Enclitics::Split;
        let mut annotations = Vec::with_capacity(passage.lines.len());
        let mut lines = passage.words().peekable();
        while let Some(line) = lines.next() {
            let hypotheses = self.next_prediction();
            let is_whole_token =
                line.role == Role::Word && lines.peek().is_none_or(|next| next.role == Role::Word);
            annotations.push(match is_whole_token {
                true => self.with_enclitic(&line.fields[passage.columns.form], hypotheses, splits),
                false => Annotation::new(hypotheses),
            });
        }
        keep_labels(passage, &mut annotations, self.style.keeps);
        annotations
    }

    /// Looks for an enclitic that the word's best lemma does not account for. If there is one, it is
    /// split off or only noted.
    fn with_enclitic(&self, word: &str, hypotheses: Vec<Hypothesis>, splits: bool) -> Annotation {
        let found = Enclitic::on(word, &hypotheses[0].labels);
        let mut annotation = Annotation::new(hypotheses);
        let Some((host, enclitic)) = found else { return annotation };
        if let Some(labels) = enclitic.labels().filter(|_| splits) {
            let labels = labels.with(Task::Feats, BLANK).only(&self.tasks);
            annotation.split = Some(Box::new(Split {
                host: host.to_owned(),
                enclitic: word[host.len()..].to_owned(),
                of_enclitic: Annotation::new(vec![Hypothesis::certain(labels)]),
            }));
        } else {
            annotation.enclitic = Some(enclitic);
        }
        annotation
    }
}

fn fixed_labels(fixed: Fixed, form: &str, conventions: Conventions) -> Labels {
    let (lemma, tag, features) = match fixed {
        Fixed::Numeral => {
            (conventions.roman_numeral(form), Upos::Num, "InflClass=Ind|NumForm=Roman|NumType=Card")
        }
        Fixed::Abbreviation(lemma, tag) => {
            (usual_spelling(lemma, tag, conventions), tag, "Abbr=Yes")
        }
    };
    Labels::new(lemma, tag).with(Task::Feats, features)
}

/// Notes the file's own labels in the tasks for which the user keeps them.
fn keep_labels(passage: &Passage, annotations: &mut [Annotation], keeps: ByTask<bool>) {
    for (task, column) in passage.columns.labels {
        let Some(column) = column.filter(|_| keeps[task]) else { continue };
        let own_labels = || passage.words().map(|line| &*line.fields[column]);
        // Where one word has features, another word's `_` is a label too: it says that it has none.
        let keeps_blanks = task == Task::Feats && own_labels().any(|label| label != BLANK);
        for (label, annotation) in own_labels().zip(&mut *annotations) {
            if label != BLANK || keeps_blanks {
                annotation.kept[task] = Some(label.to_owned());
            }
        }
    }
}
