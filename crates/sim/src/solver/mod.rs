//! The exact solver.
#![allow(unused_variables)]

use houserule_rules::program::Program;
use houserule_rules::{Failure, Span};

use crate::Cancel;

/// How much work and memory one cell may take, counted in work rather than time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For `auto`, which gives up quickly.
    Quick,
    /// For `exact`.
    Full,
}

/// The distributions of rolls, shared by all the cells and threads of a run. What it holds never
/// changes a result, nor whether a cell fits its budget.
#[derive(Default)]
pub struct Cache {}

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

pub fn solve(
    program: &Program,
    effort: Effort,
    cache: &Cache,
    cancel: &Cancel,
) -> Result<Solution, Unsolved> {
    todo!()
}
