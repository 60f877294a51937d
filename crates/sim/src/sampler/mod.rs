//! The column sampler.
#![allow(unused_variables)]

use houserule_rules::Failure;
use houserule_rules::program::Program;

use crate::Cancel;
use crate::counts::Counts;

/// Which of the sampler's optimisations to use. Tests switch them off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// Use the CPU's widest kernels rather than the portable ones; the results are the same.
    pub vector: bool,
}

impl Tuning {
    pub const ALL: Self = Self { vector: true };
    pub const NONE: Self = Self { vector: false };
}

/// Alias tables, shared by all the cells and threads of a run.
#[derive(Default)]
pub struct Tables {}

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
    Cancelled,
}

/// A cell's program, compiled to steps over columns.
pub struct Plan {}

impl Plan {
    pub fn new(program: &Program, tables: &Tables, tuning: Tuning) -> Self {
        todo!()
    }

    /// The trials in a whole chunk: a power of two, at most 65,536, that depends on the program
    /// alone.
    pub fn chunk_trials(&self) -> u32 {
        todo!()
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
        todo!()
    }
}

/// What all the chunks of a run share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub tables: &'a Tables,
    pub cancel: &'a Cancel,
    pub progress: &'a (dyn Fn(u32) + Sync),
}
