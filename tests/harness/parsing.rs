//! Dependency trees through every command, on a small task of our own.

use crate::support::{Desk, Outcome};

/// `FORM LEMMA UPOS HEAD DEPREL` for each word. Commas separate words, and semicolons sentences.
const GOLD: &str = "in in ADP 2 case, urbe urbs NOUN 3 obl, amatur amo VERB 0 root, puer puer NOUN 3 nsubj:pass; \
    arma arma NOUN 4 obj, uirum uir NOUN 1 conj, que que CCONJ 2 cc, cano cano VERB 0 root";

/// It has `in` under the verb, `puer` without its subtype, and `arma` as a subject.
const PARSE: &str = "in in ADP 3 case, urbe urbs NOUN 3 obl, amatur amo VERB 0 root, puer puer NOUN 3 nsubj; \
    arma arma NOUN 4 nsubj, uirum uirus NOUN 1 conj, que que CCONJ 2 cc, cano cano VERB 0 root";

fn conllu(text: &str) -> String {
    let line = |(id, word): (usize, &str)| {
        let [form, lemma, upos, head, relation] = Vec::from_iter(word.split(' '))[..] else {
            panic!("{word}")
        };
        format!("{id}\t{form}\t{lemma}\t{upos}\t_\t_\t{head}\t{relation}\t_\t_\n")
    };
    let sentence = |words: &str| String::from_iter((1..).zip(words.split(", ")).map(line)) + "\n";
    text.split("; ").map(sentence).collect()
}

/// A desk with the parsing task `task`, the treebank `ud`, and the output `parse`.
fn desk() -> Desk {
    let desk = Desk::new();
    let manifest = "format = 1\nname = 'trees'\ntitle = 'Trees'\nannotated = 'own'
        tasks = []\nparsing = ['uas', 'las', 'clas', 'mlas', 'blex']
        sources.own = { credit = 'Us', licence = 'CC0', from.folder = '.' }
        splits = [{ name = 'test', title = 'Test', texts = [{ name = 'Text', gold = 'gold.conllu' }] }]";
    desk.write("task/manifest.toml", manifest).write("task/gold.conllu", conllu(GOLD));
    desk.write("ud/la_own-ud-test.conllu", conllu(GOLD)).write("parse", conllu(PARSE));
    desk
}

fn on_task(desk: &Desk, command: &str) -> Outcome {
    desk.run(&format!("{command} --manifest task"))
}

#[test]
fn each_metric_has_the_counts_that_its_definition_gives() {
    let metrics = "uas,las,clas,mlas,blex,las-subtypes,clas-subtypes,clas-subtypes-corrected";
    let scores = on_task(&desk(), &format!("score parse --metric {metrics} --format csv"));
    scores.succeeds().prints(&[
        "uas,test,Text,7,8,87.50,8",
        "las,test,Text,6,8,75.00,8",
        "clas,test,Text,5,6,83.33,6",
        // The misplaced preposition spoils both the word that lost it and the one that got it.
        "mlas,test,Text,3,6,50.00,6",
        "blex,test,Text,4,6,66.67,6",
        "las-subtypes,test,Text,5,8,62.50,8",
        // The official figure does not count the gold's `nsubj:pass`, but does count the system's `nsubj`.
        "clas-subtypes,test,Text,4,5,72.73,6",
        "clas-subtypes-corrected,test,Text,4,6,66.67,6",
    ]);
}

#[test]
fn two_files_get_the_organisers_three_lines_or_their_table() {
    let desk = desk();
    let score = |flags: &str| on_task(&desk, &format!("score task/gold.conllu parse{flags}"));
    assert_eq!(
        score("").succeeds().stdout,
        "LAS F1 Score: 75.00\nMLAS Score: 50.00\nBLEX Score: 66.67\n"
    );
    score(" -s").succeeds().prints(&["LAS F1 Score: 62.50\n"]);
    assert_eq!(score(" -v").succeeds().stdout.lines().count(), 15);
    score(" -c")
        .succeeds()
        .prints(&["\nCLAS       |         5 |         6 |         6 |         6\n"]);
    score(" --metric las").fails_saying(&["fixed rows"]);
    score(" -v --format csv").fails_saying(&["--verbose"]);
}

