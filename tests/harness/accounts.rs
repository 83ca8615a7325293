//! Every letter of a document is in a token or in the count of some kind of matter.

use evalatin::edition::{Account, Layout, Matter, Selection, Sentence};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::editions::{listed, read_selected, tei};

/// Start tags, without their brackets.
const TEI_TAGS: &str = "p,l,w,hi,q,head,note,bibl,speaker,front,del,subst,add,app,lem,rdg,rdgGrp,\
    choice,sic,corr,am,desc,teiHeader,sourceDoc,text,mine,lb break='no',gap,w part='I',w part='F',\
    app from='#a',div n='1',div type='edition',div type='commentary',div type='translation',\
    p xml:lang='en',seg xml:lang='la',TEI xml:lang='fr'";
const HTML_TAGS: &str = "p,div,i,br,h1,sup,nav,head,li,del,aside,span class='linenum',\
    div lang='en',span lang='fr',svg,td,tr";
const ALTO_TAGS: &str = "Description,Page,TextBlock,TextLine,SP,HYP,ALTERNATIVE,LeftMargin";
const PAGE_TAGS: &str = "Metadata,Page,TextRegion,TextRegion type='header',TextLine,Word,TextEquiv,\
    TextEquiv index='2',Unicode,PlainText";

/// Words and signs that set off each rule which drops tokens.
const TEXT: &str = "(Rex|venit|cælum|λόγος|the|SOS\\.|AMEN\\.|II\\.|12a|5|\\[3\\]|The Latin Library|[.,;(\\[{-]| |\n){1,8}";

/// Markup or text, and the number of letters in its text.
type Counted = (String, u64);

fn letters(text: &str) -> u64 {
    text.chars().filter(|character| character.is_alphabetic()).count() as u64
}

fn text() -> impl Strategy<Value = Counted> {
    TEXT.prop_map(|text| (text.replace('æ', "&aelig;"), letters(&text)))
}

/// Well-formed markup of these tags, nested in any way.
fn markup(tags: &'static str) -> impl Strategy<Value = Counted> {
    text().prop_recursive(6, 60, 5, move |inner| {
        let children = proptest::collection::vec(inner, 0..5);
        (select(Vec::from_iter(tags.split(','))), children).prop_map(|(tag, children)| {
            let name = tag.split(' ').next().unwrap();
            let content = String::from_iter(children.iter().map(|(markup, _)| &**markup));
            (format!("<{tag}>{content}</{name}>"), children.iter().map(|(_, count)| count).sum())
        })
    })
}

fn document() -> impl Strategy<Value = (Layout, Counted)> {
    let marker =
        select(&["\n*** START OF PROJECT GUTENBERG\n", "\n*** END OF PROJECT GUTENBERG\n"][..]);
    let piece = prop_oneof![5 => TEXT, 1 => marker.prop_map(String::from)];
    let plain = proptest::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat());
    let plain = plain.prop_map(|text| (text.clone(), letters(&text)));
    let without_end_tags =
        |(page, count): Counted| (page.replace("</h1>", "").replace("</p>", ""), count);
    prop_oneof![
        3 => (Just(Layout::Tei), markup(TEI_TAGS)),
        1 => (Just(Layout::Html), markup(HTML_TAGS).prop_map(without_end_tags)),
        1 => (Just(Layout::Alto), markup(ALTO_TAGS)),
        1 => (Just(Layout::Page), markup(PAGE_TAGS)),
        1 => (select(&[Layout::Text, Layout::Lines, Layout::Tesserae][..]), plain),
    ]
}

fn letters_in(sentences: &[Sentence]) -> u64 {
    sentences.iter().flat_map(|it| &it.tokens).map(|token| letters(&token.form)).sum()
}

fn counts(account: &Account) -> String {
    let counts =
        account.words_passed_over().map(|(matter, words)| format!("{} {words}", matter.name()));
    Vec::from_iter(counts).join(", ")
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1500, ..ProptestConfig::default() })]

    #[test]
    fn every_letter_is_in_a_token_or_in_a_count(
        (layout, (document, all_letters)) in document(),
        kinds in proptest::sample::subsequence(&Matter::ALL, 0..=Matter::ALL.len()),
    ) {
        let selection = Selection::default().excluding(Matter::ALL).including(kinds.clone());
        let (sentences, account) = read_selected(layout, selection, &document).unwrap();
        let passed_over: u64 = account.passed_over.values().map(|amount| amount.letters).sum();
        prop_assert_eq!(account.read.letters, letters_in(&sentences));
        prop_assert_eq!(account.read.letters + passed_over, all_letters);
        prop_assert!(kinds.into_iter().all(|matter| account.passed_over[matter].letters == 0));
    }
}

#[test]
fn words_are_counted_by_the_reason_for_passing_them_over() {
    let document =
        tei("<head>Liber <hi>pri</hi>mus</head><p>[1] Rex<note>Id est <bibl>Liv. 1</bibl></note> \
         <app><lem>venit</lem><rdg>vicit</rdg><rdg>vidit</rdg></app> cum 30 <del>ibi</del> \
         <foreign xml:lang='grc'>nausi/ tisi</foreign>.</p>");
    let (_, account) = read_selected(Layout::Tei, Selection::default(), &document).unwrap();
    assert_eq!(account.read.words, 4);
    assert_eq!(
        counts(&account),
        "header 1, headings 2, numbering 1, notes 4, apparatus 2, deletions 1, other-languages 2"
    );
}

#[test]
fn an_aside_that_is_brought_in_follows_the_sentence_that_it_interrupts() {
    let document =
        tei("<argument><p>Summa</p></argument><head>Liber</head><p n='1'>Rex<note>Id est</note> \
         ve<choice><sic>m</sic><corr>n</corr></choice>it <del>ibi</del>. Tum abiit.</p>");
    let kinds = [Matter::Headings, Matter::Notes, Matter::Apparatus, Matter::Deletions];
    let selection = Selection::default().including(kinds).excluding([Matter::FrontMatter]);
    let (sentences, account) = read_selected(Layout::Tei, selection, &document).unwrap();
    assert_eq!(listed(sentences), "Liber | Rex@1 venit ibi . | Id est | m | Tum abiit .");
    assert_eq!(counts(&account), "header 1, front-matter 1");
}

#[test]
fn beta_code_that_is_brought_in_becomes_greek_words() {
    let document = tei("<p>Id <foreign xml:lang='grc'>*(omh/rou lo/gos, tw=|</foreign> vocant</p>");
    let selection = Selection::default().including([Matter::OtherLanguages]);
    let (sentences, _) = read_selected(Layout::Tei, selection, &document).unwrap();
    let bytes = sentences[0].tokens[1].bytes.clone();
    assert_eq!(&document[bytes.start as usize..bytes.end as usize], "*(omh/rou");
    assert_eq!(listed(sentences), "Id Ὁμήρου λόγος , τῷ vocant");
}
