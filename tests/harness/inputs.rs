//! `evalatin score GOLD SYSTEM` on files as people really save them.

use std::fs::File;

use evalatin::corpus::{MAX_FILE_BYTES, MAX_LINE_BYTES};
use evalatin::score::MAX_MULTIWORD_SPAN;

use crate::support::{Desk, Outcome, sentence};

fn clean() -> String {
    sentence("1 arma arma NOUN, 2 uirumque uir NOUN, 3 cano cano VERB")
}

fn score_pair(gold: impl AsRef<[u8]>, system: impl AsRef<[u8]>, options: &str) -> Outcome {
    Desk::new()
        .write("gold", gold)
        .write("system", system)
        .run(&format!("score gold system{options}"))
}

fn score(system: impl AsRef<[u8]>) -> Outcome {
    score_pair(clean(), system, "")
}

fn utf16(text: &str, unit_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit_bytes).collect()
}

#[test]
fn the_layout_is_the_organisers() {
    let system = sentence("1 arma armo VERB, 2 uirumque uir VERB, 3 cano cano VERB");
    let scores = score(&system).succeeds();
    let counts = score_pair(clean(), &system, " --counts").succeeds();
    assert_eq!(scores.stderr, "");
    let rows =
        |outcome: &Outcome| outcome.stdout.lines().skip(2).map(str::to_owned).collect::<Vec<_>>();
    assert_eq!(
        rows(&scores)[2..],
        [
            "Words      |    100.00 |    100.00 |    100.00 |",
            "UPOS       |     33.33 |     33.33 |     33.33 |     33.33",
            "Lemmas     |     66.67 |     66.67 |     66.67 |     66.67",
        ]
    );
    assert_eq!(
        rows(&counts)[1..4],
        [
            "Sentences  |         1 |         1 |         1 |          ",
            "Words      |         3 |         3 |         3 |         3",
            "UPOS       |         1 |         3 |         3 |         3",
        ]
    );
}

#[test]
fn what_the_organisers_accept_gives_the_clean_result_in_silence() {
    let expected = score(clean()).succeeds().stdout;
    for variant in [
        clean().replace('\n', "\r\n"),
        clean().replace("\n\n", &format!("\n{}", sentence("3.1 est sum AUX"))),
        format!("# sent_id = 1\n{}# the end\n", clean()),
        clean().replace("VERB\t_\t_\t_", "VERB\t_\t_\t0"),
        clean().replace("uirumque", "uirum\u{a0}que"),
    ] {
        let outcome = score(&variant).succeeds();
        assert_eq!((&outcome.stdout, &*outcome.stderr), (&expected, ""), "{variant:?}");
    }
}

#[test]
fn what_the_organisers_do_not_accept_gives_the_clean_result_and_one_line() {
    const REFUSE: &str = "the organisers' scorer would refuse";
    const MISCOUNT: &str = "the organisers' scorer would count this file differently";
    let clean = clean();
    let marked = format!("\u{feff}{clean}");
    let plus = "# global.columns = ID UPOS FORM X:Y LEMMA\n1\tNOUN\tarma\t_\tarma\n2\tNOUN\tuirumque\t_\tuir\n3\tVERB\tcano\t_\tcano\n\n";
    let variants: [(Vec<u8>, &str, &str); 14] = [
        (marked.clone().into(), "byte-order mark", REFUSE),
        (utf16(&marked, u16::to_le_bytes), "byte-order mark", REFUSE),
        (utf16(&marked, u16::to_be_bytes), "byte-order mark", REFUSE),
        (clean.trim_end().into(), "no final blank line", REFUSE),
        (format!("\n{clean}\n\n").into(), "extra blank line (line 1)", MISCOUNT),
        (clean.replace("\n\n", "\n \t\n").into(), "spaces on a blank line (line 4)", REFUSE),
        (clean.replace("_\n", "_\t\n").into(), "columns", REFUSE),
        (clean.replace("\t_", "").into(), "columns", REFUSE),
        (clean.replacen("\t_", "", 6).into(), "columns", REFUSE),
        (plus.into(), "columns", REFUSE),
        (plus.replace("\tuir\n", "\tuir\tundeclared\n").into(), "columns", REFUSE),
        (clean.replace("\n3", "\n# checked\n3").into(), "comment inside", REFUSE),
        (
            clean.replace("\tuir\tNOUN", "\t uir\tNOUN ").into(),
            "space around a label (line 2)",
            MISCOUNT,
        ),
        (clean.replace("NOUN", "noun").into(), "lower case", MISCOUNT),
    ];
    let expected = score(&clean).succeeds().stdout;
    for (variant, cause, verdict) in variants {
        for outcome in [score(&variant), score_pair(&variant, &clean, "")] {
            let outcome = outcome.succeeds().says(&[cause, verdict]);
            assert_eq!(
                (&outcome.stdout, outcome.stderr.lines().count()),
                (&expected, 1),
                "{cause}"
            );
        }
    }
}

