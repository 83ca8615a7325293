//! A form's candidate lemmas, and the evidence for each. [`Lexicon::analyse`] finds them.
//!
//! The numbers here only decide which lemmas are offered, or bring a fact near the range of 0 to 2.
//! The network learns what they are worth, so a trained model depends on every one of them.

use super::Ablation;
use super::census::{Attestation, Level};
use super::index::hash;
use super::lemma_list::CLASSES;
use super::lexicon::{ENDINGS, Lexicon, TagCounts, stem};
use super::rules::{Base, shared_start};
use super::symbols::{OF_CANDIDATE, OF_FORM};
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

// The terms of a lead's promise, which is a sum of logarithms.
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
    pub(super) symbols: [i64; OF_FORM],
    /// [`FORM_FACTS`] numbers, and then its vector.
    pub(super) facts: Vec<f32>,
    pub(super) is_familiar: bool,
    /// At most [`CANDIDATES`], and one of them is guessed.
    pub(super) candidates: Vec<Candidate>,
    /// For each distinct stem of the candidates, its frequency with each of [`ENDINGS`] endings.
    pub(super) paradigms: Vec<Level>,
}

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

/// A lemma that came up, and how.
#[derive(Debug, Default)]
struct Lead {
    lemma: String,
    hash: u64,
    base: usize,
    share: f32,
    kinship: f32,
    own: TagCounts,
    bases: TagCounts,
    promise: f32,
    attested: Attestation,
    /// Its classes in the lemma list.
    classes: u64,
    entries: Entries,
}

impl Lexicon {
    pub(super) fn analyse(&self, form: &str) -> Analysis {
        self.analyse_within(form, f32::INFINITY)
    }

    /// The same without the guesses whose promise is over `reach` below the best one's.
    pub(super) fn analyse_within(&self, form: &str, reach: f32) -> Analysis {
        let bases = self.rules.bases(form);
        let census = &self.census.near(form);
        let listed = self.lemma_list.as_ref().map(|list| list.near(form));
        let mut leads = self.leads(form, &bases);
        leads.iter_mut().for_each(|lead| self.weigh(lead, census, listed.as_ref()));
        let is_familiar = leads.iter().map(|lead| total(&lead.own)).sum::<u32>() >= FAMILIAR;
        // Guesses are ranked without the form's own counts, since in training those hold the answer.
        leads.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        let out_of_reach = leads.iter().filter(|lead| lead.promise < leads[0].promise - reach);
        let most = if is_familiar { GUESSES_IF_FAMILIAR } else { CANDIDATES };
        let guesses = most.min(leads.len() - out_of_reach.count());
        let mut ranked: Vec<_> = leads
            .into_iter()
            .enumerate()
            .filter(|(rank, lead)| *rank < guesses || !lead.own.is_empty())
            .collect();
        ranked.sort_by_key(|(rank, lead)| (*rank > 0, lead.own.is_empty()));
        ranked.truncate(CANDIDATES);

        let vector = self.direction(form);
        let mut stems = Vec::<String>::new();
        let candidate = |(rank, lead): (usize, Lead)| {
            let base = &bases[lead.base];
            let stem = stem(&lead.lemma);
            let paradigm = stems.iter().position(|other| other == stem).unwrap_or_else(|| {
                stems.push(stem.to_owned());
                stems.len() - 1
            });
            Candidate {
                symbols: self.symbols.of_candidate(&base.text, &lead.lemma),
                paradigm,
                facts: self.candidate_facts(&lead, base, (form, &vector)),
                others: self.others(&lead).collect(),
                is_guessed: rank == 0 || (rank < guesses && lead.promise.is_finite()),
                is_word: lead.classes != 0 || lead.entries.lemma.is_some(),
                entries: lead.entries,
                lemma: lead.lemma,
                own: lead.own,
                bases: lead.bases,
                kinship: lead.kinship,
            }
        };
        let mut candidates = Vec::from_iter(ranked.into_iter().map(candidate));
        // It may have taken over the memory of all the leads.
        candidates.shrink_to_fit();
        let mut paradigms = vec![Level::of(None); stems.len() * ENDINGS];
        for (stem, row) in stems
            .iter()
            .zip(paradigms.chunks_mut(ENDINGS))
            .filter(|_| self.without != Ablation::Paradigms)
        {
            row.iter_mut()
                .zip(census.with_endings(stem, &self.endings))
                .for_each(|(cell, code)| *cell = Level::of(code));
        }
        let facts = form_facts(form, Attestation::of(census.get(form)), &vector);
        Analysis { symbols: self.symbols.of_form(form), facts, is_familiar, candidates, paradigms }
    }

