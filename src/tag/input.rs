//! Plain text and CoNLL-U, both as passages.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use unicode_normalization::UnicodeNormalization;

use super::TagError;
use crate::corpus::{
    BLANK, Columns, Line, MAX_LINE_BYTES, Passage, Passages, Role, has_conllu_extension,
};
use crate::text::{Sentences, Token};

/// Comments that only CoNLL-U starts with.
const HEADERS: [&str; 5] = ["sent_id", "text", "newdoc", "newpar", "global.columns"];

/// What an input holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputFormat {
    /// CoNLL-U if the file's name or its first lines say so, and else text.
    #[default]
    Auto,
    /// Running text.
    Text,
    /// CoNLL-U, or CoNLL-U Plus.
    Conllu,
}

/// The passages of UTF-8, or of UTF-16 with a byte-order mark. Sentences of text get the IDs that
/// follow `last_id`.
pub(super) fn passages<'a>(
    name: &'a str,
    input: impl Read + 'a,
    format: InputFormat,
    last_id: u64,
) -> Result<Box<dyn Iterator<Item = Result<Passage, TagError>> + 'a>, TagError> {
    let in_text = move |cause| TagError::Text { name: name.to_owned(), cause };
    let mut input = BufReader::new(
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input),
    );
    let mut start = Vec::new();
    let is_conllu = match format {
        InputFormat::Auto if has_conllu_extension(name) => true,
        InputFormat::Auto => {
            starts_as_conllu(&mut input, &mut start).map_err(|cause| in_text(cause.into()))?
        }
        chosen => chosen == InputFormat::Conllu,
    };
    let input = Cursor::new(start).chain(input);
    Ok(if is_conllu {
        Box::new(Passages::new(name, input).map(|passage| Ok(passage?)))
    } else {
        let sentences = (last_id + 1..).zip(Sentences::new(input));
        let columns = Columns::standard();
        Box::new(sentences.map(move |(id, tokens)| {
            Ok(Passage { columns: columns.clone(), lines: lines(id, tokens.map_err(in_text)?) })
        }))
    })
}

/// Reads into `start` as far as the first line that decides. Verse may start with a number and a
/// tab too, but has no further columns.
fn starts_as_conllu(input: impl BufRead, start: &mut Vec<u8>) -> io::Result<bool> {
    let mut input = input.take(MAX_LINE_BYTES);
    loop {
        let length = input.read_until(b'\n', start)?;
        let line = String::from_utf8_lossy(&start[start.len() - length..]);
        match line.strip_prefix('#').map(str::trim_start) {
            Some(comment)
                if HEADERS
                    .contains(&comment.split([' ', '=', '\r', '\n']).next().unwrap_or("")) =>
            {
                return Ok(true);
            }
            Some(_) => {}
            None if length > 0 && line.trim().is_empty() => {}
            None => {
                let fields = line.split('\t').filter(|field| !field.trim().is_empty());
                return Ok(
                    (line.starts_with("1\t") || line.starts_with("1-")) && fields.count() >= 4
                );
            }
        }
    }
}

/// A sentence of running text in the standard columns, and in NFC, as CoNLL-U requires.
fn lines(id: u64, mut tokens: Vec<Token>) -> Vec<Line> {
    for token in tokens.iter_mut().filter(|token| !token.form.is_ascii()) {
        token.form = token.form.nfc().collect();
    }
    let text: String = tokens
        .iter()
        .flat_map(|token| [&*token.form, if token.is_joined { "" } else { " " }])
        .collect();
    let comments = [format!("# sent_id = {id}"), format!("# text = {}", text.trim_end())];
    let comments = comments.map(Line::comment);
    let words = (1_usize..).zip(tokens).map(|(id, Token { form, is_joined })| {
        let mut fields = vec![BLANK.into(); 10];
        fields[0] = id.to_string().into();
        fields[1] = form.into();
        if is_joined {
            fields[9] = "SpaceAfter=No".into();
        }
        Line { role: Role::Word, fields }
    });
    comments.into_iter().chain(words).collect()
}
