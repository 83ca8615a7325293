//! PAGE XML, as Transkribus, eScriptorium and OCR-D write it. A page is gathered whole before it is
//! read, because its regions have an order of their own, and because its text may be given three
//! times: for words, for lines and for regions.

use std::mem;

use foldhash::HashMap;

use super::error::MAX_CITATION_BYTES;
use super::intake::Intake;
use super::matter::Matter;
use super::origin::Origin;
use super::scanner::Break;
use super::xml::{Dialect, StartTag};
use super::zones::matter_of_zone;
use crate::text::Element;

#[derive(Default)]
pub(super) struct PageXml {
    pages: u64,
    /// The name of the current page in citations.
    page: String,
    /// The place of each region in the reading order, by the region's ID.
    reading_order: HashMap<String, (u64, u64)>,
    /// How many groups of the reading order have started.
    groups: u64,
    /// The page's regions that have ended.
    regions: Vec<Unit>,
    /// The open region, line, word and glyph, the largest first.
    open: Vec<Unit>,
    is_in_transcription: bool,
}

/// A region, a line, a word or a glyph.
#[derive(Default)]
struct Unit {
    id: String,
    matter: Option<Matter>,
    /// Its `TextEquiv` elements, which are alternatives to each other.
    transcriptions: Vec<Transcription>,
    parts: Vec<Unit>,
}

struct Transcription {
    /// The lowest is the main one.
    index: u64,
    pieces: Vec<(String, Origin)>,
}

impl<'a> Dialect<'a> for PageXml {
    fn open(&mut self, tag: &StartTag<'a>, _: &mut Intake) -> Result<(), String> {
        let element = &tag.element;
        let index = || element.attribute("index").and_then(|index| index.parse().ok()).unwrap_or(0);
        match &*element.name {
            "page" => self.start_page(element),
            "orderedgroup" | "orderedgroupindexed" => self.groups += 1,
            "regionrefindexed" => {
                let region = element.attribute("regionref").unwrap_or_default();
                self.reading_order.insert(region.into_owned(), (self.groups, index()));
            }
            name if is_unit(name) => self.open.push(Unit {
                id: element.attribute("id").unwrap_or_default().into_owned(),
                matter: zone_of(element),
                ..Unit::default()
            }),
            "textequiv" => {
                if let Some(unit) = self.open.last_mut() {
                    unit.transcriptions.push(Transcription { index: index(), pieces: Vec::new() });
                }
            }
            "unicode" => self.is_in_transcription = true,
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str, intake: &mut Intake) -> Result<(), String> {
        self.is_in_transcription = false;
        if is_unit(name) {
            let unit = self.open.pop().expect("only open elements are closed");
            match self.open.last_mut() {
                Some(whole) if !is_region(name) => whole.parts.push(unit),
                _ => self.regions.push(unit),
            }
        }
        if matches!(name, "page" | "pcgts")
            || (is_unit(name) && self.open.is_empty() && self.pages == 0)
        {
            self.read_page(intake);
        }
        Ok(())
    }

    fn text(&mut self, text: &str, origin: Origin, intake: &mut Intake) -> Result<(), String> {
        let transcription = self.open.last_mut().and_then(|unit| unit.transcriptions.last_mut());
        match transcription {
            Some(transcription) if self.is_in_transcription => {
                transcription.pieces.push((text.to_owned(), origin));
            }
            _ if text.trim().is_empty() => {}
            // `PlainText` repeats `Unicode` in ASCII. All other text is metadata.
            other => {
                intake.enter(if other.is_some() { Matter::OtherEditions } else { Matter::Header });
                intake.text(text, origin);
                intake.mark(Break::Paragraph);
                intake.leave();
            }
        }
        Ok(())
    }
}

impl PageXml {
    /// A file has one page, so the name of its image is the only thing that tells pages apart.
    fn start_page(&mut self, element: &Element) {
        self.pages += 1;
        let path = element.attribute("imagefilename").unwrap_or_default();
        let file = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem).trim();
        let is_usable = !stem.is_empty() && stem.len() < MAX_CITATION_BYTES / 2;
        self.page = if is_usable { stem.to_owned() } else { self.pages.to_string() };
    }

