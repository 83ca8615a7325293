//! Names and acclamations of late and medieval Latin, which classical training data lacks.

use super::spelling::fold;
use crate::corpus::{Labels, Upos};

/// What Germanic names end in before their `-us`. Classical text would suggest `-o` or `-ius`.
const NAME_STEMS: &str = "ald ard bert brand elm frid fred mund old pert prand rad ulf";

/// The Hebrew and Greek acclamations of the liturgy, with their lemmas. No annotated text has them.
const ACCLAMATIONS: [(&str, &str); 8] = [
    ("alleluia", "alleluia"),
    ("amen", "amen"),
    ("eleison", "eleison"),
    ("halleluia", "alleluia"),
    ("hosanna", "hosanna"),
    ("kyrie", "kyrie"),
    ("maranatha", "maranatha"),
    ("osanna", "hosanna"),
];

/// The labels of a folded word, if it is one of the [`ACCLAMATIONS`].
pub(crate) fn acclamation(word: &str) -> Option<Labels> {
    let (_, lemma) = ACCLAMATIONS.iter().find(|(form, _)| *form == word)?;
    Some(Labels::new(*lemma, Upos::Intj))
}

/// The lemma of a post-classical name, such as `Gerardo`, which a model of classical text gets wrong.
pub(super) fn later_name(form: &str) -> Option<String> {
    if ["iesu", "jesu"].iter().any(|it| form.eq_ignore_ascii_case(it)) {
        return Some("iesus".into());
    }
    let stem = ["i", "o", "um"].iter().find_map(|ending| form.strip_suffix(ending))?;
    let is_second_part = |part| stem.strip_suffix(part).is_some_and(|first| first.len() > 1);
    (form.starts_with(char::is_uppercase) && NAME_STEMS.split(' ').any(is_second_part))
        .then(|| fold(stem) + "us")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_name_is_of_the_second_declension() {
        assert_eq!(later_name("Godefridi").as_deref(), Some("godefridus"));
        assert_eq!(["Catoni", "Mundo", "retardo"].map(later_name), [None, None, None]);
    }
}
