//! `evalatin leaks`, and the same check in training.

use crate::guard::prose;
use crate::support::{Desk, sample_text, sentence};

/// The first 8 of the 34 words of the sample's Nepos, in another edition and across a sentence end.
const EDITION: &str =
    "HANNIBAL, Hamilcăris fīlius, Kartha[g]iniensis. 2 Si verum est,\nquod—aliter.";

fn covered(name: &str, contents: &str) -> String {
    let csv = Desk::new()
        .write(name, contents)
        .on_sample(&format!("leaks {name} --format csv"))
        .succeeds()
        .stdout;
    csv.lines().find(|line| line.starts_with("Nepos")).unwrap().to_owned()
}

fn labelled(words: &str) -> String {
    sentence(
        &(1..)
            .zip(words.split(' '))
            .map(|(id, form)| format!("{id} {form} {form} X"))
            .collect::<Vec<_>>()
            .join(", "),
    )
}

#[test]
fn a_run_is_found_across_spellings_punctuation_and_formats() {
    assert_eq!(covered("a.txt", EDITION), "Nepos,8,34,23.53,1,a.txt");
    assert_eq!(covered("a.txt", &EDITION.replace("quod", "id")), "Nepos,4,34,11.76,1,a.txt");
    assert_eq!(covered("a.txt", &EDITION.replace("fīlius", "pater")), "Nepos,0,34,0.00,0,");
    let tesserae = "<nep. han. 1> Hannibal, Hamilcaris filius,\n<nep. han. 2> Karthaginiensis. si verum est quod";
    assert_eq!(covered("a.tess", tesserae), "Nepos,8,34,23.53,1,a.tess");
    let split_enclitic =
        labelled("nam quotienscum que cum eo ,") + &labelled("congressus est in Italia");
    assert_eq!(covered("a.conllu", &split_enclitic), "Nepos,8,34,23.53,1,a.conllu");
}

#[test]
fn a_short_sentence_is_found_in_a_quotation_and_across_a_page_break() {
    for text in [
        "\"Hannibal Hamilcaris filius Karthaginiensis?\" inquit ille tum mihi.",
        "Hannibal Hamil-\n\ncaris fi=\nlius Kartha2giniensis. Tum ille nihil respondit.",
    ] {
        assert_eq!(covered("a.txt", text), "Nepos,4,34,11.76,1,a.txt");
    }
}

#[test]
fn faulty_lines_hide_nothing() {
    for damaged in [
        sample_text("nepos").replace("\tsum\t", "\t"),
        sample_text("nepos").replace('\t', " ").replace('\n', "\r"),
    ] {
        assert_eq!(covered("a.conllu", &damaged), "Nepos,34,34,100.00,1,a.conllu");
    }
}

#[test]
fn a_file_that_is_not_understood_gets_no_clean_bill() {
    let forms = ["prose", "vulgate", "nepos"].map(sample_text).concat();
    let forms = || forms.lines().filter_map(|line| line.split('\t').nth(1));
    let each = |word: fn(&str) -> String| forms().map(word).collect::<String>().into_bytes();
    for (contents, cause) in [
        (b"%PDF-1.4".to_vec(), "it is PDF"),
        (b"{\\rtf1 arma}".to_vec(), "it is RTF"),
        (b"PK\x03\x04".to_vec(), "unpack it"),
        (b"c\xe6lum".to_vec(), "another encoding than UTF-8"),
        (b"<TEI><!-- arma".to_vec(), "XML or HTML with a fault"),
        (each(|form| format!("{form} NOUN ")), "it is not running text"),
        (each(|form| format!("('{form}', '{form}'), ")), "it is not running text"),
        (each(|form| format!("\\w{{{form}}}{{res}} ")), "it is not running text"),
    ] {
        Desk::new().write("a", contents).on_sample("leaks a").fails_saying(&["a was not", cause]);
    }
    let desk = Desk::new();
    desk.write("corpus/a.pdf", "%PDF").write("corpus/b.txt", EDITION);
    let table = desk.on_sample("leaks corpus").fails().says(&["1 of 2 files"]);
    let table = table.prints(&["a.pdf was not searched"]).stdout;
    assert!(table.contains("Nepos") && !table.contains("John"), "{table}");
}

