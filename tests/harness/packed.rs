//! Input that is piped, gzipped or in an archive.

use std::fs::{self, File};
use std::io;

use evalatin::storage::{FileError, MAX_ARCHIVE_ENTRIES, for_each_input, open_input_within};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Desk, Outcome, gzip, perfect_run, sample_text, tar, zip};

/// A run's files, with what an archiver and its user leave among them.
fn members() -> Vec<(&'static str, Vec<u8>)> {
    let other_run = perfect_run().replace("VERB", "AUX").into_bytes();
    vec![
        ("run/a.conllu", sample_text("john").into()),
        ("run/b.conllu.gz", gzip(sample_text("nepos") + &sample_text("catullus"))),
        ("run/README", "Our first run".into()),
        ("run/.old/a.conllu", other_run.clone()),
        ("__MACOSX/run/a.conllu", other_run),
    ]
}

/// Runs a command on the sample task, with a file as its stdin.
fn piped(desk: &Desk, arguments: &str, stdin: &str) -> Outcome {
    let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
    command.args(arguments.split(' ')).args(["--manifest", "sample"]);
    Outcome::of(command.stdin(File::open(desk.path(stdin)).unwrap()))
}

#[test]
fn a_submission_gives_one_result_however_it_is_packed() {
    let desk = Desk::new();
    let expected = piped(desk.write("plain", perfect_run()), "score - --format csv", "plain");
    let expected = expected.succeeds().prints(&["stdin,lemma,", "100.00"]).stdout;
    for packed in [gzip(perfect_run()), zip(&members()), gzip(tar(&members()))] {
        desk.write("stdin", packed);
        for name in ["-", "stdin"] {
            let run =
                |command: &str| piped(&desk, &command.replace("{}", name), "stdin").succeeds();
            assert_eq!(run("score {} --format csv").stdout, expected);
            run("validate {}").says(&["stdin is valid"]);
            run("import {} --name mine");
        }
    }
}

#[test]
fn either_of_two_files_may_be_stdin_or_gzipped() {
    let desk = Desk::new();
    desk.write("gold", perfect_run()).write("system", perfect_run().replace("VERB", "AUX"));
    desk.write("system.gz", gzip(desk.read("system"))).write("run.zip", zip(&members()));
    let expected = desk.run("score gold system").succeeds().stdout;
    assert_eq!(piped(&desk, "score gold -", "system.gz").stdout, expected);
    assert_eq!(piped(&desk, "score - system.gz", "gold").stdout, expected);
    piped(&desk, "score - -", "gold").fails_saying(&["only one"]);
    desk.run("score gold run.zip").fails_saying(&["this is a zip archive"]);
}

#[test]
fn a_damaged_or_oversized_archive_is_refused() {
    let cut = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let crowd: Vec<_> = (0..=MAX_ARCHIVE_ENTRIES).map(|n| (format!(".{n}"), Vec::new())).collect();
    let mut huge = tar::Header::new_gnu();
    huge.set_size(1 << 30);
    huge.set_cksum();
    for (bytes, cause) in [
        (cut(gzip(perfect_run())), "cut off or damaged"),
        (cut(zip(&members())), "the archive cannot be read"),
        (zip(&[("a.conllu", b"1 arma".to_vec())]), "run/a.conllu:1: columns need tabs"),
        (zip::<&str>(&[]), "nothing was found"),
        (zip(&crowd), "limit of 10000 entries"),
        (huge.as_bytes().to_vec(), "limit of 512 MiB"),
    ] {
        Desk::new().write("run", bytes).on_sample("score run").fails_saying(&[cause]);
    }
}

#[test]
fn the_limit_counts_unpacked_bytes() {
    let desk = Desk::new();
    desk.write("small.gz", gzip(vec![b'\n'; 2 << 20]));
    let input = open_input_within(&desk.path("small.gz"), 1 << 20).unwrap();
    assert!(io::read_to_string(input).unwrap_err().to_string().contains("limit of 1 MiB"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_changed_byte_never_gives_other_contents(is_zip: bool, at: prop::sample::Index, flip in 1_u8..) {
        let text = sample_text("nepos");
        let mut bytes = if is_zip { zip(&[("a", text.clone().into())]) } else { gzip(&text) };
        // Without its first bytes, a file is no archive.
        let at = 4 + at.index(bytes.len() - 4);
        bytes[at] ^= flip;
        let desk = Desk::new();
        fs::write(desk.path("in"), bytes).unwrap();
        let mut contents = Vec::new();
        let outcome = for_each_input(&desk.path("in"), |input, _| -> Result<(), FileError> {
            contents.extend(io::read_to_string(input));
            Ok(())
        });
        prop_assert!(outcome.is_err() || contents.iter().all(|read| *read == text));
    }
}
