//! Mends the known faults of other corpora. `repairs.toml` lists them, and describes its own keys.

use std::sync::LazyLock;

use foldhash::HashSet;
use serde::Deserialize;

use crate::corpus::{Upos, features};
use crate::text::fold;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    toml::from_str(include_str!("repairs.toml")).expect("a test reads the table of repairs")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    repair: Vec<Repair>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Repair {
    /// Explains the repair to the table's readers.
    fault: String,
    source: Option<String>,
    tags: AnyOf,
    lemmas: AnyOf,
    endings: AnyOf,
    forms: AnyOf,
    has: String,
    remove: String,
    set: String,
    form_is_lemma: bool,
}

/// Words with spaces between them. An empty list sets no condition.
#[derive(Default, Deserialize)]
#[serde(from = "String")]
struct AnyOf(HashSet<String>);

impl From<String> for AnyOf {
    fn from(words: String) -> Self {
        Self(words.split_whitespace().map(String::from).collect())
    }
}

impl AnyOf {
    fn admits(&self, word: &str) -> bool {
        self.0.is_empty() || self.0.contains(word)
    }

    fn admits_ending_of(&self, word: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|ending| word.ends_with(ending))
    }
}

/// The labels of a word that a repair can change.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Repaired {
    /// Folded.
    pub(super) lemma: String,
    pub(super) features: String,
}

/// Applies each repair that concerns a word of the corpus with the name `source`.
pub(super) fn repaired(source: &str, form: &str, lemma: &str, tag: Upos, all: &str) -> Repaired {
    let form = fold(form);
    let mut lemma = fold(lemma);
    let mut items = Vec::from_iter(features::items(all));
    for repair in &TABLE.repair {
        let has = |pattern| items.iter().any(|item| matches(pattern, item));
        let applies = repair.source.as_ref().is_none_or(|name| name == source)
            && repair.tags.admits(tag.name())
            && repair.lemmas.admits(&lemma)
            && repair.forms.admits(&form)
            && repair.endings.admits_ending_of(&lemma)
            && features::items(&repair.has).all(has);
        if !applies {
            continue;
        }
        let replaced = features::items(&repair.set).map(|item| features::split(item).0);
        for pattern in features::items(&repair.remove).chain(replaced) {
            items.retain(|item| !matches(pattern, item));
        }
        items.extend(features::items(&repair.set));
        if repair.form_is_lemma {
            lemma.clone_from(&form);
        }
    }
    Repaired { lemma, features: features::joined(items.into_iter()) }
}

/// Whether an item such as `Case=Nom` is the pattern, or has the pattern as its name.
fn matches(pattern: &str, item: &str) -> bool {
    item.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with('='))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_names_real_tags_and_folded_words() {
        for repair in &TABLE.repair {
            assert!(repair.tags.0.iter().all(|tag| Upos::from_name(tag).is_some()));
            for word in [&repair.lemmas, &repair.endings, &repair.forms].map(|list| &list.0) {
                assert_eq!(word.iter().find(|word| fold(word) != **word), None);
            }
        }
    }

    #[test]
    fn known_faults_are_mended_in_the_corpus_that_has_them() {
        for case in [
            "lasla soror soror NOUN Case=Nom|Gender=Masc soror Case=Nom|Gender=Fem",
            "mine soror soror NOUN Gender=Masc soror Gender=Masc",
            "lasla Creon creon PROPN Gender=Neut|InflClass=IndEurX creon Gender=Masc|InflClass=IndEurX",
            "lasla Sidon sidon PROPN Gender=Neut|InflClass=IndEurX sidon Gender=Fem|InflClass=IndEurX",
            "lasla foret sum AUX Mood=Sub|Tense=Fut sum Mood=Sub|Tense=Past",
            "lasla agendi ago VERB Degree=Pos|VerbForm=Ger|Voice=Pass ago VerbForm=Ger|Voice=Act",
            "lasla se sui PRON Case=Acc|Number=Sing sui Case=Acc",
            "lasla nil nihil PRON InflClass=Ind nihil Case=Acc,Nom|Gender=Neut|InflClass=Ind|Number=Sing",
            "lasla suus suus DET Number=Sing|Number[psor]=Sing suus Number=Sing|Number[psor]=Sing",
            "ud-ittb luc. vox_breviata X Abbr=Yes luc. Abbr=Yes",
        ] {
            let fields = Vec::from_iter(case.split(' '));
            let [source, form, lemma, tag, before, right_lemma, after] = fields[..] else {
                panic!("{case} has not seven fields")
            };
            let right = Repaired { lemma: right_lemma.into(), features: after.into() };
            assert_eq!(repaired(source, form, lemma, Upos::from_name(tag).unwrap(), before), right);
        }
    }
}
