//! Tagging as a stream, with a system that shows what it was asked.

use std::num::NonZeroUsize;

use evalatin::corpus::{BlindText, ByTask, Document, Labels, MAX_PASSAGE_LINES, Task, Upos};
use evalatin::submission::{Hypothesis, Predictions, Probability};
use evalatin::system::{System, SystemError};
use evalatin::tag::{Detail, Enclitics, InputFormat, Style, TagError, TagFormat, Tagger};

use crate::support::{Desk, Outcome, sentence};

/// Gives each form itself in capitals as a noun, or else as it is as a verb.
#[derive(Default)]
pub struct Shouter {
    longest_text: usize,
    longest_sentence: usize,
}

impl System for Shouter {
    fn tasks(&self) -> Vec<Task> {
        Task::BASIC.to_vec()
    }

    fn predict(&mut self, text: &BlindText, n: NonZeroUsize) -> Result<Predictions, SystemError> {
        self.longest_text = self.longest_text.max(text.forms().count());
        self.longest_sentence =
            text.sentences.iter().map(Vec::len).fold(self.longest_sentence, usize::max);
        let one = |lemma, upos, probability| Hypothesis {
            labels: Labels::new(lemma, upos),
            probability: Some(Probability(probability)),
            doubts: None,
        };
        let both = |form: &str| {
            vec![one(form.to_uppercase(), Upos::Noun, 7500), one(form.into(), Upos::Verb, 2500)]
        };
        Ok(Predictions(text.forms().map(both).collect()).truncated(n))
    }
}

const EVERYTHING: Detail = Detail { confidence: true, alternatives: 1 };

fn run(input: &[u8], format: TagFormat, detail: Detail) -> (String, Result<u64, TagError>) {
    let mut out = Vec::new();
    let outcome = Tagger::new(&mut Shouter::default(), &mut out, format, detail).tag(
        "in",
        input,
        InputFormat::Auto,
    );
    (String::from_utf8(out).unwrap(), outcome)
}

fn tagged(input: impl AsRef<[u8]>) -> String {
    let (out, outcome) = run(input.as_ref(), TagFormat::Conllu, Detail::default());
    outcome.unwrap();
    out
}

/// Offsets count the characters that the file has.
fn without_offsets(input: impl AsRef<[u8]>) -> Vec<String> {
    let line = |line: &str| line.split("TokenRange=").next().unwrap().to_owned();
    tagged(input).lines().map(line).collect()
}

#[test]
fn text_becomes_clean_conllu_with_its_forms_as_typed() {
    let out = tagged("Canō, ait.\n\n1\tLux");
    let expected = "# newdoc id = in\n# newpar\n# sent_id = 1\n# text = Canō, ait.\n\
                    1\tCanō\tCANŌ\tNOUN\t_\t_\t_\t_\t_\tSpaceAfter=No|TokenRange=0:4\n\
                    2\t,\t,\tPUNCT\t_\t_\t_\t_\t_\tTokenRange=4:5\n";
    assert!(out.starts_with(expected), "{out}");
    let last = "# newpar\n# sent_id = 2\n# text = Lux\n1\tLux\tLUX\tNOUN\t_\t_\t_\t_\t_\tTokenRange=14:17\n\n";
    assert!(out.ends_with(last), "{out}");
    assert!(Document::read("out", out.as_bytes()).unwrap().1.is_empty());
}

#[test]
fn numbered_verse_and_a_heading_are_text() {
    for text in ["1\tArma uirumque cano\n", "# Liber primus\nArma\n", "1-2 Arma\n"] {
        assert!(tagged(text).contains("# sent_id = 1\n# text = "), "{text}");
    }
}

#[test]
fn conllu_keeps_all_but_its_labels() {
    let file = |[uirum, case, que, stop]: [&str; 4]| {
        format!(
            "# newdoc\n# note = a\tb\n1-2\tuirumque\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n\
             1\tuirum\t{uirum}\tn\t{case}\t0\troot\t0:root\tRef=1 1\n2\tque\t{que}\tc\t_\t1\tcc\t_\t_\n\
             2.1\tcano\tcano\tVERB\t_\t_\t_\t_\t1:x\t_\n3\t.\t{stop}\t_\t_\t1\tpunct\t_\t_\n\n# end\n"
        )
    };
    assert_eq!(
        tagged(file(["uir\tADJ", "Case=Acc", "_\t_", "_\t_"])),
        file(["UIRUM\tNOUN", "_", "que\tCCONJ", ".\tPUNCT"])
    );
    let plus = |row| format!("# global.columns = ID UPOS FORM LEMMA MINE\n{row}\n\n");
    assert_eq!(tagged(plus("1\t_\tlux\t_\tx")), plus("1\tNOUN\tlux\tLUX\tx"));
}

