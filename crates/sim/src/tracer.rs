//! Plays trials by walking the checked tree, rolling every die by itself.

use houserule_rules::query::Claim;
use houserule_rules::table::Event;
use houserule_rules::{Cell, Diagnostic, Failure, Scenario, Span};

use crate::counts::Counts;
use crate::{Cancel, RunError};

/// Which trial to tell.
#[derive(Clone, Copy, Debug)]
pub enum Wanted<'a> {
    First,
    /// The first whose measures meet a condition, or that fails.
    Until(&'a Claim),
    /// The first that fails.
    Failure,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// How many trials were played to find it, itself included.
    pub tries: u64,
    pub steps: Vec<Step>,
    /// How many steps of a very long trial are left out, after those kept. Measures are all kept.
    pub omitted: u64,
    /// Why the trial failed, if it did.
    pub failure: Option<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Event(Event, Span),
    /// `name` is as in `left[3]`, and `value` as it would be written in a rule.
    Measure {
        name: String,
        value: String,
    },
}

/// Tells one trial of a cell. It is refused if no wanted trial turns up within a cap.
pub fn trace(
    scenario: &Scenario,
    cell: Cell,
    seed: u64,
    wanted: Wanted<'_>,
    cancel: &Cancel,
) -> Result<Trace, RunError> {
    let _ = (scenario, cell, seed, wanted, cancel);
    todo!()
}

/// Tallies many trials, sharing neither lowering nor tables with the sampler and the solver.
pub fn trace_counts(
    scenario: &Scenario,
    cell: Cell,
    seed: u64,
    trials: u64,
) -> Result<Counts, Failure> {
    let _ = (scenario, cell, seed, trials);
    todo!()
}
