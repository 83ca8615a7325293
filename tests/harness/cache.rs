//! A result is reused only if it is whole and of today's inputs.

use std::fs;
use std::path::PathBuf;

use crate::support::Desk;

fn step(desk: &Desk, kind: &str) -> PathBuf {
    let folders =
        fs::read_dir(desk.path("cache/steps")).unwrap().map(|entry| entry.unwrap().path());
    folders
        .into_iter()
        .find(|folder| folder.file_name().unwrap().to_string_lossy().starts_with(kind))
        .unwrap()
}

fn scores(desk: &Desk) -> String {
    desk.on_sample("score lookup").succeeds().stdout
}

#[test]
fn a_file_that_is_changed_cut_or_gone_is_made_again_with_a_note() {
    type Damage = fn(Vec<u8>) -> Option<Vec<u8>>;
    let damages: [Damage; 3] = [
        |bytes| {
            Some(
                String::from_utf8(bytes)
                    .unwrap()
                    .replace("VERB", "NOUN")
                    .replace("\"files", "\"")
                    .into(),
            )
        },
        |bytes| Some(bytes[..bytes.len() / 2].to_vec()),
        |_| None,
    ];
    let desk = Desk::new();
    desk.on_sample("reproduce lookup").succeeds();
    let right = scores(&desk);
    for (kind, file) in
        [("training", "lookup.json"), ("prediction", "predictions.json"), ("training", "done.json")]
    {
        for damage in damages {
            let path = step(&desk, kind).join(file);
            let damaged = damage(fs::read(&path).unwrap());
            // Without its receipt, a step is simply not finished.
            let note = if damaged.is_none() && file == "done.json" {
                "done in"
            } else {
                "making it again"
            };
            damaged
                .map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes))
                .unwrap();
            desk.on_sample("reproduce lookup")
                .succeeds()
                .says(&[&format!("{kind} lookup: {note}")]);
            assert_eq!(scores(&desk), right, "{file}");
        }
    }
}

#[test]
fn predictions_follow_the_bytes_of_their_model() {
    let desk = Desk::new();
    desk.on_sample("reproduce lookup").succeeds();
    let right = scores(&desk);

    // The same model again serves the same predictions.
    fs::remove_dir_all(step(&desk, "training")).unwrap();
    desk.on_sample("reproduce lookup").succeeds().says(&["prediction lookup: reused"]);

    // Another one under the same key, as another CPU would train, does not.
    let other = Desk::new();
    other.on_sample("train lookup --set data.share=0.3").succeeds();
    let training = step(&desk, "training");
    fs::remove_dir_all(&training).unwrap();
    fs::rename(step(&other, "training"), training).unwrap();
    desk.on_sample("reproduce lookup").succeeds().says(&["its input `model` has been made anew"]);
    assert_ne!(scores(&desk), right);
}