fn tagged_in(style: Style, name: &str, input: &str) -> Result<String, TagError> {
    let mut out = Vec::new();
    Tagger::new(&mut Shouter::default(), &mut out, TagFormat::Conllu, Detail::default())
        .in_style(style)
        .tag(name, input.as_bytes(), InputFormat::Auto)?;
    Ok(String::from_utf8(out).unwrap())
}

#[test]
fn only_the_labels_that_are_asked_for_are_kept() {
    let row = |labels| format!("1\trosam\t{labels}\t_\t_\t_\t_\n\n");
    for (kept, expected) in [
        (Task::Lemma, "rosa\tNOUN\t_\t_"),
        (Task::Pos, "ROSAM\tADJ\t_\t_"),
        (Task::Feats, "ROSAM\tNOUN\t_\tCase=Acc"),
    ] {
        let style = Style { keeps: ByTask::from_fn(|task| task == kept), ..Style::default() };
        assert_eq!(tagged_in(style, "in", &row("rosa\tADJ\t_\tCase=Acc")).unwrap(), row(expected));
    }
    let style = Style { keeps: ByTask::from_fn(|_| true), ..Style::default() };
    assert_eq!(tagged_in(style, "in", &row("_\tADJ\t_\t_")).unwrap(), row("ROSAM\tADJ\t_\t_"));
}

#[test]
fn splitting_the_words_of_a_tree_is_refused() {
    let tree = "1\tuirumque\t_\t_\t_\t_\t0\troot\t_\t_\n\n";
    let tag = |enclitics| tagged_in(Style { enclitics, ..Style::default() }, "in", tree);
    assert!(tag(Enclitics::Split).unwrap_err().to_string().contains("has a dependency tree"));
    assert!(tag(Enclitics::SplitInEditions).unwrap().starts_with("1\tuirumque\t"));
}

#[test]
fn only_a_files_own_extension_tells_what_it_holds() {
    let tag = |name, input| tagged_in(Style::default(), name, input).unwrap();
    for name in ["my.tesserae/aeneid.xml", "a.tess/b", "a.tess.xml", "a.conllu/b.xml"] {
        let out = tag(name, "<TEI><text><p>lux</p></text></TEI>");
        assert!(out.contains("# text = lux\n"), "{name}: {out}");
    }
    for name in ["a.tess", "b.xml/A.TESS.gz"] {
        assert!(tag(name, "<praef> lux").contains("Ref=praef"), "{name}");
    }
}

#[test]
fn files_as_they_are_really_saved_give_the_clean_result() {
    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let conllu = sentence("1 aër _ _, 2 lucet _ _").repeat(2);
    for clean in [&*conllu, "Aër lucet.\n\nFiat\nlux\n"] {
        let saved = [
            format!("\u{feff}{clean}").into_bytes(),
            utf16(clean),
            clean.replace('\n', "\r\n").into(),
            clean.trim_end().into(),
            clean.replace("\n\n", "\n \n\n").into(),
            clean.replace("_\n", "_\t\n").into(),
            clean.replace("\t_\t_\t_\t_\t_\t_\n", "\n").into(),
        ];
        for bytes in saved {
            assert_eq!(without_offsets(&bytes), without_offsets(clean), "{bytes:?}");
        }
    }
}

#[test]
fn a_fault_names_its_line_and_what_came_before_it_is_written() {
    let conllu = sentence("1 lux _ _") + "1 lux _ _\n";
    for (input, cause) in [
        (conllu.as_bytes(), "in:3: columns need tabs"),
        (b"lux.\nc\xe6lum", "in: line 2 is not UTF-8"),
    ] {
        let (out, outcome) = run(input, TagFormat::Conllu, Detail::default());
        assert!(
            out.contains("\tLUX\t") && outcome.unwrap_err().to_string().starts_with(cause),
            "{cause}"
        );
    }
}

