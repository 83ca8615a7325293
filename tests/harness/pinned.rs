//! Our scorer against the organisers', on pairs of our own text. It needs nothing outside the repository.

use std::fs;
use std::path::Path;

use evalatin::storage::visible_files;

use crate::support::Desk;

#[test]
fn each_pair_gets_the_output_of_the_organisers_scorers() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/score");
    let read = |name: String| fs::read_to_string(cases.join(name)).unwrap();
    let mut compared = 0;
    for path in visible_files(&cases).unwrap() {
        let name = path.file_name().unwrap().to_str().unwrap();
        let Some((case, year)) = name.strip_suffix(".txt").and_then(|stem| stem.split_once('.'))
        else {
            continue;
        };
        let desk = Desk::new();
        for side in ["gold", "system"] {
            desk.write(side, read(format!("{case}.{side}.conllu")));
        }
        let score = format!("score gold system --manifest evalatin-{year}");
        let ours = [score.clone(), score + " --counts"].map(|it| desk.run(&it).succeeds().stdout);
        assert_eq!(ours.concat(), read(name.to_owned()), "{name}");
        compared += 1;
    }
    assert!(compared >= 18);
}
