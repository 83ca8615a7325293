use crate::analysis::TestSet;
use crate::analysis::claims::{self, Evidence};
use crate::report::{self, OutputFormat};
use clap::Args;

use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Claims {
    /// Print only the summary, with one line for each part of each paper
    #[arg(long, visible_alias = "brief")]
    summary: bool,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,
}

impl Claims {
    pub fn run(self, context: &Context) -> Result {
        let claims = claims::Claims::of(&context.manifest)?;
        if claims.claims.is_empty() {
            context.note("the manifest names no claims");
        }
        let dataset = context.dataset()?;
        let test = TestSet::load(&dataset)?;
        let assessment = claims.assess(&Evidence::gather(&test, &context.store)?)?;
        let tables = match self.format {
            _ if self.summary => vec![report::verdicts(&assessment)],
            // A program finds every claim in the first table.
            OutputFormat::Csv => vec![report::claims(&assessment)],
            OutputFormat::Json => vec![report::claims(&assessment), report::verdicts(&assessment)],
            _ => report::claims_by_paper(&assessment),
        };
        context.print_tables(&tables, self.format)
    }
}
