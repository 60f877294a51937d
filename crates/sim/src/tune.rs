//! The values of some swept parameters that best reach a goal.

use houserule_rules::Diagnostic;
use houserule_rules::query::{Claim, Written};

use crate::{Estimate, Results, Site};

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Maximize(Written),
    Minimize(Written),
    /// An `==`, whose sides are to be as near as they can.
    Target(Claim),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tuned {
    /// Positions in the outline's sweeps: those that were varied, and the rest, which are the axes
    /// of a pivot table. With `overall` there are no others.
    pub varied: Vec<usize>,
    pub others: Vec<usize>,
    /// What a score is: `hit`, or `house.hit - written.hit`.
    pub score_text: String,
    /// Whether to show scores as percentages.
    pub is_chance: bool,
    /// By variant, then by the other sweeps, then by index; with `overall`, one for each variant.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Its point gives the values of the other sweeps.
    pub site: Site,
    /// Best first, the earlier winning a tie. Those without a score are left out, so it may be empty.
    pub candidates: Vec<Candidate>,
    /// How many of the runners-up cannot be told apart from the winner.
    pub rivals: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Gives the values of the varied sweeps.
    pub point: usize,
    /// The quantity, or a target's left side less its right. With `overall`, its mean over the
    /// points, and for a target the mean size of the gap.
    pub score: Estimate,
    /// Whether it cannot be told apart from the winner; false for the winner.
    pub is_rival: bool,
}

/// Chooses among the values of the sweeps named in `varied`.
pub fn tune(
    results: &Results,
    varied: &[String],
    goal: &Goal,
    overall: bool,
) -> Result<Tuned, Diagnostic> {
    let _ = (results, varied, goal, overall);
    todo!()
}
