//! The tables as a person reads them: filtered, sorted, and a page at a time.

use std::borrow::Cow;
use std::cmp::Ordering;

use houserule_report::Sheet;
use houserule_report::number::Unit;
use houserule_rules::Outline;
use houserule_rules::outline::SweepValue;
use houserule_sim::{Results, RowKey};
use serde::Deserialize;
use serde_json::{Value, json};

use super::reply::{Refusal, Reply, Status};
use super::runs::Kept;

const PAGE_SIZE: usize = 100;

#[derive(Deserialize)]
pub struct Request {
    id: u64,
    table: String,
    /// Words that a row must all have: a part of any of its names, or `column=value`.
    #[serde(default)]
    filter: String,
    sort: Option<Sort>,
    #[serde(default)]
    first: usize,
}

#[derive(Deserialize)]
struct Sort {
    column: String,
    is_descending: bool,
}

#[derive(Clone)]
enum Field<'a> {
    Name(Cow<'a, str>),
    Whole(Option<i32>),
    Real(Option<f64>, Unit),
}

type Rows<'a> = Box<dyn Iterator<Item = Vec<Field<'a>>> + 'a>;

pub fn sheets(outline: &Outline) -> impl Iterator<Item = (&'static str, Sheet)> {
    let comparison = (outline.variants.len() > 1).then_some(("comparison", Sheet::Comparison));
    [("summary", Sheet::Summary)]
        .into_iter()
        .chain(comparison)
        .chain([("distribution", Sheet::Distribution)])
}

pub fn sheet(outline: &Outline, name: &str) -> Result<Sheet, Refusal> {
    let found = sheets(outline).find(|(known, _)| *known == name).map(|(_, sheet)| sheet);
    found.ok_or_else(|| Status::Missing.because(format!("these results have no {name} table")))
}

pub fn page(kept: &Kept, request: &Request) -> Result<Reply, Refusal> {
    let results = kept.get(request.id)?;
    let sheet = sheet(&results.outline, &request.table)?;
    let columns = columns(&results.outline, sheet);
    let order = order(&columns, rows(&results, sheet), request);
    let first = if request.first < order.len() { request.first } else { 0 };
    let wanted = &order[first..order.len().min(first + PAGE_SIZE)];
    let mut page = vec![Vec::new(); wanted.len()];
    let end = wanted.iter().max().map_or(0, |last| last + 1);
    for (position, row) in rows(&results, sheet).take(end).enumerate() {
        if let Some(slot) = wanted.iter().position(|&wanted| wanted == position) {
            page[slot] = row;
        }
    }
    let is_number = |i: usize| page.first().is_some_and(|row| !matches!(row[i], Field::Name(_)));
    // Where every number is exact, these columns would only repeat others.
    let is_exact = results.coverage().sampled_cells == 0;
    let is_idle = |i: &usize| is_exact && ["ci_low", "ci_high", "method"].contains(&columns[*i]);
    let shown = || (0..columns.len()).filter(|i| !is_idle(i));
    let column = |i: usize| json!({ "name": columns[i], "is_number": is_number(i) });
    let texts = |row: &Vec<Field>| shown().map(|i| row[i].text()).collect::<Value>();
    let reply = json!({
        "columns": shown().map(column).collect::<Value>(),
        "rows": page.iter().map(texts).collect::<Value>(),
        "first": first,
        "matching": order.len(),
        "page_size": PAGE_SIZE,
    });
    Ok(reply.into())
}

/// The positions of the rows that pass the filter, sorted. Only one field of each is held.
fn order(columns: &[&str], rows: Rows<'_>, request: &Request) -> Vec<usize> {
    let filter = request.filter.to_lowercase();
    let filter = filter.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let words: Vec<_> = filter.split([' ', ',']).filter(|word| !word.is_empty()).collect();
    let passes = |row: &[Field]| words.iter().all(|word| has(columns, row, word));
    let passing = rows.enumerate().filter(|(_, row)| passes(row));
    let sort = request.sort.as_ref().and_then(|sort| {
        Some((columns.iter().position(|name| *name == sort.column)?, sort.is_descending))
    });
    let Some((column, is_descending)) = sort else {
        return passing.map(|(position, _)| position).collect();
    };
    let mut keys: Vec<_> = passing.map(|(position, row)| (position, row[column].clone())).collect();
    keys.sort_by(|(_, a), (_, b)| {
        let order = if is_descending { b.compare(a) } else { a.compare(b) };
        a.is_empty().cmp(&b.is_empty()).then(order)
    });
    keys.into_iter().map(|(position, _)| position).collect()
}

