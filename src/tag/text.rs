//! Writes a sentence for people to read: a line for each word, with its lemma and its parse.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::TaggedWord;
use super::parse_terms::in_words;
use crate::corpus::{BLANK, Upos};

/// The form, the lemma and the parse.
type Line<'a> = (&'a str, &'a str, String);

/// Writes the words in columns, without punctuation. A citation heads them, and an empty line follows.
pub(super) fn write_sentence(out: &mut impl Write, words: &[TaggedWord]) -> io::Result<()> {
    let shown = words.iter().filter(|word| word.upos != Upos::Punct.name());
    let lines = Vec::from_iter(shown.flat_map(lines_of));
    if lines.is_empty() {
        return Ok(());
    }
    if let Some(citation) = words.iter().find_map(|word| word.citation.as_ref()) {
        writeln!(out, "# {citation}")?;
    }
    let forms = lines.iter().map(|(form, ..)| form.width()).max().unwrap_or(0);
    let lemmas = lines.iter().map(|(_, lemma, _)| lemma.width()).max().unwrap_or(0);
    // `format!` would count a combining macron as a column.
    let padded = |text: &str, width: usize| text.to_owned() + &" ".repeat(width - text.width());
    for (form, lemma, parse) in lines {
        writeln!(out, "{}  {}  {parse}", padded(form, forms), padded(lemma, lemmas))?;
    }
    writeln!(out)
}

/// The line of a word's best analysis, and one for each other that was asked for.
fn lines_of(word: &TaggedWord) -> Vec<Line<'_>> {
    let TaggedWord { form, lemma, upos, feats, .. } = word;
    let percent = |probability: f64| format!(" ({:.1}%)", 100.0 * probability);
    let parse = in_words(lemma, upos, feats);
    // The features' probabilities are given the lemma and the tag, which have what the others leave.
    let of_others = word.alternatives.iter().map(|(.., probability)| probability).sum::<f64>();
    let of_lemma = word.confidence.unwrap_or(1.0 - of_others);
    let mut of_parse = word.feats_confidence.unwrap_or(1.0);

    let mut others = Vec::<(&str, String, f64)>::new();
    for (other, probability) in &word.feats_alternatives {
        // Features that the parse does not name, such as the declension, make no other analysis.
        let other = in_words(lemma, upos, other);
        if other == parse {
            of_parse += probability;
        } else if let Some((.., sum)) = others.iter_mut().find(|(_, known, _)| *known == other) {
            *sum += of_lemma * probability;
        } else {
            others.push((lemma, other, of_lemma * probability));
        }
    }
    for (lemma, upos, probability) in &word.alternatives {
        others.push((lemma, in_words(lemma, upos, BLANK), *probability));
    }
    others.sort_by(|a, b| b.2.total_cmp(&a.2));

    let mut best = parse;
    best.extend(word.enclitic.map(|enclitic| format!(", with -{enclitic}")));
    best.extend(word.is_guessed.then_some(" [guessed lemma]"));
    best.extend(word.confidence.map(|_| percent(of_lemma * of_parse)));
    let others = others.into_iter().map(|(lemma, parse, it)| ("  or", lemma, parse + &percent(it)));
    [(&**form, &**lemma, best)].into_iter().chain(others).collect()
}
