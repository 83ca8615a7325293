//! Editions as they are published: what is a word, where it stands, and where a sentence ends.

use std::io::{self, Read};

use evalatin::edition::{Account, EditionError, Layout, Reader, Selection, Sentence};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn read_selected(
    layout: Layout,
    selection: Selection,
    text: &str,
) -> Result<(Vec<Sentence>, Account), EditionError> {
    let mut sentences = Vec::new();
    let is_name = |word: &str| Some(["caesar", "marcus"].contains(&word));
    let reader = Reader { is_name: &is_name, selection, ..Reader::new(layout) };
    let account = reader.read(text.as_bytes(), |sentence| {
        sentences.push(sentence);
        Ok::<_, EditionError>(())
    })?;
    Ok((sentences, account))
}

pub fn read(layout: Layout, text: &str) -> Result<Vec<Sentence>, EditionError> {
    Ok(read_selected(layout, Selection::default(), text)?.0)
}

pub fn shown(layout: Layout, text: &str) -> String {
    listed(read(layout, text).unwrap())
}

/// Each token, with `@` and its citation where that changes. A `|` stands between sentences.
pub fn listed(sentences: Vec<Sentence>) -> String {
    let mut last = None;
    let mut show = |sentence: Sentence| {
        let tokens = sentence.tokens.into_iter().map(|token| {
            let is_new = std::mem::replace(&mut last, token.citation.clone()) != token.citation;
            match token.citation.filter(|_| is_new) {
                Some(citation) => format!("{}@{citation}", token.form),
                None => token.form,
            }
        });
        Vec::from_iter(tokens).join(" ")
    };
    Vec::from_iter(sentences.into_iter().map(&mut show)).join(" | ")
}

pub fn tei(body: &str) -> String {
    format!("<TEI><teiHeader><title>Opus</title></teiHeader><text><body>{body}</body></text></TEI>")
}

#[test]
fn a_stop_ends_a_sentence_unless_it_has_another_job() {
    for (text, expected) in [
        ("Venit. vidit. vicit.", "Venit . | vidit . | vicit ."),
        ("Sex. Roscius cos. erat.", "Sex. Roscius cos. erat ."),
        ("Venit Id. Febr. Tum abiit.", "Venit Id. Febr. | Tum abiit ."),
        ("Legitur Luc. 7 et Marc. 2 hodie.", "Legitur Luc. 7 et Marc. 2 hodie ."),
        ("Cohors IV. in castris erat.", "Cohors IV. in castris erat ."),
        (
            "Paulus I Cor. 13 et Augustinus de civ. Dei.",
            "Paulus I Cor. 13 et Augustinus de civ. Dei .",
        ),
        ("Cicero de nat. Deorum orat. Tum abit.", "Cicero de nat. Deorum orat . | Tum abit ."),
        ("Emit .vii. boves.", "Emit .vii. boves ."),
        ("«Cur fles?» ait. Tacet.", "« Cur fles ? » ait . | Tacet ."),
        ("Ille (quid mirum!) fugit.", "Ille ( quid mirum ! ) fugit ."),
        ("Sed . . . nihil. * * *\n\nTum", "Sed . . . nihil . * * * | Tum"),
    ] {
        assert_eq!(shown(Layout::Text, text), expected);
    }
}

#[test]
fn a_sentence_with_only_semicolons_ends_at_one() {
    let sentences = read(Layout::Text, &"et factum est ita et vidit; ".repeat(200)).unwrap();
    assert!(sentences.len() > 5);
    assert!(sentences.iter().all(|it| it.tokens.last().unwrap().form == ";"));
}

#[test]
fn speakers_and_the_numbers_of_verses_sections_and_notes_are_no_words() {
    for (text, expected) in [
        ("[3] Rex venit[12] cum¹ suis. 4Tum abiit.", "Rex venit cum suis . | Tum abiit ."),
        ("arma cano     5\nlitora multa", "arma cano litora multa"),
        ("1. Rex venit. 2. Tum abiit.", "Rex venit . | Tum abiit ."),
        ("1:1 In principio erat", "In principio erat"),
        (
            "DAV. Quid ais?\nMERC. nihil. SO. O di! CN. Naevius",
            "Quid ais ? | nihil . | O di ! | CN. Naevius",
        ),
        ("II. Rex venit. III. Tum abiit.\n\nIV.\n\nVale.", "Rex venit . | Tum abiit . | Vale ."),
        ("17 Rex venit. 18 Tum abiit. 20 Vale.", "Rex venit . | Tum abiit . | Vale ."),
        ("545  Rex venit.\n550 Tum abiit. 2 Vale.", "Rex venit . | Tum abiit . | Vale ."),
        ("Rex venit. 300 Fabii perierunt.", "Rex venit . | 300 Fabii perierunt ."),
        (
            "AMEN. Dico vobis.\nAVE. Scribe. SPQR. Tum",
            "AMEN . | Dico vobis . | AVE . | Scribe . | SPQR . | Tum",
        ),
        ("MARCUS. Quid ais?\nCHORUS. Nihil. VALE. Abi.", "Quid ais ? | Nihil . | VALE . | Abi ."),
        ("Anno 1492 venit cum 30 navibus.", "Anno 1492 venit cum 30 navibus ."),
    ] {
        assert_eq!(shown(Layout::Text, text), expected);
    }
}

