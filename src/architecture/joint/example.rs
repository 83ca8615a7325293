//! Annotated sentences as batches to learn from.
//!
//! The lexicon was counted on these very sentences. Shown as it is, it would give every answer away,
//! and the network would never meet a new word. So a word's own occurrence is taken out of the
//! counts, the rest are blurred, and some rare forms and lemmas are passed off as unknown.

use std::sync::Arc;

use rand::Rng;
use serde::Serialize;

use super::JointTraining;
use super::analysis::{Analysis, CANDIDATES};
use super::batch::{Batch, CASINGS, Counted, CountedWith, IMPOSSIBLE, View, Whole, casing};
use super::labeller::Labeller;
use super::lexicon::{Lexicon, TAGS, column};
use super::supervision::{Lesson, NEAREST};
use crate::architecture::network::Rows;
use crate::corpus::{Sentence, Upos};
use crate::text::fold;

/// How often a form's own embedding is withheld, so that the rest of its input stays of use.
const FORM_DROPOUT: f64 = 0.2;
/// How often a sentence is shown in lower case, and how often in capitals.
const RECASED: f64 = 0.03;

/// An annotated sentence, analysed.
#[derive(Debug, Serialize)]
pub struct Example {
    /// 0 for the task's own data, and from 1 for the other corpora.
    pub corpus: usize,
    words: Vec<Word>,
}

#[derive(Debug, Serialize)]
struct Word {
    #[serde(skip)]
    analysis: Arc<Analysis>,
    casing: usize,
    /// None if no candidate is right.
    candidate: Option<usize>,
    tag: Upos,
    #[serde(skip_serializing_if = "Lesson::is_empty")]
    features: Lesson,
}

/// The right answers for a batch's words.
#[derive(Debug)]
pub struct Targets {
    /// Each word's tag.
    pub tags: Vec<i64>,
    /// For each slot, what to add to its log-probability: nothing if its lemma is right. Where no
    /// lemma is, all count as right, and only the tag is learnt.
    pub slots: Rows<f32>,
    /// Those for its features.
    pub features: FeatureTargets,
}

/// The right bundles, for the words of a batch that have any.
#[derive(Debug)]
pub struct FeatureTargets {
    /// The words' indices.
    pub words: Vec<i64>,
    /// The cell of each one's lemma and tag.
    pub cells: Vec<i64>,
    /// Its right bundles, padded to [`NEAREST`].
    pub bundles: Rows<i64>,
    /// What to add to the log-probability of each. Padding gets no probability.
    pub padding: Rows<f32>,
}

impl Example {
    /// How many words the network sees.
    pub fn words(&self) -> usize {
        self.words.len()
    }
}

impl Labeller {
    /// None if rules label all of the sentence.
    pub fn example(&self, corpus: usize, sentence: &Sentence) -> Option<Example> {
        let lexicon = &self.lexicon;
        let scheme = lexicon.conventions().scheme;
        let shown = sentence.iter().filter(|word| lexicon.by_rule(&word.form, scheme).is_none());
        let words = shown.enumerate().map(|(position, word)| {
            let analysis = self.analysis(&fold(&word.form));
            let lemma = fold(word.lemma());
            Word {
                candidate: analysis
                    .candidates
                    .iter()
                    .position(|candidate| candidate.lemma == lemma),
                analysis,
                casing: casing(&word.form, position),
                tag: word.upos(),
                features: lexicon.lesson(corpus, word),
            }
        });
        Some(Example { corpus, words: words.collect() }).filter(|example| example.words() > 0)
    }

    /// Held-out sentences, of which nothing need be hidden.
    pub fn evaluation_batch(&self, examples: &[&Example]) -> (Batch, Targets) {
        let mut batch = Batch::new(&self.lexicon);
        let mut targets = Targets::default();
        for example in examples {
            batch.lengths.push(example.words());
            for word in &example.words {
                let style = example.corpus * CASINGS + word.casing;
                word.add_to(&self.lexicon, &mut batch, &mut targets, style, &mut Whole);
            }
        }
        (batch, targets)
    }

