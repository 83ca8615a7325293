//! Finds what is wrong with a submission, without the gold.

use std::path::Path;

use super::{Context, Result};
use crate::campaign::check_submission;
use crate::score::{Problem, validate_files};
use crate::storage::is_stdin;
use crate::submission::Submission;

/// All problems of a folder, an archive or a file, or of stdin for `-`.
///
/// A participant's kit that has a campaign's rules gives the problems that [`rank`](super::rank())
/// would report, so file names count and there may be several runs. Otherwise the files are one
/// run, under any names.
pub fn validate(context: &Context, submission: &Path) -> Result<Vec<Problem>> {
    Submission::check_unambiguous(submission)?;
    let manifest = &context.manifest;
    let dataset = context.dataset()?;
    if manifest.is_kit() && manifest.campaign.is_some() && !is_stdin(submission) {
        return Ok(check_submission(submission, &dataset)?);
    }
    Ok(validate_files(submission, &dataset.all_blind()?, &manifest.scoring)?)
}
