//! The names by which flags take the library's enums, so that the library need not know clap.

use crate::analysis::Method;
use crate::corpus::{Conventions, Task};
use crate::edition::Layout;
use crate::onnx::Numbers;
use crate::report::{OutputFormat, Section};
use crate::submission::Modality;
use crate::tag::{Enclitics, InputFormat, TagFormat};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// A parser that takes the listed names, and shows them in the help and in completions.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (T, PossibleValue)>,
) -> impl TypedValueParser<Value = T> {
    let (values, names): (Vec<_>, Vec<_>) = choices.into_iter().unzip();
    PossibleValuesParser::new(names.clone()).map(move |given| {
        let position = names.iter().position(|name| name.matches(&given, false));
        values[position.expect("the inner parser took the name")]
    })
}

pub fn named(name: &'static str, help: &'static str) -> PossibleValue {
    PossibleValue::new(name).help(help)
}

pub fn format() -> impl TypedValueParser<Value = OutputFormat> {
    use OutputFormat::{Csv, Json, Latex, Markdown, Table};
    one_of([
        (Table, named("table", "Aligned columns, for a terminal")),
        (Markdown, named("markdown", "GitHub-flavoured Markdown")),
        (Csv, named("csv", "One header and the rows; any cautions are in a last column")),
        (Json, named("json", "An array of tables, each with `title`, `rows` and `notes`")),
        (Latex, named("latex", "Tables that fit a page; they need booktabs and longtable")),
    ])
}

pub fn method() -> impl TypedValueParser<Value = Method> {
    let randomisation = named("randomisation", "Approximate randomisation").alias("randomization");
    one_of([
        (Method::Bootstrap, named("bootstrap", "The paired bootstrap")),
        (Method::Randomisation, randomisation),
    ])
}

pub fn section() -> impl TypedValueParser<Value = Section> {
    one_of([
        (Section::Forms, named("forms", "Accuracy on seen, ambiguous and unseen forms")),
        (Section::Frequency, named("frequency", "Accuracy by the form's frequency in training")),
        (Section::Tags, named("tags", "Precision and recall of each tag")),
        (Section::Confusion, named("confusion", "The confusion matrix of all tags")),
        (Section::OpenClasses, named("open-classes", "Wu & Nicolai's Table 5")),
        (Section::ClosedClasses, named("closed-classes", "Wu & Nicolai's Table 6")),
        (Section::Features, named("features", "Accuracy by morphological feature")),
        (Section::FeatureConfusion, named("feature-confusion", "The confusions within features")),
        (Section::Commonest, named("commonest", "The commonest errors, in context")),
        (Section::Conventions, named("conventions", "The points lost to conventions alone")),
        (Section::Changes, named("changes", "What the system fixes and breaks against another")),
    ])
}

pub fn modality() -> impl TypedValueParser<Value = Modality> {
    one_of([
        (Modality::Closed, named("closed", "No annotated data but the training set")),
        (Modality::Open, named("open", "Any annotated data, or training that is not known")),
    ])
}

pub fn numbers() -> impl TypedValueParser<Value = Numbers> {
    one_of([
        (Numbers::Fp32, named("fp32", "As they were trained")),
        (Numbers::Fp16, named("fp16", "Rounded, at half the size")),
        (
            Numbers::Int8,
            named(
                "int8",
                "As fp16, but the joint system's LSTMs multiply 8-bit integers, which is faster",
            ),
        ),
    ])
}

pub fn input_format() -> impl TypedValueParser<Value = InputFormat> {
    use InputFormat::{Auto, Conllu, Edition};
    one_of([
        (Auto, named("auto", "Whatever the file's name or its first lines say, and else text")),
        (Edition(Layout::Text), named("text", "Running text")),
        (Edition(Layout::Lines), named("lines", "One sentence a line")),
        (Edition(Layout::Tei), named("tei", "TEI XML, or EpiDoc")),
        (Edition(Layout::Tesserae), named("tesserae", "Lines that start with a <citation>")),
        (Edition(Layout::Html), named("html", "A web page")),
        (Conllu, named("conllu", "CoNLL-U, or CoNLL-U Plus")),
    ])
}

pub fn tag_format() -> impl TypedValueParser<Value = TagFormat> {
    one_of([
        (TagFormat::Conllu, named("conllu", "CoNLL-U, with details in the MISC column")),
        (TagFormat::Csv, named("csv", "A header, and a row for each word")),
        (TagFormat::Jsonl, named("jsonl", "A JSON object for each sentence, one a line")),
        (TagFormat::Lemmas, named("lemmas", "A frequency list of lemmas with their tags, as CSV")),
    ])
}

pub fn conventions() -> impl TypedValueParser<Value = Conventions> {
    one_of([
        (Conventions::EVALATIN_2020, named("2020", "Those of EvaLatin 2020")),
        (
            Conventions::UD,
            named("ud", "Those of Universal Dependencies and EvaLatin 2022").alias("2022"),
        ),
    ])
}

pub fn task() -> impl TypedValueParser<Value = Task> {
    one_of([
        (Task::Lemma, named("lemma", "The column LEMMA")),
        (Task::Pos, named("pos", "The column UPOS")),
        (Task::Feats, named("feats", "The column FEATS")),
    ])
}

pub fn enclitics() -> impl TypedValueParser<Value = Enclitics> {
    one_of([
        (
            Enclitics::Keep,
            named("keep", "One word with its host's labels, and a note of the enclitic"),
        ),
        (Enclitics::Split, named("split", "A multiword token")),
    ])
}

/// Whether lemmas have `v`.
pub fn consonant() -> impl TypedValueParser<Value = bool> {
    one_of([(false, named("u", "uoluo")), (true, named("v", "volvo"))])
}
