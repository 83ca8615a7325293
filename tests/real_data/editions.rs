//! The built-in model on editions. The expected labels are model-labelled.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use evalatin::corpus::{Document, Task};
use evalatin::storage::visible_files;

use crate::shipped::{labels, output, tagged, tagged_with};

/// Texts with reported faults, each with a file `.expected`.
fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/tag")
}

fn lemmas(document: &Document) -> String {
    Vec::from_iter(document.labels(Task::Lemma)).join(" ")
}

pub fn each_kind_of_edition_gets_the_right_lemmas() {
    let cases = [
        ("[Im]p(erator) tem[plum] fec{c}it", "imperator templum facio"),
        ("Audin' clamorem", "audio clamor"),
        ("Itast ut dico", "ita ut dico"),
        ("M'. Curius hostes vicit", "Manius Curius hostis uinco"),
        ("Terra mariq; & caelo", "terra mare et caelum"),
        ("Cũ amicis nõ venit", "cum amicus non uenio"),
        ("Naves LI cepit", "nauis numerus_romanus capio"),
        ("Terra mari -que pugnat", "terra mare que pugno"),
        ("Saxum volvit", "saxum uoluo"),
        ("Ire voluit", "eo uolo"),
        ("Servi dominum amant", "seruus dominus amo"),
        ("Hostem occīdit", "hostis occido"),
        ("Vosmetipsos cognoscite", "uos cognosco"),
        ("Gracia dei hec dampna michi pepercit", "gratia deus hic damnum ego parco"),
        ("In ecclesia ymnum sumsit", "in ecclesia hymnus sumo"),
        ("Sub coelo foemina sedet", "sub caelum femina sedeo"),
    ];
    let texts = Vec::from_iter(cases.iter().map(|(text, _)| *text)).join("\n\n");
    let document = tagged(&texts);
    let of_sentence = |words: std::ops::Range<usize>| {
        Vec::from_iter(words.map(|index| document.word(index).lemma())).join(" ")
    };
    assert_eq!(Vec::from_iter(document.sentences().map(of_sentence)), cases.map(|(_, it)| it));
}

/// A line of `.expected` has a form, a lemma and a tag, of which `*` stands for any.
pub fn the_reported_cases_get_their_labels() {
    let mut compared = 0;
    for input in visible_files(&cases()).unwrap() {
        let path = input.with_extension("expected");
        let Some(expected) = fs::read_to_string(&path).ok().filter(|_| path != input) else {
            continue;
        };
        let document = tagged(&fs::read_to_string(&input).unwrap());
        let rows = Vec::from_iter(expected.lines().filter(|line| !line.is_empty()));
        assert_eq!(
            document.sentences().count(),
            expected.trim().split("\n\n").count(),
            "{input:?}"
        );
        assert_eq!(document.words().len(), rows.len(), "{input:?}");
        for (word, row) in document.words().zip(rows) {
            let mut fields = row.split('\t').skip(1).zip([word.lemma(), word.upos()]);
            assert!(fields.all(|(it, given)| it == "*" || it == given), "{row}: {word:?}");
        }
        compared += 1;
    }
    assert!(compared > 20);
}

pub fn medieval_spelling_gets_the_labels_of_the_classical() {
    let classical = "Haec sunt nomina eorum qui in praesentia reginae de iustitia et poena \
                     disputaverunt, nec mihi quicquam damni intulerunt.";
    let changes = [("ae", "e"), ("oe", "e"), ("tia", "cia"), ("mihi", "michi"), ("mn", "mpn")];
    let medieval =
        changes.iter().fold(classical.to_owned(), |text, (old, new)| text.replace(old, new));
    assert_eq!(labels(&medieval), labels(classical));
}

