//! The DEPREL column: the dependency relations of Universal Dependencies, such as `nsubj:pass`.

/// How the metrics of parsing treat a relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelationClass {
    /// It attaches a content word, such as a subject or a modifier.
    Content,
    /// It attaches a function word, such as an auxiliary or a preposition.
    Function,
    /// It attaches punctuation.
    Punctuation,
    /// It is none of the 37 universal relations.
    Unknown,
}

/// The universal part of a relation: `nsubj` for `nsubj:pass`.
pub fn without_subtype(relation: &str) -> &str {
    relation.split_once(':').map_or(relation, |(universal, _)| universal)
}

/// The class of a universal relation. One with a subtype is unknown.
pub fn class(relation: &str) -> RelationClass {
    match relation {
        "acl" | "advcl" | "advmod" | "amod" | "appos" | "ccomp" | "compound" | "conj" | "csubj"
        | "dep" | "discourse" | "dislocated" | "expl" | "fixed" | "flat" | "goeswith" | "iobj"
        | "list" | "nmod" | "nsubj" | "nummod" | "obj" | "obl" | "orphan" | "parataxis"
        | "reparandum" | "root" | "vocative" | "xcomp" => RelationClass::Content,
        "aux" | "case" | "cc" | "clf" | "cop" | "det" | "mark" => RelationClass::Function,
        "punct" => RelationClass::Punctuation,
        _ => RelationClass::Unknown,
    }
}
