//! The guard finds a test passage in any edition and markup, and nothing in other text.

use std::fs;
use std::path::Path;

use evalatin::analysis::find_leaks;
use evalatin::corpus::{BlindText, Document};
use evalatin::dataset::guard::{Fingerprint, Guard, TestVocabulary, Words};
use evalatin::random::stream;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::support::sample_text;

fn document(name: &str) -> Document {
    Document::read(name, sample_text(name).as_bytes()).unwrap().0
}

fn forms(name: &str) -> Vec<String> {
    document(name).blind().sentences.concat()
}

/// Each word with some of the spellings that editions have.
fn respelt(words: &[String], rng: &mut impl Rng) -> Vec<String> {
    const CHANGES: [(&str, &str); 16] = [
        ("u", "v"),
        ("i", "j"),
        ("ae", "æ"),
        ("ae", "e"),
        ("ae", "ę"),
        ("s", "ſ"),
        ("fi", "ﬁ"),
        ("ti", "ci"),
        ("mn", "mpn"),
        ("i", "y"),
        ("a", "ā"),
        ("o", "o\u{304}"),
        ("r", "\u{ad}r"),
        ("n", "[n]"),
        ("e", "(e)"),
        ("m", "m\u{323}"),
    ];
    let respell = |word: &String| {
        let changes = CHANGES.iter().filter(|_| rng.random_bool(0.3));
        let word = changes.fold(word.clone(), |word, (from, to)| word.replacen(from, to, 1));
        if rng.random_bool(0.1) { word.to_uppercase() } else { word }
    };
    words.iter().map(respell).collect()
}

/// The words in sentences of any length, some with their enclitics apart.
fn resplit(words: &[String], rng: &mut impl Rng) -> Vec<Vec<String>> {
    let mut sentences = vec![Vec::new()];
    for word in words {
        let sentence = sentences.last_mut().unwrap();
        match word.strip_suffix("que").filter(|host| !host.is_empty() && rng.random()) {
            Some(host) => sentence.extend([host.to_owned(), "que".to_owned()]),
            None => sentence.push(word.clone()),
        }
        if rng.random_bool(0.2) {
            sentences.push(Vec::new());
        }
    }
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}

const FORMATS: usize = 18;

/// A file's name and contents.
fn written(sentences: &[Vec<String>], format: usize, rng: &mut impl Rng) -> (&'static str, String) {
    let each = |word: &mut dyn FnMut(usize, &str) -> String, end: &str| -> String {
        let sentence = |words: &Vec<String>| {
            (1..).zip(words).map(|(id, form)| word(id, form)).collect::<String>() + end
        };
        sentences.iter().map(sentence).collect()
    };
    let mut cut = |form: &str, marks: &[&str]| {
        let letters: Vec<_> =
            form.char_indices().filter(|(_, c)| c.is_ascii_alphabetic()).collect();
        match letters.get(1..).and_then(|inner| inner.choose(rng)) {
            Some(&(at, _)) if rng.random_bool(0.4) => {
                format!("{}{}{} ", &form[..at], marks.choose(rng).unwrap(), &form[at..])
            }
            _ => format!("{form} "),
        }
    };
    let in_tei = |body: String| format!("<TEI><teiHeader>A title</teiHeader><p>{body}</p></TEI>");
    match format {
        0 => ("a.txt", each(&mut |_, form| format!("{form}, "), "12. ")),
        1 => ("a.txt", each(&mut |_, form| cut(form, &["-\n", "\u{ad}\r\n  ", "¬\n"]), ".\n")),
        2 => ("a.conllu", each(&mut |id, form| format!("{id}\t{form}\tres\tX\n"), "\n")),
        3 => ("a.tsv", each(&mut |id, form| format!("{id}\tres\t{form}\tX\n"), "\n")),
        4 => ("a.csv", each(&mut |id, form| format!("my book,{id},\"{form}\",res,X\r\n"), "")),
        5 => ("a.csv", each(&mut |_, form| format!("X;{form};res\n"), "")),
        6 => ("a.txt", each(&mut |_, form| format!("{form} NOUN res\n"), "\n")),
        7 => ("a.txt", each(&mut |_, form| format!("{form}/NOUN "), "./PUNCT\n")),
        8 => ("a.txt", each(&mut |_, form| format!("{form}_res_NOUN "), "\n")),
        9 => ("a.xml", in_tei(each(&mut |_, form| format!("<t form='{form}' lemma='res'/>"), ""))),
        10 => ("a.xml", in_tei(each(&mut |_, form| format!("<w lemma='res'>{form}</w>"), ""))),
        11 => {
            let marks = ["<lb break='no'/>", "\n<lb break='no'/>", "<hi></hi>", "-<lb/>"];
            ("a", in_tei(each(&mut |_, form| cut(form, &marks), "<note>see <hi>below</hi></note>")))
        }
        12 => ("a.html", "<p>".to_owned() + &each(&mut |_, form| format!("{form}&nbsp;"), "<br>")),
        13 => {
            ("a.tess", "<nep. 1> ".to_owned() + &each(&mut |_, w| format!("{w} "), "\n<nep. 2>\t"))
        }
        14 => ("a.jsonl", each(&mut |_, form| format!("{{\"w\":\"{form}\",\"l\":\"res\"}}\n"), "")),
        15 => ("a.txt", each(&mut |_, form| format!("{form} (a thing) "), "\n")),
        16 => ("a.txt", each(&mut |_, form| format!("{form} {form}o "), ". ")),
        _ => ("a.json", format!("[{}[]]", each(&mut |_, form| format!("[\"{form}\",\"X\"],"), ""))),
    }
}

