//! A form's candidate lemmas, and the evidence for each. [`Lexicon::analyse`] finds them.
//!
//! The numbers here only decide which lemmas are offered, or bring a fact near the range of 0 to 2.
//! The network learns what they are worth, so a trained model depends on every one of them.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::Ablation;
use super::index::hash;
use super::inflection::{Cell, Inflector, Possible};
use super::lexicon::{ENDINGS, Lexicon, TagCounts, stem};
use super::rules::{Base, shared_start};
use super::symbols::{OF_CANDIDATE, OF_FORM};
use super::word_counts::{Attestation, Level};
use crate::corpus::Upos;
use crate::dot::dot;
use crate::text::{Enclitic, ROMAN_NUMERAL, is_roman_numeral};
use crate::vectors::Near;

/// The most lemmas that a form can choose from. Time grows with it, since each one is encoded.
pub const CANDIDATES: usize = 16;
/// A form that was annotated this often seldom has a new lemma.
const FAMILIAR: u32 = 12;
/// How many guesses such a form gets, beside the lemmas that it was seen with.
const GUESSES_IF_FAMILIAR: usize = 2;
/// A rule with a smaller share is followed only to a lemma of the annotated text.
const MIN_SHARE: f32 = 0.002;
/// How many pairs on each side of a form, in their sorted order, are searched for its kin.
const NEIGHBOURS: usize = 24;
/// Kin share this many letters at their start. Fewer would make kin of all verbs with one prefix.
const MIN_SHARED: usize = 4;

// The terms of a proposal's prior score, which is a sum of logarithms.
/// Kinship is weaker evidence than a rule: at its closest it counts as a rule with this share.
const KIN_SHARE: f32 = 0.02;
/// A lemma of the annotated text is a real word in the task's own spelling, the best sign there is.
const ANNOTATED_BONUS: f32 = 4.0;
/// A lemma of the lemma list is a real word too, but the list is full of rare ones.
const LISTED_BONUS: f32 = 2.5;
/// Raw text cannot tell a lemma from an inflected form, so its frequency counts no more than the list.
const MAX_FREQUENCY_BONUS: f32 = LISTED_BONUS;

const LANES: usize = 8;

pub(super) const FORM_FACTS: usize = 6;
pub(super) const CANDIDATE_FACTS: usize = 10;

/// All that the network is told of a folded form, before training hides some of it.
#[derive(Debug)]
pub(super) struct Analysis {
    /// No other analysis has this number. A form may have several analyses, with other candidates.
    pub(super) serial: u64,
    pub(super) form: Box<str>,
    pub(super) symbols: [i64; OF_FORM],
    /// [`FORM_FACTS`] numbers, and then its vector.
    pub(super) facts: Vec<f32>,
    pub(super) is_familiar: bool,
    /// At most [`CANDIDATES`], and one of them is guessed.
    pub(super) candidates: Vec<Candidate>,
    /// For each distinct stem of the candidates, its frequency with each of [`ENDINGS`] endings.
    pub(super) paradigms: Vec<Level>,
    /// The answers of [`Lexicon::possible_bundles`] so far.
    bundles: Mutex<Vec<PossibleBundles>>,
}

/// The index of a candidate, a tag, and the bundles that the form can have with both.
type PossibleBundles = (usize, Upos, Arc<[Possible]>);

#[derive(Debug)]
pub(super) struct Candidate {
    pub(super) lemma: String,
    pub(super) symbols: [i64; OF_CANDIDATE],
    pub(super) paradigm: usize,
    /// [`CANDIDATE_FACTS`] numbers, and then its classes in the lemma list if there is one.
    pub(super) facts: Vec<f32>,
    /// Its counts with this form.
    pub(super) own: TagCounts,
    /// Its counts with the form's other [`Base`]s.
    pub(super) bases: TagCounts,
    /// Its counts with all other forms.
    pub(super) others: TagCounts,
    /// From 0 to 1, how much of this form one of those shares.
    pub(super) kinship: f32,
    /// Whether it would be a candidate if the form had never been annotated.
    pub(super) is_guessed: bool,
    /// Whether the annotated text or the lemma list has it.
    pub(super) is_word: bool,
    /// Its classes in the lemma list.
    classes: u64,
    pub(super) entries: Entries,
}

/// Where the lexicon has a candidate, as indices.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entries {
    pub(super) lemma: Option<u32>,
    /// Its pair with this form.
    pub(super) own: Option<u32>,
    /// Its pair with the first other [`Base`] that it has one with.
    pub(super) base: Option<u32>,
}

