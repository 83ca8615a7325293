//! The tags of Universal Dependencies.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! tags {
    ($($variant:ident $name:literal)*) => {
        /// A Universal Dependencies part-of-speech tag. EvaLatin 2020 uses all but `PUNCT` and `SYM`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Upos {
            $(#[doc = concat!("`", $name, "`")] #[serde(rename = $name)] $variant,)*
        }

        impl Upos {
            /// All 17 tags, in alphabetical order.
            pub const ALL: [Self; 17] = [$(Self::$variant),*];

            /// The tag with exactly this name.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The tag as CoNLL-U spells it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

tags! {
    Adj "ADJ" Adp "ADP" Adv "ADV" Aux "AUX" Cconj "CCONJ" Det "DET" Intj "INTJ" Noun "NOUN"
    Num "NUM" Part "PART" Pron "PRON" Propn "PROPN" Punct "PUNCT" Sconj "SCONJ" Sym "SYM"
    Verb "VERB" X "X"
}

impl fmt::Display for Upos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
