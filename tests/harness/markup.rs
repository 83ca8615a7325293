//! The text and the citations of TEI, HTML, ALTO and PAGE XML.

use evalatin::edition::{Layout, Selection};

use crate::editions::{read, read_selected, shown, tei};

#[track_caller]
fn assert_bodies(cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(shown(Layout::Tei, &tei(body)), *expected, "{body}");
    }
}

/// A document with this in its header and this in its body.
fn declaring(header: &str, body: &str) -> String {
    format!("<TEI><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>")
}

/// What each token covers in the file.
fn sources(layout: Layout, text: &str) -> Vec<&str> {
    let tokens = read(layout, text).unwrap().into_iter().flat_map(|sentence| sentence.tokens);
    tokens.map(|token| &text[token.bytes.start as usize..token.bytes.end as usize]).collect()
}

#[test]
fn an_element_ends_a_word_or_a_sentence_as_its_class_does() {
    assert_bodies(&[
        ("<p><forename>Marcus</forename><genName>Minor</genName>que</p>", "Marcus Minorque"),
        (
            "<closer><address><addrLine>Romae</addrLine><addrLine>Vale</addrLine></address></closer>",
            "Romae Vale",
        ),
        (
            "<p>Legit<floatingText><body><p>Veni</p></body></floatingText><graphic/>Venit</p>",
            "Legit | Veni | Venit",
        ),
        (
            "<ab>Cae<space><desc>hole</desc></space>sar de<handShift/>dit<g type='interpunct'/>aram</ab>",
            "Caesar dedit aram",
        ),
        ("<p>impe<pb break='no'/><fw>Liber I</fw>\n<lb/>rator</p>", "imperator"),
        ("<ab><w>dis</w> <gap/><w part='F'>bus</w></ab>", "dis bus"),
        ("<p>II. Senatus decrevit.</p>", "II . Senatus decrevit ."),
    ]);
}

#[test]
fn of_several_readings_the_editors_is_the_text() {
    assert_bodies(&[
        ("<p>a <app><rdg>x</rdg>\n<lem>b</lem><note>y</note></app> c</p>", "a b c"),
        ("<p>a <app><rdgGrp><rdg>x</rdg></rdgGrp><rdgGrp><lem>b</lem></rdgGrp></app></p>", "a b"),
        (
            "<p><app><rdg><app><lem>x</lem></app></rdg><lem>a <app><rdg>y</rdg><lem>b</lem></app></lem></app></p>",
            "a b",
        ),
        ("<p>a <app><rdg>x</rdg></app> b</p>", "a b"),
        ("<p>a <app><rdg>b</rdg><rdg>x</rdg></app></p>", "a b"),
        ("<p>a <app><lem/><rdg>x</rdg></app> b</p>", "a b"),
        ("<p><anchor xml:id='s'/>a <app from='#s'><lem>a</lem><rdg>x</rdg></app> b</p>", "a b"),
        (
            "<div><p>a</p><app loc='1'><lem>a</lem></app><listApp><app><lem>a</lem></app></listApp></div>",
            "a",
        ),
        (
            "<p><choice><orig>a</orig><sic>x</sic></choice> <choice><abbr>y</abbr><expan>b</expan></choice></p>",
            "a b",
        ),
        ("<p>ve<subst>\n<del rend='erasure'>x</del>\n<add>n</add>\n</subst>it</p>", "venit"),
        (
            "<ab><del rend='erasure'>a</del> <del>x</del> <restore><del>b</del></restore></ab>",
            "a b",
        ),
        (
            "<p><sic corr='sed'>scd</sic> <abbr expan='consul'>cos</abbr>, <orig reg='ut'>vt</orig></p>",
            "sed consul , ut",
        ),
    ]);
    let located = "<variantEncoding method='location-referenced' location='internal'/>";
    let document = declaring(located, "<p>a <app><rdg>x</rdg><rdg>y</rdg></app></p>");
    assert_eq!(shown(Layout::Tei, &document), "a");
    let corrected = tei("<p><sic corr='sed'><hi>scd</hi></sic> tacuit</p>");
    assert_eq!(sources(Layout::Tei, &corrected), ["scd", "tacuit"]);
}

#[test]
fn only_the_primary_edition_is_read() {
    let editions = |attributes: &[&str]| {
        let texts = attributes.iter().zip(["unus", "duo"]);
        let divisions =
            texts.map(|(it, text)| format!("<div type='edition' {it}><ab>{text}</ab></div>"));
        shown(Layout::Tei, &tei(&String::from_iter(divisions)))
    };
    assert_eq!(editions(&["", ""]), "unus");
    assert_eq!(editions(&["", "subtype='primary'"]), "duo");
    assert_eq!(editions(&["subtype='diplomatic'", "subtype='critical'"]), "duo");
    assert_eq!(editions(&["subtype='primary' xml:lang='grc'", "subtype='simple-lemmatized'"]), "");
    assert_eq!(editions(&["xml:lang='grc'", "xml:lang='la'"]), "duo");
    assert_eq!(editions(&["n='a'", "n='b'"]), "unus@a | duo@b");
    for (text, expected) in [("<p/>", "vnus"), ("<p>unus</p>", "unus")] {
        let document =
            format!("<TEI><sourceDoc><line>vnus</line></sourceDoc><text>{text}</text></TEI>");
        assert_eq!(shown(Layout::Tei, &document), expected);
    }
}

