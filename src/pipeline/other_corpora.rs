//! Brings other annotated corpora to the task's conventions, as far as rules can.

use crate::corpus::{Document, LabelledWord, Sentence, Upos};
use crate::text::{Kind, ROMAN_NUMERAL, fold, usual_spelling};

/// The sentences without punctuation, and with enclitics on their hosts. A sentence in which a
/// word lacks a label is left out.
pub(super) fn converted(document: &Document) -> Vec<Sentence> {
    let convert = |words| {
        let mut sentence = Sentence::new();
        for token in document.tokens(words) {
            let first = document.word(token.words.start);
            let upos = Upos::from_name(first.upos)?;
            match (sentence.last_mut(), &*fold(token.form.trim_start_matches('-'))) {
                _ if upos == Upos::Punct => {}
                (Some(host), enclitic @ ("que" | "ue"))
                    if upos == Upos::Cconj && matches!(&*fold(first.lemma), "que" | "ue") =>
                {
                    host.form.push_str(enclitic);
                }
                _ => sentence.push(LabelledWord {
                    form: token.form.to_owned(),
                    lemma: lemma(token.form, first.lemma, upos)?,
                    upos,
                }),
            }
        }
        Some(sentence).filter(|sentence| !sentence.is_empty())
    };
    document.sentences().filter_map(convert).collect()
}

fn lemma(form: &str, lemma: &str, upos: Upos) -> Option<String> {
    if let Some((placeholder, _)) = Kind::of(form).labels(form) {
        return Some(placeholder.to_owned());
    }
    // The first is the placeholder of the Index Thomisticus.
    if lemma == "num._rom." || lemma == ROMAN_NUMERAL {
        return Some(ROMAN_NUMERAL.to_owned());
    }
    // Homograph numbers, hyphens and the like go.
    let mut letters = fold(lemma);
    letters.retain(char::is_alphabetic);
    (!letters.is_empty()).then(|| usual_spelling(&letters, upos))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_treebank_takes_the_tasks_conventions() {
        let lines = "1-2 virumque _ _|1 virum vir1 NOUN|2 que que CCONJ|3 , , PUNCT|4 Jovem juppiter PROPN|\
                     5 -ve ve CCONJ|6 iv num._rom. NUM||1 linces _ X|";
        let conllu = lines.replace(' ', "\t").replace('|', "\n");
        let sentences = converted(&Document::read("treebank", conllu.as_bytes()).unwrap().0);
        let [sentence] = &sentences[..] else { panic!("the second lacks a lemma") };
        let pairs: Vec<_> = sentence.iter().map(|word| (&*word.form, &*word.lemma)).collect();
        assert_eq!(pairs, [("virumque", "uir"), ("Jovemue", "Iuppiter"), ("iv", ROMAN_NUMERAL)]);
    }
}