#[test]
fn a_file_without_trees_is_refused_on_either_side() {
    let desk = desk();
    let blind = on_task(&desk, "fetch --blind").succeeds().stdout;
    let blind = std::fs::read_to_string(blind.trim()).unwrap();
    assert!(blind.contains("2\turbe\turbs\tNOUN\t_\t_\t_\t_\t_\t_\n"), "{blind}");
    desk.write("blind", blind);
    on_task(&desk, "score blind parse").fails_saying(&["gold file has no dependency trees"]);
    on_task(&desk, "score parse blind").fails_saying(&["blind: every HEAD and DEPREL is `_`"]);
    on_task(&desk, "validate blind").fails().prints(&["has no trees"]);
}

#[test]
fn a_broken_tree_is_refused_with_its_line_or_counted_as_wrong() {
    let desk = desk();
    for (right, broken, message) in [
        ("NOUN 4 nsubj", "NOUN 2 nsubj", "broken:6: word 1 is in a cycle"),
        ("NOUN 4 nsubj", "NOUN 0 root", "broken:9: word 4 is a second root"),
        ("CCONJ 2 cc", "CCONJ 5 cc", "broken:8: HEAD 5 is outside the sentence"),
        ("CCONJ 2 cc", "CCONJ -1 cc", "broken:8: the HEAD of word 3 is neither"),
        ("CCONJ 2 cc", "CCONJ _ cc", "broken:8: the HEAD of word 3 is neither"),
    ] {
        desk.write("broken", conllu(&PARSE.replace(right, broken)));
        for command in ["score broken", "score task/gold.conllu broken", "import broken --name it"]
        {
            on_task(&desk, command).fails_saying(&[message, "--allow-broken-trees"]);
        }
        on_task(&desk, "validate broken").fails();
        on_task(&desk, "validate broken --allow-broken-trees").succeeds();
        on_task(&desk, "score broken --allow-broken-trees --format csv")
            .succeeds()
            .prints(&["uas,test,Text,3,8,", "clas,test,Text,3,6,50.00,6"])
            .says(&["whose words all count as wrong: 1 "]);
        on_task(&desk, "score broken parse --allow-broken-trees")
            .fails_saying(&["correct the gold"]);
    }
    on_task(&desk, "import broken --name it --allow-broken-trees").succeeds();
    on_task(&desk, "table").succeeds().prints(&["37.50", "no valid tree for 1 of its 2 sentences"]);
    on_task(&desk, "score it --format csv").succeeds().prints(&["uas,test,Text,3,8,"]);
}

#[test]
fn a_parse_with_its_own_tokenisation_keeps_its_scores_when_imported_and_exported() {
    let desk = desk();
    let merged = "arma arma NOUN 3 obj, uirumque uir NOUN 1 conj, cano cano VERB 0 root";
    desk.write("mine", conllu(&format!("{}; {merged}", PARSE.split("; ").next().unwrap())));
    let scores = |system: &str| {
        let csv = on_task(&desk, &format!("score {system} --format csv")).succeeds().stdout;
        csv.replace(&format!("\n{system},"), "\n")
    };
    assert!(scores("mine").contains("\nlas,test,Text,5,8,66.67,7\n"), "{}", scores("mine"));
    on_task(&desk, "import mine --name stored").succeeds();
    assert!(desk.read("submissions/trees/stored/submission.json").contains("\"format\": 3"));
    on_task(&desk, "export stored --out out").succeeds().prints(&["parsing_Text_stored_1.conllu"]);
    assert_eq!([scores("stored"), scores("out")], [scores("mine"), scores("mine")]);
    on_task(&desk, "import parse --name stored").fails_saying(&["--replace"]);
    desk.write("out/other.conllu", conllu(PARSE));
    on_task(&desk, "score out").fails_saying(&["both hold the trees of Text"]);
}

#[test]
fn significance_is_that_of_the_same_figures() {
    let desk = desk();
    desk.write("same", conllu(PARSE)).write("perfect", conllu(GOLD));
    let ranking =
        on_task(&desk, "compare perfect parse same --pairs --metric clas --subtypes --format json");
    let pairs: serde_json::Value = serde_json::from_str(&ranking.succeeds().stdout).unwrap();
    let pairs = pairs.to_string();
    assert!(pairs.contains("clas-subtypes-corrected") && !pairs.contains("\"las\""), "{pairs}");
    on_task(&desk, "compare perfect parse --metric clas-subtypes --format csv")
        .succeeds()
        .prints(&["clas-subtypes,test,2,parse,72.73,", ",perfect,-27.27,"]);
    on_task(&desk, "compare parse same --metric mlas --format csv")
        .succeeds()
        .prints(&[",0.00,0.00,0.00,1.0000,"]);
}