/// A lemma that a rule or a similar form suggests, before pruning makes it a [`Candidate`].
#[derive(Debug, Default)]
struct Proposal {
    lemma: String,
    hash: u64,
    base: usize,
    share: f32,
    kinship: f32,
    own: TagCounts,
    bases: TagCounts,
    prior: f32,
    attested: Attestation,
    /// Its classes in the lemma list.
    classes: u64,
    entries: Entries,
}

impl Lexicon {
    pub(super) fn analyse(&self, form: &str) -> Analysis {
        self.analyse_within(form, f32::INFINITY)
    }

    /// The same, but prunes the guesses whose prior score is more than `margin` below the best.
    pub(super) fn analyse_within(&self, form: &str, margin: f32) -> Analysis {
        let bases = self.rules.bases(form);
        self.analysis_of(form, &bases, self.proposals(form, &bases), margin)
    }

    /// Whether a rule or a similar form suggests this lemma for a folded form.
    pub(super) fn suggests(&self, form: &str, lemma: &str) -> bool {
        self.proposals(form, &self.rules.bases(form)).iter().any(|it| it.lemma == lemma)
    }

    /// The analysis of a form whose lemma is one of these, which no rule need suggest.
    pub(super) fn analyse_among(&self, form: &str, lemmas: &[&str]) -> Analysis {
        let bases = self.rules.bases(form);
        let mut proposals = self.proposals(form, &bases);
        proposals.retain(|proposal| lemmas.contains(&&*proposal.lemma));
        for &lemma in lemmas {
            if proposals.iter().all(|proposal| proposal.lemma != lemma) {
                let hash = hash(lemma);
                let lemma = lemma.to_owned();
                proposals.push(Proposal { lemma, hash, share: MIN_SHARE, ..Proposal::default() });
            }
        }
        self.analysis_of(form, &bases, proposals, f32::INFINITY)
    }

    /// Weighs and prunes a form's proposals, and makes candidates of those that remain.
    fn analysis_of(
        &self,
        form: &str,
        bases: &[Base],
        mut proposals: Vec<Proposal>,
        margin: f32,
    ) -> Analysis {
        let word_counts = &self.word_counts.near(form);
        let listed = self.lemma_list.as_ref().map(|list| list.near(form));
        proposals
            .iter_mut()
            .for_each(|proposal| self.weigh(proposal, word_counts, listed.as_ref()));
        let is_familiar =
            proposals.iter().map(|proposal| total(&proposal.own)).sum::<u32>() >= FAMILIAR;
        // Guesses are ranked without the form's own counts, since in training those hold the answer.
        proposals.sort_by(|a, b| b.prior.total_cmp(&a.prior));
        let pruned =
            proposals.iter().filter(|proposal| proposal.prior < proposals[0].prior - margin);
        let most = if is_familiar { GUESSES_IF_FAMILIAR } else { CANDIDATES };
        let guesses = most.min(proposals.len() - pruned.count());
        let mut ranked: Vec<_> = proposals
            .into_iter()
            .enumerate()
            .filter(|(rank, proposal)| *rank < guesses || !proposal.own.is_empty())
            .collect();
        ranked.sort_by_key(|(rank, proposal)| (*rank > 0, proposal.own.is_empty()));
        ranked.truncate(CANDIDATES);

        let vector = self.direction(form);
        let mut stems = Vec::<String>::new();
        let candidate = |(rank, proposal): (usize, Proposal)| {
            let base = &bases[proposal.base];
            let stem = stem(&proposal.lemma);
            let paradigm = stems.iter().position(|other| other == stem).unwrap_or_else(|| {
                stems.push(stem.to_owned());
                stems.len() - 1
            });
            Candidate {
                symbols: self.symbols.of_candidate(&base.text, &proposal.lemma),
                paradigm,
                facts: self.candidate_facts(&proposal, base, (form, &vector)),
                others: self.others(&proposal).collect(),
                is_guessed: rank == 0 || (rank < guesses && proposal.prior.is_finite()),
                is_word: proposal.classes != 0 || proposal.entries.lemma.is_some(),
                classes: proposal.classes,
                entries: proposal.entries,
                lemma: proposal.lemma,
                own: proposal.own,
                bases: proposal.bases,
                kinship: proposal.kinship,
            }
        };
        let mut candidates = Vec::from_iter(ranked.into_iter().map(candidate));
        // Collecting may have reused the larger allocation of the proposals.
        candidates.shrink_to_fit();
        let mut paradigms = vec![Level::of(None); stems.len() * ENDINGS];
        for (stem, row) in stems
            .iter()
            .zip(paradigms.chunks_mut(ENDINGS))
            .filter(|_| self.without != Ablation::Paradigms)
        {
            row.iter_mut()
                .zip(word_counts.with_endings(stem, &self.endings))
                .for_each(|(cell, code)| *cell = Level::of(code));
        }
        let facts = form_facts(form, Attestation::of(word_counts.get(form)), &vector);
        static ANALYSES: AtomicU64 = AtomicU64::new(0);
        Analysis {
            serial: ANALYSES.fetch_add(1, Ordering::Relaxed),
            form: form.into(),
            symbols: self.symbols.of_form(form),
            facts,
            is_familiar,
            candidates,
            paradigms,
            bundles: Mutex::default(),
        }
    }

