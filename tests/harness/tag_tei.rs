//! `tag --format tei`, which writes labels into the user's own document.

use evalatin::corpus::{ByTask, Task};
use evalatin::tag::{Detail, Enclitics, InputFormat, Style, TagFormat, Tagger, TeiReport};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::Desk;
use crate::tei_round_trip::{Echo, checked_output, written};

const START: &str = "<TEI><teiHeader><title>Non hic</title></teiHeader><text><body><ab>";
const END: &str = "</ab></body></text></TEI>\n";

/// The body of a tagged document, without the tag and the features that [`Echo`] gives every word.
fn body(document: &str) -> String {
    let body = document.split_once(START).unwrap().1.strip_suffix(END).unwrap();
    body.replace(" pos=\"NOUN\" msd=\"Case=Nom\"", "").replace('"', "'")
}

fn tagged_in(style: Style, text: &str) -> (String, TeiReport) {
    let (out, report) = written(format!("{START}{text}{END}").as_bytes(), style).unwrap();
    assert_eq!(written(&out, style).unwrap().0, out, "tagging it again changes nothing");
    (body(&String::from_utf8(out).unwrap()), report)
}

#[test]
fn a_word_gets_one_element_where_tei_allows_that_and_else_one_for_each_part() {
    for (text, expected) in [
        ("Arma, cano", "<w lemma='arma'>Arma</w><pc>,</pc> <w lemma='cano'>cano</w>"),
        ("<hi>lux</hi>", "<hi><w lemma='lux'>lux</w></hi>"),
        ("c&#230;lum", "<w lemma='cælum'>c&#230;lum</w>"),
        ("<hi>C</hi>aesar", "<w lemma='caesar'><hi>C</hi>aesar</w>"),
        (
            "ma<!-- a -->g\n<lb break='no'/>na",
            "<w lemma='magna'>ma<!-- a -->g\n<lb break='no'/>na</w>",
        ),
        (
            "<expan><abbr>Imp</abbr><ex>erator</ex></expan>",
            "<w lemma='imperator'><expan><abbr>Imp</abbr><ex>erator</ex></expan></w>",
        ),
        (
            "<choice><sic>scd</sic><corr>sed</corr></choice>",
            "<choice><sic>scd</sic><corr><w lemma='sed'>sed</w></corr></choice>",
        ),
        (
            "<choice><sic>a</sic><corr>e</corr></choice>go",
            "<w lemma='ego'><choice><sic>a</sic><corr>e</corr></choice>go</w>",
        ),
        (
            "Cae<supplied>sar ue</supplied>nit",
            "<w lemma='caesar' part='I'>Cae</w><supplied><w lemma='caesar' part='F'>sar</w> \
             <w lemma='uenit' part='I'>ue</w></supplied><w lemma='uenit' part='F'>nit</w>",
        ),
        (
            "<l>mag-</l>\n<l>na</l>",
            "<l><w lemma='magna' part='I'>mag-</w></l>\n<l><w lemma='magna' part='F'>na</w></l>",
        ),
        (
            "a<name>b</name>ire",
            "<w lemma='abire' part='I'>a</w><name><w lemma='abire' part='M'>b</w></name>\
             <w lemma='abire' part='F'>ire</w>",
        ),
        (
            "<app><lem>o ui</lem><rdg>ue</rdg></app>rum",
            "<app><lem><w lemma='o'>o</w> <w lemma='uirum' part='I'>ui</w></lem><rdg>ue</rdg></app>\
             <w lemma='uirum' part='F'>rum</w>",
        ),
        (
            "<l>mag-</l> <head>Liber</head> <l>na</l>",
            "<l><w lemma='magna' part='I'>mag-</w></l> <head>Liber</head> \
             <l><w lemma='magna' part='F'>na</w></l>",
        ),
        (
            "ab <gap/><lb break='no'/>us<lb break='no'/><gap/> et",
            "<w lemma='ab'>ab</w> <gap/><lb break='no'/><w lemma='us'>us</w><lb break='no'/><gap/> \
             <w lemma='et'>et</w>",
        ),
        (
            "<del rend='erasure'>Ge</del><del rend='erasure'>tae</del>",
            "<w lemma='getae'><del rend='erasure'>Ge</del><del rend='erasure'>tae</del></w>",
        ),
        ("a&lt;d&gt;est", "<w lemma='adest'>a&lt;d&gt;est</w>"),
        ("<![CDATA[lux]]>", "<w lemma='lux'><![CDATA[lux]]></w>"),
    ] {
        assert_eq!(body(&checked_output(text, &format!("{START}{text}{END}"))), expected);
    }
}

#[test]
fn an_element_that_is_there_gets_the_attributes_that_it_lacks() {
    let keeping = Style { keeps: ByTask::from_fn(|_| true), ..Style::default() };
    let text = "<w n='1'>Arma</w><pc>,</pc> <w part='I'>ca</w><w part='F'>no</w> <w lemma='Troia'>Troiae</w> qui";
    let (out, report) = tagged_in(keeping, text);
    assert_eq!(
        out,
        "<w n='1' lemma='arma'>Arma</w><pc>,</pc> <w part='I' lemma='cano'>ca</w>\
         <w part='F' lemma='cano'>no</w> <w lemma='Troia'>Troiae</w> <w lemma='qui'>qui</w>"
    );
    assert_eq!(report, TeiReport { kept_elements: 1, unmarked_words: 0 });

    let keeping_tags = Style { keeps: ByTask::from_fn(|it| it == Task::Pos), ..Style::default() };
    let (out, _) = tagged_in(keeping_tags, "<w pos = 'X' lemma = 'a&amp;b' >Lux</w>");
    assert_eq!(out, "<w pos = 'X' lemma = 'lux'  msd='Case=Nom'>Lux</w>");
}

