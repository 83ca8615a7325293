//! `tag --lexicon`, with systems that cannot be told the user's entries.

use std::num::NonZeroUsize;

use evalatin::corpus::{BlindText, Labels, Task, Upos};
use evalatin::submission::{Hypothesis, Predictions};
use evalatin::system::{System, SystemError};
use evalatin::tag::{Detail, InputFormat, TagFormat, TaggedWord, Tagger, UserLexicon};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Desk, sentence};
use crate::tei_round_trip::Echo;

/// Takes every word for the noun `canis`, or less likely for the verb `cano` or the adjective `canus`.
struct Undecided;

impl System for Undecided {
    fn tasks(&self) -> Vec<Task> {
        Echo.tasks()
    }

    fn predict(&mut self, text: &BlindText, n: NonZeroUsize) -> Result<Predictions, SystemError> {
        let readings = [
            ("canis", Upos::Noun, "Case=Gen|Number=Sing", 0.6),
            ("cano", Upos::Verb, "Person=2", 0.3),
            ("canus", Upos::Adj, "Case=Abl", 0.1),
        ];
        let hypotheses = readings.map(|(lemma, tag, feats, probability)| {
            Hypothesis::new(Labels::new(lemma, tag).with(Task::Feats, feats), probability)
        });
        Ok(Predictions(text.forms().map(|_| hypotheses.to_vec()).collect()).truncated(n))
    }
}

fn sentences(system: &mut (dyn System + Send), lexicon: &[u8], text: &str) -> Vec<Vec<TaggedWord>> {
    let lexicon = UserLexicon::read("mine.csv", lexicon).unwrap();
    let detail = Detail { confidence: true, ..Detail::default() };
    let mut tagger = Tagger::new(system, std::io::sink(), TagFormat::Conllu, detail)
        .with_lexicon(Some(&lexicon))
        .keeping_words();
    tagger.tag("in", text.as_bytes(), InputFormat::Auto).unwrap();
    tagger.finish().unwrap().into_iter().map(|(_, words)| words).collect()
}

fn lemmas(lexicon: &str, text: &str) -> String {
    let words = sentences(&mut Echo, lexicon.as_bytes(), text).concat();
    Vec::from_iter(words.into_iter().map(|word| word.lemma)).join(" ")
}

fn refusal(lexicon: impl AsRef<[u8]>) -> String {
    UserLexicon::read("mine.csv", lexicon.as_ref()).unwrap_err().to_string()
}

#[test]
fn entries_win_and_the_system_chooses_among_them_and_fills_in_the_rest() {
    for (rows, expected) in [
        ("canis,Kanis", "Kanis NOUN Case=Gen|Number=Sing 1"),
        ("canis,Canis,PROPN", "Canis PROPN Case=Gen|Number=Sing 1"),
        ("canis,canis,ADV", "canis ADV _ 1"),
        ("canis,x,X,Number=Plur|Foreign=Yes", "x X Foreign=Yes|Number=Plur 1"),
        ("canis,canus\ncanis,canō2", "canō2 VERB Person=2 0.75"),
        ("canis,albus,ADJ\ncanis,canto,VERB", "canto VERB Person=2 0.75"),
        ("canis,canis,NOUN,Case=Nom\ncanis,canis,NOUN,Case=Gen", "canis NOUN Case=Gen 1"),
        ("canis,canis2\ncanis,canis1\ncanis,canis1", "canis2 NOUN Case=Gen|Number=Sing 0.5"),
        ("felis,felis", "canis NOUN Case=Gen|Number=Sing 0.6"),
    ] {
        for text in ["canis".to_owned(), sentence("1 canis _ _")] {
            let TaggedWord { lemma, upos, feats, confidence, .. } =
                &sentences(&mut Undecided, rows.as_bytes(), &text)[0][0];
            assert_eq!(format!("{lemma} {upos} {feats} {}", confidence.unwrap()), expected);
        }
    }
}

#[test]
fn an_entry_applies_to_any_spelling_of_its_form_and_to_no_other_word() {
    for (rows, text, expected) in [
        ("iuuat,A", "Juvat jŭvat IVVAT iu[u]at iu(u)at iuuatque", "A A A A A A"),
        ("Gallus,A", "gallus Gallus GALLUS", "gallus A A"),
        ("ē,A\nTrōia,B", "e ē Troia", "e A B"),
        ("mālum,A\nmalum,B\nvolvit,C\nvoluit,D", "mālum volvit voluit", "A C D"),
        ("rosa,A\ndñs,B", "rosã dñs", "rosam B"),
        ("vi,A\nDI,B", "cum vi VI DI", "cum A numerus_romanus B"),
        ("Ernst,A\nque,B\n÷,C\nKal.,D", "Ernst que ÷ Kal. Ian.", "A B C D ianuarius"),
    ] {
        assert_eq!(lemmas(rows, text), expected, "{rows}");
    }
    let word = &sentences(&mut Echo, b"Seine,Sequana", "Seine")[0][0];
    assert_eq!(word.enclitic, None);
}

