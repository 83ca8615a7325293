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

/// The version field of a format whose versions from 1 to `NEWEST` are all read.
///
/// A file gets the oldest version that has a place for its contents, so that an older release reads
/// all that it can, and names the cause for the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Formats<const NEWEST: u32>(u32);

impl<const NEWEST: u32> Formats<NEWEST> {
    /// Version 1.
    pub const FIRST: Self = Self(1);
    /// Version 2.
    pub const SECOND: Self = Self(2);
    /// Version 3.
    pub const THIRD: Self = Self(3);
    /// The latest version.
    pub const LAST: Self = Self(NEWEST);
}

impl<'de, const NEWEST: u32> Deserialize<'de> for Formats<NEWEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            found if (1..=NEWEST).contains(&found) => Ok(Self(found)),
            found => Err(D::Error::custom(format!(
                "the file has format {found} and this release reads up to format {NEWEST}; upgrade evalatin"
            ))),
        }
    }
}
