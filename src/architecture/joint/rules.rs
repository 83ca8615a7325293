//! Rules that make lemmas of forms, learnt from pairs of the two. Both are folded.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::text::Enclitic;
use crate::vectors::shared_bytes;

/// Each with a guess at how often a word that ends so has the enclitic. The network learns better.
const ENCLITIC_SHARES: [(Enclitic, f32); 3] =
    [(Enclitic::Que, 0.9), (Enclitic::Ue, 0.05), (Enclitic::Ne, 0.02)];
/// Likewise, how often a beginning that can be respelt is.
const RESPELT: f32 = 0.5;
/// No rule cuts more bytes than this.
const MAX_CUT: usize = 10;
/// The letters a to z, and anything else.
const LETTERS: usize = 27;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rules {
    /// Beginnings, and how lemmas respell them, as `adf` and `aff`.
    prefixes: Vec<(String, String)>,
    /// For each ending that can be cut, what can take its place. They are sorted.
    suffixes: IndexMap<String, Vec<Suffix>, RandomState>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Suffix {
    added: String,
    /// The share of forms with the ending that take this rule, by the letter before the ending.
    shares: [f32; LETTERS],
}

/// A way to read a form: with or without an enclitic, and with its beginning respelt or not.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Base {
    pub(super) text: String,
    pub(super) enclitic: Option<Enclitic>,
    pub(super) is_respelt: bool,
    pub(super) share: f32,
}

impl Rules {
    /// A rule needs two pairs: one that served a single word would only teach the network that word.
    pub(super) fn learn(pairs: &BTreeSet<(&str, &str)>) -> Self {
        let pairs: Vec<_> = pairs.iter().map(|&(form, lemma)| (host(form, lemma), lemma)).collect();
        let mut respellings = BTreeMap::<_, BTreeSet<_>>::new();
        for &(form, lemma) in &pairs {
            if let Some(prefix) = respelling(form, lemma) {
                respellings.entry(prefix).or_default().insert(lemma);
            }
        }
        respellings.retain(|_, lemmas| lemmas.len() >= 2);

        let mut endings = HashMap::<String, [f32; LETTERS]>::new();
        let mut edits = BTreeMap::<(String, &str), [f32; LETTERS]>::new();
        for (form, lemma) in pairs {
            let form =
                match respelling(form, lemma).filter(|prefix| respellings.contains_key(prefix)) {
                    Some((old, new)) => [new, &form[old.len()..]].concat(),
                    None => form.to_owned(),
                };
            let kept = shared_start(&form, lemma);
            for (stem, ending) in splits(&form) {
                endings.entry(ending.to_owned()).or_default()[last_letter(stem)] += 1.0;
                if stem.len() == kept {
                    edits.entry((ending.to_owned(), &lemma[kept..])).or_default()
                        [last_letter(stem)] += 1.0;
                }
            }
        }
        let mut suffixes = BTreeMap::<_, Vec<_>>::new();
        for ((ending, added), counts) in edits {
            let forms = endings[&ending];
            let total = counts.iter().sum::<f32>();
            let overall = total / forms.iter().sum::<f32>();
            let shares = std::array::from_fn(|at| (counts[at] + 2.0 * overall) / (forms[at] + 2.0));
            if total >= 2.0 {
                suffixes
                    .entry(ending)
                    .or_default()
                    .push(Suffix { added: added.to_owned(), shares });
            }
        }
        let prefixes = respellings.into_keys().map(|(old, new)| (old.to_owned(), new.to_owned()));
        Self { prefixes: prefixes.collect(), suffixes: suffixes.into_iter().collect() }
    }

    /// The form itself comes first.
    pub(super) fn bases(&self, form: &str) -> Vec<Base> {
        let clitic = ENCLITIC_SHARES.into_iter().find_map(|(enclitic, share)| {
            Some((
                form.strip_suffix(enclitic.spelling()).filter(|host| !host.is_empty())?,
                Some(enclitic),
                share,
            ))
        });
        let mut bases = Vec::new();
        for (text, enclitic, share) in [(form, None, 1.0)].into_iter().chain(clitic) {
            bases.push(Base { text: text.to_owned(), enclitic, is_respelt: false, share });
            let may_apply = |(old, _): &&(String, _)| old.bytes().next() == text.bytes().next();
            bases.extend(self.prefixes.iter().filter(may_apply).filter_map(|(old, new)| {
                let text = [new, text.strip_prefix(old)?].concat();
                Some(Base { text, enclitic, is_respelt: true, share: share * RESPELT })
            }));
        }
        bases
    }

    /// Each lemma that a rule makes of a text, as a stem and an ending, with the rule's share.
    pub(super) fn apply<'a>(&'a self, text: &'a str) -> impl Iterator<Item = ([&'a str; 2], f32)> {
        splits(text).flat_map(|(stem, ending)| {
            let rules = self.suffixes.get(ending).into_iter().flatten();
            let letter = last_letter(stem);
            rules.map(move |rule| ([stem, &*rule.added], rule.shares[letter]))
        })
    }
}

/// A form less a `-que` that its lemma lacks.
pub(super) fn host<'a>(form: &'a str, lemma: &str) -> &'a str {
    form.strip_suffix("que")
        .filter(|host| !host.is_empty() && !lemma.ends_with("que"))
        .unwrap_or(form)
}

/// The bytes of the characters that two words start with.
pub(super) fn shared_start(a: &str, b: &str) -> usize {
    a.floor_char_boundary(shared_bytes(a.as_bytes(), b.as_bytes()))
}

/// The ways to cut an ending, which may be empty, off a stem, which may not.
pub(super) fn splits(word: &str) -> impl Iterator<Item = (&str, &str)> {
    (word.len().saturating_sub(MAX_CUT).max(1)..=word.len())
        .filter_map(|at| word.split_at_checked(at))
}

fn last_letter(stem: &str) -> usize {
    stem.bytes()
        .last()
        .filter(u8::is_ascii_lowercase)
        .map_or(LETTERS - 1, |letter| usize::from(letter - b'a'))
}

/// The beginnings of a form and a lemma that differ early and then agree again, up to their first
/// shared letter.
fn respelling<'a>(form: &'a str, lemma: &'a str) -> Option<(&'a str, &'a str)> {
    let kept = shared_start(form, lemma);
    let skips = [(1, 1), (1, 0), (0, 1)].into_iter().filter(|_| kept <= 3);
    skips.map(|(old, new)| (kept + old, kept + new)).find_map(|(old, new)| {
        let agrees = shared_start(form.get(old..)?, lemma.get(new..)?) >= 3;
        Some((form.get(..=old)?, lemma.get(..=new)?)).filter(|_| agrees)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_carry_over_to_a_new_word_with_an_enclitic_and_another_prefix() {
        let pairs = [
            ("adferunt", "affero"),
            ("adfigunt", "affigo"),
            ("adfluunt", "affluo"),
            ("lex", "lex"),
        ];
        let rules = Rules::learn(&pairs.into());
        let lemmas =
            |base: &Base| Vec::from_iter(rules.apply(&base.text).map(|(parts, _)| parts.concat()));
        let bases = rules.bases("adfliguntque");
        assert_eq!(bases.iter().flat_map(lemmas).collect::<Vec<_>>(), ["adfligo", "affligo"]);
        assert_eq!(rules.apply("rex").count(), 0, "one pair makes no rule");
    }
}
