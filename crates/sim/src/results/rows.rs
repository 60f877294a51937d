//! The rows of the summary, distribution and comparison tables.

use std::borrow::Cow;

use houserule_rules::outline::MeasureKind;
use houserule_rules::{Cell, Outline};

use crate::statistics::Interval;

/// The method that gave a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    Sample,
    Exact,
}

impl Source {
    /// As in the `method` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sample => "sample",
            Self::Exact => "exact",
        }
    }
}

/// What a row is about: the leading columns of every table, as positions in the outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RowKey {
    pub cell: Cell,
    pub measure: usize,
    /// Of an enum measure.
    pub member: Option<usize>,
    /// `None` for a plain measure, and for a series of which no index was reached.
    pub at: Option<i32>,
}

impl RowKey {
    /// As in the `measure` column: `rounds`, or `winner.hero`.
    pub fn measure_name<'a>(&self, outline: &'a Outline) -> Cow<'a, str> {
        let measure = &outline.measures[self.measure];
        match (&measure.kind, self.member) {
            (MeasureKind::Enum(members), Some(member)) => {
                format!("{}.{}", measure.name, members[member]).into()
            }
            _ => measure.name.as_str().into(),
        }
    }

    /// Whether the row's mean is a chance.
    pub fn is_chance(&self, outline: &Outline) -> bool {
        outline.measures[self.measure].kind != MeasureKind::Int
    }
}

/// Every statistic is `None` where `measured` is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SummaryRow {
    pub key: RowKey,
    pub method: Source,
    /// `None` if exact.
    pub trials: Option<u64>,
    pub measured: f64,
    pub mean: Option<f64>,
    /// The interval is also `None` for the mean of a single sampled value.
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    pub sd: Option<f64>,
    /// The quantiles are `None` for chances.
    pub p05: Option<i32>,
    pub median: Option<i32>,
    pub p95: Option<i32>,
    /// `None` if sampled.
    pub unresolved: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DistributionRow {
    pub key: RowKey,
    pub method: Source,
    pub outcome: i32,
    /// Given that the measure was reached.
    pub probability: f64,
}

/// A variant against the reference, which is the outline's first variant, at the same point. The
/// figures are `None` where either did not reach the measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ComparisonRow {
    pub key: RowKey,
    /// `Exact` only if both sides are.
    pub method: Source,
    pub difference: Option<f64>,
    pub ci_low: Option<f64>,
    pub ci_high: Option<f64>,
    /// `None` if exact.
    pub p_value: Option<f64>,
    pub significant: bool,
    /// The two means, which are not columns of the table.
    pub mean: Option<f64>,
    pub reference_mean: Option<f64>,
}

/// A value with its 95% interval, both ends of which are the value if it is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// The ends are infinite where a sample cannot bound the value.
    pub low: f64,
    pub high: f64,
    /// `Sample` if any part of it was sampled.
    pub method: Source,
}

impl Estimate {
    pub(crate) fn new(Interval { value, low, high }: Interval, method: Source) -> Self {
        Self { value, low, high, method }
    }
}

/// One outcome of an int measure, for charts and `odds`. All are given that it was reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Odds {
    pub outcome: i32,
    pub exactly: Estimate,
    pub at_least: Estimate,
    pub at_most: Estimate,
}

/// Where a quantity is worked out: the variant that its bare measures mean, the point, and the
/// index that its bare series mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    /// `None` if every measure and parameter names its variant.
    pub variant: Option<usize>,
    pub point: usize,
    pub at: Option<i32>,
}

impl Site {
    /// Such as `variant brutal, armour = 12, at = 3`; empty if there is nothing to tell it by.
    pub fn describe(&self, outline: &Outline) -> String {
        let variant = self.variant.filter(|_| outline.variants.len() > 1);
        let variant = variant.map(|variant| format!("variant {}", outline.variants[variant]));
        let values = outline.values_at(self.point).map(|(name, value)| format!("{name} = {value}"));
        let at = self.at.map(|at| format!("at = {at}"));
        variant.into_iter().chain(values).chain(at).collect::<Vec<_>>().join(", ")
    }
}

/// How much of a run each method did, for footers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coverage {
    /// Under `both`, a cell counts in each.
    pub exact_cells: usize,
    pub sampled_cells: usize,
    /// In one sampled cell; 0 if there is none.
    pub fewest_trials: u64,
    pub most_trials: u64,
    pub total_trials: u64,
    /// The most that an exact cell left unfollowed.
    pub unresolved: f64,
}
