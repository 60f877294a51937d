//! What is certain about a roll before it is made.

use crate::roll::{Comparison, Faces, Keep, Roll};

/// Stands for "without end" in sums. It dwarfs every finite bound, yet leaves room to multiply.
const ENDLESS: i64 = 1 << 40;

impl Faces {
    /// The part of `low..=high` that matches, which may be empty.
    fn within(self, (low, high): (i64, i64)) -> (i64, i64) {
        let face = i64::from(self.face);
        match self.comparison {
            Comparison::Exactly => (low.max(face), high.min(face)),
            Comparison::AtLeast => (low.max(face), high),
            Comparison::AtMost => (low, high.min(face)),
        }
    }
}

impl Roll {
    /// No total lies outside these. `i64::MIN` and `i64::MAX` stand for no bound.
    pub fn total_bounds(&self) -> (i64, i64) {
        let (fewest, mut most) = (self.kept_of(self.count.into()), self.most_kept());
        let adds_up = self.keep.is_none() && self.successes.is_none();
        let (mut low, mut high) = self.first_faces();
        if let Some(exploding) = self.live_explosion() {
            let (bottom, top) = self.faces();
            if adds_up || !self.adds_dice() {
                most = fewest;
                let (least, greatest) = exploding.within((bottom.into(), top.into()));
                low = if least < 0 { -ENDLESS } else { low.min(bottom.into()) };
                high = if greatest > 0 { ENDLESS } else { top.into() };
            } else {
                (low, high) = (bottom.into(), top.into());
            }
        }
        if let Some(successes) = self.successes {
            let (least, greatest) = successes.within((low, high));
            (low, high) = (((least, greatest) == (low, high)).into(), (least <= greatest).into());
        }
        let (low, high) = ((low * fewest).min(low * most), (high * fewest).max(high * most));
        (
            if low <= -ENDLESS { i64::MIN } else { low },
            if high >= ENDLESS { i64::MAX } else { high },
        )
    }

    /// How many dice are kept, or `None` if `!` makes that vary.
    pub fn kept_count(&self) -> Option<usize> {
        let kept = self.kept_of(self.count.into());
        (kept == self.most_kept()).then_some(kept as usize)
    }

    /// How many of `dice` dice are kept.
    pub(crate) fn kept_of(&self, dice: i64) -> i64 {
        match self.keep {
            None => dice,
            Some((Keep::Highest | Keep::Lowest, number)) => dice.min(number.into()),
            Some((Keep::DropHighest | Keep::DropLowest, number)) => {
                (dice - i64::from(number)).max(0)
            }
        }
    }

    /// The faces that explode, if some die can show one.
    pub(crate) fn live_explosion(&self) -> Option<Faces> {
        let faces = self.exploding_faces().filter(|_| self.count > 0)?;
        let (low, high) = faces.within(self.first_faces());
        let rerolled = |face| self.reroll.is_some_and(|it| !it.once && it.faces.matches(face));
        (low < high || low == high && !rerolled(low as i32)).then_some(faces)
    }

    /// Whether the roll can end with more dice than it started with.
    pub(crate) fn adds_dice(&self) -> bool {
        self.explode.is_some_and(|explode| !explode.compound) && self.live_explosion().is_some()
    }

    fn most_kept(&self) -> i64 {
        self.kept_of(if self.adds_dice() { 2 * ENDLESS } else { self.count.into() })
    }

    /// The lowest and the highest face that a die can show once its rerolls are done.
    fn first_faces(&self) -> (i64, i64) {
        let (low, high) = self.faces();
        let all = (i64::from(low), i64::from(high));
        match self.reroll.filter(|reroll| !reroll.once).map(|reroll| reroll.faces.within(all)) {
            Some((from, to)) if from <= to && from == all.0 => (to + 1, all.1),
            Some((from, to)) if from <= to && to == all.1 => (all.0, from - 1),
            _ => all,
        }
    }
}
