//! Chooses a word's features from the network's query for it, and gives their probabilities.

use std::cell::OnceCell;
use std::num::NonZeroUsize;

use super::bundle_table::BundleTable;
use super::inflection::{Bundle, Possible};
use super::lexicon::{Lexicon, TAGS};
use super::morphology::{Morphology, indices};
use crate::corpus::Upos;
use crate::dot::dot;
use crate::submission::Probability;
use crate::text::features_allowed_by;

const LANES: usize = 8;
/// A bundle that scores so many nats below the best adds nothing to a probability of four digits.
const NEGLIGIBLE: f32 = 11.0;
/// A bundle that no training word had is scored by its atoms alone, less so many nats. The others'
/// own rows have learnt how rare they are.
const UNSEEN_PENALTY: f32 = 2.0;
/// LASLA has much verse, where irregular forms such as the genitives `deum` and `uirum` are far commoner
/// than elsewhere. They score so many nats less.
const IRREGULAR_PENALTY: f32 = 1.5;
/// A word that commas [set off](crate::text::is_set_off) scores so many nats more as a vocative. In the
/// training sets of Perseus and UDante, a vocative is set off about 150 times as often as another word
/// with a case. That is 5 nats, but the network guesses part of it from the words around.
const SET_OFF_BONUS: f32 = 4.0;

/// Reads the features of one batch.
pub(super) struct FeatureDecoder<'a> {
    lexicon: &'a Lexicon,
    morphology: &'a Morphology,
    /// As [`FeatureOutput::table`](super::FeatureOutput::table).
    table: &'a [f32],
    /// The table's rows for each tag, made when a word first needs them.
    of_tags: [OnceCell<BundleTable<'a>>; TAGS],
}

/// What is to be decoded.
pub(super) struct Request<'a> {
    /// The word as it was typed, which may have macrons.
    pub(super) form: &'a str,
    /// Whether commas suggest that it is a vocative.
    pub(super) is_set_off: bool,
    pub(super) tag: Upos,
    pub(super) query: &'a [f32],
    /// The bundles that the word can have. If there are none, it may have any of its tag.
    pub(super) possible: &'a [Possible],
}

impl<'a> FeatureDecoder<'a> {
    pub(super) fn new(lexicon: &'a Lexicon, morphology: &'a Morphology, table: &'a [f32]) -> Self {
        Self { lexicon, morphology, table, of_tags: Default::default() }
    }

    /// A word's likeliest FEATS columns, each with its probability given the lemma and the tag.
    pub(super) fn ranked(
        &self,
        request: &Request,
        most: NonZeroUsize,
    ) -> Vec<(String, Probability)> {
        let test =
            features_allowed_by(request.form).filter(|_| self.lexicon.heuristics().heeds_clues);
        let allowed = test.map(|test| self.likely(request, |bundle| test(&self.text(bundle))));
        // A macron that rules out every bundle is mistaken, and is ignored.
        let mut likely =
            allowed.filter(|it| !it.is_empty()).unwrap_or_else(|| self.likely(request, |_| true));
        if request.is_set_off {
            let vocative = self.morphology.bits("Case=Voc");
            for (_, score) in likely.iter_mut().filter(|(bundle, _)| bundle.atoms & vocative != 0) {
                *score += SET_OFF_BONUS;
            }
        }
        likely.sort_by(|a, b| b.1.total_cmp(&a.1));
        let Some(&(_, best)) = likely.first() else { return Vec::new() };

        let mut weights = Vec::<(Bundle, f32)>::with_capacity(likely.len());
        for (bundle, score) in likely {
            // Two bundles may differ only in what the tag does not show.
            let shown =
                self.lexicon.inflector().map_or(bundle, |it| it.for_tag(bundle, request.tag));
            match weights.iter_mut().find(|(other, _)| *other == shown) {
                Some((_, weight)) => *weight += (score - best).exp(),
                None => weights.push((shown, (score - best).exp())),
            }
        }
        weights.sort_by(|a, b| b.1.total_cmp(&a.1));
        let total = weights.iter().map(|&(_, weight)| weight).sum::<f32>();
        let ranked = weights.into_iter().take(most.get());
        let ranked =
            ranked.map(|(bundle, weight)| (bundle, Probability::nearest((weight / total).into())));
        let kept =
            ranked.enumerate().take_while(|&(rank, (_, it))| rank == 0 || it >= Probability::LEAST);
        kept.map(|(_, (bundle, probability))| (self.text(bundle), probability)).collect()
    }

    /// The scores of the bundles that pass a test, without most of the negligible ones.
    fn likely(&self, request: &Request, is_allowed: impl Fn(Bundle) -> bool) -> Vec<(Bundle, f32)> {
        let Request { tag, query, possible, .. } = *request;
        let mut likely = Vec::new();
        let mut floor = f32::NEG_INFINITY;
        let mut consider = |bundle: &dyn Fn() -> Bundle, score: f32| {
            if score > floor && is_allowed(bundle()) {
                likely.push((bundle(), score));
                floor = floor.max(score - NEGLIGIBLE);
            }
        };
        match *possible {
            [] => {
                let rows = self.morphology.of_tag(tag);
                let table = self.of_tags[tag as usize]
                    .get_or_init(|| BundleTable::new(rows, self.table, query.len()));
                let bundle = |row| Bundle { atoms: self.morphology.bits_of(row), row: Some(row) };
                table.scores(query).for_each(|(row, score)| consider(&|| bundle(row), score));
            }
            [only] => consider(&|| only.bundle, 0.0),
            _ => {
                for &Possible { bundle, is_irregular } in possible {
                    let penalty = IRREGULAR_PENALTY * f32::from(is_irregular);
                    consider(&|| bundle, self.score(bundle, query) - penalty);
                }
            }
        }
        likely
    }

    fn score(&self, bundle: Bundle, query: &[f32]) -> f32 {
        let of_row =
            |row: usize| dot::<_, LANES>(&self.table[row * query.len()..][..query.len()], query);
        match bundle.row {
            Some(row) => of_row(row.into()),
            None => {
                let rows = indices(bundle.atoms).map(|atom| self.morphology.scored() + atom);
                rows.map(of_row).sum::<f32>() - UNSEEN_PENALTY
            }
        }
    }

    fn text(&self, bundle: Bundle) -> String {
        match bundle.row {
            Some(row) => self.morphology.text(row).to_owned(),
            None => self.morphology.text_of(bundle.atoms),
        }
    }
}
