//! Judges a scenario's checks.
#![allow(unused_variables)]
mod types;
use crate::{Results, RunError, Watch};
use houserule_rules::Scenario;
pub use types::*;

/// One verdict for each check, from the results as they are.
pub fn judge(results: &Results) -> Vec<Verdict> {
    todo!()
}

/// Like [`judge`], but samples more in the cells of undecided checks, up to a cap.
pub fn settle(
    scenario: &Scenario,
    results: &Results,
    watch: &Watch<'_>,
) -> Result<Vec<Verdict>, RunError> {
    todo!()
}
