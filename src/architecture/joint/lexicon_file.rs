//! A lexicon as it is stored. Format 2 is format 1 followed by an [`Extension`], and format 3 is
//! format 2 followed by the kinds of token that have no rule. Format 4 adds what a model knows of
//! borrowed features, and its lemma list has genders and inflection types.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::lexicon::{Extension, Lexicon};
use crate::storage::Formats;

/// Reads or writes a [`Lexicon`] of any format.
#[derive(Debug)]
pub struct LexiconFile<L = Lexicon>(pub L);

impl Serialize for LexiconFile<&Lexicon> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let lexicon = self.0;
        let Lexicon { extension, unruled, .. } = lexicon;
        let borrowed = lexicon.morphology().and_then(|morphology| morphology.borrowed.as_ref());
        match lexicon.format {
            Formats::FIRST => lexicon.serialize(serializer),
            Formats::SECOND => (lexicon, extension).serialize(serializer),
            Formats::THIRD => (lexicon, extension, unruled).serialize(serializer),
            _ => (lexicon, extension, unruled, borrowed).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for LexiconFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // postcard marks neither the start nor the end of a tuple.
        deserializer.deserialize_tuple(4, Parts)
    }
}

struct Parts;

impl<'de> Visitor<'de> for Parts {
    type Value = LexiconFile;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a lexicon")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<LexiconFile, A::Error> {
        let mut lexicon: Lexicon = parts.next_element()?.ok_or(Error::invalid_length(0, &self))?;
        if lexicon.format != Formats::FIRST {
            let extension = parts.next_element::<Extension>()?;
            lexicon.extension = extension.ok_or(Error::invalid_length(1, &self))?;
        }
        if ![Formats::FIRST, Formats::SECOND].contains(&lexicon.format) {
            lexicon.unruled = parts.next_element()?.ok_or(Error::invalid_length(2, &self))?;
        }
        if lexicon.format == Formats::LAST {
            let borrowed = parts.next_element()?.ok_or(Error::invalid_length(3, &self))?;
            if let Some(morphology) = &mut lexicon.extension.morphology {
                morphology.borrowed = borrowed;
            }
        }
        Ok(LexiconFile(lexicon))
    }
}
