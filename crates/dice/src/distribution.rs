//! The exact distribution of a roll's total.

use crate::keep::{self, Pool};
use crate::lists::DiceLists;
use crate::roll::{Faces, Keep, Roll};
use crate::weights::{Budget, Weights};

/// About the most weight that a roll leaves in the tail of its explosions.
const TAIL: f64 = 1e-17;

/// The chance of each total of a roll.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    /// The total that the first weight belongs to.
    pub first: i32,
    /// The chances of consecutive totals. An impossible one has exactly 0.
    pub weights: Vec<f64>,
    /// The chance of the long explosions that were not followed.
    pub unresolved: f64,
}

impl Roll {
    /// The distribution of the total, or of the count of successes. It is `None` if that spans
    /// millions of outcomes or takes more than `budget` steps, each about one multiplication.
    pub fn distribution(&self, mut budget: u64) -> Option<Distribution> {
        self.distribution_spending(&mut budget)
    }

    /// [`Roll::distribution`], which takes the steps that it used from `budget` if it succeeds.
    pub fn distribution_spending(&self, budget: &mut u64) -> Option<Distribution> {
        let mut working = Working { roll: self, budget: Budget(*budget), unresolved: 0.0 };
        let mut total = working.total()?;
        working.cut_tails(&mut total, TAIL);
        *budget = working.budget.0;
        Some(Distribution {
            first: total.first,
            weights: total.values,
            unresolved: working.unresolved,
        })
    }

    /// The distribution of the kept dice at the positions that are `read`, counting from the
    /// highest die and padding with 0. It spends `budget` as [`Roll::distribution_spending`] does.
    pub fn dice_lists(&self, read: &[bool], budget: &mut u64) -> Option<DiceLists> {
        let mut working = Working { roll: self, budget: Budget(*budget), unresolved: 0.0 };
        let (first, plain) = working.faces()?;
        let pool = working.pool(first, &plain)?;
        let floor = if self.live_explosion().is_some() { TAIL * 1e-5 } else { 0.0 };
        let mut lists = pool.lists(self, read, floor, &mut working.budget)?;
        lists.unresolved += working.unresolved;
        *budget = working.budget.0;
        Some(lists)
    }
}

struct Working<'a> {
    roll: &'a Roll,
    budget: Budget,
    unresolved: f64,
}

impl Working<'_> {
    fn total(&mut self) -> Option<Weights> {
        let roll = self.roll;
        if roll.kept_count() == Some(0) {
            return Some(Weights::single(0, 1.0));
        }
        let (first, plain) = self.faces()?;
        let keeps_all = match roll.keep {
            None | Some((Keep::DropHighest | Keep::DropLowest, 0)) => true,
            Some(_) => !roll.adds_dice() && roll.kept_count() == Some(roll.count as usize),
        };
        if !keeps_all {
            return self.pool(first, &plain)?.kept(roll, &mut self.budget);
        }
        let die = match roll.live_explosion() {
            Some(faces) if roll.adds_dice() => self.chain(&first, &plain, faces, roll.successes)?,
            Some(faces) => scores(self.chain(&first, &plain, faces, None)?, roll.successes),
            None => scores(first, roll.successes),
        };
        self.sum(&die)
    }

    /// The chances of a die's first face, and of the faces that its explosions roll.
    fn faces(&mut self) -> Option<(Weights, Weights)> {
        let (low, high) = self.roll.faces();
        let sides = (high - low + 1) as usize;
        self.budget.spend(4 * sides as u64)?;
        let plain = Weights { first: low, values: vec![1.0 / sides as f64; sides] };
        Some((self.after_rerolls(&plain), plain))
    }

    fn pool(&mut self, first: Weights, plain: &Weights) -> Option<Pool> {
        match self.roll.live_explosion() {
            None => Some(keep::alike(self.roll, first)),
            Some(faces) if self.roll.adds_dice() => {
                let (pool, tail) =
                    keep::exploded(self.roll, &first, plain, faces, TAIL, &mut self.budget)?;
                self.unresolved += tail;
                Some(pool)
            }
            Some(faces) => Some(keep::alike(self.roll, self.chain(&first, plain, faces, None)?)),
        }
    }

    fn after_rerolls(&self, plain: &Weights) -> Weights {
        let Some(reroll) = self.roll.reroll else { return plain.clone() };
        let (rerolled, standing) = plain.split(|face| reroll.faces.matches(face));
        let sides = plain.values.len() as f64;
        let mut faces = Weights::default();
        if reroll.once {
            faces.add(plain, 0, rerolled.outcomes().count() as f64 / sides);
            faces.add(&standing, 0, 1.0);
        } else {
            faces.add(&standing, 0, sides / standing.outcomes().count() as f64);
        }
        faces
    }

    /// One die with all its explosions: their sum, or how many are `successes`.
    fn chain(
        &mut self,
        first: &Weights,
        plain: &Weights,
        exploding: Faces,
        successes: Option<Faces>,
    ) -> Option<Weights> {
        let split = |faces: &Weights| {
            let (again, last) = faces.split(|face| exploding.matches(face));
            (scores(again, successes), scores(last, successes))
        };
        let ((mut pending, mut done), (again, last)) = (split(first), split(plain));
        let tail = TAIL / f64::from(self.roll.count);

        // Reaching the tail takes at least this many explosions.
        let depth = (30.0 * again.total() / last.total()).floor();
        let spread = again.values.len() as f64 - 1.0;
        let reach = f64::from(again.first.abs()) + spread;
        self.budget.foresee(depth * depth * spread, depth * reach)?;

        while pending.total() > tail {
            done.add(&pending.convolve(&last, &mut self.budget)?, 0, 1.0);
            pending = pending.convolve(&again, &mut self.budget)?;
            pending.trim(0.0, 0.0);
            self.budget.foresee(0.0, done.values.len() as f64)?;
        }
        self.unresolved += pending.total() * f64::from(self.roll.count);
        done.trim(0.0, 0.0);
        Some(done)
    }

    fn sum(&mut self, die: &Weights) -> Option<Weights> {
        let count = f64::from(self.roll.count);
        if self.roll.live_explosion().is_none() {
            let spread = die.values.len() as f64 - 1.0;
            let work = count * (count - 1.0) / 2.0 * spread * (die.passes() + 2) as f64;
            self.budget.foresee(work, count * spread)?;
        }
        let mut total = die.clone();
        for _ in 1..self.roll.count {
            total = total.convolve(die, &mut self.budget)?;
            self.cut_tails(&mut total, TAIL / count);
        }
        Some(total)
    }

    /// Only an end that has no bound is cut, so every outcome of a finite roll stays.
    fn cut_tails(&mut self, weights: &mut Weights, tail: f64) {
        let (low, high) = self.roll.total_bounds();
        let allowed = |endless: bool| if endless { tail } else { 0.0 };
        self.unresolved += weights.trim(allowed(low == i64::MIN), allowed(high == i64::MAX));
    }
}

/// What dice with these values add to the total.
fn scores(values: Weights, successes: Option<Faces>) -> Weights {
    let Some(successes) = successes else { return values };
    let (hits, misses) = values.split(|value| successes.matches(value));
    let mut scores = Weights { first: 0, values: vec![misses.total(), hits.total()] };
    scores.trim(0.0, 0.0);
    scores
}