#[test]
fn a_book_of_project_gutenberg_loses_its_header_and_its_licence() {
    let book = "A <i>free</i> book.\n*** START OF THIS PROJECT GUTENBERG EBOOK X ***\n\n\
                Produced by the volunteers\n\nArma cano.\n\nEnd of Project Gutenberg's X\n\nTerms.\n";
    assert_eq!(shown(Layout::Text, book), "Arma cano .");
    assert_eq!(
        shown(Layout::Text, &book.repeat(2).replace('\n', "\r\n")),
        "Arma cano . | Arma cano ."
    );
}

#[test]
fn a_word_goes_on_after_a_hyphen_at_a_lines_end() {
    for hyphen in ["-", "\u{ad}", "¬"] {
        assert_eq!(
            shown(Layout::Text, &format!("impe{hyphen}\r\n  rator venit")),
            "imperator venit"
        );
    }
}

#[test]
fn a_line_is_a_sentence_if_the_user_says_so() {
    assert_eq!(shown(Layout::Lines, "Veni. Vidi\n3 vici\n"), "Veni . Vidi | 3 vici");
}

#[test]
fn tei_gives_the_editors_text_with_its_citations() {
    for (body, expected) in [
        (
            "<div n='4'><head>Liber</head><l n='9'>At<note>sic</note> regina</l><l>gravi</l></div>",
            "At@4.9 regina gravi@4.10",
        ),
        (
            "<div1 n='1'><p><milestone unit='chapter' n='2'/><milestone unit='section' n='1'/>Rex \
             <milestone unit='section' n='2'/>venit</p></div1>",
            "Rex@1.2.1 venit@1.2.2",
        ),
        ("<sp><speaker>Davus</speaker><p>Quid<stage>exit</stage>ais?</p></sp>", "Quid ais ?"),
        (
            "<p><app><lem>urbem</lem><rdg>orbem</rdg></app> <choice><sic>vidti</sic><corr>vidit</corr></choice></p>",
            "urbem vidit",
        ),
        (
            "<div type='edition'><ab><lb n='1'/><expan><abbr>D</abbr><ex>is</ex></expan> Ma<supplied>ni</supplied>\n\
             <lb n='2' break='no'/>bus<surplus>s</surplus> sacrum</ab></div><div type='translation'><p>To the</p></div>",
            "Dis@1 Manibus sacrum@2",
        ),
        ("<p>c&aelig;lum &amp; terra</p>", "cælum & terra"),
    ] {
        assert_eq!(shown(Layout::Tei, &tei(body)), expected);
    }
}

#[test]
fn tesserae_and_html_lose_their_labels() {
    let lines = "<cat. 5.1>\tVivamus, mea\n\n<cat. 5.2>\t<et> amemus.";
    assert_eq!(shown(Layout::Tesserae, lines), "Vivamus@cat. 5.1 , mea <@cat. 5.2 et > amemus .");
    let page = "<html><head><title>Liber</title><script>a<b</script><body><h1>Caput</h1>\
                <p>Rex<sup>1</sup> ve<i>nit</i><br>hodie<p>Tum&nbsp;abiit<nav>Home</nav>";
    assert_eq!(shown(Layout::Html, page), "Rex venit hodie | Tum abiit");
}