#[test]
fn a_listed_abbreviation_is_one_token_and_ends_no_sentence() {
    let lexicon =
        b"Tert.,Tertullianus\ns.p.q.r.,senatus\nPs.-Aug.,Augustinus\nres-publica,respublica";
    let text = "Ait Tert. Marcioni [res-publica] S.P.Q.R., Ps.-Aug. Sermo tert. Finis";
    let forms =
        |words: Vec<TaggedWord>| Vec::from_iter(words.into_iter().map(|it| it.form)).join(" ");
    assert_eq!(
        Vec::from_iter(sentences(&mut Echo, lexicon, text).into_iter().map(forms)),
        ["Ait Tert. Marcioni [ res-publica ] S.P.Q.R. , Ps.-Aug. Sermo tert .", "Finis"]
    );
}

#[test]
fn a_lexicon_as_spreadsheets_save_it_gives_the_clean_result() {
    let clean = "aër,aer1,ADJ,\"Gender=Fem,Masc\"\nomnib;,omnis\n-que,et,CCONJ\n";
    let with_tabs = "aër\taer1\tADJ\tGender=Fem,Masc\nomnib;\tomnis\n-que\tet\tCCONJ\n";
    let with_semicolons = "aër;aer1;ADJ;Gender=Fem,Masc\n\"omnib;\";omnis;;\n-que;et;CCONJ;\n";
    let utf16 = format!("\u{feff}{with_tabs}").replace('\n', "\r\n");
    let saved = [
        with_tabs.into(),
        with_semicolons.into(),
        format!("sep=;\r\n{with_semicolons};;;\r\n").into(),
        format!("\u{feff}Form,Lemma,POS,Features\n{clean}").into(),
        format!("My words,,,\nby me, in May,,\n,,,\nform,lemma,upos,feats\n\n{clean}").into(),
        format!("# mine\n{clean}").into(),
        clean.replace('\n', "\r").into(),
        clean.replace("ë", "e\u{308}").replace("ADJ", " adj\u{a0}").replace("-q", "'-q").into(),
        "n,Lemma,msd,Word form,Part of speech,note\n1,aer1,\"Gender=Fem,Masc\",aër,ADJ,\"a\nb\"\n\
         2,omnis,,omnib;,_\n3,et,,-que,CCONJ"
            .into(),
        Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)),
    ];
    let tag = |lexicon: &[u8]| sentences(&mut Echo, lexicon, "aer omnib; -que");
    let expected = tag(clean.as_bytes());
    assert_eq!(Vec::from_iter(expected[0].iter().map(|it| &it.lemma)), ["aer1", "omnis", "et"]);
    for bytes in saved {
        assert_eq!(tag(&bytes), expected, "{}", String::from_utf8_lossy(&bytes));
    }
    let with_notes = UserLexicon::read("mine.csv", b"form,lemma,Wortart\na,b,c").unwrap();
    assert!(with_notes.notes()[0].ends_with("and not Wortart"));
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    for (row, cause) in [
        ("nox", "\"nox\" has no lemma"),
        (",nox", "the form is missing"),
        ("nox nox NOUN", "separate the columns"),
        ("res publica,respublica", "a row of its own"),
        ("nox,nox,Substantiv", "\"Substantiv\" is no tag"),
        ("nox,nox,NOUN,nom. sg.", "are no features"),
        ("nox,nox,NOUN,Case=Nom|Case=Voc", "Case is given twice"),
        ("nox,nox,NOUN,Gender=Fem,Masc", "has no heading"),
        ("#NAME?,que", "a spreadsheet's error"),
        ("nox,\"nox\ndies,dies", "quotation marks"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let message = refusal(format!("lux,lux\n\n\n{row}\n").replace('\n', end));
            assert!(message.starts_with("mine.csv: line 4: "), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }
    assert!(refusal("nox\n".repeat(12)).ends_with("line 10: \"nox\" has no lemma\n  and 2 more"));
    assert!(refusal(b"lux,lux\nc\xe6lum,caelum").contains("line 2 is not UTF-8"));
    assert!(refusal(b"PK\x03\x04").contains("xlsx"));
    assert!(refusal("form,lemma\n").contains("no entries"));
    let desk = Desk::new();
    desk.write("mine.csv", "lux,lux\nnox").write("a.txt", "lux");
    desk.run("tag a.txt --lexicon mine.csv").fails_saying(&["mine.csv: line 2"]);
}

#[test]
fn any_file_is_read_or_refused_at_a_line_that_it_has() {
    let pieces =
        ["lux", "form", "lemma", "NOUN", "a=b", ",", ";", "\t", "\"", "\n", "\r", " ", "ë", "#"];
    let mut rng = ChaCha8Rng::seed_from_u64(28);
    for _ in 0..2000 {
        let length = rng.random_range(0..12);
        let text: String = (0..length).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
        if let Err(evalatin::tag::LexiconError::BadRows(rows)) =
            UserLexicon::read("", text.as_bytes())
        {
            let text = text.replace("\r\n", "\n");
            let lines = Vec::from_iter(text.split(['\n', '\r']));
            assert!(
                rows.faults.iter().all(|(line, _)| !lines[*line as usize - 1].is_empty()),
                "{text:?}"
            );
        }
    }
}
