//! A lexicon as it is stored. Format 2 is format 1 followed by an [`Extension`], and format 3 is
//! format 2 followed by the kinds of token that have no rule.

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
        match self.0.format {
            Formats::FIRST => self.0.serialize(serializer),
            Formats::SECOND => (self.0, &self.0.extension).serialize(serializer),
            _ => (self.0, &self.0.extension, &self.0.unruled).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for LexiconFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // postcard marks neither the start nor the end of a tuple.
        deserializer.deserialize_tuple(3, Parts)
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
        if lexicon.format == Formats::LAST {
            lexicon.unruled = parts.next_element()?.ok_or(Error::invalid_length(2, &self))?;
        }
        Ok(LexiconFile(lexicon))
    }
}