#[test]
fn front_matter_and_a_commentary_are_read_unless_they_are_the_editors() {
    assert_bodies(&[
        ("<div type='commentary'><p>Multi disserunt</p></div>", "Multi disserunt"),
        (
            "<div type='commentary'><p>Titulus</p></div><div type='edition'><p>Vixit</p></div>",
            "Vixit",
        ),
        ("<div type='translation' xml:lang='lat'><p>Iram cane</p></div>", "Iram cane"),
        ("<div type='book' n='index'><p>Achivi, 8</p></div><p>Finis</p>", "Finis"),
        ("<argument><p>Summa libri</p><p>The plot of the book</p></argument>", "Summa libri"),
    ]);
}

#[test]
fn the_language_is_honoured_at_any_level() {
    assert_bodies(&[
        (
            "<div xml:lang='fro'><p>Rois <q xml:lang='la-x-med'>dedit</q> dona</p></div><p>Vale</p>",
            "dedit | Vale",
        ),
        (
            "<p>Id <foreign xml:lang='grc'>lo/gon</foreign> <foreign>vocant</foreign></p>",
            "Id vocant",
        ),
    ]);
    let rooted = "<TEI xml:lang='en'><text><p>Rex dedit</p><p>The king said <q xml:lang='la'>do</q></p></text></TEI>";
    assert_eq!(shown(Layout::Tei, rooted), "Rex dedit | do");
    let own_tag =
        declaring("<language id='L'>Latin</language>", "<p lang='L'>Rex</p><p lang='E'>King</p>");
    assert_eq!(shown(Layout::Tei, &own_tag), "Rex");
}

#[test]
fn citations_come_from_numbers_identifiers_and_the_declared_scheme() {
    assert_bodies(&[
        (
            "<group><text n='1'><p>Rex</p></text><text n='2'><p>Comes</p></text></group>",
            "Rex@1 | Comes@2",
        ),
        ("<div xml:id='q1'><p xml:id='q1-a'>Rex</p><p>Comes</p></div>", "Rex@q1-a | Comes@q1"),
        (
            "<div n='urn:cts:x'><div n='1'><div n='2'><p>Rex</p></div><p>Comes</p></div></div>",
            "Rex@1.2 | Comes@1",
        ),
        ("<p><pb n='3r'/>Rex <lb n='5'/>venit</p>", "Rex@p. 3r venit@3r.5"),
        ("<p><milestone unit='section' n='7'/><milestone unit='chapter' n='2'/>Rex</p>", "Rex@2.7"),
        (
            "<p><milestone unit='par' n='7'/>Rex <note><p n='9'>x</p></note> venit</p>",
            "Rex@7 venit",
        ),
    ]);
    let play = "<div type='scene' n='2'><lb n='19'/><l>Rex</l><lb n='20'/><l n='5'>et</l><l part='F'>comes</l></div>";
    let poem = "<div n='Am.'><p><lb/>Rex <lb/>et <lb n='5'/>comes</p></div>";
    let prose = "<p><milestone unit='section' n='1'/>Rex <l>et</l> comes</p>";
    assert_bodies(&[(play, "Rex@19 et@20 comes"), (prose, "Rex@1 et comes")]);
    let milestones = "<p><milestone unit='versus' n='3'/><milestone unit='caput' n='2'/>\
                      <milestone unit='olim' n='9'/>Rex</p>";
    let segments = "<div n='1'><p><seg n='4'>Rex</seg></p></div>";
    for (scheme, body, expected) in [
        ("<refState unit='caput' delim=':'/><refState unit='versus'/>", milestones, "Rex@2:3"),
        (
            "<citeStructure match='//div'><citeStructure match='.//seg' delim=','/></citeStructure>",
            segments,
            "Rex@1,4",
        ),
        (
            "<cRefPattern replacementPattern=\"#xpath(//tei:div[@n='$1']//tei:seg[@n='$2'])\"/>",
            segments,
            "Rex@1.4",
        ),
        ("<state unit='poem'/><state unit='line'/>", poem, "Rex@Am. 1 et@Am. 2 comes@Am. 5"),
        ("", segments, "Rex@1"),
    ] {
        let document = declaring(&format!("<refsDecl>{scheme}</refsDecl>"), body);
        assert_eq!(shown(Layout::Tei, &document), expected);
    }
}

