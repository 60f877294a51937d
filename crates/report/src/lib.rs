//! Parquet tables, PNG charts and pages from the results of houserule.
//!
//! This crate is a part of `houserule`, whose own library is the stable API.

mod chart;
mod draw;
mod folder;
pub mod number;
mod page;
mod table;

use houserule_rules::outline::Assumption;
use houserule_rules::{Diagnostic, SourceFile};
use houserule_sim::{Cancel, Results, Verdict};

pub use chart::{Picture, charts, check_charts, odds_chart, tune_chart};
pub use folder::{Draft, Published, check_writable, write_file};
pub use page::write_index;
pub use table::{Field, Sheet, Table, TextFormat, TrialsWriter, read_report};

/// Of the tables and the manifest.
const FORMAT_VERSION: u32 = 1;

/// All that a report tells.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    pub results: &'a Results,
    pub verdicts: &'a [Verdict],
    /// The scenario's own file first.
    pub sources: &'a [SourceFile],
    pub assumptions: &'a [Assumption],
    /// What to type to get the same numbers.
    pub command: &'a str,
}

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("interrupted")]
    Cancelled,
    #[error("{0}")]
    Failed(#[from] Diagnostic),
}

impl ReportError {
    fn poll(cancel: &Cancel) -> Result<(), Self> {
        if cancel.is_cancelled() { Err(Self::Cancelled) } else { Ok(()) }
    }
}