fn has(columns: &[&str], row: &[Field], word: &str) -> bool {
    let text = |field: &Field| field.text().to_lowercase();
    match word.split_once('=') {
        Some((column, value)) => columns.iter().zip(row).any(|(name, field)| {
            name.to_lowercase() == column && (value.is_empty() || text(field) == value)
        }),
        None => row.iter().any(|field| match field {
            Field::Name(_) => text(field).contains(word),
            Field::Whole(_) => text(field) == word,
            Field::Real(..) => false,
        }),
    }
}

fn has_series(outline: &Outline) -> bool {
    outline.measures.iter().any(|measure| measure.is_series)
}

/// Named as in the downloads, less those that few readers want.
fn columns(outline: &Outline, sheet: Sheet) -> Vec<&str> {
    let figures: &[&str] = match sheet {
        Sheet::Summary => &["mean", "ci_low", "ci_high", "sd", "p05", "median", "p95", "measured"],
        Sheet::Comparison => &["difference", "ci_low", "ci_high", "significant", "reference"],
        Sheet::Distribution => &["outcome", "probability"],
    };
    let mut columns = vec!["variant"];
    columns.extend(outline.sweeps.iter().map(|sweep| sweep.name.as_str()));
    columns.push("measure");
    columns.extend(has_series(outline).then_some("at"));
    [&columns, figures, &["method"]].concat()
}

fn rows(results: &Results, sheet: Sheet) -> Rows<'_> {
    let outline = &*results.outline;
    match sheet {
        Sheet::Summary => Box::new(results.summary().map(|row| {
            let is_chance = row.key.is_chance(outline);
            let mut fields = lead(outline, row.key);
            let sd = row.sd.filter(|_| !is_chance);
            fields.extend(
                [row.mean, row.ci_low, row.ci_high, sd]
                    .map(|v| Field::Real(v, Unit::of(is_chance))),
            );
            fields.extend([row.p05, row.median, row.p95].map(Field::Whole));
            fields.extend([Field::Real(Some(row.measured), Unit::Chance), name(row.method.name())]);
            fields
        })),
        Sheet::Comparison => Box::new(results.comparison().into_iter().map(|row| {
            let unit = Unit::of(row.key.is_chance(outline)).difference();
            let mut fields = lead(outline, row.key);
            fields.extend([row.difference, row.ci_low, row.ci_high].map(|v| Field::Real(v, unit)));
            let significant = if row.significant { "yes" } else { "no" };
            fields.extend([significant, &outline.variants[0], row.method.name()].map(name));
            fields
        })),
        Sheet::Distribution => Box::new(results.distribution().map(|row| {
            let mut fields = lead(outline, row.key);
            let chance = Field::Real(Some(row.probability), Unit::Chance);
            fields.extend([Field::Whole(Some(row.outcome)), chance, name(row.method.name())]);
            fields
        })),
    }
}

fn lead(outline: &Outline, key: RowKey) -> Vec<Field<'_>> {
    let mut fields = vec![name(&outline.variants[key.cell.variant])];
    fields.extend(outline.values_at(key.cell.point).map(|(_, value)| match value {
        SweepValue::Int(number) => Field::Whole(Some(*number)),
        SweepValue::Bool(value) => Field::Name(value.to_string().into()),
        SweepValue::Text(text) => name(text),
    }));
    fields.push(Field::Name(key.measure_name(outline)));
    fields.extend(has_series(outline).then_some(Field::Whole(key.at)));
    fields
}

fn name(text: &str) -> Field<'_> {
    Field::Name(text.into())
}

impl Field<'_> {
    fn text(&self) -> String {
        match self {
            Self::Name(name) => name.to_string(),
            Self::Whole(value) => value.map(|value| value.to_string()).unwrap_or_default(),
            Self::Real(value, unit) => value.map(|value| unit.show(value)).unwrap_or_default(),
        }
    }

    fn is_empty(&self) -> bool {
        matches!(self, Self::Whole(None) | Self::Real(None, _))
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Name(a), Self::Name(b)) => a.cmp(b),
            (Self::Whole(a), Self::Whole(b)) => a.cmp(b),
            (Self::Real(Some(a), _), Self::Real(Some(b), _)) => a.total_cmp(b),
            _ => Ordering::Equal,
        }
    }
}