#[test]
fn unicode_normal_forms_are_equal() {
    let gold = sentence("1 aër aër NOUN");
    let expected = score_pair(&gold, &gold, "").succeeds().stdout;
    for (system, verdict) in [
        ("1 ae\u{308}r aër NOUN", "would refuse"),
        ("1 aër ae\u{308}r NOUN", "count this file differently"),
    ] {
        let outcome =
            score_pair(&gold, sentence(system), "").succeeds().says(&["normal form", verdict]);
        assert_eq!((&outcome.stdout, outcome.stderr.lines().count()), (&expected, 1));
    }
}

#[test]
fn a_split_enclitic_costs_its_word() {
    for middle in
        ["2 uirum uir NOUN, 3 que que CCONJ", "2-3 uirumque _ _, 2 uirum uir NOUN, 3 que que CCONJ"]
    {
        let system = sentence(&format!("1 arma arma NOUN, {middle}, 4 cano cano VERB"));
        score(&system)
            .prints(&["Lemmas     |     50.00 |     66.67 |     57.14 |    100.00"])
            .says(&["1 of 3 gold words and 2 of 4 system words did not align"]);
        score_pair(clean(), &system, " --format csv").prints(&["system,lemma,,gold,2,3,66.67"]);
    }
}

#[test]
fn another_spelling_convention_is_wrong_and_its_cost_is_named() {
    for (lemma, spelt, cause) in [
        ("\tuir\t", "\tvir\t", "(u/v and i/j 33.33)"),
        ("cano\tV", "canō\tV", "(macrons 33.33)"),
        ("cano\tV", "cano1\tV", "(homograph digits 33.33)"),
        ("arma\tN", "Arma\tN", "(case 33.33)"),
        ("\tuir\t", "\tVir2\t", "(several at once 33.33)"),
    ] {
        score(clean().replace(lemma, spelt))
            .prints(&["Lemmas     |     66.67"])
            .says(&["would add 33.33", cause]);
    }
}

#[test]
fn an_empty_column_is_a_task_not_attempted() {
    let system = sentence("1 arma _ NOUN, 2 uirumque _ NOUN, 3 cano _ VERB");
    // The organisers' own layout stays theirs, byte for byte.
    score(&system).prints(&["Lemmas     |      0.00"]).says(&["the lemma task was not attempted"]);
    score_pair(clean(), &system, " --format markdown")
        .prints(&["| lemma | - | gold | - | - | - |"]);
    score_pair(&system, clean(), "").succeeds().says(&["the gold file has no LEMMA labels"]);
}

#[test]
fn a_gold_lemma_that_is_blank_matches_any() {
    score_pair(clean().replace("\tuir\t", "\t_\t"), clean(), "")
        .prints(&["Lemmas     |    100.00"]);
}

#[test]
fn a_stray_tag_is_wrong_and_named() {
    score(clean().replace("VERB", "VB"))
        .prints(&["UPOS       |     66.67"])
        .says(&["\"VB\" (line 3)"]);
}

#[test]
fn a_blind_file_is_no_gold() {
    let blind = sentence("1 arma _ _, 2 uirumque _ _, 3 cano _ _");
    score_pair(blind, clean(), "").fails_saying(&["gold:1", "no annotation", "swapped"]);
}

#[test]
fn other_text_is_refused_at_the_first_difference() {
    let with_stop =
        sentence("1 arma arma NOUN, 2 uirumque uir NOUN, 3 cano cano VERB, 4 . . PUNCT");
    for (system, gold_side, system_side) in [
        (
            clean().replace("uirumque", "virumque"),
            "gold:2: \"uirumque cano\"",
            "system:2: \"virumque cano\"",
        ),
        (with_stop, "gold:3: the text ends", "system:4: \".\""),
        (
            sentence("1 arma arma NOUN, 2 cano cano VERB"),
            "gold:2: \"uirumque",
            "system:2: \"cano\"",
        ),
        (sentence("1 odi odi VERB"), "gold:1: \"arma", "system:1: \"odi\""),
    ] {
        score(system).fails_saying(&[gold_side, system_side, "keep the test file's forms"]);
    }
    score_pair(clean().repeat(2), clean(), "")
        .fails_saying(&["gold:5: \"arma", "system:3: the text ends"]);
}

