//! The results of a run.
#![allow(unused_variables)]
mod rows;
use crate::{Changes, Options};
use houserule_rules::query::{Quantity, Selection};
use houserule_rules::{Cell, Diagnostic, Outline};
pub use rows::*;
use std::sync::Arc;

/// Cheap to clone. Where a cell has both methods' numbers, all but the tables use the exact ones.
#[derive(Clone, Debug)]
pub struct Results {
    pub outline: Arc<Outline>,
    pub options: Options,
    /// Such as cells that reached the cap before the precision.
    pub warnings: Vec<Diagnostic>,
}

impl Results {
    /// By cell, measure, member and index; under `both`, a sampled row and then its exact one.
    pub fn summary(&self) -> impl Iterator<Item = SummaryRow> + '_ {
        std::iter::empty()
    }
    /// The summary's rows for one cell.
    pub fn summary_of(&self, cell: Cell) -> Vec<SummaryRow> {
        todo!()
    }
    pub fn distribution(&self) -> impl Iterator<Item = DistributionRow> + '_ {
        std::iter::empty()
    }
    /// Empty if there is one variant.
    pub fn comparison(&self) -> Vec<ComparisonRow> {
        todo!()
    }
    /// Up to `limit` significant differences, largest first. Each variant and measure gives its
    /// largest before any gives a second.
    pub fn biggest_differences(&self, limit: usize) -> Vec<ComparisonRow> {
        todo!()
    }
    /// Where the methods of `both` disagree; `old` is exact and `new` sampled. Otherwise empty.
    pub fn disagreements(&self) -> Changes {
        todo!()
    }
    pub fn coverage(&self) -> Coverage {
        todo!()
    }
    /// The outcomes of an int measure, ascending; empty if it was not reached.
    pub fn odds(&self, cell: Cell, measure: usize, at: Option<i32>) -> Vec<Odds> {
        todo!()
    }
    /// The indexes of a series that a cell reached, ascending.
    pub fn indexes(&self, cell: Cell, measure: usize) -> Vec<i32> {
        todo!()
    }
    /// `None` where a measure was never reached or a divisor is 0. For an enum, ask for each
    /// `StatisticKind::Member`.
    pub fn estimate(&self, quantity: &Quantity, site: Site) -> Option<Estimate> {
        todo!()
    }
    /// Every site at which these quantities have something to say: by variant (if a measure or a
    /// parameter is bare), by selected point, and by selected index reached (if a series is bare).
    pub fn sites(&self, quantities: &[&Quantity], selection: &Selection) -> Vec<Site> {
        todo!()
    }
    /// Whether a quantity is a chance or a difference of chances, and so reads as a percentage.
    pub fn is_chance(&self, quantity: &Quantity) -> bool {
        todo!()
    }
}
