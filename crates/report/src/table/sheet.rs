//! The columns of the three tables.

use houserule_rules::Outline;
use houserule_rules::outline::{Sweep, SweepValue};
use houserule_sim::{ComparisonRow, DistributionRow, Results, RowKey, Source, SummaryRow};

use super::{Field, Table};

/// One of a report's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    Summary,
    Distribution,
    Comparison,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Bool,
    Int,
    Real,
    Text,
}

impl Kind {
    pub fn of(sweep: &Sweep) -> Self {
        match sweep.values.first() {
            Some(SweepValue::Bool(_)) => Self::Bool,
            Some(SweepValue::Int(_)) => Self::Int,
            _ => Self::Text,
        }
    }
}

const SUMMARY: &[(&str, Kind)] = &[
    ("trials", Kind::Int),
    ("measured", Kind::Real),
    ("mean", Kind::Real),
    ("ci_low", Kind::Real),
    ("ci_high", Kind::Real),
    ("sd", Kind::Real),
    ("p05", Kind::Int),
    ("median", Kind::Int),
    ("p95", Kind::Int),
    ("unresolved", Kind::Real),
];

const DISTRIBUTION: &[(&str, Kind)] = &[("outcome", Kind::Int), ("probability", Kind::Real)];

const COMPARISON: &[(&str, Kind)] = &[
    ("reference", Kind::Text),
    ("difference", Kind::Real),
    ("ci_low", Kind::Real),
    ("ci_high", Kind::Real),
    ("p_value", Kind::Real),
    ("significant", Kind::Bool),
];

impl Sheet {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Summary => "summary.parquet",
            Self::Distribution => "distribution.parquet",
            Self::Comparison => "comparison.parquet",
        }
    }

    pub fn table(self, results: &Results) -> Table<'_> {
        let outline = &*results.outline;
        let header = self.columns(outline).into_iter().map(|(name, _)| name.to_string()).collect();
        match self {
            Self::Summary => Table::new(header, results.summary().map(|row| summary(outline, row))),
            Self::Distribution => {
                Table::new(header, results.distribution().map(|row| distribution(outline, row)))
            }
            Self::Comparison => Table::new(
                header,
                results.comparison().into_iter().map(|row| comparison(outline, row)),
            ),
        }
    }

    pub(super) fn columns(self, outline: &Outline) -> Vec<(&str, Kind)> {
        let mut columns = vec![("variant", Kind::Text)];
        columns.extend(outline.sweeps.iter().map(|sweep| (sweep.name.as_str(), Kind::of(sweep))));
        columns.extend(self.columns_after_sweeps());
        columns
    }

    fn columns_after_sweeps<'a>(self) -> impl Iterator<Item = (&'a str, Kind)> {
        let own = match self {
            Self::Summary => SUMMARY,
            Self::Distribution => DISTRIBUTION,
            Self::Comparison => COMPARISON,
        };
        let common = [("measure", Kind::Text), ("at", Kind::Int), ("method", Kind::Text)];
        common.into_iter().chain(own.iter().copied())
    }
}

impl<'a> Table<'a> {
    /// The summaries of named scenarios as one table, led by a `scenario` column. A sweep is null
    /// in the rows of a scenario that lacks it.
    pub fn summaries(scenarios: &[(&'a str, &'a Results)]) -> Self {
        let mut sweeps = Vec::new();
        for sweep in scenarios.iter().flat_map(|(_, results)| &results.outline.sweeps) {
            if !sweeps.contains(&sweep.name.as_str()) {
                sweeps.push(sweep.name.as_str());
            }
        }
        let mut header = vec!["scenario".to_string(), "variant".to_string()];
        header.extend(sweeps.iter().map(|name| name.to_string()));
        header.extend(Sheet::Summary.columns_after_sweeps().map(|(name, _)| name.to_string()));
        let rows = move |(scenario, results): (&'a str, &'a Results)| {
            let own = &results.outline.sweeps;
            let place = |name: &&str| own.iter().position(|sweep| sweep.name == *name);
            let places: Vec<_> = sweeps.iter().map(place).collect();
            Sheet::Summary.table(results).rows.map(move |mut row| {
                let values =
                    places.iter().map(|place| place.map_or(Field::Null, |at| row[1 + at].clone()));
                let values: Vec<_> = values.collect();
                row.splice(1..=own.len(), values);
                row.insert(0, scenario.into());
                row
            })
        };
        Self::new(header, Vec::from(scenarios).into_iter().flat_map(rows))
    }
}

fn leading(outline: &Outline, key: RowKey, method: Source) -> Vec<Field<'_>> {
    let mut row = Vec::with_capacity(outline.sweeps.len() + 5 + SUMMARY.len());
    row.push(outline.variants[key.cell.variant].as_str().into());
    row.extend(outline.values_at(key.cell.point).map(|(_, value)| value.into()));
    row.extend([key.measure_name(outline).into(), key.at.into(), method.name().into()]);
    row
}

fn summary(outline: &Outline, row: SummaryRow) -> Vec<Field<'_>> {
    let mut fields = leading(outline, row.key, row.method);
    fields.extend([row.trials.into(), row.measured.into()]);
    fields.extend([row.mean, row.ci_low, row.ci_high, row.sd].map(Field::from));
    fields.extend([row.p05, row.median, row.p95].map(Field::from));
    fields.push(row.unresolved.into());
    fields
}

fn distribution(outline: &Outline, row: DistributionRow) -> Vec<Field<'_>> {
    let mut fields = leading(outline, row.key, row.method);
    fields.extend([row.outcome.into(), row.probability.into()]);
    fields
}

fn comparison(outline: &Outline, row: ComparisonRow) -> Vec<Field<'_>> {
    let mut fields = leading(outline, row.key, row.method);
    fields.push(outline.variants[0].as_str().into());
    fields.extend([row.difference, row.ci_low, row.ci_high, row.p_value].map(Field::from));
    fields.push(row.significant.into());
    fields
}
