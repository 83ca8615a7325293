//! Parsers for the flags that take one of a list of names. The library's enums do not depend on clap.

use crate::api::names::{self, Names};
use crate::onnx::Numbers;
use crate::report::{OutputFormat, Section};
use crate::submission::Modality;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// A parser that takes the listed names, and shows them in the help and in completions.
pub fn one_of<T: Copy + Send + Sync>(choices: Names<T>) -> impl TypedValueParser<Value = T> {
    let possible = choices.iter().map(|&(_, spellings, help)| {
        PossibleValue::new(spellings[0]).aliases(&spellings[1..]).help(help)
    });
    PossibleValuesParser::new(possible)
        .map(move |given| names::find(choices, &given).expect("the inner parser took the name"))
}

pub fn format() -> impl TypedValueParser<Value = OutputFormat> {
    use OutputFormat::{Csv, Json, Latex, Markdown, Table};
    one_of(&[
        (Table, &["table"], "Aligned columns, for a terminal"),
        (Markdown, &["markdown"], "GitHub-flavoured Markdown"),
        (Csv, &["csv"], "A header and rows, without notes; any cautions go in a last column"),
        (Json, &["json"], "An array of tables, each with `title`, `rows` and `notes`"),
        (Latex, &["latex"], "LaTeX tables, which need the packages booktabs and longtable"),
    ])
}

pub fn section() -> impl TypedValueParser<Value = Section> {
    one_of(&[
        (Section::Forms, &["forms"], "Accuracy on seen, ambiguous and unseen forms"),
        (Section::Frequency, &["frequency"], "Accuracy by the form's frequency in training"),
        (Section::Tags, &["tags"], "Precision, recall and F1 of each tag"),
        (Section::Confusion, &["confusion"], "The confusion matrix of all tags"),
        (Section::OpenClasses, &["open-classes"], "The confusion matrix of the open word classes"),
        (
            Section::ClosedClasses,
            &["closed-classes"],
            "The confusion matrix of the closed word classes",
        ),
        (Section::Features, &["features"], "Accuracy by morphological feature"),
        (
            Section::FeatureConfusion,
            &["feature-confusion"],
            "The most often confused values of each feature",
        ),
        (Section::Commonest, &["commonest"], "The commonest errors, in context"),
        (
            Section::Conventions,
            &["conventions"],
            "The points lost only to spelling and tokenisation conventions",
        ),
        (
            Section::Relations,
            &["relations"],
            "Precision, recall and F1 of each dependency relation",
        ),
        (
            Section::RelationConfusion,
            &["relation-confusion"],
            "The commonest confusions between relations",
        ),
        (
            Section::ArcLength,
            &["arc-length"],
            "UAS and LAS by the distance between a word and its head",
        ),
        (
            Section::SentenceLength,
            &["sentence-length"],
            "UAS and LAS by the length of the sentence",
        ),
        (
            Section::Changes,
            &["changes"],
            "The words that only one of two systems gets right; needs --against",
        ),
    ])
}

pub fn modality() -> impl TypedValueParser<Value = Modality> {
    one_of(&[
        (
            Modality::Closed,
            &["closed"],
            "It learnt from no annotated data but the task's training set",
        ),
        (
            Modality::Open,
            &["open"],
            "It learnt from other annotated data too, or its training data is unknown",
        ),
    ])
}

pub fn numbers() -> impl TypedValueParser<Value = Numbers> {
    one_of(&[
        (Numbers::Fp32, &["fp32"], "32-bit floats, as they were trained"),
        (Numbers::Fp16, &["fp16"], "16-bit floats, at half the size"),
        (
            Numbers::Int8,
            &["int8"],
            "As fp16, but the joint system's LSTMs use 8-bit integers, which is faster",
        ),
    ])
}