    /// Sentences that the lexicon was counted on.
    pub fn training_batch(
        &self,
        examples: &[&Example],
        settings: &JointTraining,
        rng: &mut impl Rng,
    ) -> (Batch, Targets) {
        let mut batch = Batch::new(&self.lexicon);
        let mut targets = Targets::default();
        for example in examples {
            batch.lengths.push(example.words());
            let recased = [0, CASINGS - 1].into_iter().find(|_| rng.random_bool(RECASED));
            for word in &example.words {
                let style = example.corpus * CASINGS + recased.unwrap_or(word.casing);
                let is_new =
                    !word.analysis.is_familiar && rng.random_bool(settings.new_forms.get());
                let mut mask = Mask {
                    candidate: word.candidate,
                    column: column(example.corpus, word.tag),
                    bundle: word.features.counted,
                    shows_form: !is_new && !rng.random_bool(FORM_DROPOUT),
                    hides_form: is_new,
                    hides_lemmas: is_new && rng.random_bool(settings.new_lemmas.get()),
                    scale: rng.random_range(0.6..1.4),
                    rng,
                };
                word.add_to(&self.lexicon, &mut batch, &mut targets, style, &mut mask);
            }
        }
        (batch, targets)
    }
}

impl Default for Targets {
    fn default() -> Self {
        let features = FeatureTargets {
            words: Vec::new(),
            cells: Vec::new(),
            bundles: Rows::new(NEAREST),
            padding: Rows::new(NEAREST),
        };
        Self { tags: Vec::new(), slots: Rows::new(CANDIDATES), features }
    }
}

impl Word {
    fn add_to(
        &self,
        lexicon: &Lexicon,
        batch: &mut Batch,
        targets: &mut Targets,
        style: usize,
        view: &mut impl View,
    ) {
        let row = batch.add_form(lexicon, &self.analysis, view);
        batch.forms.push(row);
        batch.styles.push(style as i64);
        let padding = batch.last_padding();
        let right = self.candidate.filter(|&slot| padding[slot] == 0.0);
        let bias = |slot| if right.is_none_or(|right| right == slot) { 0.0 } else { IMPOSSIBLE };
        targets.slots.values.extend((0..CANDIDATES).map(bias));
        targets.tags.push(self.tag as i64);
        if self.features.is_empty() {
            return;
        }
        let features = &mut targets.features;
        features.words.push(row);
        // Without the right lemma, the features follow from the best guess.
        features.cells.push((right.unwrap_or(0) * TAGS + self.tag as usize) as i64);
        for bundle in (0..NEAREST).map(|rank| self.features.right.get(rank)) {
            features.bundles.values.push(bundle.map_or(0, |&(bundle, _)| bundle.into()));
            features.padding.values.push(bundle.map_or(IMPOSSIBLE, |&(_, weight)| weight));
        }
    }
}

struct Mask<'a, R> {
    /// The candidate, the column and the bundle under which this very word was counted.
    candidate: Option<usize>,
    column: u8,
    bundle: Option<u16>,
    shows_form: bool,
    hides_form: bool,
    /// Hides the right lemma's other forms. Wrong candidates keep theirs, as they would for a new word.
    hides_lemmas: bool,
    /// Exact counts would tell a network that knows them by heart which one has lost this word.
    scale: f32,
    rng: &'a mut R,
}