#[test]
fn words_that_no_tag_can_divide_share_an_element_or_are_reported() {
    let splitting = Style { enclitics: Enclitics::Split, ..Style::default() };
    let shared = "<w lemma='uirum+que' pos='NOUN+CCONJ' msd='Case=Nom+_'>uirumque</w>";
    assert_eq!(tagged_in(splitting, "uirumque").0, shared);
    let passage = "<![CDATA[arma uirumque cano, Troiae qui]]>";
    let report = TeiReport { unmarked_words: 5, kept_elements: 0 };
    assert_eq!(tagged_in(Style::default(), passage), (passage.to_owned(), report));
}

#[test]
fn the_encoding_the_line_ends_and_the_prefix_stay() {
    let document = |declared: &str, word: &str| {
        format!(
            "\u{feff}<?xml version='1.0' encoding='{declared}'?>\r\n<t:TEI xmlns:t='http://www.tei-c.org/ns/1.0'>\r\n\
             <t:text><t:p>{word}</t:p></t:text></t:TEI>"
        )
    };
    let tagged =
        |lemma| format!("<t:w lemma=\"{lemma}\" pos=\"NOUN\" msd=\"Case=Nom\">a&#235;r</t:w>");
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [(_, _, Encode); 4] = [
        ("UTF-8", "aër", |text| text.into()),
        ("UTF-16", "aër", |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16", "aër", |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("US-ASCII", "a&#xEB;r", |text| text.trim_start_matches('\u{feff}').into()),
    ];
    for (declared, lemma, encode) in encodings {
        let (out, _) = written(&encode(&document(declared, "a&#235;r")), Style::default()).unwrap();
        assert_eq!(out, encode(&document(declared, &tagged(lemma))), "{declared}");
    }
}

#[test]
fn other_input_is_refused_and_a_damaged_document_is_not_half_written() {
    for (input, cause) in [("Arma cano", "is not TEI"), ("<TEI><text><p>Lux. Nox.</q>", "line 1")] {
        let mut out = Vec::new();
        let outcome = Tagger::new(&mut Echo, &mut out, TagFormat::Tei, Detail::default()).tag(
            "in",
            input.as_bytes(),
            InputFormat::Auto,
        );
        assert!(outcome.unwrap_err().to_string().contains(cause) && out.is_empty(), "{input}");
    }
    let desk = Desk::new();
    desk.write("a.xml", "").write("b.xml", "");
    desk.run("tag a.xml --replace-labels").fails_saying(&["only with `--format tei`"]);
}

/// Letters, spaces, signs and nested markup in any order, so that words cross elements in every way.
fn random_text(rng: &mut ChaCha8Rng, depth: usize) -> String {
    const TEXTS: [&str; 22] = [
        "ar",
        "ma",
        "Cae",
        "sar",
        "que",
        "ō",
        " ",
        " ",
        " ",
        "\n",
        "-\n",
        ",",
        ". ",
        "Kal.",
        "'",
        "[",
        "]",
        "XII",
        "&#230;",
        "&amp;",
        "<![CDATA[ca no]]>",
        "<!-- <w> -->",
    ];
    const EMPTY: [&str; 4] = ["<lb/>", "<lb break='no'/>", "<gap/>", "<pb n='2'/>"];
    const ELEMENTS: [&str; 9] =
        ["hi", "supplied", "unclear", "persName", "l", "note", "del", "expan", "quote"];
    let piece = |rng: &mut ChaCha8Rng| match rng.random_range(0..if depth < 3 { 12 } else { 8 }) {
        0..7 => TEXTS.choose(rng).unwrap().to_string(),
        7 => EMPTY.choose(rng).unwrap().to_string(),
        8 => {
            let [first, second] = [(); 2].map(|()| random_text(rng, depth + 1));
            match rng.random() {
                true => format!("<choice><sic>{first}</sic> <corr>{second}</corr></choice>"),
                false => format!("<app><lem>{first}</lem><rdg>{second}</rdg></app>"),
            }
        }
        _ => {
            let name = ELEMENTS.choose(rng).unwrap();
            format!("<{name}>{}</{name}>", random_text(rng, depth + 1))
        }
    };
    let length = rng.random_range(1..if depth == 0 { 12 } else { 4 });
    (0..length).map(|_| piece(rng)).collect()
}

#[test]
fn any_document_comes_back_well_formed_reversible_and_stable() {
    let mut rng = ChaCha8Rng::seed_from_u64(28);
    let mut in_parts = 0;
    for _ in 0..2000 {
        let text = random_text(&mut rng, 0);
        let output = checked_output(&text, &format!("{START}{text}{END}"));
        let [initial, last] = ["part=\"I\"", "part=\"F\""].map(|it| output.matches(it).count());
        assert_eq!(initial, last, "{output}");
        in_parts += initial;
    }
    assert!(in_parts > 100, "only {in_parts} words crossed markup");
}
