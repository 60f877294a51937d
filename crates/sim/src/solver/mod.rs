//! The exact solver, which runs a program on a table of weighted states.

mod budget;
mod fan;
mod flow;
mod fuse;
mod groups;
mod order;
mod outcomes;
mod plain;
mod plan;
mod planner;
mod probe;
mod sources;
mod states;
mod tally;

use houserule_rules::program::Program;
use houserule_rules::{Failure, Span};

use self::budget::Budget;
use self::flow::{Halt, Solver};
pub use self::outcomes::Cache;
use self::planner::Plan;
use crate::Cancel;

/// A cell that leaves more than this unfollowed is not solved.
const MOST_UNRESOLVED: f64 = 1e-9;

/// How much work and memory one cell may take, counted in work rather than time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For `auto`, which gives up quickly.
    Quick,
    /// For `exact`.
    Full,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// Each measure and index that can be reached, ascending.
    pub tallies: Vec<Weights>,
    /// The weight left unfollowed; at most 1e-9.
    pub unresolved: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub measure: usize,
    pub at: Option<i32>,
    /// Each outcome, ascending, with the chance that a trial records it.
    pub weights: Vec<(i32, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unsolved {
    /// The states, or the work, grew past the budget at this place.
    TooLarge(Span),
    /// More than 1e-9 was left unfollowed, most of it at this place.
    Unresolved(Span, f64),
    /// Some trial fails.
    Failed(Failure),
    Cancelled,
}

/// The chance of every outcome of every measure of one cell.
pub fn solve(
    program: &Program,
    effort: Effort,
    cache: &Cache,
    cancel: &Cancel,
) -> Result<Solution, Unsolved> {
    let mut budget = Budget::new(effort, cancel);
    let plan = Plan::new(program, &mut budget)?;
    let mut watches = Vec::new();
    loop {
        let mut solver = Solver::new(&plan, &watches, budget, cache);
        // A cell that `auto` gives up on is sampled anyway.
        solver.unprobed = (effort == Effort::Full).then_some(program);
        match solver.trial(&plan.body) {
            Ok(()) => return solver.solution(),
            Err(Halt::Unsolved(unsolved)) => return Err(unsolved),
            Err(Halt::MayRepeat(measure)) => {
                budget = solver.budget.afresh();
                tally::watch_closer(&mut watches, measure);
            }
            Err(Halt::Wide) => unreachable!("only a call limits its own width"),
        }
    }
}
