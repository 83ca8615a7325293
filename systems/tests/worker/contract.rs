use std::num::NonZeroUsize;

use evalatin::corpus::BlindText;
use evalatin::dataset::Manifest;
use evalatin::pipeline::Runner;
use evalatin::recipe::{Recipe, Size, Unseen};
use evalatin::runtime::DeviceChoice;
use evalatin::submission::{Predictions, Store};
use evalatin::system::{Ensemble, Lookup, Stored, System};
use evalatin_systems::bacon::Tagger;
use evalatin_systems::transducer::Analyser;

use crate::support::{best, sample, text};
use crate::{bacon, joint, nmt, transducer};

#[test]
fn every_system_keeps_the_contract() {
    let folder = tempfile::tempdir().unwrap();
    let dataset = &sample(folder.path());
    let bacon::Fixture { words, model, .. } = &bacon::trained(0);
    let [single, dual] = ["sdc", "ddnc"].map(|recipe| transducer::trained(recipe, "").0);
    let beam = NonZeroUsize::new(4).unwrap();
    let translators = &nmt::trained().0;
    let (joint, settings, _) = &joint::trained();
    let mut joint = evalatin_systems::joint::Tagger { model: joint, training: &settings.training };
    let members: [(_, Box<dyn System>); 3] = [
        ("tagger", Box::new(Tagger::with_fasttext(model, words))),
        ("dual", Box::new(Analyser { model: &dual, beam })),
        ("nmt", Box::new(nmt::pair(translators, 2))),
    ];
    let members = members.map(|(name, member)| (name.to_owned(), member)).into();
    let store = Store::new(folder.path().join("submissions"), Manifest::SAMPLE);
    let runner =
        Runner { dataset, device: DeviceChoice::Cpu, jobs: NonZeroUsize::MIN, slurm: None };
    runner.reproduce(&[Recipe::find("lookup", Size::Full).unwrap()], Some(&store)).unwrap();
    let submission = store.get("lookup").unwrap();

    let test_text = dataset.blind(dataset.manifest.texts().next().unwrap()).unwrap().blind();
    let odd_text = text(&["λόγος 42 ... Jesu cælum", "", &"a".repeat(1000)]);
    let systems: [(&mut dyn System, &[&BlindText]); 9] = [
        (&mut joint, &[&test_text, &odd_text, &text(&[])]),
        (
            &mut Lookup::train(&dataset.training().unwrap().concat()),
            &[&test_text, &odd_text, &text(&[])],
        ),
        (&mut Tagger::with_fasttext(model, words), &[&test_text, &odd_text, &text(&[])]),
        (&mut Tagger::for_draw(model, Unseen::UntrainedRow, words, 1, 0), &[&test_text, &odd_text]),
        (&mut Analyser { model: &single, beam }, &[&test_text, &odd_text, &text(&[])]),
        (&mut Analyser { model: &dual, beam }, &[&test_text, &odd_text]),
        (&mut nmt::pair(translators, 5), &[&test_text, &odd_text, &text(&[])]),
        (&mut Ensemble { members }, &[&test_text, &odd_text, &text(&[])]),
        (&mut Stored { submission: &submission, draw: 0 }, &[&test_text]),
    ];
    for (system, texts) in systems {
        for text in texts {
            let (one, many) = (best(system, text, 1), best(system, text, 50));
            assert_eq!(one, best(system, text, 1), "predictions repeat");
            let winners = |all: Predictions| {
                all.0
                    .into_iter()
                    .map(|word| (word[0].lemma.clone(), word[0].upos))
                    .collect::<Vec<_>>()
            };
            assert_eq!(
                winners(one),
                winners(many),
                "the best does not depend on how many are asked for"
            );
        }
    }
}
