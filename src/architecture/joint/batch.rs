//! The network's input, as plain arrays.

use super::Ablation;
use super::analysis::{Analysis, CANDIDATE_FACTS, CANDIDATES, Candidate, Entries, FORM_FACTS};
use super::lexicon::{ENDINGS, Lexicon, TAGS};
use super::morphology::Morphology;
use super::symbols::{OF_CANDIDATE, OF_FORM, UNKNOWN};
use crate::architecture::network::Rows;

/// Lower case; a capital; a capital at the start of a sentence; all capitals.
pub const CASINGS: usize = 4;

/// Added to a score, it leaves no probability, and unlike infinity it can be subtracted from itself.
pub(super) const IMPOSSIBLE: f32 = -1e4;
/// For each of a candidate's three counts whether it has any and how many, and its kinship.
const SUMMARIES: usize = 7;

/// The sizes that a lexicon gives a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Rows of the embedding table.
    pub symbols: usize,
    /// A style is a casing in a corpus.
    pub styles: usize,
    /// The width of [`Batch::form_facts`].
    pub form_facts: usize,
    /// The width of [`Batch::candidate_facts`].
    pub candidate_facts: usize,
    /// The width of [`Batch::paradigms`].
    pub endings: usize,
    /// The width of [`Batch::inflections`]; 0 without features.
    pub inflections: usize,
    /// Whether its features are borrowed from a corpus with other conventions than the task's. They
    /// must then be the same under either, so the network reads a sentence without knowing its corpus.
    pub borrows_features: bool,
}

impl Lexicon {
    /// The sizes of its batches.
    pub fn shape(&self) -> Shape {
        let classes = self.lemma_classes();
        Shape {
            symbols: self.symbols.rows(),
            styles: CASINGS * (1 + self.corpora),
            form_facts: FORM_FACTS + self.vectors.width(),
            candidate_facts: 2 * self.columns() + SUMMARIES + CANDIDATE_FACTS + classes,
            endings: ENDINGS,
            inflections: 2 * self.morphology().map_or(0, Morphology::atoms),
            borrows_features: self.borrows_features(),
        }
    }

    fn columns(&self) -> usize {
        TAGS * (1 + self.corpora.min(1))
    }
}

/// Some sentences. Their words point to forms, those to candidates, and those to paradigms.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The words in each sentence; never none.
    pub lengths: Vec<usize>,
    /// Each word's row among the forms.
    pub forms: Vec<i64>,
    /// Each word's style.
    pub styles: Vec<i64>,
    /// Each form's rows in the embedding table.
    pub form_symbols: Rows<i64>,
    /// Each form's features.
    pub form_facts: Rows<f32>,
    /// Each form's rows among the candidates, padded to [`CANDIDATES`].
    pub slots: Rows<i64>,
    /// For each slot, what to add to its scores: nothing, unless it is padding.
    pub padding: Rows<f32>,
    /// Each candidate's rows in the embedding table.
    pub candidate_symbols: Rows<i64>,
    /// Each candidate's features.
    pub candidate_facts: Rows<f32>,
    /// Each candidate's row among the paradigms.
    pub stems: Vec<i64>,
    /// A stem's frequency in raw text with each ending.
    pub paradigms: Rows<f32>,
    /// Each candidate's row among the inflections. Without features, this and they are empty.
    pub inflection_rows: Vec<i64>,
    /// For each atom of features its count with a form and a lemma, and then for each its share among
    /// the lemma's other forms. The first row, of zeros, is that of all new lemmas.
    pub inflections: Rows<f32>,
    /// For how many of each word's likeliest cells features are wanted.
    pub choices: usize,
}

/// What a count is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Counted {
    /// A column of [`TagCounts`](super::lexicon::TagCounts).
    Tag(u8),
    Bundle(u16),
}

/// Which of a candidate's counts a number is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CountedWith {
    Own,
    Bases,
    Others,
}

/// How much of an analysis the network is shown.
pub(super) trait View {
    /// Whether the form's own embedding is shown.
    fn shows_form(&self) -> bool;

    /// The number to show for one of the counts of the candidate at an index.
    fn count(&mut self, candidate: usize, with: CountedWith, of: Counted, count: u32) -> u32;
}

/// Shows everything.
pub(super) struct Whole;

impl View for Whole {
    fn shows_form(&self) -> bool {
        true
    }

    fn count(&mut self, _: usize, _: CountedWith, _: Counted, count: u32) -> u32 {
        count
    }
}

impl Batch {
    pub(super) fn new(lexicon: &Lexicon) -> Self {
        let shape = lexicon.shape();
        Self {
            lengths: Vec::new(),
            forms: Vec::new(),
            styles: Vec::new(),
            form_symbols: Rows::new(OF_FORM),
            form_facts: Rows::new(shape.form_facts),
            slots: Rows::new(CANDIDATES),
            padding: Rows::new(CANDIDATES),
            candidate_symbols: Rows::new(OF_CANDIDATE),
            candidate_facts: Rows::new(shape.candidate_facts),
            stems: Vec::new(),
            paradigms: Rows::new(shape.endings),
            inflection_rows: Vec::new(),
            inflections: Rows { width: shape.inflections, values: vec![0.0; shape.inflections] },
            choices: 1,
        }
    }