#[test]
fn a_malformed_file_is_refused_with_its_line_and_cause() {
    let clean = clean();
    let cases: [(Vec<u8>, &[&str]); 14] = [
        (
            sentence("1 arma NOUN arma, 2 uirumque NOUN num, 3 cano VERB cano").into(),
            &["system:1", "column 4 holds no tags"],
        ),
        (clean.replace('\t', " ").into(), &["system:1", "columns need tabs"]),
        ([b"# a\n# \xe6\n", clean.as_bytes()].concat(), &["system:2", "not UTF-8"]),
        (utf16(&clean, u16::to_le_bytes), &["system:1", "UTF-16"]),
        (clean.replace('\n', "\r").into(), &["system:1", "carriage return"]),
        (Vec::new(), &["system: nothing was found"]),
        ("# only a comment\n\n".into(), &["system: nothing was found"]),
        (clean.replace("\tuir\t", "\t").into(), &["system:2", "found 9"]),
        (clean.replace("\tuir\t", "\tuir\tuir\t").into(), &["system:2", "found 11"]),
        (clean.replace("\n2", "\n3").into(), &["system:2", "found ID 3 where word 2 belongs"]),
        (clean.replace("\n2", "\nb").into(), &["system:2", "not a word ID"]),
        (clean.replace("uirumque", " ").into(), &["system:2", "form is empty"]),
        (
            sentence("1-4294967295 arma _ _, 1 arma arma NOUN").into(),
            &["system:3", "before word 2"],
        ),
        (format!("# global.columns = ID LEMMA\n{clean}").into(), &["system:1", "no FORM column"]),
    ];
    for (system, phrases) in cases {
        score(system).fails_saying(phrases);
    }
    let desk = Desk::new();
    desk.write("gold", clean).run("score gold absent").fails_saying(&["absent: No such file"]);
    desk.run("score gold .").fails_saying(&["this is a folder"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    score("a".repeat(MAX_LINE_BYTES as usize + 1)).fails_saying(&["system:1", "limit of 1 MiB"]);

    let desk = Desk::new();
    File::create(desk.path("huge")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    desk.run("score huge huge").fails_saying(&["limit of 512 MiB"]);

    let words = MAX_MULTIWORD_SPAN + 1;
    let rows: String = (1..=words).map(|id| format!(", {id} a a X")).collect();
    let one_long_token = sentence(&format!("1-{words} a _ _{rows}"));
    score_pair(&one_long_token, &one_long_token, "")
        .fails_saying(&["system:2", "limit of 1000 words"]);
}

#[test]
fn a_missing_blank_line_between_sentences_is_read_with_a_note() {
    let second = sentence("1-2 mecum _ _, 1 me ego PRON, 2 cum cum ADP");
    for gold in [clean().repeat(2), format!("{}# sent_id = 2\n{second}", clean())] {
        let outcome = score_pair(&gold, gold.replacen("\n\n", "\n", 1), "").succeeds();
        assert_eq!(outcome.stdout, score_pair(&gold, &gold, "").stdout);
        outcome.says(&["it has no blank line between two sentences (line", "); the organisers'"]);
    }
}

#[test]
fn another_tagset_has_its_lemmas_scored_and_swapped_columns_are_still_refused() {
    let foreign = sentence("1 arma arma n, 2 uirumque uirus n, 3 cano cano v");
    for outcome in [
        score_pair(clean(), &foreign, " --format csv"),
        score_pair(&foreign, clean(), " --format csv"),
    ] {
        outcome.says(&["another tagset"]).prints(&["lemma,,gold,2,3,66.67", "pos,,gold,,,"]);
    }
    score_pair(&foreign, &foreign, " --format csv").prints(&["pos,,gold,3,3,100.00"]);
    for swapped in [
        "1 arma n arma, 2 uirumque n uir, 3 cano v cano",
        "1 arma _ arma, 2 uirumque _ uir, 3 cano _ cano",
        "1 arma noun w, 2 uirumque noun y, 3 cano verb z",
    ] {
        score(sentence(swapped)).fails_saying(&["system:1", "may be swapped"]);
    }
}
