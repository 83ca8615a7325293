//! Tells a system of the user's entries, so that it can choose among them.

use std::num::NonZeroUsize;

use super::UserLexicon;
use crate::corpus::{AllowedLemmas, BlindText, Task};
use crate::submission::Predictions;
use crate::system::{System, SystemError};

/// A system that is told which lemmas a lexicon allows for the words of each text.
pub(in crate::tag) struct Guided<'a> {
    pub(in crate::tag) system: &'a mut dyn System,
    pub(in crate::tag) lexicon: &'a UserLexicon,
}

impl System for Guided<'_> {
    fn tasks(&self) -> Vec<Task> {
        self.system.tasks()
    }

    fn knows_enclitics(&self) -> bool {
        self.system.knows_enclitics()
    }

    fn reads_punctuation(&self) -> bool {
        self.system.reads_punctuation()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let mut allowed = AllowedLemmas::new();
        for form in text.forms() {
            if !allowed.contains_key(form) && self.lexicon.lists(form) {
                allowed.insert(form.to_owned(), self.lexicon.allowed_lemmas(form));
            }
        }
        self.system.predict_among(text, &allowed, n_best)
    }
}