/// How many of Nepos's words `leaks` finds in a file.
fn found((name, contents): (&str, String), folder: &Path) -> u64 {
    let file = folder.join(name);
    fs::write(&file, &contents).unwrap();
    let leaks = find_leaks(&[("Nepos", document("nepos"))], &[file]);
    leaks.unwrap_or_else(|error| panic!("{error}\n{contents}"))[0].covered.correct
}

fn guard_of(text: &Words) -> Guard {
    let mut guard = Guard::default();
    guard.protect(text);
    guard
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_passage_is_found_in_any_spelling_and_markup_and_other_text_is_not(
        seed: u64, start in 0..26_usize, length in 8..30_usize, format in 0..FORMATS,
    ) {
        let rng = &mut stream(seed, 0);
        let passage: Vec<_> = forms("nepos").into_iter().skip(start).take(length).collect();
        let other = forms("john");
        let quoting = resplit(&respelt(&[&other[..9], &passage, &other[9..]].concat(), rng), rng);
        let unrelated = resplit(&respelt(&other, rng), rng);

        let folder = tempfile::tempdir().unwrap();
        prop_assert_eq!(found(written(&quoting, format, rng), folder.path()), passage.len() as u64);
        prop_assert_eq!(found(written(&unrelated, format, rng), folder.path()), 0);

        let guard = guard_of(&Words::of_document(&document("nepos")));
        let passage = &(9..9 + passage.len());
        let mut words = 0;
        for (sentence, is_admitted) in quoting.iter().zip(guard.admit(&Words::of(&quoting))) {
            // A split enclitic is no word of its own here.
            let start = words;
            words += sentence.iter().filter(|word| *word != "que").count();
            prop_assert_eq!(is_admitted, words <= passage.start || start >= passage.end);
        }
        prop_assert!(!guard.admit(&Words::of(&unrelated)).contains(&false));
    }

    #[test]
    fn a_fingerprint_knows_any_part_and_edition_of_its_text(seed: u64, start in 0..150_usize) {
        let rng = &mut stream(seed, 0);
        let stored = postcard::to_stdvec(&Fingerprint::of(&Words::of_document(&document("prose"))));
        let fingerprint: Fingerprint = postcard::from_bytes(&stored.unwrap()).unwrap();
        let mut is_known = |words: &[String]| {
            fingerprint.search(&Words::of(resplit(&respelt(words, rng), rng))).contains(&true)
        };
        prop_assert!(is_known(&forms("prose")[start..start + 20]));
        prop_assert!(!is_known(&forms("nepos")));
    }
}

/// Sentences of made-up words, which differ for each seed.
fn invented(seed: u64, lengths: impl Iterator<Item = usize>) -> Vec<Vec<String>> {
    let rng = &mut stream(seed, 1);
    let mut word =
        || String::from_iter((0..7).map(|_| *b"bdfglrsuei".choose(rng).unwrap() as char));
    lengths.map(|length| (0..length).map(|_| word()).collect()).collect()
}

#[test]
fn short_sentences_are_kept_out_but_a_stock_phrase_is_not() {
    let test = invented(1, (1..8).cycle().take(140));
    let guard = guard_of(&Words::of(&test));
    let other = invented(2, (1..30).cycle().take(4000));
    let admitted = |taken: Vec<&Vec<String>>| {
        let mut file: Vec<_> = other.iter().chain(taken).collect();
        file.shuffle(&mut stream(1, 2));
        let verdicts = file.iter().zip(guard.admit(&Words::of(file.iter().copied())));
        verdicts.filter(|&(sentence, is_admitted)| is_admitted && test.contains(sentence)).count()
    };
    assert_eq!(admitted(test[..3].iter().collect()), 3);
    assert_eq!(admitted(test[3..7].iter().collect()), 0);
    assert_eq!(admitted(test.iter().collect()), 0);

    let mut glued = test.clone();
    glued.shuffle(&mut stream(1, 4));
    assert_eq!(guard.admit(&Words::of([glued.concat()])), [false]);

    let mut brief: Vec<_> = test.iter().filter(|sentence| sentence.len() < 4).collect();
    brief.shuffle(&mut stream(1, 3));
    assert!(!guard.admit(&Words::of(brief)).contains(&true));
}

