//! The pattern by which teams name their files, such as `parsing_{text}_{team}_{run}.conllu`.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Modality;

/// No file system allows a longer name, but an archive does. The limit keeps matching quick.
const MAX_NAME_BYTES: usize = 255;

/// A part of a file's name that varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameField {
    /// Which labels the file is sent for, such as `lemma`.
    Task,
    /// The split's name.
    Split,
    /// The text's name.
    Text,
    /// The team's name.
    Team,
    /// The number of the team's run.
    Run,
    /// `closed` or `open`.
    Modality,
}

impl NameField {
    const ALL: [Self; 6] =
        [Self::Task, Self::Split, Self::Text, Self::Team, Self::Run, Self::Modality];

    /// How a pattern writes it.
    fn placeholder(self) -> &'static str {
        match self {
            Self::Task => "{task}",
            Self::Split => "{split}",
            Self::Text => "{text}",
            Self::Team => "{team}",
            Self::Run => "{run}",
            Self::Modality => "{modality}",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Literal(String),
    Field(NameField),
}

/// A file name with placeholders. It has `{team}`, and some text between any two placeholders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct FileNamePattern(Vec<Piece>);

/// The value of each of a pattern's fields in one file name.
pub type NameFields<'a> = BTreeMap<NameField, &'a str>;

impl FileNamePattern {
    /// Whether the pattern has this field.
    pub fn has(&self, field: NameField) -> bool {
        self.0.contains(&Piece::Field(field))
    }

    /// The file name in which `value` gives each field.
    pub fn fill(&self, value: impl Fn(NameField) -> String) -> String {
        let spell = |piece: &Piece| match piece {
            Piece::Literal(text) => text.clone(),
            Piece::Field(field) => value(*field),
        };
        self.0.iter().map(spell).collect()
    }

    /// The fields of a file name, if it follows the pattern. Letter case does not matter.
    ///
    /// A field that is listed in `allowed` must have one of the values there. Otherwise only the
    /// names of texts and teams can hold a separator, and the team gets as little as possible.
    pub fn read<'a>(
        &self,
        name: &'a str,
        allowed: &BTreeMap<NameField, Vec<&str>>,
    ) -> Option<NameFields<'a>> {
        if name.len() > MAX_NAME_BYTES {
            return None;
        }
        read_pieces(&self.0, name, allowed)
    }
}

/// Matches the first piece in each way that it can, until the remaining pieces match too.
fn read_pieces<'a>(
    pieces: &[Piece],
    name: &'a str,
    allowed: &BTreeMap<NameField, Vec<&str>>,
) -> Option<NameFields<'a>> {
    let (field, later_pieces) = match pieces.split_first() {
        None => return name.is_empty().then(NameFields::new),
        Some((Piece::Literal(text), later_pieces)) => {
            let rest = starts_with(name, text).then(|| &name[text.len()..])?;
            return read_pieces(later_pieces, rest, allowed);
        }
        Some((Piece::Field(field), later_pieces)) => (*field, later_pieces),
    };
    let mut ends = match later_pieces.first() {
        Some(Piece::Literal(separator)) => {
            let boundaries = name.char_indices().skip(1).map(|(at, _)| at);
            boundaries.filter(|&at| starts_with(&name[at..], separator)).collect()
        }
        _ if name.is_empty() => Vec::new(),
        _ => vec![name.len()],
    };
    let is_one_of = |values: &[&str], end: usize| {
        values.iter().any(|value| value.eq_ignore_ascii_case(&name[..end]))
    };
    match (field, allowed.get(&field)) {
        (_, Some(values)) => {
            ends.retain(|&end| is_one_of(values, end));
            ends.reverse();
        }
        (NameField::Team, None) => {}
        (NameField::Text, None) => ends.reverse(),
        (NameField::Task | NameField::Split, None) => ends.truncate(1),
        (NameField::Run, None) => ends.retain(|&end| run_number(&name[..end]).is_some()),
        (NameField::Modality, None) => ends.retain(|&end| modality(&name[..end]).is_some()),
    }
    ends.into_iter().find_map(|end| {
        let mut fields = read_pieces(later_pieces, &name[end..], allowed)?;
        fields.insert(field, &name[..end]);
        Some(fields)
    })
}

fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|opening| opening.eq_ignore_ascii_case(start))
}

