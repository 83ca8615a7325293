//! Has a system label a batch of sentences, and decides what becomes of their enclitics.

use std::num::NonZeroUsize;

use super::lexicon::{Entry, Guided, choose};
use super::sentence::{Annotation, InputSentence, Source, Split};
use super::{Enclitics, Style, UserLexicon};
use crate::corpus::{BLANK, ByTask, Conventions, Labels, Line, Passage, Role, Task, Upos};
use crate::edition::{EditionToken, Fixed, NormalForm};
use crate::submission::Hypothesis;
use crate::system::{System, SystemError, TreebankText, TreebankWord, predict_with_rules};
use crate::text::{Enclitic, usual_spelling};

/// A system that cannot be told the user's entries is asked for this many hypotheses, in the hope
/// that one of the entries is among them.
const HYPOTHESES_TO_CHOOSE_BY: NonZeroUsize = NonZeroUsize::new(10).unwrap();

/// A token of an edition or a word of CoNLL-U, ready for the system.
struct Prepared<'a> {
    normal: NormalForm,
    /// Whether it is a later word of a multiword token.
    is_attached: bool,
    /// The user's entries for it.
    entries: Vec<&'a Entry>,
}

/// Fills in the annotations of each sentence.
pub(super) fn label(
    system: &mut dyn System,
    sentences: &mut [InputSentence],
    n_best: NonZeroUsize,
    style: Style,
    lexicon: &UserLexicon,
) -> Result<(), SystemError> {
    let prepared = Vec::from_iter(sentences.iter().map(|it| prepare(&it.source, lexicon)));
    let text = TreebankText(prepared.iter().map(|words| system_input(words)).collect());
    let has_choices = prepared.iter().flatten().any(|word| word.entries.len() > 1);
    let asked = if has_choices { n_best.max(HYPOTHESES_TO_CHOOSE_BY) } else { n_best };
    let tasks = system.tasks();
    let predictions = predict_with_rules(&mut Guided { system, lexicon }, &text, asked)?;
    let predictions = predictions.0.into_iter();
    let mut annotator = Annotator { predictions, n_best, tasks, style, lexicon };
    for (InputSentence { source, annotations, .. }, words) in sentences.iter_mut().zip(prepared) {
        *annotations = match source {
            Source::Edition { sentence, .. } => {
                let tokens = sentence.tokens.iter().zip(&words);
                tokens.map(|(token, word)| annotator.token(&token.form, word)).collect()
            }
            Source::Conllu(passage) => annotator.passage(passage, &words),
        };
    }
    Ok(())
}

fn prepare<'a>(source: &Source, lexicon: &'a UserLexicon) -> Vec<Prepared<'a>> {
    match source {
        Source::Edition { sentence, .. } => {
            let of_token = |(token, mut normal): (&EditionToken, NormalForm)| {
                let entries = lexicon.entries_for_token(&token.form, &mut normal);
                Prepared { normal, is_attached: false, entries }
            };
            sentence.tokens.iter().zip(sentence.normal_forms()).map(of_token).collect()
        }
        Source::Conllu(passage) => {
            let of_line = |line: &Line| {
                let form = &line.fields[passage.columns.form];
                Prepared {
                    normal: NormalForm { word: form.to_string(), ..NormalForm::default() },
                    is_attached: line.role == Role::Attached,
                    entries: lexicon.entries_for(form),
                }
            };
            passage.words().map(of_line).collect()
        }
    }
}

/// The words that the system sees. The `est` of `factumst` is one of its own.
fn system_input(words: &[Prepared]) -> Vec<TreebankWord> {
    let mut shown = Vec::with_capacity(words.len());
    for Prepared { normal, is_attached, .. } in words {
        shown.push(TreebankWord { form: normal.word.clone(), is_attached: *is_attached });
        shown
            .extend(normal.verb.map(|verb| TreebankWord { form: verb.into(), is_attached: false }));
    }
    shown
}

/// Hands a batch's predictions out to its words, in the order of [`system_input`].
struct Annotator<'a> {
    predictions: std::vec::IntoIter<Vec<Hypothesis>>,
    n_best: NonZeroUsize,
    tasks: Vec<Task>,
    style: Style,
    lexicon: &'a UserLexicon,
}

impl Annotator<'_> {
    /// The hypotheses for the next word. They follow its `entries`, or else those of its host.
    fn next_prediction(&mut self, word: &str, entries: &[&Entry]) -> Vec<Hypothesis> {
        let hypotheses = self.predictions.next().expect("each word has labels");
        let of_host = self.lexicon.entries_for_host(word, &hypotheses[0].labels);
        let mut hypotheses = match if entries.is_empty() { &of_host } else { entries } {
            [] => hypotheses,
            entries => Hypothesis::pruned(choose(entries, &hypotheses), self.n_best),
        };
        hypotheses.truncate(self.n_best.get());
        hypotheses
    }

    /// Annotates one token of an edition.
    fn token(&mut self, form: &str, word: &Prepared) -> Annotation {
        let Prepared { normal, entries, .. } = word;
        let splits = self.style.enclitics != Enclitics::Keep;
        let mut hypotheses = self.next_prediction(&normal.word, entries);
        if let Some(fixed) = normal.fixed {
            let labels = fixed_labels(fixed, form, self.style.conventions).only(&self.tasks);
            hypotheses = vec![Hypothesis::certain(labels)];
        }
        let Some(verb) = normal.verb else {
            return self.with_enclitic(word, hypotheses, splits);
        };
        // The system has labelled the `est` of `factumst` as a word of its own.
        let of_verb = self.next_prediction(verb, &self.lexicon.entries_for(verb));
        let mut annotation = Annotation::new(hypotheses);
        if splits {
            let host = normal.word.clone();
            let of_enclitic = Annotation::new(of_verb);
            annotation.split = Some(Box::new(Split { host, enclitic: verb.into(), of_enclitic }));
        } else {
            annotation.enclitic = Some(Enclitic::St);
        }
        annotation
    }

    /// Annotates the words of a sentence of CoNLL-U.
    fn passage(&mut self, passage: &Passage, words: &[Prepared]) -> Vec<Annotation> {
        let splits = self.style.enclitics == Enclitics::Split;
        let mut annotations = Vec::with_capacity(words.len());
        let mut lines = passage.words().zip(words).peekable();
        while let Some((line, word)) = lines.next() {
            let hypotheses = self.next_prediction(&word.normal.word, &word.entries);
            let is_whole_token = line.role == Role::Word
                && lines.peek().is_none_or(|(next, _)| next.role == Role::Word);
            annotations.push(match is_whole_token {
                true => self.with_enclitic(word, hypotheses, splits),
                false => Annotation::new(hypotheses),
            });
        }
        keep_labels(passage, &mut annotations, self.style.keeps);
        annotations
    }

    /// Looks for an enclitic that the word's best lemma does not account for. If there is one, it is
    /// split off or only noted.
    fn with_enclitic(
        &self,
        word: &Prepared,
        hypotheses: Vec<Hypothesis>,
        splits: bool,
    ) -> Annotation {
        let is_listed = !word.entries.is_empty();
        let word = &word.normal.word;
        // The user's lemma need not resemble the form, and `Seine` as `Sequana` has no `-ne`.
        let is_doubtful = |enclitic| is_listed && matches!(enclitic, Enclitic::Ne | Enclitic::Ue);
        let found = Enclitic::on(word, &hypotheses[0].labels).filter(|&(_, it)| !is_doubtful(it));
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