#[test]
fn only_a_files_own_extension_says_what_it_holds() {
    let words = "Hannibal Hamilcaris filius Karthaginiensis si uerum est quod".split(' ');
    let xml = String::from_iter(words.map(|form| format!("<w form='{form}'/>")));
    for name in ["my.tesserae/a.xml", "a.tess.xml", "my.conllu/a.xml"] {
        assert_eq!(
            covered(name, &format!("<TEI>{xml}</TEI>")),
            format!("Nepos,8,34,23.53,1,{name}")
        );
    }
}

fn conllu(sentences: &[Vec<String>]) -> String {
    sentences.iter().map(|words| labelled(&words.join(" "))).collect()
}

/// A treebank of invented text in the desk's own folder, with the test text `prose(1, 40)`.
fn treebank(training: &[Vec<String>]) -> Desk {
    let desk = Desk::new();
    desk.write("xx_mine-ud-test.conllu", conllu(&prose(1, 40)));
    desk.write("xx_mine-ud-train.conllu", conllu(training));
    desk.write("more.toml", "extends = 'lookup'\ndata.extra = ['more.conllu']");
    desk
}

/// The sorted words of a text, one to a sentence.
fn word_list(text: &[Vec<String>]) -> String {
    let words = std::collections::BTreeSet::from_iter(text.concat());
    words.iter().map(|word| labelled(word)).collect()
}

#[track_caller]
fn assert_every_format_says(desk: &Desk, command: &str, phrase: &str) {
    for format in ["table", "markdown", "csv", "json", "latex"] {
        let table =
            desk.run(&format!("{command} --manifest . --quiet --format {format}")).succeeds();
        let unwrapped = Vec::from_iter(table.stdout.split_whitespace()).join(" ");
        assert!(unwrapped.contains(phrase), "{format}: {}", table.stdout);
    }
}

#[test]
fn a_tasks_own_training_set_is_used_whole_and_tables_give_its_overlap() {
    let test = prose(1, 40);
    let desk = treebank(&[&prose(2, 40), &test[..25]].concat());
    desk.run("reproduce lookup --manifest .").succeeds();
    let record: serde_json::Value =
        desk.read("submissions/xx_mine/lookup/submission.json").parse().unwrap();
    assert!(record["provenance"]["removed"].is_null());
    let overlap = format!("({} of {} words)", test[..25].concat().len(), test.concat().len());
    for command in ["table", "score lookup", "train lookup"] {
        assert_every_format_says(&desk, command, &overlap);
    }
}

#[test]
fn training_files_that_hold_nearly_all_of_a_test_text_are_refused() {
    let test = prose(1, 40);
    let desk = treebank(&[]);
    let other = conllu(&prose(2, 40));
    for copy in [conllu(&test[1..]).replace('s', "ſ"), word_list(&test)] {
        desk.write("xx_mine-ud-train.conllu", other.clone() + &copy);
        desk.run("train lookup --manifest .")
            .fails_saying(&["of the test text xx_mine-ud-test", "xx_mine-ud-train.conllu"]);
    }
    desk.write("xx_mine-ud-train.conllu", conllu(&test[..15]));
    desk.write("xx_mine-ud-train-b.conllu", conllu(&test[15..]));
    desk.run("train lookup --manifest .").fails_saying(&["100% of the test text", "train-b"]);
}

#[test]
fn extra_data_loses_just_what_overlaps_and_a_file_with_nothing_else_is_an_error() {
    let training = prose(2, 40);
    let desk = treebank(&training);
    let overlapping = conllu(&[&prose(1, 40)[..10], &training[..20]].concat());
    desk.write("more.conllu", overlapping.clone() + &conllu(&prose(3, 5)));
    desk.run("reproduce lookup more.toml --manifest .").succeeds();
    assert_every_format_says(&desk, "table", "left out 30 of the 35 sentences of more.conllu");
    let csv = desk.run("table --manifest . --format csv").stdout;
    assert!(csv.lines().all(|row| row.contains(",more,") == row.contains("left out")), "{csv}");

    desk.write("more.conllu", overlapping);
    desk.run("reproduce more.toml --manifest .")
        .fails_saying(&["more.conllu: nothing of it is left"]);
}