    /// The bundles of borrowed features that a form can have with the candidate at an index and a tag.
    /// None if the model's features are its task's own.
    pub(super) fn possible_bundles(
        &self,
        analysis: &Analysis,
        index: usize,
        tag: Upos,
    ) -> Option<Arc<[Possible]>> {
        let (inflector, morphology) = self.inflector().zip(self.morphology())?;
        let mut known = analysis.bundles.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., bundles)) = known.iter().find(|it| (it.0, it.1) == (index, tag)) {
            return Some(Arc::clone(bundles));
        }
        let Candidate { lemma, classes, entries, .. } = &analysis.candidates[index];
        let cell = Cell {
            form: &analysis.form,
            lemma,
            tag,
            classes: *classes,
            lemma_index: entries.lemma,
            pairs: [entries.own, entries.base],
        };
        let bundles = Arc::from(inflector.bundles(morphology, &self.word_counts, cell));
        known.push((index, tag, Arc::clone(&bundles)));
        Some(bundles)
    }

    /// Whether the candidate at an index is a noun, an adjective or a verb of which the form has no
    /// analysis. A form that is its own lemma may be indeclinable, and an annotated one irregular.
    pub(super) fn is_misfit(&self, analysis: &Analysis, index: usize, tag: Upos) -> bool {
        let Candidate { lemma, entries, .. } = &analysis.candidates[index];
        matches!(tag, Upos::Noun | Upos::Propn | Upos::Adj | Upos::Verb)
            && entries.own.or(entries.base).is_none()
            && **lemma != *analysis.form
            && !analysis.form.ends_with('.')
            && self.inflector().is_some_and(Inflector::has_paradigms)
            && self.possible_bundles(analysis, index, tag).is_some_and(|it| it.is_empty())
    }

    /// Every lemma that the rules or similar forms suggest. The form itself is always among them.
    fn proposals(&self, form: &str, bases: &[Base]) -> Vec<Proposal> {
        let mut proposals = Vec::<Proposal>::with_capacity(2 * CANDIDATES);
        let mut follow = |lemma: &str, base: usize, note: &dyn Fn(&mut Proposal)| {
            let hash = hash(lemma);
            let index =
                proposals.iter().position(|proposal| proposal.hash == hash).unwrap_or_else(|| {
                    proposals.push(Proposal {
                        lemma: lemma.to_owned(),
                        hash,
                        base,
                        ..Proposal::default()
                    });
                    proposals.len() - 1
                });
            note(&mut proposals[index]);
        };
        let by_rule = |base, share| {
            move |proposal: &mut Proposal| {
                if share > proposal.share {
                    (proposal.base, proposal.share) = (base, share);
                }
            }
        };
        follow(form, 0, &by_rule(0, MIN_SHARE));
        if is_roman_numeral(form) && self.find_lemma(hash(ROMAN_NUMERAL)).is_some() {
            follow(ROMAN_NUMERAL, 0, &by_rule(0, 1.0));
        }
        let mut lemma = String::new();
        for (index, base) in bases.iter().enumerate() {
            for (parts, share) in self.rules.apply(&base.text) {
                lemma.clear();
                lemma.extend(parts);
                if share * base.share >= MIN_SHARE || self.find_lemma(hash(&lemma)).is_some() {
                    follow(&lemma, index, &by_rule(index, share * base.share));
                }
            }
            let first = self.pairs_before(&base.text).saturating_sub(NEIGHBOURS);
            let neighbours = (first as u32..).zip(&self.pairs[first..]).take(2 * NEIGHBOURS);
            for (pair, (other, lemma, counts)) in neighbours {
                let lemma = &self.lemmas[*lemma as usize].0;
                let shared = shared_start(other, &base.text);
                // Kin may differ in an ending, but not in most of the word.
                let unshared = (base.text.len() - shared).max(other.len() - shared);
                if (index > 0 || unshared == 0) && other == form {
                    follow(lemma, index, &|proposal| {
                        proposal.own.clone_from(counts);
                        proposal.entries.own = Some(pair);
                    });
                } else if unshared == 0 {
                    follow(lemma, index, &|proposal| {
                        proposal.bases.extend(counts);
                        proposal.entries.base.get_or_insert(pair);
                    });
                } else if shared >= MIN_SHARED && unshared <= shared {
                    let kinship = shared as f32 / (shared + unshared) as f32;
                    follow(lemma, index, &|proposal| {
                        proposal.kinship = proposal.kinship.max(kinship)
                    });
                }
            }
        }
        proposals
    }

    /// Looks a proposal up, and gives it the prior score by which the best are kept.
    fn weigh(&self, proposal: &mut Proposal, word_counts: &Near, listed: Option<&Near>) {
        proposal.entries.lemma = self.find_lemma(proposal.hash);
        proposal.attested = Attestation::of(word_counts.get(&proposal.lemma));
        proposal.classes = listed.and_then(|list| list.get(&proposal.lemma)).unwrap_or(0);
        // The power makes distant kin count for next to nothing.
        let share = proposal.share
            + KIN_SHARE * proposal.kinship.powi(4)
            + f32::from(!proposal.bases.is_empty());
        let is_annotated = self.others(proposal).next().is_some();
        proposal.prior = share.ln()
            + ANNOTATED_BONUS * f32::from(is_annotated)
            + LISTED_BONUS * f32::from(proposal.classes != 0)
            + proposal.attested.frequency.min(MAX_FREQUENCY_BONUS);
    }

    /// A proposal's counts with other forms.
    fn others(&self, proposal: &Proposal) -> impl Iterator<Item = (u8, u32)> {
        let own = |column| {
            proposal.own.iter().find(|(of, _)| *of == column).map_or(0, |&(_, count)| count)
        };
        let all =
            proposal.entries.lemma.into_iter().flat_map(|index| &self.lemmas[index as usize].1);
        all.map(move |&(column, count)| (column, count - own(column))).filter(|&(_, it)| it > 0)
    }

    fn candidate_facts(
        &self,
        proposal: &Proposal,
        base: &Base,
        (form, of_form): (&str, &[f32]),
    ) -> Vec<f32> {
        let attested = proposal.attested;
        let cosine = || match proposal.lemma == form {
            true => dot::<_, LANES>(of_form, of_form),
            false => dot::<_, LANES>(&self.direction(&proposal.lemma), of_form),
        };
        let facts: [f32; CANDIDATE_FACTS] = [
            f32::from(attested.frequency > 0.0),
            attested.frequency / 4.0,
            attested.capitals,
            if attested.frequency > 0.0 { cosine() } else { 0.0 },
            f32::from(proposal.share > 0.0),
            // Shares span four orders of magnitude.
            (proposal.share * 1e4).ln_1p() / 4.0,
            f32::from(base.enclitic == Some(Enclitic::Que)),
            f32::from(base.enclitic.is_some()),
            f32::from(base.is_respelt),
            shared_start(&base.text, &proposal.lemma).min(8) as f32 / 4.0,
        ];
        let classes = 0..self.lemma_classes();
        facts
            .into_iter()
            .chain(classes.map(|class| (proposal.classes >> class & 1) as f32))
            .collect()
    }

    /// A word's vector at length 1, or zeros.
    fn direction(&self, word: &str) -> Vec<f32> {
        let mut vector = self.vectors.vector(word);
        let length = dot::<_, LANES>(&vector, &vector).sqrt();
        let is_given = length > 0.0 && self.without != Ablation::Vectors;
        let factor = if is_given { length.recip() } else { 0.0 };
        vector.iter_mut().for_each(|value| *value *= factor);
        vector
    }
}

fn form_facts(form: &str, attested: Attestation, vector: &[f32]) -> Vec<f32> {
    let facts: [f32; FORM_FACTS] = [
        attested.frequency / 8.0,
        attested.capitals,
        form.len().min(16) as f32 / 8.0,
        f32::from(form.ends_with("que")),
        f32::from(form.ends_with('.')),
        f32::from(is_roman_numeral(form)),
    ];
    // The vector has length 1; this gives its values the size of the other facts.
    let scale = (vector.len() as f32).sqrt();
    facts.into_iter().chain(vector.iter().map(|value| value * scale)).collect()
}

fn total(counts: &TagCounts) -> u32 {
    counts.iter().map(|(_, count)| count).sum()
}
