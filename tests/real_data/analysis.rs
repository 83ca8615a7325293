//! Analysis on the real data, with two UDPipe submissions as outside systems.

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;

use evalatin::analysis::claims::{Claims, Evidence, Finding, Kind, Verdict};
use evalatin::analysis::{TestSet, find_leaks};
use evalatin::storage::visible_files;
use flate2::read::GzDecoder;

use crate::conformance::unpacked;
use crate::dataset;
use crate::pages::run_walkthrough;
use crate::stored::store;

pub fn the_walkthrough_runs_as_written() {
    let folder = unpacked();
    dataset().all_gold().unwrap();
    let mut bash = Command::new("bash");
    bash.current_dir(&folder);
    run_walkthrough("docs/comparing.md", bash);
    assert!(folder.path().join("report.html").is_file());
}

/// Whichever runs are stored, none of the claims names a system, a split or a measure that cannot be had.
pub fn every_claim_about_runs_is_computed_once_they_exist() {
    let dataset = dataset();
    let store = store();
    let test = TestSet::load(&dataset).unwrap();
    let mut claims = Claims::of(&dataset.manifest).unwrap();
    // Without the papers' recipes, the run of a system's name counts, whatever its schedule.
    claims.papers.clear();
    let assessment = claims.assess(&Evidence::gather(&test, &store).unwrap()).unwrap();
    for Finding { says, verdict, found, .. } in &assessment.findings {
        // A claim that only the paper's own search can answer has no sweep without the paper.
        let is_lacking = found.starts_with("needs a run of") || found == "the claim names no sweep";
        assert!(verdict.is_reached() || is_lacking, "{says}: {found}");
    }
    let is_bacons_count =
        |finding: &&Finding| finding.paper == "Bacon 2020" && finding.kind == Kind::CorpusStatistic;
    let counts: Vec<_> = assessment.findings.iter().filter(is_bacons_count).collect();
    assert!(counts.len() > 8 && counts.iter().all(|count| count.verdict == Verdict::Holds));
}

/// The README's blocks are written from the data, and `reproduce --quick` may have to do without.
pub fn accuracies_are_counted_alike_with_and_without_the_data() {
    let dataset = dataset();
    let store = store();
    let test = TestSet::load(&dataset).unwrap();
    let claims = Claims::of(&dataset.manifest).unwrap();
    let accuracies = |evidence: Result<Evidence, _>| {
        let findings = claims.assess(&evidence.unwrap()).unwrap().findings.into_iter();
        let accuracies = findings.filter(|finding| finding.kind == Kind::Accuracies);
        accuracies.map(|finding| (finding.verdict, finding.found)).collect::<Vec<_>>()
    };
    let from_records = accuracies(Evidence::from_records(&dataset.manifest, &store));
    assert!(!from_records.is_empty());
    assert_eq!(from_records, accuracies(Evidence::gather(&test, &store)));
}

/// The mirror's archives of LASLA, and of UD's Perseus, ITTB and UDante.
pub fn treebanks() -> Option<Vec<PathBuf>> {
    let archives = visible_files(&dataset().fetcher.mirror?).ok()?;
    let find = |name| {
        archives
            .iter()
            .find(|archive| archive.file_name().unwrap().to_string_lossy().starts_with(name))
            .cloned()
    };
    ["LASLA", "UD_Latin-Perseus", "UD_Latin-ITTB", "UD_Latin-UDante"]
        .into_iter()
        .map(find)
        .collect()
}

pub fn leaks_finds_the_known_overlaps() {
    let dataset = dataset();
    let texts = dataset.all_blind().unwrap();
    let leaks_in = |archive: &PathBuf| {
        let folder = tempfile::tempdir().unwrap();
        tar::Archive::new(GzDecoder::new(File::open(archive).unwrap())).unpack(&folder).unwrap();
        let mut leaks = find_leaks(&texts, &visible_files(folder.path()).unwrap()).unwrap();
        // Below this are stock phrases, in files that hold another of the texts.
        leaks.retain(|leak| leak.covered.percent() > 0.2);
        leaks
    };
    let [lasla, perseus, ittb, udante] =
        &treebanks().unwrap().iter().map(leaks_in).collect::<Vec<_>>()[..]
    else {
        unreachable!()
    };
    assert!(lasla.len() == 8 && lasla.iter().all(|leak| leak.covered.percent() > 93.0));
    assert!(
        perseus[0].text == "Cicero_InCatilinam"
            && (12.5..13.0).contains(&perseus[0].covered.percent())
    );
    assert!(ittb[0].text == "SummaContraGentiles_IV" && ittb[0].covered.percent() < 1.0);
    assert_eq!([perseus.len(), ittb.len(), udante.len()], [1, 1, 0]);
}

pub fn the_training_set_holds_no_test_text() {
    let dataset = dataset();
    let source = dataset.source(&dataset.manifest.annotated).unwrap();
    let files: Vec<_> =
        dataset.manifest.training.iter().map(|entry| source.path(&entry.file)).collect();
    let leaks = find_leaks(&dataset.all_blind().unwrap(), &files).unwrap();
    assert_eq!(leaks.iter().map(|leak| leak.covered.correct).collect::<Vec<_>>(), [0; 9]);
}
