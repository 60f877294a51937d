//! Results kept by name, to be stored and compared.
#![allow(unused_variables)]
mod types;
use crate::Results;
use houserule_rules::Diagnostic;
pub use types::*;

/// The odds of a run, a baseline or a report.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {}

impl Snapshot {
    pub fn of(results: &Results) -> Self {
        todo!()
    }
    /// Of a report read back. Where a row is there by both methods, the exact one counts.
    pub fn from_rows(rows: impl IntoIterator<Item = StoredRow>) -> Self {
        todo!()
    }
    /// Reads a baseline; `file` names it in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        todo!()
    }
    /// As a baseline.
    pub fn to_text(&self) -> String {
        todo!()
    }
    pub fn row_count(&self) -> usize {
        todo!()
    }
}

/// Sampled rows are tested together at a false-alarm rate of 1e-4.
pub fn diff(old: &Snapshot, new: &Snapshot) -> Changes {
    todo!()
}

/// Unchanged odds leave the file as it is.
pub fn bless(old: Option<&Snapshot>, new: &Snapshot) -> Blessing {
    todo!()
}