    fn read_page(&mut self, intake: &mut Intake) {
        let mut regions = mem::take(&mut self.regions);
        // The sort is stable, so regions that the reading order omits follow in the file's order.
        let last = (u64::MAX, 0);
        regions.sort_by_key(|region| self.reading_order.get(&region.id).copied().unwrap_or(last));
        let mut lines = 0;
        let mut repetitions = Vec::new();
        for region in &regions {
            if let Some(matter) = region.matter {
                intake.enter(matter);
            }
            let start_line = |intake: &mut Intake| {
                lines += u64::from(region.matter.is_none());
                intake.cite(Some(&format!("{}.{}", self.page, lines.max(1))));
                intake.mark(Break::Line);
            };
            region.read_as_region(start_line, &mut repetitions, intake);
            if region.matter.is_some() {
                intake.leave();
            }
        }
        // These come last, so that they do not interrupt a sentence if they are read.
        for transcription in repetitions {
            intake.enter(Matter::OtherEditions);
            intake.mark(Break::Paragraph);
            transcription.read(intake);
            intake.leave();
        }
    }
}

impl Unit {
    /// Reads the lines of a region, or its own text if they have none. All other transcriptions of
    /// the same words go into `repetitions`.
    fn read_as_region<'u>(
        &'u self,
        mut start_line: impl FnMut(&mut Intake),
        repetitions: &mut Vec<&'u Transcription>,
        intake: &mut Intake,
    ) {
        if self.parts.iter().any(Unit::has_text) {
            repetitions.extend(&self.transcriptions);
            for line in &self.parts {
                start_line(intake);
                line.read(repetitions, intake);
            }
        } else if let Some(main) = self.main_transcription(repetitions) {
            start_line(intake);
            for (text, origin) in &main.pieces {
                let mut origin = *origin;
                for line in text.split_inclusive('\n') {
                    intake.text(line, origin);
                    origin = origin.after(line);
                    if line.ends_with('\n') {
                        start_line(intake);
                    }
                }
            }
        }
    }

    /// Reads its own text, or that of its parts if it has none.
    fn read<'u>(&'u self, repetitions: &mut Vec<&'u Transcription>, intake: &mut Intake) {
        match self.main_transcription(repetitions) {
            Some(main) => {
                intake.mark(Break::Word);
                main.read(intake);
                self.parts.iter().for_each(|part| part.collect(repetitions));
            }
            None => self.parts.iter().for_each(|part| part.read(repetitions, intake)),
        }
    }

    /// Its best transcription that has any text. The others go into `repetitions`.
    fn main_transcription<'u>(
        &'u self,
        repetitions: &mut Vec<&'u Transcription>,
    ) -> Option<&'u Transcription> {
        let mut all = Vec::from_iter(self.transcriptions.iter().filter(|it| it.has_text()));
        all.sort_by_key(|transcription| transcription.index);
        let (main, others) = all.split_first()?;
        repetitions.extend(others);
        Some(main)
    }

    fn collect<'u>(&'u self, transcriptions: &mut Vec<&'u Transcription>) {
        transcriptions.extend(&self.transcriptions);
        self.parts.iter().for_each(|part| part.collect(transcriptions));
    }

    fn has_text(&self) -> bool {
        self.transcriptions.iter().any(Transcription::has_text)
            || self.parts.iter().any(Unit::has_text)
    }
}

impl Transcription {
    fn has_text(&self) -> bool {
        self.pieces.iter().any(|(text, _)| !text.trim().is_empty())
    }

    fn read(&self, intake: &mut Intake) {
        self.pieces.iter().for_each(|(text, origin)| intake.text(text, *origin));
    }
}

/// Transkribus has table cells that hold lines as a region does.
fn is_region(name: &str) -> bool {
    matches!(name, "textregion" | "tablecell")
}

fn is_unit(name: &str) -> bool {
    is_region(name) || matches!(name, "textline" | "word" | "glyph")
}

/// The matter in a region, by its `type`, or by `custom="structure {type:marginalia;}"`.
fn zone_of(element: &Element) -> Option<Matter> {
    let custom = element.attribute("custom").unwrap_or_default();
    let structure = custom.split_once("structure").and_then(|(_, rest)| rest.split('}').next());
    structure.and_then(matter_of_zone).or_else(|| matter_of_zone(&element.attribute("type")?))
}
