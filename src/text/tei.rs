//! What each TEI element means for the running text. `tag` and `leaks` both go by this table.

use std::sync::LazyLock;

use foldhash::HashMap;

/// The effect of an element on the author's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TeiClass {
    /// The header, and other data about the document as a whole.
    Header,
    /// A note, which interrupts the text.
    Note,
    /// An encoder's description or analysis, which may stand even inside a word.
    Description,
    /// A bibliographic reference, or a list of them.
    Bibliography,
    /// A title or a label, which is no part of a sentence.
    Heading,
    /// A speaker's name, a stage direction, or the list of a play's roles.
    Speaker,
    /// What stands before or after the body of a work, such as a preface or a summary.
    FrontMatter,
    /// A variant reading, or what is said about the witnesses.
    Apparatus,
    /// Letters that the scribe or the editor strikes out, even in the middle of a word.
    Deleted,
    /// A container of readings, of which at most one is the text.
    Alternatives,
    /// Running text that may repeat or interrupt the author's: a gloss, a reference, an uncorrected form.
    Variant,
    /// A book, a chapter or any other division. It ends a sentence.
    Division,
    /// A paragraph or the like, which ends a sentence.
    Block,
    /// A line of verse or of a source, through which a sentence may run on.
    Line,
    /// The start of a line, a column, a page or a gathering.
    LineBreak,
    /// An element that starts and ends between words.
    Phrase,
    /// A name or a part of one. An enclitic may follow it, but another name is another word.
    Name,
    /// An element that is often used for a part of a word.
    InWord,
    /// Any other element whose content is running text.
    Inline,
}

