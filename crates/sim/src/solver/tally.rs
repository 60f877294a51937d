//! Adds up the measures, and makes sure that no trial measures a series twice at one index.

use houserule_rules::program::Operand;
use houserule_rules::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Weights;
use super::flow::{Halt, Solver, failure};
use super::states::{States, series_register};

const ENTRY_BYTES: usize = 64;

/// What each state remembers of a series. Remembering more keeps more states apart, so the solver
/// starts again with the next of these only when one cannot rule out a repeat.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Watch {
    /// Nothing: each index is reached by one table, once.
    #[default]
    Nothing,
    /// Its latest index.
    Rising,
    Falling,
    /// The set of its indexes.
    Everything,
}

pub fn watch_closer(watches: &mut Vec<Watch>, measure: usize) {
    watches.resize(watches.len().max(measure + 1), Watch::Nothing);
    watches[measure] = match watches[measure] {
        Watch::Nothing => Watch::Rising,
        Watch::Rising => Watch::Falling,
        Watch::Falling | Watch::Everything => Watch::Everything,
    };
}

impl Watch {
    fn at_first(self) -> Option<i32> {
        match self {
            Self::Nothing => None,
            Self::Rising => Some(i32::MIN),
            Self::Falling => Some(i32::MAX),
            Self::Everything => Some(0),
        }
    }
}

pub struct Tally {
    weights: FxHashMap<(usize, Option<i32>, i32), f64>,
    watches: Vec<Watch>,
    /// The indexes that each unwatched series has reached.
    reached: FxHashSet<(usize, i32)>,
}

impl Tally {
    pub fn new(watches: &[Watch]) -> Self {
        Self {
            weights: FxHashMap::default(),
            watches: watches.to_vec(),
            reached: FxHashSet::default(),
        }
    }

    pub fn first_state(&self) -> States {
        let mut states = States::new(vec![1.0], 0);
        for (measure, watch) in self.watches.iter().enumerate() {
            if let Some(value) = watch.at_first() {
                states.set(series_register(measure), vec![value]);
            }
        }
        states
    }

    pub fn into_weights(self) -> Vec<Weights> {
        let mut entries: Vec<_> =
            self.weights.into_iter().filter(|(_, weight)| *weight > 0.0).collect();
        entries.sort_unstable_by_key(|(key, _)| *key);
        let tallies = entries.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1)).map(|entries| {
            let (measure, at, _) = entries[0].0;
            Weights {
                measure,
                at,
                weights: entries.iter().map(|(key, weight)| (key.2, *weight)).collect(),
            }
        });
        tallies.collect()
    }
}

impl Solver<'_> {
    pub fn measure(
        &mut self,
        measure: usize,
        at: Option<&[i32]>,
        value: Operand,
        states: &States,
        span: Span,
    ) -> Result<(), Halt> {
        let values = states.values(value);
        let columns: Vec<_> = at.into_iter().chain([&*values]).collect();
        let groups = self.groups(&columns, states.len(), span)?;
        let before = self.tally.weights.len();
        self.budget.has_room(ENTRY_BYTES * groups.len(), span)?;
        for (row, weight) in groups.firsts.iter().zip(groups.add_up(&states.weights)) {
            let key = (measure, at.map(|at| at[*row as usize]), values[*row as usize]);
            *self.tally.weights.entry(key).or_default() += weight;
        }
        let new = self.tally.weights.len() - before;
        let each = if before > 100_000 { 80 } else { 15 };
        self.budget.spend((2 * states.len() + each * groups.len() + 120 * new) as u64, span)?;
        Ok(self.budget.hold(ENTRY_BYTES * new, span)?)
    }

    pub fn series(
        &mut self,
        measure: usize,
        at: Operand,
        value: Operand,
        states: &mut States,
        span: Span,
    ) -> Result<(), Halt> {
        let (at, register) = (states.values(at).into_owned(), series_register(measure));
        self.measure(measure, Some(&at), value, states, span)?;
        let twice = |at: i32| failure(Fault::MeasuredTwice { measure, at: Some(at) }, span);
        match self.tally.watches.get(measure).copied().unwrap_or_default() {
            Watch::Nothing => {
                let indexes = self.groups(&[&at], at.len(), span)?.firsts;
                if !indexes
                    .iter()
                    .all(|row| self.tally.reached.insert((measure, at[*row as usize])))
                {
                    return Err(Halt::MayRepeat(measure));
                }
            }
            Watch::Everything => {
                let mut sets = states.column(register).to_vec();
                for (set, at) in sets.iter_mut().zip(at) {
                    if self.sets.items(*set).binary_search(&at).is_ok() {
                        return Err(twice(at));
                    }
                    *set = self.sets.adding(*set, at, &mut self.budget, span)?;
                }
                states.set(register, sets);
            }
            watch => {
                let pairs = || states.column(register).iter().zip(&at);
                if let Some((_, at)) =
                    pairs().find(|(last, at)| last == at && Some(**at) != watch.at_first())
                {
                    return Err(twice(*at));
                }
                if !pairs()
                    .all(|(last, at)| if watch == Watch::Rising { last < at } else { last > at })
                {
                    return Err(Halt::MayRepeat(measure));
                }
                states.set(register, at);
            }
        }
        Ok(())
    }
}