#[test]
fn each_format_gives_confidences_and_alternatives_and_keeps_text_as_text() {
    let written = |format| run(b"lux =", format, EVERYTHING).0;
    let conllu = written(TagFormat::Conllu);
    assert!(conllu.contains("|Confidence=0.75|Alternatives=lux/VERB/0.25\n"));
    assert_eq!(
        run(conllu.as_bytes(), TagFormat::Conllu, EVERYTHING).0,
        conllu,
        "they replace older ones"
    );
    assert_eq!(
        written(TagFormat::Csv),
        "file,sentence,id,form,lemma,upos,confidence,alternatives,feats,citation,start,end,enclitic,\
         guessed,feats_confidence,feats_alternatives\n\
         in,1,1,lux,LUX,NOUN,0.75,lux/VERB/0.25,_,,0,3,,,,\nin,1,2,'=,'=,PUNCT,1,,_,,4,5,,,,\n"
    );
    assert_eq!(written(TagFormat::Text), "lux   LUX  noun (75.0%)\n  or  lux  verb (25.0%)\n\n");
    let line: serde_json::Value = written(TagFormat::Jsonl).parse().unwrap();
    let alternatives = serde_json::json!([{ "lemma": "lux", "upos": "VERB", "confidence": 0.25 }]);
    assert_eq!(
        (&line["words"][0]["alternatives"], &line["words"][1]["form"]),
        (&alternatives, &"=".into())
    );
}

#[test]
fn a_long_input_reaches_the_system_in_parts() {
    let mut system = Shouter::default();
    let input = "lux ".repeat(100_000);
    let mut tagger =
        Tagger::new(&mut system, std::io::sink(), TagFormat::Conllu, Detail::default());
    assert_eq!(tagger.tag("in", input.as_bytes(), InputFormat::Auto).unwrap(), 200);
    assert!(system.longest_text < 40_000);
}

#[test]
fn setup_refuses_a_named_runtime_that_does_not_load() {
    let desk = Desk::new();
    desk.write("notes.so", "notes");
    for library in ["notes.so", "missing.so"] {
        let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
        command.args(["setup", "--onnx"]).env("ORT_DYLIB_PATH", desk.path(library));
        Outcome::of(&mut command).fails_saying(&[library, "unset ORT_DYLIB_PATH"]);
    }
}

#[test]
fn a_missing_runtime_or_file_is_named() {
    let desk = Desk::new();
    desk.write("a.txt", "lux").write("mine.onnx", "notes");
    desk.run("tag b.txt --model mine.onnx").fails_saying(&["error: b.txt: No such file"]);
    desk.run("tag a.txt b.txt --model mine.onnx").fails_saying(&["b.txt cannot be read"]);
    desk.run("tag a.txt --model mine.onnx").fails_saying(&["run `evalatin setup --onnx`"]);
    desk.on_sample("export-model bacon --out mine.onnx")
        .fails_saying(&["exists and is not a model"]);
    desk.on_sample("export-model sdc --out new.onnx").fails_saying(&["sdc cannot be exported"]);
    desk.write("mine.toml", "format = 1\narchitecture = 'onnx'\nonnx.model = 'mine.onnx'");
    desk.on_sample("reproduce mine.toml").fails_saying(&["mine.onnx is damaged"]);
}

#[test]
fn several_inputs_make_one_valid_file() {
    let plus = "# global.columns = ID UPOS FORM LEMMA MINE\n# sent_id = 1\n1\t_\tlux\t_\ta|b\n\n";
    let conllu = format!("# sent_id = 1-2\n{}", sentence("1 nox _ _"));
    let mut system = Shouter::default();
    let mut out = Vec::new();
    let mut tagger = Tagger::new(&mut system, &mut out, TagFormat::Conllu, Detail::default())
        .in_standard_columns();
    for input in [plus, "Fiat", plus, &conllu, "Fiat"] {
        tagger.tag("in", input.as_bytes(), InputFormat::Auto).unwrap();
    }
    let out = String::from_utf8(out).unwrap();
    assert!(
        out.starts_with("# sent_id = 1\n1\tlux\tLUX\tNOUN\t_\t_\t_\t_\t_\tMINE=a\\pb\n"),
        "{out}"
    );
    assert!(Document::read("out", out.as_bytes()).unwrap().1.is_empty());
    let ids: Vec<_> = out.lines().filter_map(|line| line.strip_prefix("# sent_id = ")).collect();
    assert_eq!(ids, ["1", "2", "1-2", "1-2-2", "5"]);
}

