//! A campaign's ranking as a page for publication.

use std::path::Path;

use super::frame::Frame;
use super::sections;
use crate::campaign::Leaderboard;
use crate::dataset::Manifest;
use crate::report::campaign_ranking;
use crate::report::table::signature;
use crate::storage::Digest;

const FRAME: Frame = Frame { mark: " Ranked by evalatin ", scripts: &[] };

/// The page is made of leaderboards, which hold only names and figures. So it cannot show a gold
/// label, a word of the test texts, a team's problems or a suspicion of copying.
pub fn ranking_page(manifest: &Manifest, gold: &Digest, leaderboards: &[Leaderboard]) -> String {
    let signature = signature(manifest, gold);
    let mut table = campaign_ranking(manifest, gold, leaderboards);
    // The footer has the signature.
    table.notes.retain(|note| *note != signature);
    let source = &manifest.sources[&manifest.annotated];
    let credit = format!("Test data: {} ({}).", source.credit, source.licence);
    FRAME.page(&table.title, sections::table(&table), &signature, &credit)
}

/// Whether a file is such a page.
pub fn is_ranking_page(path: &Path) -> bool {
    FRAME.is_in(path)
}
