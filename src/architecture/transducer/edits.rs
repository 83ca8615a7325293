//! Edit actions, and the oracle that derives them from a form and its lemma.

use std::cmp::Reverse;
use std::iter;

/// What the decoder does next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Write the character under the pointer, and move on.
    Copy,
    /// Move on.
    Step,
    /// Write this character, and stay.
    Insert(char),
    /// Stop; valid only past the form's end. In a single decoder the number is the tag's, and else 0.
    End(usize),
}

/// A lemma in the making.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tape {
    /// How many of the form's characters have been passed.
    pub pointer: usize,
    /// The lemma so far.
    pub written: String,
}

impl Action {
    pub(super) fn advances(self) -> bool {
        matches!(self, Self::Copy | Self::Step)
    }

    pub(super) fn is_end(self) -> bool {
        matches!(self, Self::End(_))
    }

    /// Whether it can be taken when the pointer has passed the form, or else before.
    pub fn is_valid(self, at_end: bool) -> bool {
        match self {
            Self::Copy | Self::Step => !at_end,
            Self::Insert(_) => true,
            Self::End(_) => at_end,
        }
    }
}

impl Tape {
    /// The tape after some valid actions.
    pub fn after(actions: impl IntoIterator<Item = Action>, form: &[char]) -> Self {
        let mut tape = Self::default();
        for action in actions {
            match action {
                Action::Copy => tape.written.push(form[tape.pointer]),
                Action::Insert(character) => tape.written.push(character),
                Action::Step | Action::End(_) => {}
            }
            tape.pointer += usize::from(action.advances());
        }
        tape
    }
}

/// The actions that turn a form into its lemma, less the final [`Action::End`].
///
/// The two are laid over each other so that their longest common substring coincides. Equal columns
/// are copied, and each stretch between those steps first and inserts afterwards.
pub fn oracle(form: &[char], lemma: &[char]) -> Vec<Action> {
    let run = |(f, l): (usize, usize)| {
        form[f..].iter().zip(&lemma[l..]).take_while(|(a, b)| a == b).count()
    };
    let starts = (0..form.len()).flat_map(|f| (0..lemma.len()).map(move |l| (f, l)));
    let (in_form, in_lemma) = starts.min_by_key(|&start| Reverse(run(start))).unwrap_or((0, 0));

    let shifted = |word: &[char], gaps| {
        iter::repeat_n(None, gaps).chain(word.iter().copied().map(Some)).collect::<Vec<_>>()
    };
    let upper = shifted(form, in_lemma.saturating_sub(in_form));
    let lower = shifted(lemma, in_form.saturating_sub(in_lemma));
    let mut actions = Vec::new();
    let mut insertions = Vec::new();
    for column in 0..upper.len().max(lower.len()) {
        let [read, write] = [&upper, &lower].map(|row| row.get(column).copied().flatten());
        if read == write {
            actions.append(&mut insertions);
            actions.push(Action::Copy);
        } else {
            actions.extend(read.map(|_| Action::Step));
            insertions.extend(write.map(Action::Insert));
        }
    }
    [actions, insertions].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn chars(word: &str) -> Vec<char> {
        word.chars().collect()
    }

    #[test]
    fn the_oracle_aligns_by_the_longest_common_substring() {
        let spell = |action| match action {
            Action::Insert(character) => character,
            Action::Copy => '=',
            _ => '-',
        };
        for (form, lemma, expected) in [
            ("legit", "lego", "===--o"),
            ("Scribere", "scribo", "-s====---o"),
            ("est", "sum", "-=-um"),
            ("ab", "cd", "--cd"),
        ] {
            assert_eq!(
                oracle(&chars(form), &chars(lemma)).into_iter().map(spell).collect::<String>(),
                expected
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn oracle_actions_are_valid_and_rebuild_the_lemma(form in "[abcλ]{0,8}", lemma in "[abcλ]{0,8}") {
            let form = chars(&form);
            let actions = oracle(&form, &chars(&lemma));
            for (count, action) in actions.iter().enumerate() {
                let pointer = Tape::after(actions[..count].iter().copied(), &form).pointer;
                prop_assert!(action.is_valid(pointer == form.len()));
            }
            prop_assert_eq!(Tape::after(actions, &form), Tape { pointer: form.len(), written: lemma });
        }
    }
}