    /// Makes room in the widest arrays for what so many forms usually need, which saves copying them.
    pub(super) fn reserve(&mut self, forms: usize) {
        let rows_of_a_form = [
            (&mut self.form_facts, 1),
            (&mut self.candidate_facts, 6),
            (&mut self.paradigms, 4),
            (&mut self.inflections, 3),
        ];
        for (rows, count) in rows_of_a_form {
            rows.values.reserve(forms * count * rows.width);
        }
    }

    /// Adds a form, and returns its row. Each candidate has the slot of its index.
    pub(super) fn add_form(
        &mut self,
        lexicon: &Lexicon,
        analysis: &Analysis,
        view: &mut impl View,
    ) -> i64 {
        let mut symbols = analysis.symbols;
        if !view.shows_form() {
            symbols[0] = UNKNOWN;
        }
        self.form_symbols.values.extend(symbols);
        self.form_facts.values.extend(&analysis.facts);
        let first_paradigm = self.paradigms.count();
        self.paradigms.values.extend(analysis.paradigms.iter().map(|it| it.frequency() / 4.0));
        for slot in 0..CANDIDATES {
            let candidate = analysis.candidates.get(slot);
            let is_shown = candidate
                .is_some_and(|it| self.add_candidate(lexicon, it, slot, first_paradigm, view));
            // The first candidate is a guess, so padding has a row to point to.
            self.slots.values.push(self.stems.len() as i64 - 1);
            self.padding.values.push(if is_shown { 0.0 } else { IMPOSSIBLE });
        }
        self.slots.count() as i64 - 1
    }

    /// The row of [`padding`](Self::padding) of the form that was added last.
    pub(super) fn last_padding(&mut self) -> &mut [f32] {
        let start = self.padding.values.len() - CANDIDATES;
        &mut self.padding.values[start..]
    }

    /// Adds nothing if the view hides all that made it a candidate.
    fn add_candidate(
        &mut self,
        lexicon: &Lexicon,
        candidate: &Candidate,
        slot: usize,
        first_paradigm: usize,
        view: &mut impl View,
    ) -> bool {
        let mut with_form = [0; 2 * TAGS];
        let mut with_any = [0; 2 * TAGS];
        let mut totals = [0; 3];
        let all_counts = [
            (CountedWith::Own, &candidate.own),
            (CountedWith::Bases, &candidate.bases),
            (CountedWith::Others, &candidate.others),
        ];
        for ((with, counts), total) in all_counts.into_iter().zip(&mut totals) {
            for &(column, count) in counts {
                let count = view.count(slot, with, Counted::Tag(column), count);
                *total += count;
                with_form[usize::from(column)] +=
                    if with == CountedWith::Others { 0 } else { count };
                with_any[usize::from(column)] += if with == CountedWith::Bases { 0 } else { count };
            }
        }
        let [own, _, others] = totals;
        if own == 0 && !candidate.is_guessed {
            return false;
        }
        let size = |count| if lexicon.without == Ablation::TagCounts { 0.0 } else { size(count) };
        let columns = lexicon.columns();
        let facts = &mut self.candidate_facts.values;
        facts.extend(
            with_form[..columns].iter().chain(&with_any[..columns]).map(|&count| size(count)),
        );
        facts.extend(totals.into_iter().flat_map(|total| [2.0 * size(total.min(1)), size(total)]));
        facts.push(if others > 0 { candidate.kinship } else { 0.0 });
        facts.extend(&candidate.facts);
        let mut symbols = candidate.symbols;
        if own + others == 0 {
            symbols[0] = UNKNOWN;
        }
        self.candidate_symbols.values.extend(symbols);
        self.stems.push((first_paradigm + candidate.paradigm) as i64);
        if let Some(morphology) = lexicon.morphology() {
            let lemma = candidate.entries.lemma.filter(|_| others > 0);
            let row = self.add_inflections(
                morphology,
                Entries { lemma, ..candidate.entries },
                slot,
                view,
            );
            self.inflection_rows.push(row as i64);
        }
        true
    }

    /// Returns the row.
    fn add_inflections(
        &mut self,
        morphology: &Morphology,
        entries: Entries,
        slot: usize,
        view: &mut impl View,
    ) -> usize {
        if entries.lemma.or(entries.own).or(entries.base).is_none() {
            return 0;
        }
        let row = self.inflections.count();
        let Rows { width, values } = &mut self.inflections;
        values.resize((row + 1) * *width, 0.0);
        let (counts, shares) = values[row * *width..].split_at_mut(morphology.atoms());
        for (with, pair) in [(CountedWith::Own, entries.own), (CountedWith::Bases, entries.base)] {
            for &(bundle, count) in morphology.counts(pair) {
                let count = view.count(slot, with, Counted::Bundle(bundle), count);
                morphology.atoms_in(bundle).for_each(|atom| counts[atom] += count as f32);
            }
        }
        counts.iter_mut().for_each(|count| *count = size(*count as u32));
        morphology.shares(entries.lemma, entries.own, shares);
        row
    }
}

/// A count, brought near the range of 0 to 2.
fn size(count: u32) -> f32 {
    if count > 0 { (count as f32).ln() / 4.0 + 0.5 } else { 0.0 }
}

/// The casing of the word at a position of its sentence, below [`CASINGS`].
pub(super) fn casing(form: &str, position: usize) -> usize {
    let mut letters = form.chars().filter(|c| c.is_alphabetic()).map(char::is_uppercase);
    match (letters.next(), letters.next()) {
        (Some(true), Some(true)) => 3,
        (Some(true), _) if position == 0 => 2,
        (Some(true), _) => 1,
        _ => 0,
    }
}
