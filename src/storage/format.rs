//! The version field of stored files.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The version field of a stored format. It is written as `VERSION`, and any other is refused.
///
/// As a struct's first field, it refuses a newer file before any changed field can confuse the message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format<const VERSION: u32>;

impl<const VERSION: u32> Serialize for Format<VERSION> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(VERSION)
    }
}

impl<'de, const VERSION: u32> Deserialize<'de> for Format<VERSION> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            found if found == VERSION => Ok(Self),
            found => Err(D::Error::custom(format!(
                "the file has format {found} and this release reads format {VERSION}; upgrade evalatin"
            ))),
        }
    }
}
