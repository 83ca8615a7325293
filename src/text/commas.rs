//! What commas say of a word's case.

/// Whether the word at a position stands alone after a comma, as the vocative does in
/// `Quid agis, Pompei?`. Several such words in a row are a list, and do not count.
pub(crate) fn is_set_off(forms: &[String], position: usize) -> bool {
    let is_mark = |form: &String| !form.contains(char::is_alphanumeric);
    let stands_alone = |at: usize| {
        let follows_comma = forms[..at].last().is_some_and(|form| form == ",");
        follows_comma && !is_mark(&forms[at]) && forms.get(at + 1).is_none_or(is_mark)
    };
    let previous = position.checked_sub(2);
    let next = Some(position + 2).filter(|&at| at < forms.len());
    stands_alone(position) && !previous.into_iter().chain(next).any(stands_alone)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_set_off_if_it_is_alone_after_a_comma_and_in_no_list() {
        for (sentence, expected) in [
            ("Quid agis , Pompei ?", "Pompei"),
            ("Quid agis , Pompei", "Pompei"),
            ("Dic , Catilina , quid uelis", "Catilina"),
            ("Cicero , consul designatus , dixit haec", ""),
            ("Vidi milites , duces , reges .", ""),
            ("Dixit : Roma .", ""),
            (", , ,", ""),
        ] {
            let forms = Vec::from_iter(sentence.split(' ').map(String::from));
            let positions = (0..forms.len()).filter(|&at| is_set_off(&forms, at));
            assert_eq!(String::from_iter(positions.map(|at| forms[at].as_str())), expected);
        }
    }
}
