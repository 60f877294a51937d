//! The least and the greatest mean of each measure, for a sweep too large to list.

use std::collections::BTreeMap;
use std::iter::once;

use houserule_report::number::Unit;
use houserule_sim::Results;

use super::layout::{Grid, fits, left, right};
use super::summary::{CONDITIONAL, NO_VALUE, is_conditional, unit};
use super::words::counted;
use crate::terminal::Paint;

struct Span {
    name: String,
    unit: Unit,
    is_conditional: bool,
    /// For each variant.
    ends: Vec<Option<(f64, f64)>>,
}

pub fn ranges(results: &Results, most_rows: usize, room: usize) -> String {
    let (outline, spans) = (&results.outline, spans(results));
    let shown = &spans[..spans.len().min(most_rows)];
    let mut apart = Grid::new(once(left("measure")).chain(outline.variants.iter().map(right)));
    let mut together = Grid::new([left("measure"), right("in any variant")]);
    for span in shown {
        let name = format!("{}{}", span.name, if span.is_conditional { "*" } else { "" });
        apart.push(once(name.clone()).chain(span.ends.iter().map(|&e| span.show(e))).collect());
        together.push(vec![name, span.show(span.ends.iter().flatten().copied().reduce(widest))]);
    }
    let table = Some(apart.render(2)).filter(|table| fits(table, room));
    let mut text = format!(
        "Means and chances, lowest to highest:\n{}",
        table.unwrap_or_else(|| together.render(2))
    );
    if spans.len() > shown.len() {
        text += &format!("\n  and {}", counted(spans.len() - shown.len(), "more measure"));
    }
    if shown.iter().any(|span| span.is_conditional) {
        text += &format!("\n  {}", Paint::Faint.on(CONDITIONAL));
    }
    text
}

fn spans(results: &Results) -> Vec<Span> {
    let outline = &results.outline;
    let mut spans = BTreeMap::new();
    for row in results.summary() {
        let index = if outline.measures[row.key.measure].is_series { "[…]" } else { "" };
        let span = spans.entry((row.key.measure, row.key.member)).or_insert_with(|| Span {
            name: format!("{}{index}", row.key.measure_name(outline)),
            unit: unit(outline, row.key),
            is_conditional: false,
            ends: vec![None; outline.variants.len()],
        });
        span.is_conditional |= is_conditional(&row);
        let ends = &mut span.ends[row.key.cell.variant];
        *ends = ends.iter().copied().chain(row.mean.map(|mean| (mean, mean))).reduce(widest);
    }
    spans.into_values().collect()
}

fn widest(a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
    (a.0.min(b.0), a.1.max(b.1))
}

impl Span {
    fn show(&self, ends: Option<(f64, f64)>) -> String {
        match ends.map(|(low, high)| (self.unit.show(low), self.unit.show(high))) {
            Some((low, high)) if low == high => low,
            Some((low, high)) => format!("{low} to {high}"),
            None => NO_VALUE.into(),
        }
    }
}