#[test]
fn a_list_that_is_drawn_from_a_test_text_is_refused_and_any_other_is_not_checked() {
    let desk = treebank(&prose(2, 40));
    desk.write("more.conllu", word_list(&prose(1, 40)));
    desk.run("reproduce more.toml --manifest .")
        .fails_saying(&["more.conllu are drawn from the test text xx_mine-ud-test"]);
    desk.run("leaks more.conllu --manifest . --format csv").succeeds().prints(&[",100.00,"]);

    desk.write("more.conllu", word_list(&prose(3, 40)));
    desk.run("reproduce more.toml --manifest .").succeeds();
    assert_every_format_says(&desk, "table", "not checked for test text");
    desk.write("more.txt", "uir\narma\ncano\n");
    for file in ["more.conllu", "more.txt"] {
        desk.run(&format!("leaks {file} --manifest .")).fails_saying(&[file, "was not checked"]);
    }
    let command = "leaks more.txt xx_mine-ud-test.conllu --manifest . --format csv";
    desk.run(command).fails().prints(&["more.txt was not checked"]);
}

#[test]
fn training_leaves_out_what_overlaps_and_extra_data_makes_a_run_open() {
    let desk = Desk::new();
    let other: String =
        ('a'..='z').flat_map(|a| ('a'..='z').map(move |b| labelled(&format!("w{a}{b}")))).collect();
    desk.write("mine/treebank/copy.conllu", sample_text("nepos") + &labelled("odi"));
    desk.write("mine/treebank/training.conllu", sample_text("prose"));
    desk.write(
        "mine/treebank/quoting.conllu",
        other + &labelled("Hannibal Hamilcaris filius Karthaginiensis si uerum est quod"),
    );
    desk.write("mine/small.conllu", sentence("1 amo amo VERB"));
    desk.write("mine/more.toml", "extends = 'lookup'\ndata.extra = ['treebank', 'small.conllu']");
    desk.on_sample("reproduce lookup mine/more.toml")
        .succeeds()
        .says(&["left out 4 of the 5 sentences of copy.conllu"]);

    let record = |name| {
        serde_json::from_str::<serde_json::Value>(
            &desk.read(&format!("submissions/sample/{name}/submission.json")),
        )
        .unwrap()
    };
    let plain = record("lookup");
    let more = record("more");
    assert_eq!([&plain["modality"], &more["modality"]], ["closed", "open"]);
    let removed = more["provenance"]["removed"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| format!("{} {}/{}", file["file"], file["removed"], file["of"]));
    assert_eq!(
        removed.collect::<Vec<_>>(),
        ["\"copy.conllu\" 4/5", "\"quoting.conllu\" 1/677", "\"training.conllu\" 24/24"]
    );
    assert_eq!(plain["draws"][0]["Nepos"]["lemma"], more["draws"][0]["Nepos"]["lemma"]);
    assert_eq!(plain["training"]["validation"]["lemma"], more["training"]["validation"]["lemma"]);
    desk.on_sample("export more --out out").succeeds();
    assert!(
        desk.read("out/pos_sample-verse_Catullus_more_1_open.conllu").contains("\tamo\t_\tVERB")
    );
}

#[test]
fn withheld_files_are_scored_apart_and_neither_they_nor_their_copies_are_learnt() {
    let desk = Desk::new();
    let words = "unus duo tres quattuor quinque sex septem octo";
    desk.write("more/verse.conllu", labelled(words)).write("more/copy.conllu", labelled(words));
    desk.write("more/verse-in-the-test.conllu", sample_text("nepos"));
    desk.write(
        "mine.toml",
        "extends = 'lookup'\ndata.extra = ['more']\ndata.withheld = ['verse', 'prose']",
    );
    desk.on_sample("reproduce mine.toml")
        .succeeds()
        .says(&["1 of the 1 sentences of copy.conllu", "4 of the 4 sentences of verse-in"]);
    let record: serde_json::Value =
        desk.read("submissions/sample/mine/submission.json").parse().unwrap();
    let withheld = &record["training"]["withheld"];
    assert_eq!(withheld["verse"]["pos"]["total"], 8);
    assert!(
        withheld["prose"]["lemma"]["correct"].as_u64().unwrap() * 2
            < withheld["prose"]["lemma"]["total"].as_u64().unwrap()
    );
    desk.on_sample("train lookup --set data.withheld=['Ovid']")
        .fails_saying(&["withholds \"Ovid\""]);
    desk.on_sample("train lookup --set data.corpora=['proiel']")
        .fails_saying(&["the source \"proiel\""]);
}