#[test]
fn a_variant_reading_saves_no_sentence_of_a_passage_in_a_large_file() {
    let test = invented(1, [12; 3].into_iter());
    let mut edition = test.clone();
    edition[1].iter_mut().step_by(3).for_each(|word| word.push('x'));
    let file = [invented(2, [20; 200].into_iter()), edition].concat();
    let admitted = guard_of(&Words::of(&test)).admit(&Words::of(&file));
    assert_eq!(admitted, [vec![true; 200], vec![false; 3]].concat());
}

/// Running text in which, as in a language, a few words are common and most are rare. All such
/// texts share the common words, and `seed` chooses among the others.
pub fn prose(seed: u64, sentences: usize) -> Vec<Vec<String>> {
    let rng = &mut stream(seed, 5);
    let mut sentence = || {
        let length = rng.random_range(12..24);
        // The ranks follow Zipf's law.
        let ranks = (0..length).map(|_| 1e6_f64.powf(rng.random()) as usize);
        let spell = |rank: usize| {
            // Multiplying scatters the ranks, so that common words do not sort first.
            let digits = format!("{:07}", rank * 7_654_321 % 10_000_000).into_bytes();
            digits.iter().map(|digit| b"bdfglrsuei"[usize::from(digit - b'0')] as char).collect()
        };
        ranks.map(spell).collect()
    };
    (0..sentences).map(|_| sentence()).collect()
}

/// Some words in one of the shapes that a list has.
fn listed(mut words: Vec<String>, shape: usize, rng: &mut impl Rng) -> Vec<Vec<String>> {
    words.sort();
    words.dedup();
    if shape % 2 == 1 {
        words.shuffle(rng);
    }
    words.chunks([1, 3, 25][shape / 2]).map(<[String]>::to_vec).collect()
}

const SHAPES: usize = 6;

fn vocabulary_of(text: &[Vec<String>]) -> TestVocabulary {
    TestVocabulary::of(&[("Text", BlindText { sentences: text.to_vec() }.document("Text"))])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn just_the_overlapping_sentences_go_whatever_their_share_order_and_readings(
        seed: u64, taken in 4..100_usize, others in 1..150_usize, is_shuffled: bool,
    ) {
        let rng = &mut stream(seed, 0);
        let test = prose(seed, 100);
        let mut edition = test[..taken].to_vec();
        // The first sentences stay as they are, and show the edition for what it is.
        for sentence in &mut edition[3..] {
            sentence.iter_mut().skip(3).step_by(5).for_each(|word| word.push('x'));
        }
        let mut file = prose(seed.wrapping_add(1), others);
        let at = rng.random_range(0..=others);
        file.splice(at..at, edition.clone());
        // In any order, variant readings are sought only in a file with 2% of shared words.
        if is_shuffled && others < 40 {
            file.shuffle(rng);
        }
        let admitted = guard_of(&Words::of(&test)).admit(&Words::of(&file));
        prop_assert_eq!(admitted, Vec::from_iter(file.iter().map(|it| !edition.contains(it))));
    }

    #[test]
    fn a_list_is_traced_to_a_text_only_if_it_is_drawn_from_it(
        seed: u64, shape in 0..SHAPES, taken in 50..=100_usize,
    ) {
        let rng = &mut stream(seed, 0);
        let test = prose(seed, 100);
        let other = prose(seed.wrapping_add(1), 100);
        let vocabulary = vocabulary_of(&test);
        for (words, is_drawn) in [
            (test[..taken].concat(), true),
            ([test.concat(), other.concat()].concat(), true),
            (other.concat(), false),
        ] {
            let list = Words::of(listed(words, shape, rng));
            prop_assert_eq!(list.listed_count(), list.count());
            prop_assert_eq!(vocabulary.sources_of(&list.distinct_listed()).len(), usize::from(is_drawn));
            let [of_model, _] = Fingerprint::of(&list).vocabularies();
            prop_assert_eq!(vocabulary.sources_of(&of_model).len(), usize::from(is_drawn));
        }
        let other = Words::of(&other);
        prop_assert_eq!(other.listed_count(), 0);
        prop_assert!(vocabulary.sources_of(&other.distinct()).is_empty());
    }

    #[test]
    fn a_fingerprint_knows_its_text_in_sentences_of_any_length(seed: u64, length in 1..6_usize) {
        let text = prose(seed, 20);
        let fingerprint = Fingerprint::of(&Words::of(text.concat().chunks(length)));
        let known = fingerprint.search(&Words::of(&text));
        prop_assert!(10 * known.iter().filter(|&&is_known| is_known).count() > 7 * known.len());
        prop_assert!(!fingerprint.search(&Words::of(prose(seed.wrapping_add(1), 20))).contains(&true));
    }
}
