use std::collections::BTreeMap;
use std::iter;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::{ByteBuf, Bytes};

/// Words with a number for each. It takes a few bytes a word, and is searched as it is stored.
#[derive(Clone, Debug, Default)]
pub struct WordMap(fst::Map<Vec<u8>>);

impl WordMap {
    /// A word's number.
    pub fn get(&self, word: &str) -> Option<u64> {
        self.0.get(word)
    }

    /// The place before the first letter of any word.
    pub fn cursor(&self) -> Cursor<'_> {
        let automaton = self.0.as_fst();
        Cursor { automaton, node: automaton.root(), sum: 0 }
    }

    /// Makes ready for words that start as this one does.
    pub fn near<'a>(&'a self, word: &'a str) -> Near<'a> {
        let mut path = Vec::with_capacity(1 + word.len());
        path.push(self.cursor());
        for byte in word.bytes() {
            let Some(next) = path[path.len() - 1].after_byte(byte) else { break };
            path.push(next);
        }
        Near { word, path }
    }

    /// Each word with its number, in order.
    pub fn entries(&self) -> Vec<(Vec<u8>, u64)> {
        self.0.stream().into_byte_vec()
    }

    /// The words whose numbers pass a test.
    pub fn filtered(&self, is_kept: impl Fn(u64) -> bool) -> Self {
        self.entries().into_iter().filter(|&(_, number)| is_kept(number)).collect()
    }
}

/// A [`WordMap`] in which one word has been followed, so that another is searched only from where
/// the two part.
pub struct Near<'a> {
    word: &'a str,
    /// The place after each of the word's starts, as far as they exist.
    path: Vec<Cursor<'a>>,
}

impl<'a> Near<'a> {
    /// A word's number.
    pub fn get(&self, word: &str) -> Option<u64> {
        self.after(word)?.number()
    }

    /// The number of `stem` with each of the endings. What an ending shares with the one before is
    /// searched only once, so sorted ones are fastest.
    pub fn with_endings(
        &self,
        stem: &str,
        endings: &[String],
    ) -> impl Iterator<Item = Option<u64>> {
        // The states after the stem and after each letter of the last ending, as far as they exist.
        let mut path = Vec::with_capacity(8);
        path.extend(self.after(stem));
        let mut last = "".as_bytes();
        let searched = if path.is_empty() { &[] } else { endings };
        let numbers = searched.iter().map(String::as_bytes).map(move |ending| {
            let shared = shared_bytes(ending, last);
            last = ending;
            path.get(shared)?;
            path.truncate(shared + 1);
            for &byte in &ending[shared..] {
                path.push(path.last()?.after_byte(byte)?);
            }
            path.last()?.number()
        });
        numbers.chain(iter::repeat_n(None, endings.len() - searched.len()))
    }

    fn after(&self, letters: &str) -> Option<Cursor<'a>> {
        let shared = shared_bytes(letters.as_bytes(), self.word.as_bytes());
        let mut rest = letters.as_bytes()[shared..].iter();
        rest.try_fold(*self.path.get(shared)?, |cursor, &byte| cursor.after_byte(byte))
    }
}

/// How many bytes two words start with.
pub fn shared_bytes(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// The place in a [`WordMap`] after some letters that one of its words starts with.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    automaton: &'a fst::raw::Fst<Vec<u8>>,
    node: fst::raw::Node<'a>,
    sum: u64,
}

impl Cursor<'_> {
    /// The place after further letters, if a word goes on with them.
    pub fn after(self, letters: &str) -> Option<Self> {
        letters.bytes().try_fold(self, |cursor, byte| cursor.after_byte(byte))
    }

    /// The number of the word that ends here, if one does.
    pub fn number(&self) -> Option<u64> {
        self.node.is_final().then(|| self.sum + self.node.final_output().value())
    }

    #[inline]
    fn after_byte(&self, byte: u8) -> Option<Self> {
        let transition = self.node.transition(self.node.find_input(byte)?);
        let node = self.automaton.node(transition.addr);
        Some(Self { node, sum: self.sum + transition.out.value(), ..*self })
    }
}

impl<W: AsRef<[u8]> + Ord> FromIterator<(W, u64)> for WordMap {
    fn from_iter<I: IntoIterator<Item = (W, u64)>>(entries: I) -> Self {
        Self(fst::Map::from_iter(BTreeMap::from_iter(entries)).expect("the words are sorted"))
    }
}

impl Serialize for WordMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Bytes::new(self.0.as_fst().as_bytes()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WordMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let map = fst::Map::new(ByteBuf::deserialize(deserializer)?.into_vec());
        // A search in damaged bytes could panic.
        let checked = map.and_then(|map| map.as_fst().verify().map(|()| Self(map)));
        checked.map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_with_an_ending_has_the_number_of_the_whole_word() {
        let map = WordMap::from_iter([("rosa", 7), ("rosam", 3), ("rosae", 9), ("ros", 1)]);
        let endings = ["", "a", "ae", "am", "aru", "arum", "u", "um", "a"].map(String::from);
        for stem in ["ros", "ro", "uir"] {
            let whole = endings.iter().map(|ending| map.get(&format!("{stem}{ending}")));
            for near in ["", "rosarum", "rex"].map(|word| map.near(word)) {
                assert!(near.with_endings(stem, &endings).eq(whole.clone()));
                assert_eq!(near.get(stem), map.get(stem));
            }
        }
    }
}
