//! Tables that turn one random number into a roll's total, and the cache that shares them.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use houserule_dice::{AliasTable, Roll};
use houserule_rules::program::Bounds;
use rustc_hash::FxHashMap;

use super::coarse::Coarse;
use super::pool::{Pool, Recipe};
use super::simd::Table;

/// A roll with more likely totals than this rolls its dice singly.
const MAX_OUTCOMES: usize = 4_096;
/// So does one whose distribution takes more steps than this to work out.
const BUDGET: u64 = 20_000_000;
/// The most rolls in a directory.
const MAX_SLOTS: u64 = 1_024;
/// The most counts of dice in a directory, since tables of many dice are slow to build.
const MAX_COUNTS: i32 = 64;
/// How many rolls, directories and pools are remembered. One table takes at most 80 KB.
const MAX_ROLLS: usize = 2_048;
const MAX_DIRECTORIES: usize = 256;
const MAX_POOLS: usize = 512;

/// Alias tables, shared by all the cells and threads of a run. What it holds never changes a
/// result.
#[derive(Default)]
pub struct Tables {
    rolls: Mutex<FxHashMap<Roll, Arc<Slot>>>,
    directories: Mutex<FxHashMap<Roll<Bounds>, Arc<Directory>>>,
    pools: Mutex<FxHashMap<Recipe, Arc<Slot<Pool>>>>,
}

type Slot<T = Odds> = OnceLock<Option<Arc<T>>>;

impl Tables {
    /// `None` if the roll is not valid, or is too wide or too costly for a table.
    pub(super) fn odds(&self, roll: Roll) -> Option<Arc<Odds>> {
        let slot = remembered(&self.rolls, MAX_ROLLS, roll, Slot::new);
        slot.get_or_init(|| Odds::of(roll).map(Arc::new)).clone()
    }

    pub(super) fn pool(&self, recipe: Recipe) -> Option<Arc<Pool>> {
        let slot = remembered(&self.pools, MAX_POOLS, recipe.clone(), Slot::new);
        slot.get_or_init(|| Pool::new(&recipe, self).map(Arc::new)).clone()
    }

    pub(super) fn directory(&self, roll: Roll<Bounds>) -> Arc<Directory> {
        remembered(&self.directories, MAX_DIRECTORIES, roll, || Directory::new(roll))
    }
}

fn remembered<K: Eq + Hash, V>(
    cache: &Mutex<FxHashMap<K, Arc<V>>>,
    capacity: usize,
    key: K,
    make: impl FnOnce() -> V,
) -> Arc<V> {
    let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
    if cache.len() >= capacity && !cache.contains_key(&key) {
        cache.clear();
    }
    cache.entry(key).or_insert_with(|| Arc::new(make())).clone()
}

/// The totals of a roll.
///
/// # Precision
/// Each total's chance, and each chance of reaching a total, is off by at most 2^-32.
#[derive(Debug)]
pub struct Odds {
    pub first: i32,
    /// The chances of the totals from `first`.
    pub weights: Vec<f64>,
    /// For each total from `first`, the greatest 31 random bits that fall short of it.
    short_of: Vec<i32>,
    /// `None` if the totals are equally likely.
    pub alias: Option<Alias>,
    /// A quicker way to draw for all the lanes, if the likely totals are few.
    pub coarse: Option<Coarse>,
}

#[derive(Debug)]
pub struct Alias {
    pub table: AliasTable,
    /// The table's entries, for looking up many at once.
    pub entries: Table,
}

impl Odds {
    fn of(roll: Roll) -> Option<Self> {
        roll.validate().ok()?;
        if roll.successes.is_none() && roll.faces().1 > MAX_OUTCOMES as i32 {
            return None;
        }
        let distribution = roll.distribution(BUDGET).filter(|it| it.unresolved < 1e-12)?;
        Self::new(distribution.first, &distribution.weights)
    }

    /// From the chances of consecutive totals.
    pub fn new(first: i32, weights: &[f64]) -> Option<Self> {
        let skipped = negligible(weights.iter());
        let weights = weights.get(skipped..weights.len() - negligible(weights.iter().rev()))?;
        if weights.is_empty() || weights.len() > MAX_OUTCOMES {
            return None;
        }
        let (total, mut below) = (weights.iter().sum::<f64>(), 0.0);
        let short_of = weights.iter().map(|weight| {
            let share = (below / total * (1u64 << 31) as f64 + 0.5) as i64;
            below += weight;
            (share - 1) as i32
        });
        let alias = weights.iter().any(|weight| *weight != weights[0]).then(|| {
            let table = AliasTable::new(weights);
            let entries: Vec<_> = table.entries.iter().map(|entry| entry.cast_signed()).collect();
            Alias { entries: Table::new(0, &entries), table }
        });
        Some(Self {
            first: first + skipped as i32,
            weights: weights.to_vec(),
            coarse: Coarse::new(weights),
            short_of: short_of.collect(),
            alias,
        })
    }

    pub fn outcomes(&self) -> u32 {
        self.short_of.len() as u32
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { low: self.first, high: self.first + (self.outcomes() - 1) as i32 }
    }

    /// The greatest 31 random bits that stand for a roll under `total`.
    pub fn short_of(&self, total: i64) -> i32 {
        match usize::try_from(total - i64::from(self.first)) {
            Ok(index) => self.short_of.get(index).copied().unwrap_or(i32::MAX),
            Err(_) => -1,
        }
    }

    #[inline]
    pub fn draw(&self, random: u32) -> i32 {
        let index = match &self.alias {
            Some(alias) => alias.table.draw(random),
            None => ((u64::from(random) * u64::from(self.outcomes())) >> 32) as u32,
        };
        self.first + index as i32
    }
}

/// How many of the first weights are together too small for 32 random bits to tell.
fn negligible<'a>(weights: impl Iterator<Item = &'a f64>) -> usize {
    let mut sum = 0.0;
    weights
        .take_while(|&weight| {
            sum += weight;
            sum < 1e-12
        })
        .count()
}

/// The tables of a roll whose numbers vary by lane, each built when a lane first needs it.
#[derive(Debug)]
pub struct Directory {
    /// The values that it covers of each of the roll's numbers. Lanes outside roll singly.
    pub windows: Vec<Bounds>,
    slots: Vec<Slot>,
}

impl Directory {
    fn new(roll: Roll<Bounds>) -> Self {
        let size = |window: &Bounds| u64::from(window.high.abs_diff(window.low)) + 1;
        let slots = |windows: &[Bounds]| windows.iter().map(size).fold(1, u64::saturating_mul);
        let natural = |it: &Bounds| Bounds { low: it.low.max(0), high: it.high.max(0) };
        let mut windows: Vec<_> = roll.numbers().into_iter().map(natural).collect();
        windows[0].high = windows[0].high.min(windows[0].low.saturating_add(MAX_COUNTS - 1));
        while slots(&windows) > MAX_SLOTS
            && let Some(widest) = windows.iter_mut().max_by_key(|window| size(window))
        {
            widest.high = widest.low + (widest.high - widest.low) / 2;
        }
        Self { slots: (0..slots(&windows)).map(|_| Slot::new()).collect(), windows }
    }

    /// `slot` counts through the windows with the last number varying fastest.
    #[inline]
    pub fn known(&self, slot: usize) -> Option<&Odds> {
        self.slots.get(slot)?.get()?.as_deref()
    }

    pub fn build(&self, slot: usize, roll: Roll, tables: &Tables) -> Option<&Odds> {
        self.slots.get(slot)?.get_or_init(|| tables.odds(roll)).as_deref()
    }
}