#[test]
fn a_missing_blank_line_is_put_before_the_next_sentences_comments() {
    let clean = format!(
        "{}# sent_id = b\n{}",
        sentence("1 fiat _ _"),
        sentence("1-2 mecum _ _, 1 me _ _, 2 cum _ _")
    );
    assert_eq!(tagged(clean.replacen("\n\n", "\n", 1)), tagged(clean));
}

#[test]
fn text_comes_back_in_nfc_and_conllu_keeps_its_forms() {
    assert_eq!(without_offsets("cano\u{304}."), without_offsets("canō."));
    assert!(tagged(sentence("1 cano\u{304} _ _")).starts_with("1\tcano\u{304}\t"));
}

#[test]
fn a_very_long_sentence_is_labelled_in_parts_up_to_a_limit() {
    let words = |count| (1..=count).map(|id| format!("{id}\tw{id}\t_\t_\n")).collect::<String>();
    let mut system = Shouter::default();
    let mut out = Vec::new();
    let mut tagger = Tagger::new(&mut system, &mut out, TagFormat::Conllu, Detail::default());
    assert_eq!(tagger.tag("in", words(2500).as_bytes(), InputFormat::Auto).unwrap(), 1);
    let refusal = tagger.tag("in", words(MAX_PASSAGE_LINES + 1).as_bytes(), InputFormat::Auto);
    assert!(refusal.unwrap_err().to_string().contains("limit of 100000 lines"));
    assert_eq!(system.longest_sentence, 1000);
    assert!(String::from_utf8(out).unwrap().contains("\n2500\tw2500\tW2500\t"));
}

#[test]
fn alternatives_have_a_limit() {
    assert_eq!(Desk::new().run("tag --alternatives 101").says(&["0..=100"]).code, Some(2));
}

#[test]
fn a_files_start_tells_what_it_holds() {
    for input in [
        "<?xml version='1.0'?>\n<!-- a -->\n<TEI><teiHeader>A</teiHeader><text><p>lux</p></text></TEI>",
        "<!DOCTYPE html>\n<title>A</title><p>lux",
        "<gen. 1.3>\tlux",
        "<TEI.2><text><p>lux</p></text></TEI.2>",
    ] {
        assert!(tagged(input).contains("# text = lux\n"), "{input}");
    }
    for (input, name) in [("<book><p>lux</p></book>", "<book>"), ("%PDF-1.4\n", "PDF")] {
        let refusal = run(input.as_bytes(), TagFormat::Csv, Detail::default()).1.unwrap_err();
        assert!(refusal.to_string().contains(name), "{refusal}");
    }
}

#[test]
fn a_frequency_list_has_the_commonest_first_and_no_punctuation() {
    let mut system = Shouter::default();
    let mut out = Vec::new();
    let mut tagger = Tagger::new(&mut system, &mut out, TagFormat::Lemmas, Detail::default());
    for input in ["nox, lux.", "Nox et"] {
        tagger.tag("in", input.as_bytes(), InputFormat::Auto).unwrap();
    }
    tagger.finish().unwrap();
    assert_eq!(out, b"lemma,upos,count\nNOX,NOUN,2\nET,NOUN,1\nLUX,NOUN,1\n");
}

#[test]
fn threads_share_the_work_and_keep_the_order() {
    let input: String = (0..60_000).map(|it| format!("{}. ", "ae".repeat(1 + it % 7))).collect();
    let mut systems: [Shouter; 3] = Default::default();
    let [first, copies @ ..] = &mut systems;
    let mut out = Vec::new();
    let mut tagger =
        Tagger::new(first, &mut out, TagFormat::Conllu, Detail::default()).with_copies(copies);
    tagger.tag("in", input.as_bytes(), InputFormat::Auto).unwrap();
    assert!(out == tagged(input).as_bytes());
    assert!(systems.iter().filter(|system| system.longest_text > 0).count() > 1);
}