impl<R: Rng> View for Mask<'_, R> {
    fn shows_form(&self) -> bool {
        self.shows_form
    }

    fn count(&mut self, candidate: usize, with: CountedWith, of: Counted, count: u32) -> u32 {
        let is_right = Some(candidate) == self.candidate;
        let is_answer = match of {
            Counted::Tag(column) => column == self.column,
            Counted::Bundle(bundle) => Some(bundle) == self.bundle,
        };
        let count = match with {
            CountedWith::Own if self.hides_form => 0,
            CountedWith::Own => count.saturating_sub(u32::from(is_right && is_answer)),
            CountedWith::Bases | CountedWith::Others if self.hides_lemmas && is_right => 0,
            CountedWith::Bases | CountedWith::Others => count,
        };
        match count {
            0 | 1 => count,
            _ => (count as f32 * self.scale + self.rng.random::<f32>()) as u32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::architecture::joint::symbols::UNKNOWN;
    use crate::architecture::joint::{Ablation, JointLexicon, Resources, WordCounts};
    use crate::corpus::{Document, Task, TrainingData};
    use crate::random::stream;
    use crate::vectors::{SkipGram, Unit, Vectors};

    fn lexicon() -> Lexicon {
        let text = [
            include_str!("../../../sample/labelled/prose.conllu"),
            include_str!("../../../sample/labelled/vulgate.conllu"),
        ];
        let train = Document::read("sample", text.concat().as_bytes())
            .unwrap()
            .0
            .labelled(&Task::BASIC)
            .unwrap();
        let folder = tempfile::tempdir().unwrap();
        let vectors = "width = 4\nwindow = 2\nepochs = 1\nmin_count = 1\nngrams = [2]\nseed = 1";
        let vectors: SkipGram = toml::from_str(vectors).unwrap();
        vectors
            .train("fiat lux et facta est lux\n", Unit::Word, folder.path(), |_, _, _| ())
            .unwrap();
        let vectors = Vectors::load(folder.path()).unwrap();
        let settings = JointLexicon {
            vectors: 100.try_into().unwrap(),
            min_count: 1,
            lemma_list: None,
            guidelines: true,
            respell: false,
            without: Ablation::Nothing,
        };
        let evidence = Resources { word_counts: WordCounts::default(), vectors, lemma_list: None };
        Lexicon::new(&settings, &TrainingData { train, ..TrainingData::default() }, evidence)
    }

    /// The lexicon as if a form had never been annotated. Its rules and symbols stay, as a trained
    /// model's do for a new word.
    fn without(lexicon: &Lexicon, form: &str) -> Lexicon {
        let mut lexicon = lexicon.clone();
        lexicon.index.take();
        for (_, lemma, counts) in lexicon.pairs.extract_if(.., |(other, ..)| other == form) {
            for (column, total) in &mut lexicon.lemmas[lemma as usize].1 {
                *total -= counts.iter().find(|(of, _)| of == column).map_or(0, |&(_, count)| count);
            }
        }
        lexicon
    }

    /// All numbers that the network gets of a form. It treats all slots alike, so their order is none.
    fn input(
        lexicon: &Lexicon,
        analysis: &Analysis,
        view: &mut impl View,
    ) -> (String, Vec<String>) {
        let mut batch = Batch::new(lexicon);
        batch.add_form(lexicon, analysis, view);
        let shown = batch.slots.row(0).iter().zip(batch.padding.row(0));
        let candidate = |(&row, _): (&i64, _)| {
            let row = row as usize;
            let paradigm = batch.paradigms.row(batch.stems[row] as usize);
            format!(
                "{:?}",
                (batch.candidate_symbols.row(row), batch.candidate_facts.row(row), paradigm)
            )
        };
        let mut candidates: Vec<_> =
            shown.filter(|(_, padding)| **padding == 0.0).map(candidate).collect();
        candidates.sort();
        (format!("{:?}", (batch.form_symbols.row(0), batch.form_facts.row(0))), candidates)
    }

    #[test]
    fn a_masked_training_word_has_the_whole_input_of_a_new_word() {
        let lexicon = &lexicon();
        let mut compared = 0;
        for (form, lemma, counts) in &lexicon.pairs {
            let analysis = lexicon.analyse(form);
            // Only a rare form is passed off as new, and such a one has no symbol of its own.
            if analysis.is_familiar || analysis.symbols[0] != UNKNOWN {
                continue;
            }
            let lemma = &lexicon.lemmas[*lemma as usize].0;
            let candidate = analysis.candidates.iter().position(|one| one.lemma == *lemma);
            let mut mask = Mask {
                candidate,
                column: counts[0].0,
                bundle: None,
                shows_form: false,
                hides_form: true,
                hides_lemmas: false,
                scale: 1.0,
                rng: &mut stream(1, 0),
            };
            let unaware = &without(lexicon, form);
            let new = input(unaware, &unaware.analyse(form), &mut Whole);
            assert_eq!(input(lexicon, &analysis, &mut mask), new, "{form}");
            compared += 1;
        }
        assert!(compared > 200);
    }
}
