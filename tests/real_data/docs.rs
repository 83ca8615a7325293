//! The verdicts in the docs are what the command prints.

use crate::pages::{assert_blocks_current, needs_data};
use crate::printed;

pub fn verdicts_in_the_docs_are_current() {
    let empty = tempfile::tempdir().unwrap();
    assert_blocks_current(needs_data, |arguments| printed(empty.path(), arguments));
}
