//! What each TEI element means for the running text. `tag` and `leaks` both go by this table.

use std::sync::LazyLock;

use foldhash::HashMap;

/// The effect of an element on the author's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TeiClass {
    /// The header, and notes that interrupt the text.
    Annotation,
    /// Other matter around the text, such as headings, speakers and indexes.
    Paratext,
    /// Letters that are left out, even in the middle of a word: deletions and signs of abbreviation.
    Deleted,
    /// A container of variant readings, with no text of its own.
    Alternatives,
    /// A variant reading, a gloss or a reference, which may repeat or interrupt the text.
    Variant,
    /// A division or a paragraph, which ends a sentence.
    Block,
    /// An element that starts and ends between words.
    Phrase,
    /// An element that is often used for a part of a word.
    InWord,
    /// Any other element whose content is running text.
    Inline,
}

/// The names in each class, in lower case. Divisions are left to [`is_division`].
const NAMES: [(TeiClass, &str); 9] = [
    (TeiClass::Annotation, "bibl fw note teiheader"),
    (
        TeiClass::Paratext,
        "argument back biblstruct byline castlist certainty desc docauthor docdate doctitle epigraph \
         facsimile figure front handshift head index interp interpgrp label link listapp listbibl \
         listperson listwit metamark ptr sourcedoc space speaker stage standoff trailer wit witdetail",
    ),
    (TeiClass::Deleted, "am del surplus"),
    (TeiClass::Alternatives, "app choice rdggrp subst"),
    (TeiClass::Variant, "gloss orig rdg ref sic"),
    (
        TeiClass::Block,
        "ab body closer group item list opener p postscript row sp table tei tei.2 teicorpus text",
    ),
    (TeiClass::Phrase, "cell cit dateline l lg q quote s said salute signed w"),
    (TeiClass::InWord, "abbr add c corr ex g hi supplied unclear"),
    (
        TeiClass::Inline,
        "addname addspan anchor cb country damage date delspan distinct emph expan foreign forename \
         gap gb geogname lb lem lemma m measure mentioned milestone name num orgname pb pc persname \
         phr placename reg region restore rolename rs seg settlement socalled surname term time title",
    ),
];

impl TeiClass {
    /// The class of an element, by its name in lower case. None for an unknown element.
    pub(crate) fn of(name: &str) -> Option<Self> {
        static CLASSES: LazyLock<HashMap<&str, TeiClass>> = LazyLock::new(|| {
            let entries =
                |(class, names): (_, &'static str)| names.split(' ').map(move |it| (it, class));
            NAMES.into_iter().flat_map(entries).collect()
        });
        if is_division(name) { Some(Self::Block) } else { CLASSES.get(name).copied() }
    }
}

/// Whether an element is `div`, or a numbered one such as `div2`.
pub(crate) fn is_division(name: &str) -> bool {
    name.strip_prefix("div").is_some_and(|level| level.bytes().all(|byte| byte.is_ascii_digit()))
}
