//! Seeded properties of the reader and the alignment.

use std::collections::BTreeSet;

use evalatin::corpus::{Document, Task};
use evalatin::score::{Evaluation, evaluate};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// What follows a character of the text.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Break {
    None,
    /// A new word of the same token, which thus becomes a multiword token.
    Word,
    Token,
    Sentence,
}

fn breaks(kinds: &'static [Break]) -> impl Strategy<Value = Vec<Break>> {
    vec(proptest::sample::select(kinds), LENGTH - 1)
        .prop_map(|breaks| [breaks, vec![Break::Sentence]].concat())
}

const LENGTH: usize = 16;
const TEXT: &str = "[abAë]{16}";
const PLAIN: &[Break] = &[Break::None, Break::None, Break::Token, Break::Token, Break::Sentence];
const ANY: &[Break] =
    &[Break::None, Break::None, Break::Word, Break::Token, Break::Token, Break::Sentence];

/// One tokenisation of a text. Each word is its own lemma.
fn conllu(text: &str, breaks: &[Break]) -> String {
    let mut out = String::new();
    let mut words = vec![String::new()];
    let mut id = 1;
    for (character, &after) in text.chars().zip(breaks) {
        words.last_mut().unwrap().push(character);
        if matches!(after, Break::Token | Break::Sentence) {
            if words.len() > 1 {
                out += &format!(
                    "{id}-{}\t{}\t_\t_\t_\t_\t_\t_\t_\t_\n",
                    id + words.len() - 1,
                    words.concat()
                );
            }
            for word in words.drain(..) {
                out += &format!("{id}\t{word}\t{word}\tX\t_\t_\t_\t_\t_\t_\n");
                id += 1;
            }
        }
        if after == Break::Sentence {
            (out, id) = (out + "\n", 1);
        }
        if after != Break::None {
            words.push(String::new());
        }
    }
    out
}

fn read(conllu: &str) -> Document {
    Document::read("test", conllu.as_bytes()).unwrap().0
}

fn evaluation(text: &str, gold: &[Break], system: &[Break]) -> Evaluation {
    evaluate(&read(&conllu(text, gold)), &read(&conllu(text, system))).unwrap()
}

fn shared_spans(a: &[Break], b: &[Break], ends: &[Break]) -> u64 {
    let spans = |breaks: &[Break]| {
        let ends: Vec<_> = (1..=LENGTH).filter(|&end| ends.contains(&breaks[end - 1])).collect();
        [0].into_iter().chain(ends.clone()).zip(ends).collect::<BTreeSet<_>>()
    };
    spans(a).intersection(&spans(b)).count() as u64
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2020), cases: 1000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn writing_gives_back_what_was_read(text in TEXT, breaks in breaks(ANY)) {
        let original = conllu(&text, &breaks);
        let written = read(&original).to_string();
        let lines: String = written.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
        prop_assert_eq!(lines, original);
    }

    #[test]
    fn quirks_in_any_combination_change_nothing(text in TEXT, breaks in breaks(ANY), chosen: [bool; 6]) {
        let clean = conllu(&text, &breaks);
        let quirks = [("\tX\t", "\t x \t"), ("\t_\t_\t_\t_\t_\t_\n", "\n"), ("\n\n", "\n \n\n"), ("_\n", "_\t\n"), ("\n", "\r\n")];
        let saved = quirks.iter().zip(chosen).filter(|&(_, chosen)| chosen).fold(clean.clone(), |text, ((old, new), _)| text.replace(old, new));
        let saved = if chosen[5] { format!("\u{feff}{}", saved.trim_end_matches(['\r', '\n'])) } else { saved };
        prop_assert_eq!(read(&saved).to_string(), read(&clean).to_string());
    }

    #[test]
    fn a_corrupted_file_is_refused_or_scored_within_bounds(
        text in TEXT,
        breaks in breaks(ANY),
        edits in vec((any::<prop::sample::Index>(), proptest::sample::select(&b"\t\n\r-.#_ 0129a\xc3\xff"[..])), 1..4),
    ) {
        let clean = conllu(&text, &breaks);
        let mut bytes = clean.clone().into_bytes();
        edits.into_iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = byte);
        match Document::read("test", &*bytes).map(|(system, _)| evaluate(&read(&clean), &system)) {
            Ok(Ok(evaluation)) => prop_assert!(evaluation.labels[Task::Lemma].correct <= evaluation.words.correct),
            Ok(Err(error)) => prop_assert!(error.to_string().contains("first difference"), "{error}"),
            Err(error) => prop_assert!(error.to_string().starts_with("test:"), "{error}"),
        }
    }

    #[test]
    fn a_file_against_itself_is_perfect(text in TEXT, breaks in breaks(ANY)) {
        for (_, counts) in evaluation(&text, &breaks, &breaks).rows(Default::default()) {
            prop_assert_eq!((counts.correct, counts.predicted), (counts.gold, counts.gold));
        }
    }

    #[test]
    fn without_multiword_tokens_words_align_when_their_spans_are_equal(text in TEXT, a in breaks(PLAIN), b in breaks(PLAIN)) {
        let Evaluation { words, labels, .. } = evaluation(&text, &a, &b);
        let expected = shared_spans(&a, &b, &[Break::Token, Break::Sentence]);
        prop_assert_eq!((words.correct, labels[Task::Lemma].correct), (expected, expected));
    }

    #[test]
    fn tokens_and_sentences_count_equal_spans(text in TEXT, a in breaks(ANY), b in breaks(ANY)) {
        let Evaluation { tokens, sentences, words, .. } = evaluation(&text, &a, &b);
        prop_assert_eq!(tokens.correct, shared_spans(&a, &b, &[Break::Token, Break::Sentence]));
        prop_assert_eq!(sentences.correct, shared_spans(&a, &b, &[Break::Sentence]));
        prop_assert!(words.correct <= words.gold.min(words.predicted));
    }

    #[test]
    fn only_words_with_equal_forms_align(text in "[ab]{16}", a in breaks(ANY), b in breaks(ANY)) {
        let Evaluation { words, labels, .. } = evaluation(&text, &a, &b);
        prop_assert_eq!(labels[Task::Lemma].correct, words.correct);
    }
}
