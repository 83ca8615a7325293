use std::fs;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::Path;

use evalatin::architecture::bacon::Unseen;
use evalatin::architecture::command::{CommandSettings, Outside};
use evalatin::architecture::ensemble::Ensemble;
use evalatin::architecture::exported::Onnx;
use evalatin::architecture::lookup::Lookup;
use evalatin::corpus::{BlindText, Task};
use evalatin::onnx::ModelFile;
use evalatin::recipe::{Architecture, Recipe, Size};
use evalatin::submission::{Modality, Predictions};
use evalatin::system::{Stored, System};
use evalatin_systems::bacon::Tagger;
use evalatin_systems::nmt::Translator;
use evalatin_systems::transducer::Analyser;

use crate::support::{best, onnx_runtime, sample, text};
use crate::{bacon, joint, nmt, transducer};

/// Gives every word itself as its lemma, and the tag X.
const COMMAND: &str = r#"BEGIN { FS = OFS = "\t" } NF == 10 { $3 = $2; $4 = "X" } { print }"#;

#[test]
fn every_system_keeps_the_contract() {
    let folder = tempfile::tempdir().unwrap();
    let dataset = &sample(folder.path());
    let texts = [
        dataset.blind(dataset.manifest.texts().next().unwrap()).unwrap().blind(),
        text(&["λόγος 42 ... Jesu cælum", "", &"a".repeat(1000)]),
        text(&[]),
    ];

    // The sample has no features, and a system attempts only those tasks that its data has.
    let mut with_features = dataset.training().unwrap().concat();
    for word in with_features.iter_mut().flatten() {
        let features = if word.form.ends_with('m') { "Case=Acc" } else { "_" };
        word.labels.set(Task::Feats, Some(features));
    }

    let bacon::Fixture { words, model, .. } = &bacon::trained(0);
    let [single, dual] = &["sdc", "ddnc"].map(|recipe| transducer::trained(recipe, "").0);
    let (translators, _) = &nmt::trained();
    let (joint, joint_settings, _) = &joint::trained_on(&with_features);
    let beam = NonZeroUsize::new(4).unwrap();
    let mut lookup = Lookup::train(&with_features);
    let predictions = &texts.each_ref().map(|text| best(&mut lookup, text, 1));
    fs::write(folder.path().join("label.awk"), COMMAND).unwrap();
    let command = &CommandSettings {
        arguments: ["awk", "-f", "label.awk"].map(String::from).into(),
        timeout: NonZeroU32::MAX,
        modality: Modality::Open,
    };
    let exported = |name: &str| {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-1");
        let file = ModelFile::open(&fixtures.join(name)).unwrap();
        Box::new(Onnx::new(onnx_runtime().load().unwrap(), &file).unwrap())
    };

    // It has no catch-all arm, so a new architecture must bring its systems here.
    let systems_of = |architecture: &Architecture| -> Vec<Box<dyn System>> {
        match architecture {
            Architecture::Lookup(_) => vec![
                Box::new(lookup.clone()),
                Box::new(Stored { tasks: lookup.tasks(), texts: &texts, predictions }),
            ],
            Architecture::Bacon(_) => [Unseen::Fasttext, Unseen::UntrainedRow, Unseen::Mean]
                .map(|unseen| Box::new(Tagger::for_draw(model, unseen, words, 1, 0)) as _)
                .into(),
            Architecture::Transducer(_) => {
                [single, dual].map(|model| Box::new(Analyser { model, beam }) as _).into()
            }
            Architecture::Nmt(_) => vec![Box::new(Translator { models: translators, beam })],
            Architecture::Joint(_) => vec![Box::new(evalatin_systems::joint::Tagger {
                model: joint,
                training: &joint_settings.training,
            })],
            Architecture::Onnx(_) => vec![exported("bacon.onnx"), exported("joint.onnx")],
            Architecture::Ensemble(_) => {
                let members: [Box<dyn System>; 3] = [
                    Box::new(Tagger::with_fasttext(model, words)),
                    Box::new(Analyser { model: dual, beam }),
                    Box::new(Translator { models: translators, beam }),
                ];
                vec![Box::new(Ensemble { members: members.map(|one| (String::new(), one)).into() })]
            }
            Architecture::Command(_) => vec![Box::new(Outside::new(command, folder.path(), 1))],
        }
    };

    let outside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/udpipe/udpipe.toml");
    let mut kinds = Vec::new();
    for recipe in Recipe::built_in().into_iter().chain(outside.to_str()) {
        let settings = Recipe::find(recipe, Size::Full).unwrap().settings;
        let kind = settings.to_json()["architecture"].clone();
        if !kinds.contains(&kind) {
            kinds.push(kind);
            for mut system in systems_of(&settings.architecture) {
                let declared = settings.architecture.design().tasks();
                assert!(declared.is_none_or(|tasks| tasks == system.tasks()), "{recipe}");
                texts.iter().for_each(|text| assert_contract(&mut *system, text));
            }
        }
    }
}

/// `best` checks the shape of each answer.
fn assert_contract(system: &mut dyn System, text: &BlindText) {
    let one = best(system, text, 1);
    assert_eq!(one, best(system, text, 1), "predictions repeat");
    let winners =
        |all: Predictions| Vec::from_iter(all.0.into_iter().map(|mut word| word.remove(0).labels));
    let many = best(system, text, 50);
    assert_eq!(winners(one), winners(many), "the best does not depend on how many are asked for");
}
