use clap::Args;
use evalatin::analysis::claims::{self, Evidence};
use evalatin::report::{self, OutputFormat, render};

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Claims {
    /// How to write the table
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
}

impl Claims {
    pub fn run(self, context: &Context) -> Result {
        let (claims, dataset) = (claims::Claims::of(&context.manifest)?, context.dataset()?);
        if claims.claims.is_empty() {
            context.note("the manifest names no claims");
        }
        let (test, stored) = context.outputs(&dataset, &[])?;
        context.print(&render(
            &[report::claims(
                &claims,
                &Evidence::gather(&test, &stored)?.with_sweeps(&context.store),
            )],
            self.format,
        ))
    }
}
