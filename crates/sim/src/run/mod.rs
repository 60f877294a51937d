//! Runs every cell of a scenario.
#![allow(unused_variables)]
mod options;
use crate::Results;
use houserule_rules::Scenario;
pub use options::*;

/// Runs on the current rayon pool, whose threads need `limits::STACK_BYTES` of stack. The results
/// do not depend on the number of threads.
pub fn run(scenario: &Scenario, options: &Options, watch: &Watch<'_>) -> Result<Results, RunError> {
    todo!()
}

/// Like [`run`], with the same results, also handing every sampled trial to `sink` in order.
pub fn run_raw(
    scenario: &Scenario,
    options: &Options,
    watch: &Watch<'_>,
    sink: &mut RawSink<'_>,
) -> Result<Results, RunError> {
    todo!()
}
