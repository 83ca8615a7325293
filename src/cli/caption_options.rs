//! The flags that name a table in a paper, which several commands share.

use clap::Args;

use super::Result;
use crate::report::{OutputFormat, Table, label_of_title};

#[derive(Debug, Args)]
pub struct CaptionOptions {
    /// The table's title, which in LaTeX starts its caption
    #[arg(long, value_name = "TEXT")]
    caption: Option<String>,

    /// The LaTeX label, such as tab:results [default: made from --caption, or else from the table's title, rows and columns]
    #[arg(long, value_name = "NAME", value_parser = label)]
    label: Option<String>,
}

/// LaTeX reads a label back from its auxiliary file, so most other characters would break the document.
fn label(text: &str) -> std::result::Result<String, &'static str> {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || ":-_./+".contains(c);
    (!text.is_empty() && text.chars().all(is_safe))
        .then(|| text.to_owned())
        .ok_or("expected ASCII letters, digits and :-_./+")
}

impl CaptionOptions {
    /// Fails if the format has no place for a flag. Call it before the tables are computed.
    pub fn check(&self, format: OutputFormat) -> Result {
        if self.caption.is_some() && format == OutputFormat::Csv {
            return Err("CSV has no title; leave out --caption, or choose another --format".into());
        }
        if self.label.is_some() && format != OutputFormat::Latex {
            return Err("only LaTeX has labels; leave out --label, or give `--format latex`".into());
        }
        Ok(())
    }

    /// The tables with the caption and the label. Several tables may share a label, since LaTeX
    /// output numbers its later uses, but not a caption.
    pub fn apply(&self, mut tables: Vec<Table>) -> Result<Vec<Table>> {
        if self.caption.is_some() && tables.len() > 1 {
            let count = tables.len();
            return Err(
                format!("--caption names one table, and this command prints {count}").into()
            );
        }
        for table in &mut tables {
            table.label = self.label.clone().or(self.caption.as_deref().map(label_of_title));
            if let Some(caption) = &self.caption {
                table.title = caption.clone();
            }
        }
        Ok(tables)
    }
}
