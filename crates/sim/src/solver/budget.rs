//! The work and the memory that one cell may take.

use houserule_rules::Span;

use super::{Effort, Unsolved};
use crate::Cancel;

/// Work is counted, never timed, so that every machine solves the same cells. Its unit is half
/// a nanosecond to one.
pub struct Budget<'a> {
    work: u64,
    pub effort: Effort,
    /// Bytes. Merging and copying briefly take about as much again.
    room: usize,
    held: usize,
    pub cancel: &'a Cancel,
}

impl Effort {
    fn work(self) -> u64 {
        match self {
            Self::Quick => 400_000_000,
            Self::Full => 2_800_000_000,
        }
    }

    /// The steps that one roll's distribution may take. They are not interrupted.
    pub(super) fn roll_steps(self) -> u64 {
        (self.work() / 2).min(1_500_000_000)
    }
}

impl<'a> Budget<'a> {
    pub fn new(effort: Effort, cancel: &'a Cancel) -> Self {
        let room = if effort == Effort::Quick { 48 << 20 } else { 160 << 20 };
        Self { work: effort.work(), effort, room, held: 0, cancel }
    }

    /// For another attempt, with the work that is left and nothing held.
    pub fn afresh(self) -> Self {
        Self { held: 0, ..self }
    }

    pub fn spend(&mut self, work: u64, span: Span) -> Result<(), Unsolved> {
        if self.cancel.is_cancelled() {
            return Err(Unsolved::Cancelled);
        }
        self.foresee(work, span)?;
        self.work -= work;
        Ok(())
    }

    /// Gives up at once if this much work is sure to come.
    pub fn foresee(&self, work: u64, span: Span) -> Result<(), Unsolved> {
        if work > self.work { Err(Unsolved::TooLarge(span)) } else { Ok(()) }
    }

    pub fn has_room(&self, bytes: usize, span: Span) -> Result<(), Unsolved> {
        if self.held + bytes > self.room { Err(Unsolved::TooLarge(span)) } else { Ok(()) }
    }

    pub fn hold(&mut self, bytes: usize, span: Span) -> Result<(), Unsolved> {
        self.has_room(bytes, span)?;
        self.held += bytes;
        Ok(())
    }

    pub fn release(&mut self, bytes: usize) {
        self.held -= bytes;
    }
}
