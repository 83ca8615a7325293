//! What must hold of any document that `--format tei` writes. The tests on real editions use it too.

use std::num::NonZeroUsize;

use evalatin::corpus::{BlindText, Labels, Task, Upos};
use evalatin::submission::{Hypothesis, Predictions};
use evalatin::system::{System, SystemError};
use evalatin::tag::{Detail, InputFormat, Style, TagError, TagFormat, TagInput, Tagger, TeiReport};
use quick_xml::events::Event;

/// Gives each form itself in lower case as a noun, without `-que`. It is much faster than a network.
pub struct Echo;

impl System for Echo {
    fn tasks(&self) -> Vec<Task> {
        vec![Task::Lemma, Task::Pos, Task::Feats]
    }

    fn predict(&mut self, text: &BlindText, _: NonZeroUsize) -> Result<Predictions, SystemError> {
        let label = |form: &str| {
            let host = form.strip_suffix("que").filter(|host| !host.is_empty()).unwrap_or(form);
            let labels = Labels::new(host.to_lowercase(), Upos::Noun).with(Task::Feats, "Case=Nom");
            vec![Hypothesis::certain(labels)]
        };
        Ok(Predictions(text.forms().map(label).collect()))
    }
}

pub fn written(input: &[u8], style: Style) -> Result<(Vec<u8>, TeiReport), TagError> {
    let mut out = Vec::new();
    let input = TagInput { name: "in".to_owned(), reader: Ok(input), output: None };
    let mut outcomes = Tagger::new(&mut Echo, &mut out, TagFormat::Tei, Detail::default())
        .in_style(style)
        .tag_each([input], InputFormat::Auto, |_| ())?;
    Ok((out, outcomes.remove(0).result?.tei))
}

/// Tags a document that has no `w` or `pc`, checks the promises of the format, and returns the output.
#[track_caller]
pub fn checked_output(name: &str, input: &str) -> String {
    // Labels are replaced, so the second pass also shows that the words are read as in the first.
    let tag = |text: &str| written(text.as_bytes(), Style::default()).expect(name).0;
    let output = String::from_utf8(tag(input)).unwrap();
    assert_same(&without_tokens(&output), input, &format!("{name} without the new elements"));
    assert_same(
        &String::from_utf8(tag(&output)).unwrap(),
        &output,
        &format!("{name} tagged again"),
    );
    output
}

/// A document without the tags of `w` and `pc`. It panics if the document is not well-formed.
pub fn without_tokens(document: &str) -> String {
    let text = document.trim_start_matches('\u{feff}');
    let mut kept = document[..document.len() - text.len()].to_owned();
    let mut reader = quick_xml::Reader::from_str(text);
    let is_token = |name: &[u8]| matches!(name, b"w" | b"pc");
    let mut depth = 0;
    loop {
        let start = reader.buffer_position() as usize;
        let is_kept = match reader.read_event().unwrap() {
            Event::Start(tag) => {
                assert!(tag.attributes().all(|attribute| attribute.is_ok()), "{tag:?}");
                depth += 1;
                !is_token(tag.local_name().as_ref())
            }
            Event::End(tag) => {
                depth -= 1;
                !is_token(tag.local_name().as_ref())
            }
            Event::Eof => break,
            _ => true,
        };
        if is_kept {
            kept += &text[start..reader.buffer_position() as usize];
        }
    }
    assert_eq!(depth, 0, "an element stays open");
    kept
}

/// As `assert_eq!`, but it shows only the first difference.
#[track_caller]
fn assert_same(found: &str, expected: &str, what: &str) {
    let same = found.bytes().zip(expected.bytes()).take_while(|(a, b)| a == b).count();
    let around = |text: &str| {
        let bytes = &text.as_bytes()[same.saturating_sub(300)..text.len().min(same + 300)];
        String::from_utf8_lossy(bytes).into_owned()
    };
    assert!(found == expected, "{what}:\n{}\nand not\n{}", around(found), around(expected));
}