#[test]
fn markup_that_is_not_understood_is_refused_by_name() {
    for (layout, text, name) in [
        (Layout::Tei, &*tei("<p>Rex\n<hi>venit</p>"), "line 2: ill-formed"),
        (Layout::Tei, &tei("<p>&unknown;</p>"), "&unknown;"),
        (Layout::Tei, "<TEI><text><note>Rex", "<note> is never closed"),
        (Layout::Text, "Rex <i>venit</i>", "</i>"),
        (Layout::Text, "Rex\n\\emph{venit}", "line 2 has the markup \\emph{"),
    ] {
        let refusal = read(layout, text).unwrap_err().to_string();
        assert!(refusal.contains(name), "{refusal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn each_token_stands_at_its_offsets_and_no_letter_is_lost(text in "[aCqō;.,?'\"()\\[\\]{}1² \n]{0,40}") {
        let characters = Vec::from_iter(text.chars());
        let mut end = 0;
        let mut letters = 0;
        for token in read(Layout::Text, &text).unwrap().iter().flat_map(|it| &it.tokens) {
            let typed = &characters[token.offsets.start as usize..token.offsets.end as usize];
            prop_assert_eq!(&String::from_iter(typed), &token.form);
            prop_assert!(std::mem::replace(&mut end, token.offsets.end) <= token.offsets.start);
            letters += token.form.matches('ō').count();
        }
        prop_assert_eq!(letters, text.matches('ō').count());
    }

    #[test]
    fn any_markup_gives_words_or_a_refusal(
        parts in proptest::collection::vec("<(l|p|note|app|lem|choice|div n='1'|lb break='no'/|script)>|</(l|p|note|app|div)>|[aæ.<&;' -]{1,4}", 0..12),
        layout in proptest::sample::select(&[Layout::Tei, Layout::Html, Layout::Tesserae, Layout::Alto, Layout::Page][..]),
    ) {
        for sentence in read(layout, &parts.concat()).unwrap_or_default() {
            prop_assert_eq!(sentence.normal_forms().filter(|it| !it.word.is_empty()).count(), sentence.tokens.len());
        }
    }
}

#[test]
fn lines_may_end_in_any_way() {
    for (layout, text) in [
        (Layout::Tesserae, "<a. 1>\tRex\n<a. 2>\tvenit\n"),
        (Layout::Lines, "Rex\nvenit\n"),
        (Layout::Text, "Rex\nve-\nnit\n\nTum"),
    ] {
        for ending in ["\r", "\r\n", "\r\r\n"] {
            assert_eq!(
                shown(layout, &text.replace('\n', ending)),
                shown(layout, text),
                "{ending:?}"
            );
        }
    }
}

#[test]
fn nesting_and_citations_have_limits() {
    let nested = |name: &str, depth| {
        tei(&format!(
            "{}lux{}",
            format!("<{name}>").repeat(depth),
            format!("</{name}>").repeat(depth)
        ))
    };
    let long = "1".repeat(1_000_000);
    let many = "<div n='123456789'>".repeat(30) + "lux" + &"</div>".repeat(30);
    for (layout, text, limit) in [
        (Layout::Tei, nested("div", 40_000), "limit of 100"),
        (Layout::Tei, nested("hi", 40_000), "limit of 100"),
        (Layout::Tei, tei(&format!("<l n='{long}'>lux</l>")), "limit of 200 bytes"),
        (Layout::Tei, tei(&many), "limit of 200 bytes"),
        (Layout::Tesserae, format!("<a. {}> lux", &long[..1000]), "limit of 200 bytes"),
    ] {
        let refusal = read(layout, &text).unwrap_err().to_string();
        assert!(refusal.contains(limit), "{refusal}");
    }
    assert_eq!(shown(Layout::Tei, &nested("div", 97)), "lux");
}

#[test]
fn a_token_covers_its_bytes_across_markup_and_entities() {
    let text = tei(
        "<p>Rēx c&aelig;lum a<hi>ma</hi>t, <w>Cn.</w> <w part='I'>ve</w>\n<w part='F'>nit</w></p>",
    );
    let sentences = read(Layout::Tei, &text).unwrap();
    let sources = sentences[0].tokens.iter().map(|token| {
        let source = &text[token.bytes.start as usize..token.bytes.end as usize];
        assert_eq!(source.chars().count() as u64, token.offsets.end - token.offsets.start);
        source
    });
    assert_eq!(
        Vec::from_iter(sources),
        ["Rēx", "c&aelig;lum", "a<hi>ma</hi>t", ",", "Cn.", "ve</w>\n<w part='F'>nit"]
    );
}

#[test]
fn the_sentences_before_a_failed_read_are_handed_over() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk failed"))
        }
    }
    let mut sentences = Vec::new();
    let input = io::BufReader::new("Rex venit.\nTu".as_bytes().chain(Broken));
    let outcome = Reader::new(Layout::Text).read(input, |sentence| {
        sentences.push(sentence);
        Ok::<_, EditionError>(())
    });
    assert_eq!(outcome.unwrap_err().to_string(), "the disk failed");
    assert_eq!(listed(sentences), "Rex venit .");
}