/// Elements in lower case. Each row names the class or the module of the TEI Guidelines that its
/// elements come from. An element that behaves unlike its class has a row of its own. Elements that
/// occur only in the header need none.
#[rustfmt::skip]
const ELEMENTS: &[(&str, TeiClass, &str)] = {
    use TeiClass::*;
    &[
        ("model.resource", Header, "teiheader facsimile fsddecl standoff"),
        ("model.resource", Block, "tei tei.2 teicorpus teicorpus.2 text sourcedoc"),
        ("textstructure", Block, "body group floatingtext"),
        ("textstructure", FrontMatter, "front back"),
        ("model.divLike", Division, "div div0 div1 div2 div3 div4 div5 div6 div7"),
        ("model.divGenLike", Block, "divgen"),
        ("model.divWrapper", FrontMatter, "argument epigraph"),
        ("model.divWrapper", Heading, "byline docauthor docdate meeting"),
        ("model.divWrapper", Phrase, "dateline salute"),
        ("model.divTopPart", Block, "opener"),
        ("model.divBottomPart", Block, "closer postscript"),
        ("model.divBottomPart", Phrase, "signed"),
        ("model.divBottomPart", Heading, "trailer"),
        ("model.headLike", Heading, "head headitem headlabel"),
        ("model.labelLike", Heading, "label"),
        ("model.titlepagePart", Heading,
            "titlepage titlepart doctitle docedition docimprint imprimatur"),
        ("model.frontPart.drama", Block, "prologue epilogue"),
        ("model.frontPart.drama", Speaker, "castlist performance set"),
        ("drama", Speaker, "speaker castgroup castitem role roledesc actor"),
        ("model.stageLike", Speaker, "stage camera caption move sound tech view"),
        ("model.pLike", Block, "p ab"),
        ("model.divPart", Block, "sp spgrp u annotationblock post"),
        ("model.lLike", Line, "l lg"),
        ("model.listLike", Block, "list item table row"),
        ("figures", Phrase, "cell"),
        ("model.listLike", Description,
            "listevent listnym listobject listorg listperson listplace listrelation listchange"),
        ("model.listLike", Apparatus, "listapp listwit"),
        ("model.quoteLike", Phrase, "cit quote q said"),
        ("model.addressLike", Phrase, "address affiliation email"),
        ("model.addrPart", Line, "addrline postbox postcode street"),
        ("model.noteLike", Note, "note notegrp"),
        ("model.biblLike", Bibliography, "bibl biblfull biblstruct listbibl msdesc"),
        ("model.descLike", Description, "desc figdesc"),
        ("model.global", Description, "figure metamark notatedmusic"),
        ("model.global.meta", Description,
            "alt altgrp certainty flib fs fvlib index interp interpgrp join joingrp link linkgrp \
             listtranspose precision respons span spangrp substjoin timeline"),
        ("model.global.spoken", Description, "incident kinesic pause shift vocal"),
        ("model.global.spoken", Phrase, "writing"),
        ("model.graphicLike", Description, "binaryobject formula graphic media"),
        ("nets", Description, "etree forest graph listforest tree"),
        ("model.milestoneLike", LineBreak, "lb cb pb gb"),
        ("model.milestoneLike", Inline, "anchor milestone"),
        ("model.milestoneLike", Heading, "fw"),
        ("model.global.edit", Inline, "addspan damagespan delspan ellipsis gap space"),
        ("model.global.edit", Alternatives, "app"),
        ("textcrit", Alternatives, "rdggrp"),
        ("textcrit", Apparatus, "rdg wit witdetail witness"),
        ("textcrit", Inline, "lem lacunaend lacunastart witend witstart"),
        ("model.pPart.editorial", Alternatives, "choice subst"),
        ("model.pPart.editorial", Apparatus, "am"),
        ("model.pPart.editorial", InWord, "abbr ex"),
        ("model.pPart.editorial", Inline, "expan"),
        ("model.pPart.transcriptional", Deleted, "del surplus"),
        ("model.pPart.transcriptional", Variant, "orig sic"),
        ("model.pPart.transcriptional", InWord, "add corr supplied unclear"),
        ("model.pPart.transcriptional", Inline,
            "damage handshift mod redo reg restore retrace secl undo"),
        ("transcr", Line, "line surface surfacegrp zone path"),
        ("model.hiLike", InWord, "hi"),
        ("model.gLike", InWord, "g"),
        ("model.emphLike", Inline, "code distinct emph foreign ident mentioned socalled term title"),
        ("model.emphLike", Variant, "gloss"),
        ("model.ptrLike", Variant, "ref"),
        ("model.ptrLike", Inline, "ptr listref xptr xref"),
        ("model.segLike", Phrase, "s"),
        ("model.segLike", InWord, "c"),
        ("model.segLike", Inline, "cl m pc phr seg w"),
        ("model.lPart", Inline, "caesura rhyme"),
        ("core", Inline, "ruby rb"),
        ("core", Description, "rt"),
        ("model.nameLike", Name, "name orgname persname rs objectname eventname idno lang"),
        ("model.persNamePart", Name,
            "addname forename genname namelink perspronouns rolename surname"),
        ("model.placeNamePart", Name,
            "bloc country district geogname placename region settlement geogfeat offset"),
        ("model.placeStateLike", Name, "climate location population state terrain trait"),
        ("model.dateLike", Inline, "date time"),
        ("model.measureLike", Inline, "depth dim geo height measure measuregrp num unit width"),
        ("model.pPart.msdesc", Inline,
            "catchwords dimensions heraldry locus locusgrp material objecttype origdate origplace \
             secfol signatures stamp watermark"),
        ("model.biblPart", Inline,
            "author biblscope citedrange editor publisher pubplace respstmt resp textlang"),
        ("model.entryLike", Block, "entry entryfree superentry hom re sense dictscrap"),
        ("dictionaries", Phrase,
            "case colloc def etym form gen gram gramgrp hyph itype lbl mood number oref orth ovar \
             per pos pref pron pvar stress subc syll tns usg xr eg tr trans"),
        ("model.phrase.xml", Inline, "att gi tag val"),
        ("model.oddDecl", Description,
            "classspec dataspec egxml elementspec macrospec modulespec schemaspec specdesc specgrp \
             specgrpref speclist"),
        ("P4", Inline,
            "daterange datestruct timerange timestruct day distance hour minute month occasion \
             second week year geog orgdivn orgtitle orgtype"),
        ("Perseus", Inline, "lemma"),
    ]
};

impl TeiClass {
    /// The class of an element, by its name in lower case. None for an unknown element.
    pub(crate) fn of(name: &str) -> Option<Self> {
        static CLASSES: LazyLock<HashMap<&str, TeiClass>> = LazyLock::new(|| entries().collect());
        CLASSES.get(name).copied()
    }
}

fn entries() -> impl Iterator<Item = (&'static str, TeiClass)> {
    ELEMENTS.iter().flat_map(|&(_, class, names)| names.split(' ').map(move |name| (name, class)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_element_is_in_two_classes() {
        for (name, class) in entries() {
            assert_eq!(TeiClass::of(name), Some(class), "{name}");
        }
    }
}
