//! Integer histograms of sampled trials, which merge in any order.
#![allow(unused_variables)]

/// How often each outcome came up, for each measure and each index of a series.
#[derive(Clone, Debug, Default)]
pub struct Counts {}

impl Counts {
    pub fn record(&mut self, measure: usize, at: Option<i32>, outcome: i32, times: u64) {
        todo!()
    }

    pub fn merge(&mut self, other: Counts) {
        todo!()
    }

    /// How many outcomes it holds room for, as a measure of its memory.
    pub fn size(&self) -> usize {
        todo!()
    }

    /// Each measure and index that was reached, ascending, with its outcomes and their counts,
    /// ascending and none zero.
    pub fn into_histograms(self) -> Vec<Histogram> {
        todo!()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram {
    pub measure: usize,
    pub at: Option<i32>,
    pub counts: Vec<(i32, u64)>,
}
