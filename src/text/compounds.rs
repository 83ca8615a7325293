//! Nouns that are written as one word but decline in their first part, as `patremfamilias` does.

/// The forms of a first part with its lemma, how the second part starts, and the compound's lemma.
const COMPOUNDS: [(&str, &str, &str, &str); 6] = [
    ("pater patris patri patrem patre patres patrum patribus", "pater", "famili", "paterfamilias"),
    ("mater matris matri matrem matre matres matrum matribus", "mater", "famili", "materfamilias"),
    ("filius filii filio filium filios filiorum filiis", "filius", "famili", "filiusfamilias"),
    ("filia filiae filiam filias filiarum", "filia", "famili", "filiafamilias"),
    ("ius iuris iuri iure iura", "ius", "iurand", "iusiurandum"),
    ("res rei rem re rerum rebus", "res", "public", "respublica"),
];

/// A noun whose first part has its case and its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Compound {
    /// The first part, as it stands in the form.
    pub(crate) head: &'static str,
    pub(crate) head_lemma: &'static str,
    pub(crate) lemma: &'static str,
}

impl Compound {
    /// The compound that a folded form is, if it is one.
    pub(crate) fn of(form: &str) -> Option<Self> {
        /// The longest ending of a second part, with an enclitic: `arum` and `que`.
        const MAX_ENDING: usize = 7;
        COMPOUNDS.into_iter().find_map(|(heads, head_lemma, second, lemma)| {
            let (first, ending) = form.split_once(second)?;
            let head = heads.split(' ').find(|&head| head == first)?;
            // `republicanus` is a word of its own.
            let is_ending = (1..=MAX_ENDING).contains(&ending.len()) && !ending.contains('n');
            is_ending.then_some(Self { head, head_lemma, lemma })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compound_has_the_case_of_its_first_part() {
        let parts = |form| Compound::of(form).map(|compound| (compound.head, compound.lemma));
        assert_eq!(parts("patremfamilias"), Some(("patrem", "paterfamilias")));
        assert_eq!(parts("reipublicaeque"), Some(("rei", "respublica")));
        assert_eq!(["familias", "iurandi", "republicanus"].map(parts), [None; 3]);
    }
}