#[test]
fn a_files_own_entities_are_expanded_within_a_limit() {
    let with = |entities: &str, text| format!("<!DOCTYPE TEI [{entities}]>{}", tei(text));
    let nested = with(
        "<!ENTITY r 'Rom&aelig;'><!ENTITY u '<hi>urbs</hi><note>x</note> &r;'>",
        "<p>&u; est</p>",
    );
    assert_eq!(shown(Layout::Tei, &nested), "urbs Romæ est");
    assert_eq!(sources(Layout::Tei, &nested), ["&u;", "&u;", "est"]);

    let tenfold =
        |level: u32| format!("<!ENTITY e{} '{}'>", level + 1, format!("&e{level};").repeat(10));
    let bomb =
        "<!ENTITY e0 '                '>".to_owned() + &String::from_iter((0..9).map(tenfold));
    for (document, cause) in [
        (with(&bomb, "<p>&e9;</p>"), "1 MiB"),
        (with("<!ENTITY a '&a;'>", "<p>&a;</p>"), "limit of 16"),
        (with("<!ENTITY a '<hi>'>", "<p>&a;</p>"), "never closed"),
    ] {
        let refusal = read(Layout::Tei, &document).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn unknown_elements_are_read_and_other_files_are_not_loaded() {
    let body = "<p>Rex <mine>venit</mine> &more;</p><xi:include href='two.xml'/>";
    let document = format!("<!DOCTYPE TEI [<!ENTITY more SYSTEM 'more.xml'>]>{}", tei(body));
    let (_, account) = read_selected(Layout::Tei, Selection::default(), &document).unwrap();
    assert_eq!(
        account.to_string(),
        "tagged 2 words and passed over 1 (header 1), which --include brings in; read the text of \
         unknown elements: <mine>; did not load text from other files: &more; two.xml"
    );
}

#[test]
fn a_page_is_read_as_a_browser_shows_it() {
    for (page, expected) in [
        (
            "<div class='entry has-footnotes'><p>Rex</div><div class='poem linenumbers'>venit</div>",
            "Rex | venit",
        ),
        (
            "<p>Rex <span class=line-num>5</span>venit<ol class=footnotes><li>Nota<li>Alia</ol>",
            "Rex venit",
        ),
        ("<head><title>Liber</title><meta charset=utf-8>Rex", "Rex"),
        ("<h1>Liber<p>Rex<sup>1<p>atq<sup>ue</sup> comes", "Rex | atque comes"),
        (
            "<title/><script src='a.js'/><p>Rex < comes<!-- <p>x --><style>p{}</style>",
            "Rex < comes",
        ),
        ("<html lang=en><p>Rex venit<p>Back to the index<p lang=fr>Roi", "Rex venit"),
        ("<p>c&aeliglum &c; &#x101; &notit;", "cælum &c ; ā ¬ it ;"),
    ] {
        assert_eq!(shown(Layout::Html, page), expected, "{page}");
    }
    let page = "<p title='>'>Rēx\r\nc&aelig;lum</b>, a<i>ma</i>t";
    assert_eq!(sources(Layout::Html, page), ["Rēx", "c&aelig;lum", ",", "a<i>ma</i>t"]);
}

#[test]
fn alto_is_cited_by_page_and_line() {
    let alto = r#"<alto><Description><fileName>a.jpg</fileName></Description>
        <Tags><OtherTag ID="m" LABEL="MarginTextZone"/></Tags>
        <Layout><Page PHYSICAL_IMG_NR="7"><PrintSpace>
        <TextBlock TAGREFS="m"><TextLine><String CONTENT="nota"/></TextLine></TextBlock>
        <TextBlock><TextLine><String CONTENT="Rēx &amp;"/><SP/><String CONTENT="co"/><HYP CONTENT="-"/></TextLine>
        <TextLine><String CONTENT="mes"><ALTERNATIVE>nes</ALTERNATIVE></String><String CONTENT="ve¬"/></TextLine>
        <TextLine><String CONTENT="nit hodie."/></TextLine></TextBlock>
        </PrintSpace></Page></Layout></alto>"#;
    assert_eq!(shown(Layout::Alto, alto), "Rēx@7.1 & comes venit@7.2 hodie@7.3 .");
    assert_eq!(sources(Layout::Alto, alto)[..2], ["Rēx", "&amp;"]);
}

#[test]
fn page_xml_is_read_once_and_in_its_reading_order() {
    let text = |text| format!("<TextEquiv><Unicode>{text}</Unicode></TextEquiv>");
    let page = format!(
        "<PcGts><Metadata><Creator>Scriba</Creator></Metadata><Page imageFilename='img/f3r.jpg'>\
         <ReadingOrder><OrderedGroup><RegionRefIndexed index='1' regionRef='b'/>\
         <RegionRefIndexed index='0' regionRef='a'/></OrderedGroup></ReadingOrder>\
         <TextRegion id='c'>{}</TextRegion>\
         <TextRegion id='b'><TextLine><Word>{}</Word><Word>{}</Word></TextLine></TextRegion>\
         <TextRegion id='a'><TextLine><Word>{rex}</Word>{rex}</TextLine>{rex}</TextRegion>\
         <TextRegion custom='structure {{type:marginalia;}}'><TextLine>{}</TextLine></TextRegion>\
         </Page></PcGts>",
        text("hodie\nredit"),
        text("et"),
        text("comes"),
        text("nota"),
        rex = text("Rex"),
    );
    assert_eq!(shown(Layout::Page, &page), "Rex@f3r.1 et@f3r.2 comes hodie@f3r.3 redit@f3r.4");
}
