//! Results kept by name, to be stored and compared.

mod diff;
mod parse;
mod shape;
mod types;
mod write;

use std::collections::BTreeMap;

use houserule_rules::{Cell, Outline};

pub use self::diff::diff;
use self::shape::Shape;
pub use self::types::{Aspect, Blessing, Change, Changes, Label, StoredRow};
use crate::Results;
use crate::results::Tallies;

const HEADER: &str = "houserule baseline";
const VERSION: u32 = 1;
/// The last line, without which the file has been cut short.
const END: &str = "end";

/// The odds of a run, a baseline or a report.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    rows: BTreeMap<Label, Entry>,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    /// `None` if exact.
    trials: Option<u64>,
    measured: f64,
    value: Value,
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Unreached,
    Chance(f64),
    Number(Shape),
}

impl Snapshot {
    pub fn of(results: &Results) -> Self {
        let outline = &results.outline;
        Self::of_cells(outline, outline.cells().map(|cell| (cell, results.cell(cell).best())))
    }

    pub(crate) fn of_cells<'a>(
        outline: &'a Outline,
        cells: impl Iterator<Item = (Cell, &'a Tallies)>,
    ) -> Self {
        let rows = cells.flat_map(|(cell, tallies)| tallies.rows(cell, outline));
        Self::from_rows(rows.map(|row| {
            let point = outline.values_at(row.key.cell.point);
            let label = Label {
                variant: outline.variants[row.key.cell.variant].clone(),
                point: point.map(|(name, value)| (name.to_owned(), value.clone())).collect(),
                measure: row.key.measure_name(outline).into_owned(),
                at: row.key.at,
            };
            StoredRow {
                label,
                trials: row.tallies.trials,
                measured: row.measured(),
                mean: row.mean().map(|mean| mean.value),
                distribution: row.distribution().collect(),
            }
        }))
    }

    /// Of a report read back. Where a row is there by both methods, the exact one counts.
    pub fn from_rows(stored: impl IntoIterator<Item = StoredRow>) -> Self {
        let mut rows = BTreeMap::new();
        for StoredRow { mut label, trials, measured, mean, mut distribution } in stored {
            label.point.sort();
            distribution.sort_by_key(|&(outcome, _)| outcome);
            distribution.dedup_by_key(|&mut (outcome, _)| outcome);
            let value = match mean {
                None => Value::Unreached,
                Some(chance) if distribution.is_empty() => Value::Chance(chance),
                Some(mean) => Value::Number(Shape::new(mean, distribution.into_iter())),
            };
            if trials.is_none() || !rows.contains_key(&label) {
                rows.insert(label, Entry { trials, measured, value });
            }
        }
        Self { rows }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }
}

/// Unchanged odds leave the file as it is, unless they are now known far better: exactly, or from
/// more than twice the trials.
pub fn bless(old: Option<&Snapshot>, new: &Snapshot) -> Blessing {
    let Some(old) = old else {
        return Blessing { text: Some(new.to_text()), changes: diff(&Snapshot::default(), new) };
    };
    let changes = diff(old, new);
    let is_sharper = |(label, entry): (_, &Entry)| {
        let before = old.rows.get(label).and_then(|old: &Entry| old.trials);
        before.is_some_and(|before| entry.trials.is_none_or(|now| now > before.saturating_mul(2)))
    };
    if changes.is_empty() && !new.rows.iter().any(is_sharper) {
        return Blessing { text: None, changes };
    }
    // Exact rows that held keep their last digits. Sampled ones may hide a small part of the change
    // being accepted, which would be reported later if they were kept.
    let mut merged = new.clone();
    for (label, entry) in merged.rows.iter_mut().filter(|(_, entry)| entry.trials.is_none()) {
        if let Some(held) =
            old.rows.get(label).filter(|old| old.trials.is_none() && diff::is_same(old, entry))
        {
            entry.clone_from(held);
        }
    }
    Blessing { text: Some(merged.to_text()), changes }
}
