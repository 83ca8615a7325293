//! Analysis on the real data, with two UDPipe submissions as outside systems.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, iter};

use evalatin::analysis::claims::{Claims, Evidence, Verdict};
use evalatin::analysis::{Output, TestSet, find_leaks};
use evalatin::storage::visible_files;
use flate2::read::GzDecoder;

use crate::conformance::unpacked;
use crate::dataset;

/// Runs the page's `sh` blocks in order, and looks for each line of its `text` blocks in their output.
pub fn the_walkthrough_runs_as_written() {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/comparing.md"))
        .unwrap();
    let blocks = |kind: &str| {
        page.split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.strip_prefix(kind))
            .collect::<String>()
    };
    let (folder, dataset) = (unpacked(), dataset());
    dataset.all_gold().unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_evalatin")).parent().unwrap().to_owned();
    let path = env::join_paths(
        iter::once(programs).chain(env::split_paths(&env::var_os("PATH").unwrap())),
    )
    .unwrap();
    let output = Command::new("bash")
        .args(["-euc", &blocks("sh\n")])
        .current_dir(&folder)
        .env("PATH", path)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let (stdout, shown) = (String::from_utf8(output.stdout).unwrap(), blocks("text\n"));
    assert!(shown.lines().count() > 10);
    for line in shown.lines() {
        assert!(stdout.lines().any(|printed| printed == line), "{line:?} is not in:\n{stdout}");
    }
    assert!(folder.path().join("report.html").is_file());
}

pub fn every_claim_about_runs_is_computed_once_they_exist() {
    let (folder, dataset) = (unpacked(), dataset());
    let test = TestSet::load(&dataset).unwrap();
    let stand_in = |names: &[&str], set: &str| {
        let output = Output::of_files("", &folder.path().join(set), &test, drop).unwrap();
        let named = |name: &&str| {
            let mut output = output.clone();
            output.name = name.to_string();
            output
        };
        names.iter().map(named).collect::<Vec<_>>()
    };
    let runs = [
        stand_in(&["sdnc", "sdc", "sdsf", "nmt"], "udpipe1-a"),
        stand_in(&["ddnc", "ddc", "ddsf", "ensemble"], "udpipe1-b"),
    ]
    .concat();
    let (evidence, claims) =
        (Evidence::gather(&test, &runs).unwrap(), Claims::of(&dataset.manifest).unwrap().claims);
    let theirs: Vec<_> = claims.iter().filter(|claim| claim.paper.starts_with("Wu")).collect();
    assert_eq!(theirs.len(), 16);
    for claim in theirs {
        let finding = evidence.judge(claim);
        assert_ne!(finding.verdict, Verdict::NoRuns, "{}: {}", claim.says, finding.found);
    }
    for claim in &claims[..8] {
        assert_eq!(evidence.judge(claim).verdict, Verdict::Holds, "{}", claim.says);
    }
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
        leaks.retain(|leak| leak.covered.correct > 0);
        leaks
    };
    let [lasla, perseus, ittb, udante] =
        &treebanks().unwrap().iter().map(leaks_in).collect::<Vec<_>>()[..]
    else {
        unreachable!()
    };
    assert!(lasla.len() == 8 && lasla.iter().all(|leak| leak.covered.percent() > 93.0));
    assert_eq!(lasla.iter().map(|leak| leak.files.len()).sum::<usize>(), 14);
    assert!(
        perseus[0].text == "Cicero_InCatilinam"
            && (12.0..12.5).contains(&perseus[0].covered.percent())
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
