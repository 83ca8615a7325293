//! Brings another corpus to a task's conventions, as far as rules can.

mod agreement;
mod repairs;

use self::agreement::narrow_genders;
use self::repairs::repaired;
use crate::corpus::{
    Conventions, Document, LabelledWord, Labels, Scheme, Sentence, Task, Upos, Word,
};
use crate::text::{Enclitic, Kind, ROMAN_NUMERAL, usual_spelling};

/// The sentences without punctuation, with enclitics as the conventions have them, and with the known
/// faults of the corpus named `source` mended. A sentence in which a word lacks a lemma or a tag is
/// left out.
pub(super) fn converted(
    source: &str,
    document: &Document,
    conventions: Conventions,
) -> Vec<Sentence> {
    let has_features = document.has_labels(Task::Feats);
    let labelled = |form: &str, word: Word, upos| {
        let mended = repaired(source, word.form, word.lemma(), upos, word.label(Task::Feats));
        let mut labels = Labels::new(lemma(form, mended.lemma, upos, conventions)?, upos);
        labels.set(Task::Feats, has_features.then_some(&*mended.features));
        Some(LabelledWord { form: form.to_owned(), labels })
    };
    let conjunction =
        |word: &str| Enclitic::of(word).filter(|enclitic| enclitic.upos() == Some(Upos::Cconj));
    let keeps_enclitics = conventions.scheme == Scheme::Evalatin2020;
    let convert = |words| {
        let mut sentence = Sentence::new();
        for token in document.tokens(words) {
            let count = if keeps_enclitics { 1 } else { token.words.len() };
            for word in token.words.take(count).map(|index| document.word(index)) {
                let form = if keeps_enclitics { token.form } else { word.form };
                let upos = Upos::from_name(word.upos())?;
                match (sentence.last_mut(), conjunction(form)) {
                    _ if upos == Upos::Punct => {}
                    (Some(host), Some(enclitic))
                        if keeps_enclitics
                            && upos == Upos::Cconj
                            && conjunction(word.lemma()).is_some() =>
                    {
                        host.form.push_str(enclitic.spelling());
                    }
                    _ => sentence.push(labelled(form, word, upos)?),
                }
            }
        }
        narrow_genders(&mut sentence);
        Some(sentence).filter(|sentence| !sentence.is_empty())
    };
    document.sentences().filter_map(convert).collect()
}

/// A folded lemma as the task would write it.
fn lemma(form: &str, mut lemma: String, upos: Upos, conventions: Conventions) -> Option<String> {
    if let Some((by_rule, _)) = Kind::of(form).labels(form, conventions.scheme) {
        return Some(by_rule.into_owned());
    }
    // The first is the placeholder of the Index Thomisticus.
    if lemma == "num._rom." || lemma == ROMAN_NUMERAL {
        return Some(conventions.roman_numeral(form));
    }
    // Homograph numbers, hyphens and the like go.
    lemma.retain(char::is_alphabetic);
    (!lemma.is_empty()).then(|| usual_spelling(&lemma, upos, conventions))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(conventions: Conventions) -> String {
        let lines = "1-2 virumque _ _;1 virum vir1 NOUN _ Degree=Pos|Case=Acc;2 que que CCONJ;3 , , PUNCT;\
                     4 Jovem juppiter PROPN;5 -ve ve CCONJ;6 iv num._rom. NUM;;1 linces _ X;";
        let conllu = lines.replace(' ', "\t").replace(';', "\n");
        let document = Document::read("treebank", conllu.as_bytes()).unwrap().0;
        let [sentence] = &converted("treebank", &document, conventions)[..] else {
            panic!("the second lacks a lemma")
        };
        let show = |word: &LabelledWord| {
            format!("{}/{}/{}", word.form, word.lemma(), word.labels.column(Task::Feats))
        };
        Vec::from_iter(sentence.iter().map(show)).join(" ")
    }

    #[test]
    fn a_treebank_takes_the_tasks_conventions() {
        assert_eq!(
            words(Conventions::EVALATIN_2020),
            "virumque/uir/Case=Acc Jovemue/Iuppiter/_ iv/numerus_romanus/_"
        );
        assert_eq!(
            words(Conventions::UD),
            "virum/uir/Case=Acc que/que/_ Jovem/iuppiter/_ -ve/ue/_ iv/iv/_"
        );
    }
}
