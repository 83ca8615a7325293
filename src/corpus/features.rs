//! The FEATS column: items such as `Case=Nom`, with `|` between them.

use super::BLANK;

/// Stands for a label of a word that a system's tokenisation lacks, where `_` could be right.
pub const UNALIGNED: &str = "Unaligned=Yes";

/// The items, as they are written.
pub fn items(features: &str) -> impl Iterator<Item = &str> + Clone {
    features.split('|').filter(|item| !matches!(*item, "" | BLANK))
}

/// The items whose name `is_counted`. The mark of an unaligned word stays, since it must match nothing.
pub fn counted(
    features: &str,
    is_counted: impl Fn(&str) -> bool + Clone,
) -> impl Iterator<Item = &str> + Clone {
    items(features).filter(move |&item| is_counted(split(item).0) || item == UNALIGNED)
}

/// An item's name and its value, which may be several with commas between them.
pub fn split(item: &str) -> (&str, &str) {
    item.split_once('=').unwrap_or((item, ""))
}

/// The value of the feature with this name.
pub fn value<'a>(features: &'a str, name: &str) -> Option<&'a str> {
    items(features).map(split).find(|(other, _)| *other == name).map(|(_, value)| value)
}

/// Items as a column, in the order of Universal Dependencies, which ignores case.
pub fn joined<'a>(items: impl Iterator<Item = &'a str>) -> String {
    let lowered = |item: &'a str| item.bytes().map(|byte| byte.to_ascii_lowercase());
    let mut items = Vec::from_iter(items);
    items.sort_by(|a, b| lowered(a).cmp(lowered(b)).then(a.cmp(b)));
    if items.is_empty() { BLANK.to_owned() } else { items.join("|") }
}

/// Whether two lists have the same items in any order. The order of one item's values does count.
pub fn are_same<'a>(
    a: impl Iterator<Item = &'a str> + Clone,
    b: impl Iterator<Item = &'a str> + Clone,
) -> bool {
    // Most lists that differ have an item that the other lacks, and so need no sorting.
    a.clone().all(|item| b.clone().any(|other| other == item)) && joined(a) == joined(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_of_features_does_not_count_and_that_of_values_does() {
        let same = |a, b| are_same(items(a), items(b));
        assert!(same("Number=Sing|Case=Nom", "Case=Nom|Number=Sing") && same("_", ""));
        assert!(!same("Gender=Fem,Masc", "Gender=Masc,Fem"));
        assert!(!same("Case=Nom", "Case=Nom|Number=Sing") && !same("_", "Case=Nom"));
        assert_eq!(joined(items("NumType=Card|Number=Plur")), "Number=Plur|NumType=Card");
    }
}
