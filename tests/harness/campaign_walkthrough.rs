//! The organiser's walkthrough in the manual, on a dozen teams with assorted mistakes.

use rand::Rng;

use crate::pages::run_walkthrough;
use crate::support::{Desk, gzip, perfect_run, relabelled, sample_text, tar, zip};

fn gold() -> String {
    sample_text("vulgate") + &perfect_run()
}

/// The gold with each word's lemma and tag wrong at the given rate.
fn output(seed: u64, error_rate: f64) -> String {
    let mut rng = evalatin::random::stream(seed, 0);
    relabelled(&gold(), |columns| {
        if rng.random_bool(error_rate) {
            columns[2] = "res".into();
        }
        if rng.random_bool(error_rate) {
            columns[3] = "X".into();
        }
    })
}

/// The two files of a run such as `aquila_1_closed`.
fn files(run: &str, contents: &str) -> Vec<(String, Vec<u8>)> {
    ["lemma", "pos"].map(|task| (format!("{task}_{run}.conllu"), contents.into())).into()
}

fn fill_inbox(desk: &Desk) {
    let write_loose = |folder: &str, files: Vec<(String, Vec<u8>)>| {
        for (name, contents) in files {
            desk.write(&format!("{folder}/{name}"), contents);
        }
    };

    // Two runs in one zip, packed on a Mac.
    let mut aquila = files("aquila_1_closed", &output(1, 0.08));
    aquila.extend(files("aquila_2_open", &output(2, 0.03)));
    aquila.push(("__MACOSX/._pos_aquila_1_closed.conllu".into(), vec![0, 5, 22, 7]));
    desk.write("inbox/aquila.zip", zip(&aquila));

    // A folder, saved on Windows.
    let windows = format!("\u{feff}{}", output(3, 0.25).replace('\n', "\r\n"));
    write_loose("inbox/bubo", files("bubo_1_closed", &windows));

    // Loose files, from a tagger that calls every form of `sum` an auxiliary.
    let corvus = relabelled(&output(4, 0.06), |columns| {
        if columns[2] == "sum" {
            columns[3] = "AUX".into();
        }
    });
    write_loose("inbox", files("corvus_1_closed", &corvus));

    let inner = zip(&files("draco_1_open", &output(5, 0.2)));
    desk.write("inbox/draco.tar.gz", gzip(tar(&[("runs/first.zip", inner)])));

    let equus = (1..=3).flat_map(|run| files(&format!("equus_{run}_open"), &output(5 + run, 0.1)));
    desk.write("inbox/equus.zip", zip(&Vec::from_iter(equus)));

    desk.write("inbox/felis.zip", zip(&[("output.conllu", output(9, 0.1).into())]));

    let mut grus = files("grus_1_closed", &output(10, 0.15));
    grus[1].1 = output(10, 0.15).replacen("\tuacua\t", "\tvacua\t", 1).into();
    desk.write("inbox/grus.zip", zip(&grus));

    let hirundo = zip(&files("hirundo_1_closed", &output(11, 0.1)));
    desk.write("inbox/hirundo.zip", &hirundo[..hirundo.len() / 2]);

    desk.write("inbox/ibis.zip", zip(&files("ibis_1_open", &gold())));

    desk.write("inbox/lupus.zip", zip(&files("lupus_1_closed", &output(3, 0.25))));

    let blind = relabelled(&gold(), |columns| columns[2..4].fill("_".into()));
    desk.write("inbox/mus.zip", zip(&files("mus_1_closed", &blind)));

    desk.write("inbox/noctua.zip", zip(&files("noctua_1_closed", &output(12, 0.12))));
    desk.write("inbox/noctua-v2.zip", zip(&files("noctua_1_closed", &output(13, 0.12))));
}

#[test]
fn the_walkthrough_ranks_a_dozen_teams() {
    let desk = Desk::new();
    desk.write("UD_Latin-Mine/la_mine-ud-train.conllu", sample_text("prose"));
    desk.write("UD_Latin-Mine/la_mine-ud-test.conllu", gold());
    fill_inbox(&desk);
    run_walkthrough("docs/campaigns.md", desk.command("/bin/bash"));

    // What leaves the organisers' hands has no gold label. These lemmas are no forms of the texts.
    let problem_files = std::fs::read_dir(desk.path("problems")).unwrap();
    let mut sent = Vec::from_iter(problem_files.map(|file| file.unwrap().path()));
    assert_eq!(sent.len(), 12);
    sent.extend([desk.path("ranking.html"), desk.path("kit/test/Texts.conllu")]);
    for file in sent {
        let contents = std::fs::read_to_string(&file).unwrap();
        for label in ["principium", "abyssus", "NOUN", "VERB"] {
            assert!(gold().contains(&format!("\t{label}\t")), "{label}");
            assert!(!contents.contains(label), "{} has {label}", file.display());
        }
    }
    let page = desk.read("ranking.html");
    assert!(page.contains("aquila_2") && !page.contains("ibis") && !page.contains("<script"));
}