#[test]
fn the_gate_catches_a_worse_parser() {
    let desk = desk();
    on_task(&desk, "check parse --update").succeeds();
    assert!(desk.read("evalatin-scores.json").contains("\"format\": 3"));
    desk.write("parse", conllu(&PARSE.replace("3 obl", "3 nmod")));
    on_task(&desk, "check --format csv").fails().prints(&["parse,las,test,Text,75.00,62.50"]);
    on_task(&desk, "check --metric uas").succeeds();
}

#[test]
fn errors_are_shown_by_relation_and_by_length() {
    let desk = desk();
    desk.write("perfect", conllu(GOLD));
    let errors =
        |flags: &str| on_task(&desk, &format!("errors parse --format csv {flags}")).succeeds();
    errors("--only relations").prints(&["nsubj,1,2,1,50.00,100.00,66.67", "obj,1,0,0,,0.00,0.00"]);
    errors("--only relation-confusion").prints(&["obj,nsubj,1,1,Text,6,[arma] uirum que cano"]);
    errors("--only relation-confusion --subtypes").prints(&["nsubj:pass,nsubj,1,1,"]);
    errors("--only arc-length").prints(&["test,root,2,100.00,100.00", "test,3 to 6,1,100.00,0.00"]);
    errors("--only sentence-length").prints(&["test,1 to 10,8,87.50,75.00"]);
    errors("--only changes --against perfect").prints(&["case,0,1", "obj,0,1"]);
}

#[test]
fn on_a_treebank_only_a_parser_is_scored_on_trees() {
    let desk = desk();
    let score =
        |file: &str| desk.run(&format!("score {file} --manifest ud --format csv")).succeeds();
    score("parse").prints(&["lemma,test,mean,,,87.50", "las,test,mean,,,75.00"]);
    // One tagger hands the gold's trees back, and one fills HEAD with dummy values.
    desk.write("copied", conllu(&GOLD.replace("uir NOUN", "uirus NOUN")));
    desk.write(
        "dummies",
        conllu(GOLD).replace("\t3\t", "\t0\t").lines().map(without_relation).collect::<String>(),
    );
    score("copied").says(&["trees are the gold's own"]);
    for tagger in ["copied", "dummies"] {
        let table = desk.run(&format!("table {tagger} --manifest ud --format csv")).succeeds();
        assert!(!score(tagger).stdout.contains("las") && !table.stdout.contains("las"));
    }
}

fn without_relation(line: &str) -> String {
    let columns = line.split('\t').enumerate();
    Vec::from_iter(columns.map(|(index, field)| if index == 7 { "_" } else { field })).join("\t")
        + "\n"
}

#[test]
fn a_task_without_trees_says_so() {
    let desk = desk();
    desk.run("score task/gold.conllu parse").succeeds().says(&["trees differ from the gold's"]);
    assert_eq!(desk.run("score parse parse").succeeds().stderr, "");
    for flag in ["--subtypes", "--allow-broken-trees"] {
        desk.run(&format!("score parse parse {flag}")).fails_saying(&[flag, "does not score"]);
    }
    desk.run("table --metric las").fails_saying(&["has no metric las", "lemma, pos"]);
}

#[test]
fn an_outside_parser_is_given_the_labels_and_scored_as_its_files_are() {
    let desk = desk();
    let reproduce = |output: &str, arguments: &str| {
        let script = format!("cat > given; cat ../{output}");
        let recipe = format!(
            "format = 1\narchitecture = 'command'\ncommand = {{ arguments = ['sh', '-c', '{script}'], timeout = 60 }}"
        );
        desk.write("tool/mine.toml", recipe);
        let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
        let arguments = format!("reproduce tool/mine.toml --format csv --manifest {arguments}");
        Outcome::of(command.env("PATH", "/usr/bin:/bin").args(arguments.split(' ')))
    };
    reproduce("parse", "task").succeeds().prints(&["las,mine,75.00"]);
    assert!(desk.read("tool/given").contains("2\turbe\turbs\tNOUN\t_\t_\t_\t_\t_\t_\n"));
    on_task(&desk, "errors mine --only relations").succeeds().prints(&["nsubj"]);

    reproduce("parse", "ud").succeeds().prints(&["lemma,mine,87.50", "las,mine,75.00"]);
    assert!(desk.read("tool/given").contains("2\turbe\t_\t_\t_\t_\t_\t_\t_\t_\n"));

    desk.write("broken", conllu(&PARSE.replace("CCONJ 2", "CCONJ 3")));
    reproduce("broken", "task --submissions other").fails().says(&["word 3 is in a cycle"]);
    reproduce("broken", "task --submissions other --allow-broken-trees")
        .succeeds()
        .says(&["no valid tree for 1 of"]);
}