    /// The form itself is always among them.
    fn leads(&self, form: &str, bases: &[Base]) -> Vec<Lead> {
        let mut leads = Vec::<Lead>::with_capacity(2 * CANDIDATES);
        let mut follow = |lemma: &str, base: usize, note: &dyn Fn(&mut Lead)| {
            let hash = hash(lemma);
            let index = leads.iter().position(|lead| lead.hash == hash).unwrap_or_else(|| {
                leads.push(Lead { lemma: lemma.to_owned(), hash, base, ..Lead::default() });
                leads.len() - 1
            });
            note(&mut leads[index]);
        };
        let by_rule = |base, share| {
            move |lead: &mut Lead| {
                if share > lead.share {
                    (lead.base, lead.share) = (base, share);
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
                    follow(lemma, index, &|lead| {
                        lead.own.clone_from(counts);
                        lead.entries.own = Some(pair);
                    });
                } else if unshared == 0 {
                    follow(lemma, index, &|lead| {
                        lead.bases.extend(counts);
                        lead.entries.base.get_or_insert(pair);
                    });
                } else if shared >= MIN_SHARED && unshared <= shared {
                    let kinship = shared as f32 / (shared + unshared) as f32;
                    follow(lemma, index, &|lead| lead.kinship = lead.kinship.max(kinship));
                }
            }
        }
        leads
    }

    /// Looks a lead up, and gives it a rough score by which the best are kept.
    fn weigh(&self, lead: &mut Lead, census: &Near, listed: Option<&Near>) {
        lead.entries.lemma = self.find_lemma(lead.hash);
        lead.attested = Attestation::of(census.get(&lead.lemma));
        lead.classes = listed.and_then(|list| list.get(&lead.lemma)).unwrap_or(0);
        // The power makes distant kin count for next to nothing.
        let share =
            lead.share + KIN_SHARE * lead.kinship.powi(4) + f32::from(!lead.bases.is_empty());
        let is_annotated = self.others(lead).next().is_some();
        lead.promise = share.ln()
            + ANNOTATED_BONUS * f32::from(is_annotated)
            + LISTED_BONUS * f32::from(lead.classes != 0)
            + lead.attested.frequency.min(MAX_FREQUENCY_BONUS);
    }

    /// A lead's counts with other forms.
    fn others(&self, lead: &Lead) -> impl Iterator<Item = (u8, u32)> {
        let own =
            |column| lead.own.iter().find(|(of, _)| *of == column).map_or(0, |&(_, count)| count);
        let all = lead.entries.lemma.into_iter().flat_map(|index| &self.lemmas[index as usize].1);
        all.map(move |&(column, count)| (column, count - own(column))).filter(|&(_, it)| it > 0)
    }

    fn candidate_facts(
        &self,
        lead: &Lead,
        base: &Base,
        (form, of_form): (&str, &[f32]),
    ) -> Vec<f32> {
        let attested = lead.attested;
        let cosine = || match lead.lemma == form {
            true => dot::<_, LANES>(of_form, of_form),
            false => dot::<_, LANES>(&self.direction(&lead.lemma), of_form),
        };
        let facts: [f32; CANDIDATE_FACTS] = [
            f32::from(attested.frequency > 0.0),
            attested.frequency / 4.0,
            attested.capitals,
            if attested.frequency > 0.0 { cosine() } else { 0.0 },
            f32::from(lead.share > 0.0),
            // Shares span four orders of magnitude.
            (lead.share * 1e4).ln_1p() / 4.0,
            f32::from(base.enclitic == Some(Enclitic::Que)),
            f32::from(base.enclitic.is_some()),
            f32::from(base.is_respelt),
            shared_start(&base.text, &lead.lemma).min(8) as f32 / 4.0,
        ];
        let classes = 0..self.lemma_list.as_ref().map_or(0, |_| CLASSES);
        facts.into_iter().chain(classes.map(|class| (lead.classes >> class & 1) as f32)).collect()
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
