//! Any text in ASCII that pdflatex sets without a package, and how wide it will be.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::report::table::printable;

/// From α to ω and from Α to Ω, as mathematics has them. Unicode has a gap for a capital final sigma.
const SMALL_GREEK: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega";
const CAPITAL_GREEK: &str = r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega";

/// A combining mark, and its command in text and in mathematics.
const ACCENTS: [(char, &str, &str); 10] = [
    ('\u{300}', r"\`", r"\grave"),
    ('\u{301}', r"\'", r"\acute"),
    ('\u{302}', r"\^", r"\hat"),
    ('\u{303}', r"\~", r"\tilde"),
    ('\u{304}', r"\=", r"\bar"),
    ('\u{306}', r"\u", r"\breve"),
    ('\u{307}', r"\.", r"\dot"),
    ('\u{308}', "\\\"", r"\ddot"),
    ('\u{30c}', r"\v", r"\check"),
    ('\u{342}', r"\~", r"\tilde"),
];

/// The width of a character that is spelt as its code point.
const SPELT: usize = 600;

/// Escapes text. A character that the standard fonts lack is spelt as its code point.
pub(in crate::report) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for (base, marks) in clusters(text) {
        // TeX would join two hyphens into a dash, and two apostrophes into a quotation mark.
        if matches!(base, '-' | '\'') && escaped.ends_with(base) {
            escaped += "{}";
        }
        escaped += &cluster(base, &marks);
    }
    escaped
}

/// As [`escape`], for a paragraph: a word that is wider than `room` may break anywhere.
pub(super) fn escape_breakable(text: &str, room: usize) -> String {
    let word = |word: &str| {
        if width(word) <= room {
            return escape(word);
        }
        let letters = clusters(word).into_iter().map(|(base, marks)| cluster(base, &marks));
        letters.collect::<Vec<_>>().join(r"\allowbreak{}")
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// An upper bound in hundredths of an em, after Computer Modern, which is wider than Times.
pub(super) fn width(text: &str) -> usize {
    let of = |c: char| match c {
        'i' | 'l' | '.' | ',' | '\'' | '[' | ']' | '|' | ':' | ';' | '!' => 28,
        ' ' | '-' | 'f' | 'j' => 34,
        'r' | 's' | 't' | 'I' | '(' | ')' => 40,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '_' | '/' => 50,
        'm' | '%' => 84,
        'w' => 73,
        'a'..='z' | 'S' | 'J' => 56,
        'M' | 'W' | '—' | 'Æ' | 'Œ' | '…' | '→' => 118,
        _ if c.is_ascii() => 78,
        _ if greek(c).is_some() || symbol(c).is_some() => 92,
        _ => SPELT,
    };
    let of_cluster = |(base, marks): (char, Vec<char>)| {
        let of_mark = |(index, &mark): (usize, &char)| match mark {
            // A breathing or a subscript stands beside its letter, and so may a second accent.
            '\u{313}' | '\u{314}' | '\u{345}' => 40,
            _ if accent(base, mark).is_none() => SPELT,
            _ if index > 0 => 50,
            _ => 0,
        };
        of(base) + marks.iter().enumerate().map(of_mark).sum::<usize>()
    };
    clusters(text).into_iter().map(of_cluster).sum()
}

/// The command that puts a mark on a letter.
fn accent(base: char, mark: char) -> Option<&'static str> {
    let &(_, text, maths) = ACCENTS.iter().find(|accent| accent.0 == mark)?;
    greek(base).map(|_| maths).or(base.is_ascii_alphabetic().then_some(text))
}

/// Each character with the marks on it.
fn clusters(text: &str) -> Vec<(char, Vec<char>)> {
    let mut clusters = Vec::<(char, Vec<char>)>::new();
    for c in printable(text).nfd() {
        match clusters.last_mut() {
            Some((_, marks)) if is_combining_mark(c) => marks.push(c),
            _ => clusters.push((c, Vec::new())),
        }
    }
    clusters
}

fn cluster(base: char, marks: &[char]) -> String {
    let greek = greek(base);
    let mut letter = match (greek, symbol(base)) {
        (Some(name), _) if base.is_uppercase() => format!(r"\mathrm{{{name}}}"),
        (Some(name), _) | (_, Some(name)) => name.to_owned(),
        _ if base == 'i' && !marks.is_empty() => r"\i".to_owned(),
        _ if base.is_ascii() => base.to_string(),
        _ => code_point(base),
    };
    let mut before = String::new();
    let mut after = String::new();
    for &mark in marks {
        match (mark, accent(base, mark)) {
            (_, Some(command)) => letter = format!("{command}{{{letter}}}"),
            ('\u{313}', _) => before += "{'}",
            ('\u{314}', _) => before += "{`}",
            ('\u{345}', _) => after += r"${}_\iota$",
            _ => after += &code_point(mark),
        }
    }
    match greek {
        Some(_) => format!("{before}${letter}${after}"),
        None if marks.is_empty() => letter,
        None => format!("{before}{{{letter}}}{after}"),
    }
}

fn code_point(c: char) -> String {
    format!("{{[}}U+{:04X}]", u32::from(c))
}

fn greek(c: char) -> Option<&'static str> {
    let (names, first) = match c {
        'α'..='ω' => (SMALL_GREEK, 'α'),
        'Α'..='Ω' => (CAPITAL_GREEK, 'Α'),
        _ => return None,
    };
    names.split(' ').nth(c as usize - first as usize)
}

fn symbol(c: char) -> Option<&'static str> {
    Some(match c {
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '"' => r"\texttt{\char34}",
        '`' => r"\`{}",
        '&' => r"\&",
        '%' => r"\%",
        '$' => r"\$",
        '#' => r"\#",
        '_' => r"\_",
        '{' => r"\{",
        '}' => r"\}",
        // At the start of a row, the command before it would take these as its own.
        '[' => "{[}",
        '*' => "{*}",
        '≤' => r"$\leq$",
        '≥' => r"$\geq$",
        '±' => r"$\pm$",
        '×' => r"$\times$",
        '→' => r"$\rightarrow$",
        '†' => r"$\dagger$",
        '−' => "$-$",
        '–' => "{--}",
        '—' => "{---}",
        '‘' => "{`}",
        '’' => "{'}",
        '“' => "{``}",
        '”' => "{''}",
        '…' => r"\dots{}",
        '\u{a0}' => "~",
        'æ' => r"\ae{}",
        'Æ' => r"\AE{}",
        'œ' => r"\oe{}",
        'Œ' => r"\OE{}",
        'ß' => r"\ss{}",
        'ø' => r"\o{}",
        'ł' => r"\l{}",
        _ => return None,
    })
}
