//! The names by which the command line and Python choose the values of options.

use crate::analysis::Method;
use crate::corpus::{Conventions, Task};
use crate::edition::{Layout, Matter};
use crate::tag::{Enclitics, InputFormat, TagFormat};

/// An option's values. Each has its name followed by any other spellings, and a line of help.
pub type Names<T> = &'static [(T, &'static [&'static str], &'static str)];

/// The value that has this name.
pub fn find<T: Copy>(names: Names<T>, name: &str) -> Option<T> {
    names.iter().find(|(_, spellings, _)| spellings.contains(&name)).map(|&(value, ..)| value)
}

/// The significance tests.
pub const METHODS: Names<Method> = &[
    (Method::Bootstrap, &["bootstrap"], "The paired bootstrap"),
    (Method::Randomisation, &["randomisation", "randomization"], "Approximate randomisation"),
];

/// The formats that `tag` reads.
pub const INPUT_FORMATS: Names<InputFormat> = {
    use InputFormat::{Auto, Conllu, Edition};
    &[
        (Auto, &["auto"], "Whatever the file's name or its first lines say, and else text"),
        (Edition(Layout::Text), &["text"], "Running text"),
        (Edition(Layout::Lines), &["lines"], "One sentence a line"),
        (Edition(Layout::Tei), &["tei"], "TEI XML, or EpiDoc"),
        (Edition(Layout::Tesserae), &["tesserae"], "Lines that start with a <citation>"),
        (Edition(Layout::Html), &["html"], "A web page"),
        (Edition(Layout::Alto), &["alto"], "ALTO XML, from OCR or handwriting recognition"),
        (Edition(Layout::Page), &["page"], "PAGE XML, from OCR or handwriting recognition"),
        (Conllu, &["conllu"], "CoNLL-U, or CoNLL-U Plus"),
    ]
};

/// The formats that `tag` writes.
pub const TAG_FORMATS: Names<TagFormat> = &[
    (TagFormat::Conllu, &["conllu"], "CoNLL-U, with details in the MISC column"),
    (
        TagFormat::Text,
        &["text"],
        "A line for each word, with its lemma and its parse in plain words",
    ),
    (TagFormat::Csv, &["csv"], "A header, and a row for each word"),
    (TagFormat::Jsonl, &["jsonl"], "A JSON object for each sentence, one a line"),
    (TagFormat::Lemmas, &["lemmas"], "A frequency list of lemmas with their tags, as CSV"),
    (
        TagFormat::Tei,
        &["tei"],
        "The input's own TEI, with <w lemma pos msd> and <pc> around its tokens",
    ),
];

/// The kinds of text that `tag` can include or exclude. Each name stands for one kind, or for all.
pub const MATTER: Names<&[Matter]> = {
    use Matter::*;
    &[
        (&[Header], &[Header.name()], "The header of TEI, and other metadata"),
        (&[FrontMatter], &[FrontMatter.name()], "Prefaces, summaries, epigraphs and appendices"),
        (&[Headings], &[Headings.name()], "Titles, headings and running heads"),
        (&[Speakers], &[Speakers.name()], "Speakers' names and stage directions"),
        (&[Numbering], &[Numbering.name()], "The numbers of verses, sections, pages and notes"),
        (&[Notes], &[Notes.name()], "Notes, captions, indexes and an editor's commentary"),
        (&[Bibliography], &[Bibliography.name()], "Bibliographic references"),
        (&[Apparatus], &[Apparatus.name()], "Every reading but the editor's"),
        (&[Deletions], &[Deletions.name()], "What a scribe or an editor has struck out"),
        (&[OtherLanguages], &[OtherLanguages.name()], "Text that is not Latin, and translations"),
        (&[OtherEditions], &[OtherEditions.name()], "A second edition of the same text"),
        (&[Boilerplate], &[Boilerplate.name()], "A site's navigation, and a licence"),
        (&Matter::ALL, &["all"], "All of these"),
    ]
};

/// The annotation conventions.
pub const CONVENTIONS: Names<Conventions> = &[
    (Conventions::EVALATIN_2020, &["2020"], "Those of EvaLatin 2020"),
    (Conventions::UD, &["ud", "2022"], "Those of Universal Dependencies and EvaLatin 2022"),
];

/// The labels of a word.
pub const LABELS: Names<Task> = &[
    (Task::Lemma, &["lemma"], "The column LEMMA"),
    (Task::Pos, &["pos"], "The column UPOS"),
    (Task::Feats, &["feats"], "The column FEATS"),
];

/// The ways to write a word with an enclitic.
pub const ENCLITICS: Names<Enclitics> = &[
    (Enclitics::Keep, &["keep"], "One word with its host's labels, and a note of the enclitic"),
    (Enclitics::Split, &["split"], "A multiword token"),
];

/// Whether lemmas spell consonantal u as `v`.
pub const CONSONANTS: Names<bool> = &[(false, &["u"], "uoluo"), (true, &["v"], "volvo")];