pub fn words_have_features_and_given_ones_are_kept_on_request() {
    let features = |document: Document| document.word(0).label(Task::Feats).to_owned();
    let of_text = features(tagged("Puellam amat."));
    assert!(
        ["Case=Acc", "Gender=Fem", "Number=Sing"].iter().all(|it| of_text.contains(it)),
        "{of_text}"
    );
    assert!(features(tagged("Puellā laetatur.")).contains("Case=Abl"));

    let given = "1\tPuellam\t_\t_\t_\tCase=Voc\t_\t_\t_\t_\n2\tamat\t_\t_\t_\t_\t_\t_\t_\t_\n\n";
    assert_eq!(features(tagged(given)), of_text);
    assert_eq!(features(tagged_with(given, "--keep feats")), "Case=Voc");
    assert_eq!(features(tagged_with(given, "--replace-features")), of_text);
    for format in ["csv", "jsonl"] {
        assert!(output("Puellam amat.", &format!("--format {format}")).contains(&of_text));
    }
}

pub fn conventions_and_enclitics_are_as_asked() {
    let text = "Servius tecum est filiusque XII annorum. Factumst.";
    for (options, expected) in [
        ("", "Seruius tu sum filius numerus_romanus annus . facio ."),
        ("--enclitics split", "Seruius tu cum sum filius que numerus_romanus annus . facio sum ."),
        ("--conventions ud", "seruius tu cum sum filius que xii annus . facio sum ."),
        (
            "--conventions ud --enclitics keep --lemmas v",
            "servius tu sum filius xii annus . facio .",
        ),
    ] {
        assert_eq!(lemmas(&tagged_with(text, options)), expected);
    }
    assert_eq!(tagged_with(text, "--conventions ud").word(3).upos(), "AUX");
    let in_perseus = lemmas(&tagged_with(text, "--manifest ud-latin-perseus"));
    assert!(in_perseus.starts_with("Servius tu cum "), "{in_perseus}");
    let words = "1\tfiliusque\t_\t_\n\n";
    assert_eq!(lemmas(&tagged_with(words, "--conventions ud")), "filius");
    assert_eq!(lemmas(&tagged_with(words, "--enclitics split")), "filius que");
    assert!(output(text, "").contains("Enclitic=que"));
    assert!(output(text, "--enclitics split").contains("\n5-6\tfiliusque\t_\t"));
}

/// The small inputs with which each kind of fault in reading was reported.
pub fn each_input_gives_its_text_and_a_note_on_the_rest() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/editions");
    let run = |name: &str, options: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evalatin"));
        command.current_dir(&folder).args(["tag", name]).args(options.split_whitespace());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{name}");
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let texts = |conllu: &str| {
        let sentences = conllu.lines().filter_map(|line| line.strip_prefix("# text = "));
        Vec::from_iter(sentences).join(" | ")
    };

    let [conllu, notes] = run("inputs", "");
    let expected = fs::read_to_string(folder.join("texts.tsv")).unwrap();
    let documents = Vec::from_iter(conllu.split("# newdoc").skip(1));
    assert_eq!(documents.len(), expected.lines().count());
    for (document, row) in documents.iter().zip(expected.lines()) {
        let (name, text) = row.split_once('\t').unwrap();
        assert_eq!(texts(document), text, "{name}");
        assert_eq!(notes.matches(&format!("{name}: tagged ")).count(), 1, "{notes}");
    }
    assert!(
        notes.contains("two-editions.xml: tagged 3 words and passed over 3 (other-editions 3)")
    );

    let [conllu, note] = run("inputs/tei-lem-second.xml", "--include all");
    assert_eq!(texts(&conllu), "Arma uirumque cano. | uirosque");
    assert!(note.ends_with("tagged 4 words and passed over none\n"), "{note}");
    let [conllu, note] = run("inputs/tei-front.xml", "--include all --exclude notes,front-matter");
    assert_eq!(texts(&conllu), "Iam primum.");
    assert!(note.contains("(front-matter 10)"), "{note}");

    let signs = lemmas(&tagged("Deus ꝑ gratiam nos ꝓtegit et peccata eoꝝ delet."));
    assert_eq!(signs.to_lowercase(), "deus per gratia nos protego et peccatum is deleo .");
}
