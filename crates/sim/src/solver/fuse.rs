//! Joins a draw to the sum or the comparison that is its only reader, so that the states need not
//! fan out by every outcome first.

use houserule_rules::program::{Binary, Op, Operand, Register};
use rustc_hash::FxHashMap;

use super::plan::{Action, Draw, Link, Step, with};
use super::planner::Planner;

/// The most draws of an expression that is solved apart, which keeps such expressions from nesting
/// deeply.
const MOST_DRAWS: usize = 8;

/// Steps with chance in them whose results are each read once, by the next: an expression.
struct Tree {
    /// Positions in the block; the last gives the expression's value.
    steps: Vec<usize>,
    draws: usize,
    /// How many barriers the block had passed at the first of its steps that can fail.
    pinned: Option<usize>,
}

impl Planner<'_, '_> {
    pub fn fused(&mut self, steps: Vec<Step>) -> Vec<Step> {
        let mut done: Vec<Option<Step>> = Vec::new();
        let mut trees = FxHashMap::<Register, Tree>::default();
        let mut barriers = 0;
        for mut step in steps {
            let mut branches: Vec<_> =
                step.inputs.iter().filter_map(|input| trees.remove_entry(input)).collect();
            branches.retain(|(_, tree)| tree.pinned.is_none_or(|pinned| pinned == barriers));
            let mut draws = usize::from(step.effects.forks);
            draws += branches.iter().map(|(_, tree)| tree.draws).sum::<usize>();
            barriers += usize::from(step.effects.is_barrier());

            // The side with fewer draws joins, and the other is known by then.
            branches.sort_by_key(|(_, tree)| {
                (std::cmp::Reverse(tree.draws), tree.steps.last().copied())
            });
            if let Some((drawn, tree)) = branches.last()
                && let Some(link) = link(&step, *drawn)
                && let Some(draw) = self.take_as_draw(tree, *drawn, &mut done)
            {
                step = linked(draw, link, step.results);
                branches.pop();
            }

            let is_closed = !step.effects.measures && step.effects.exits.is_empty();
            if let [result] = step.results[..]
                && draws > 0
                && is_closed
                && self.reads[result.0 as usize] == 1
            {
                let pinned = (!step.effects.is_harmless()).then_some(barriers);
                let mut tree = Tree { steps: vec![], draws, pinned };
                for (_, branch) in branches.into_iter().filter(|_| draws <= MOST_DRAWS) {
                    tree.steps.extend(branch.steps);
                    tree.pinned = tree.pinned.into_iter().chain(branch.pinned).min();
                }
                tree.steps.push(done.len());
                trees.insert(result, tree);
            }
            done.push(Some(step));
        }
        done.into_iter().flatten().collect()
    }

    /// Takes an expression out of its block as one draw that can be linked further.
    fn take_as_draw(
        &mut self,
        tree: &Tree,
        value: Register,
        done: &mut [Option<Step>],
    ) -> Option<Step> {
        let root = done[*tree.steps.last()?].as_ref()?;
        let is_open = |draw: &Draw| draw.links.last().is_none_or(|link| !link.compares());
        if tree.steps.len() == 1 && matches!(&root.action, Action::Draw(draw) if is_open(draw)) {
            return done[tree.steps[0]].take();
        }
        if tree.draws > MOST_DRAWS {
            return None;
        }
        let (span, mut positions) = (root.span, tree.steps.clone());
        positions.sort_unstable();
        let steps = positions.into_iter().filter_map(|position| done[position].take()).collect();
        Some(self.call(steps, vec![value], span))
    }
}

impl Link {
    pub fn compares(&self) -> bool {
        matches!(self.op, Binary::Equal | Binary::NotEqual | Binary::Less | Binary::LessOrEqual)
    }
}

fn link(step: &Step, drawn: Register) -> Option<Link> {
    let Action::Plain(Op::Binary { op, left, right, checked, .. }) = step.action else {
        return None;
    };
    let other_is_left = right == Operand::Register(drawn);
    let other = if other_is_left { left } else { right };
    let link = Link { op, other, other_is_left, checked, span: step.span };
    (link.compares() || matches!(op, Binary::Add | Binary::Subtract)).then_some(link)
}

fn linked(mut step: Step, link: Link, results: Vec<Register>) -> Step {
    if let Action::Draw(draw) = &mut step.action {
        draw.links.push(link);
    }
    step.inputs = with(&step.inputs, link.other.register());
    step.effects.fails |= link.checked;
    Step { results, ..step }
}