/// The value of the field `{run}`.
pub(crate) fn run_number(field: &str) -> Option<u32> {
    field.parse().ok().filter(|_| !field.starts_with('+'))
}

/// The value of the field `{modality}`.
pub(crate) fn modality(field: &str) -> Option<Modality> {
    Modality::ALL.into_iter().find(|modality| modality.to_string().eq_ignore_ascii_case(field))
}

impl TryFrom<String> for FileNamePattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        if pattern.contains(['/', '\\']) {
            return Err("the pattern is that of a file's own name; leave out the folders".into());
        }
        let mut pieces = Vec::new();
        let mut rest = pattern.as_str();
        while !rest.is_empty() {
            let literal_end = rest.find(['{', '}']).unwrap_or(rest.len());
            if literal_end > 0 {
                pieces.push(Piece::Literal(rest[..literal_end].to_owned()));
                rest = &rest[literal_end..];
                continue;
            }
            let is_next = |field: &NameField| rest.starts_with(field.placeholder());
            let Some(field) = NameField::ALL.into_iter().find(is_next) else {
                let known = NameField::ALL.map(NameField::placeholder).join(", ");
                return Err(format!("{rest:?} starts with no placeholder; they are: {known}"));
            };
            let placeholder = field.placeholder();
            if pieces.contains(&Piece::Field(field)) {
                return Err(format!("the pattern has {placeholder} twice; leave one out"));
            }
            if matches!(pieces.last(), Some(Piece::Field(_))) {
                return Err(format!("put a separator, such as `_`, before {placeholder}"));
            }
            pieces.push(Piece::Field(field));
            rest = &rest[placeholder.len()..];
        }
        let pattern = Self(pieces);
        if !pattern.has(NameField::Team) {
            return Err("the pattern needs {team}, which tells whose file it is".into());
        }
        Ok(pattern)
    }
}

impl From<FileNamePattern> for String {
    fn from(pattern: FileNamePattern) -> Self {
        pattern.to_string()
    }
}

impl fmt::Display for FileNamePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.fill(|field| field.placeholder().to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const OF_2020: &str = "{task}_{split}_{text}_{team}_{run}_{modality}.conllu";

    fn pattern(text: &str) -> FileNamePattern {
        text.to_owned().try_into().unwrap()
    }

    #[test]
    fn a_known_text_lets_the_team_have_a_separator() {
        let name = "POS_cross-genre_Tacitus_Agricola_my_team_02_Open.CoNLLU";
        let team = |allowed| pattern(OF_2020).read(name, &allowed).unwrap()[&NameField::Team];
        assert_eq!(team(BTreeMap::new()), "team");
        let texts = vec!["Tacitus", "Tacitus_Agricola"];
        assert_eq!(team(BTreeMap::from([(NameField::Text, texts)])), "my_team");
    }

    #[test]
    fn a_name_that_lacks_a_field_is_not_read() {
        for name in [
            "pos_classical_Tacitus_Agricola_team_closed.conllu",
            "pos_classical_Tacitus_Agricola_team_1.conllu",
            "pos_classical_Tacitus_team_+1_open.conllu",
            "pos_classical_Tacitus_team_1_open.conllu.txt",
            "pos_classical_team_1_open.conllu",
            &"_".repeat(MAX_NAME_BYTES),
            "",
        ] {
            assert_eq!(pattern(OF_2020).read(name, &BTreeMap::new()), None, "{name}");
        }
    }

    #[test]
    fn a_pattern_that_cannot_be_read_back_is_refused() {
        for (text, cause) in [
            ("{run}.conllu", "needs {team}"),
            ("{team}{run}", "separator"),
            ("{team}_{team}", "twice"),
            ("{team}_{doc}", "no placeholder"),
            ("{team}/{run}", "folders"),
        ] {
            assert!(FileNamePattern::try_from(text.to_owned()).unwrap_err().contains(cause));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_filled_name_is_read_back(text in "[a-zé_1]{1,12}", team in "[a-zé<=. 1-]{1,12}", run: u32) {
            let run = run.to_string();
            let values = ["pos", "cross-time", &text, &team, &run, "open"];
            let fields = NameFields::from_iter(NameField::ALL.into_iter().zip(values));
            let name = pattern(OF_2020).fill(|field| fields[&field].to_owned());
            prop_assert_eq!(pattern(OF_2020).read(&name, &BTreeMap::new()), Some(fields));
        }
    }
}
