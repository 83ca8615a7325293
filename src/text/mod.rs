//! Facts about written Latin, and about the formats that it comes in. They hold for every system, so
//! they are kept here and not in an architecture. [`edition`](crate::edition) applies them to a file.

mod abbreviations;
mod characters;
mod clues;
mod commas;
mod compounds;
mod consonants;
mod contractions;
mod doctype;
mod enclitic;
mod formats;
mod language;
mod late_words;
pub(crate) mod paradigms;
mod pieces;
mod signs;
mod skeleton;
mod spelling;
mod tei;
mod xml;

pub use consonants::with_v;
pub use enclitic::Enclitic;
pub use formats::RawFormat;
pub use pieces::TextError;
pub use skeleton::push_skeleton;
pub use spelling::{Kind, ROMAN_NUMERAL, fold, is_roman_numeral};

pub(crate) use abbreviations::{
    expansion, has_whole_ending, is_abbreviation, precedes_name, starts_title,
};
pub(crate) use characters::{
    BRACKETS, is_apostrophe, is_bracket, is_interpolated, is_invisible, is_letter, is_separator,
};
pub(crate) use clues::{features_allowed_by, has_clues, lemmas_ruled_out_by, shows_v};
pub(crate) use commas::is_set_off;
pub(crate) use compounds::Compound;
pub(crate) use contractions::{is_elided, unelided, with_verb, without_reinforcement};
pub(crate) use doctype::Doctype;
pub(crate) use formats::{is_tesserae, packed_format, split_citation, without_citations};
pub(crate) use language::{is_latin_tag, is_other_language};
pub(crate) use late_words::{acclamation, is_immo, only_lemma};
pub(crate) use pieces::Pieces;
pub(crate) use signs::{MUFI_SEMICOLON, without_signs, word_for_sign};
pub(crate) use spelling::usual_spelling;
pub(crate) use tei::TeiClass;
pub(crate) use xml::{Element, Node, Nodes, Syntax};
