//! The column sampler, which plays up to 1,024 trials at once with a column for each register.

mod coarse;
mod compile;
mod machine;
mod pool;
mod simd;
mod step;
mod tables;
#[cfg(test)]
mod tests;

use houserule_rules::Failure;
use houserule_rules::program::Program;

use crate::Cancel;
use crate::counts::Counts;
use compile::Layout;
use machine::Chunk;
use simd::GROUP;
use step::Step;
pub use tables::Tables;

/// The most trials in a batch: one group of words holds their flags.
const MAX_LANES: usize = GROUP * GROUP;
/// The most ints in a frame, unless that leaves less than a group of lanes.
const FRAME_INTS: usize = 1 << 18;
/// About the most work in a chunk, in the unit of [`Step::cost`] a trial.
const CHUNK_COST: u32 = 1 << 27;
/// About the most raw records in a chunk.
const CHUNK_RECORDS: u32 = 1 << 20;

/// Which of the sampler's optimisations to use. Tests switch them off. None changes the odds,
/// and `vector` does not even change the trials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// Use the CPU's widest kernels rather than the portable ones.
    pub vector: bool,
    /// A roll is one draw from a table, rather than a draw for each die.
    pub tables: bool,
    /// A roll that is only compared is one test against a threshold.
    pub thresholds: bool,
    /// A sum of small dice, or of symbols on their faces, is one draw.
    pub pools: bool,
    /// `dice` sorts all the lanes at once.
    pub networks: bool,
    /// Branches and loops go on in a smaller frame when few lanes are in them.
    pub compaction: bool,
    /// Steps are merged, and overflow checks dropped where the rolls' tables rule overflow out.
    pub fusion: bool,
}

impl Tuning {
    pub const ALL: Self = Self::every(true);
    pub const NONE: Self = Self::every(false);

    const fn every(on: bool) -> Self {
        Self {
            vector: on,
            tables: on,
            thresholds: on,
            pools: on,
            networks: on,
            compaction: on,
            fusion: on,
        }
    }
}

/// Names the random numbers of one chunk of trials.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    pub seed: u64,
    /// `Scenario::identity`.
    pub cell: u64,
    pub chunk: u64,
}

/// One recorded measure of one trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// From 0 within the chunk.
    pub trial: u32,
    pub measure: u32,
    pub at: Option<i32>,
    pub value: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    Failed(Failure),
    /// The counts grew past [`Counts::MAX_SIZE`].
    TooManyOutcomes,
    Cancelled,
}

/// A cell's program, compiled to steps over columns.
#[derive(Debug)]
pub struct Plan {
    steps: Vec<Step>,
    layout: Layout,
    tuning: Tuning,
    has_series: bool,
    /// Whether a trial might run until it meets a limit.
    might_run_long: bool,
}

impl Plan {
    pub fn new(program: &Program, tables: &Tables, tuning: Tuning) -> Self {
        let (mut steps, layout) = compile::compile(program, tables, tuning);
        let (mut has_series, mut might_run_long) = (false, false);
        for step in &mut steps {
            step.walk(&mut |step| {
                has_series |= matches!(step, Step::Measure { at: Some(_), .. });
                might_run_long |= matches!(step, Step::Turns { .. } | Step::Roll(_));
            });
        }
        Self { steps, layout, tuning, has_series, might_run_long }
    }

    /// The trials in a whole chunk: a power of two, at most 65,536, that depends on the program
    /// alone.
    pub fn chunk_trials(&self) -> u32 {
        let by_cost = CHUNK_COST / step::cost(&self.steps).max(1);
        let by_records = CHUNK_RECORDS / step::records(&self.steps).max(1);
        1 << by_cost.min(by_records).clamp(MAX_LANES as u32, 1 << 16).ilog2()
    }

    fn batch_trials(&self) -> usize {
        1 << (FRAME_INTS / self.layout.ints).clamp(GROUP, MAX_LANES).ilog2()
    }

    /// Plays a chunk (the last of a cell may be short), adding to `counts` and, if given, to `raw`,
    /// whose records come in no particular order. `progress` hears of each batch's trials.
    pub fn play(
        &self,
        stream: Stream,
        trials: u32,
        counts: &mut Counts,
        raw: Option<&mut Vec<Record>>,
        context: Context<'_>,
    ) -> Result<(), Halt> {
        let chunk = Chunk { plan: self, stream, trials, counts, raw, context };
        #[cfg(target_arch = "x86_64")]
        if self.tuning.vector {
            if let Some(avx512) = simd::Avx::<true>::detect() {
                return chunk.play(avx512);
            } else if let Some(avx2) = simd::Avx::<false>::detect() {
                return chunk.play(avx2);
            }
        }
        chunk.play(simd::Portable)
    }
}

/// What all the chunks of a run share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub tables: &'a Tables,
    pub cancel: &'a Cancel,
    pub progress: &'a (dyn Fn(u32) + Sync),
}
