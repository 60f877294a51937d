//! Which rules and parameters a scenario really uses: those in branches that its parameters have
//! not ruled out.

use std::collections::BTreeSet;

use crate::lower::bodies_lowered;
use crate::scenario::Scenario;
use crate::tree::BodyId;

/// A larger sweep takes this long to lower again, and so counts all that its trial could reach.
const MAX_CELLS: usize = 1_000;

pub(crate) fn bodies_used(scenario: &Scenario) -> BTreeSet<BodyId> {
    let reachable = || scenario.variants.iter().flat_map(|played| played.reach.bodies()).collect();
    if scenario.outline.cells().nth(MAX_CELLS).is_some() {
        return reachable();
    }
    let mut used = BTreeSet::new();
    for cell in scenario.outline.cells() {
        let played = &scenario.variants[cell.variant];
        match bodies_lowered(
            &scenario.tree,
            (&played.variant, &played.reach),
            scenario.interpreter(cell),
            scenario.trial,
        ) {
            Some(bodies) => used.extend(bodies),
            None => return reachable(),
        }
    }
    used
}
