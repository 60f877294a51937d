//! The quantities that a chart shows, with their names and units.

use houserule_rules::Outline;
use houserule_rules::outline::MeasureKind;
use houserule_rules::query::{Arithmetic, Quantity, Statistic, StatisticKind, Written};
use houserule_sim::Results;

use crate::draw::figure::Scale;
use crate::number::Unit;

/// Each enum among `values` gives way to its members.
pub(super) fn expand(outline: &Outline, values: &[Written]) -> Vec<Written> {
    let members = |value: &Written| {
        let Quantity::Statistic(whole @ Statistic { kind: StatisticKind::Mean, .. }) =
            &value.quantity
        else {
            return None;
        };
        let MeasureKind::Enum(members) = &outline.measures[whole.measure].kind else { return None };
        let member = |(position, name)| Written {
            text: format!("{}.{name}", value.text),
            quantity: Quantity::Statistic(Statistic {
                kind: StatisticKind::Member(position),
                ..whole.clone()
            }),
        };
        Some(members.iter().enumerate().map(member).collect())
    };
    values.iter().flat_map(|value| members(value).unwrap_or_else(|| vec![value.clone()])).collect()
}

/// The statistics in a quantity, from left to right.
pub(super) fn statistics(quantity: &Quantity) -> Vec<&Statistic> {
    match quantity {
        Quantity::Number(_) | Quantity::Parameter { .. } => Vec::new(),
        Quantity::Statistic(statistic) => vec![statistic],
        Quantity::Negate(inner) | Quantity::Abs(inner) => statistics(inner),
        Quantity::Arithmetic(_, left, right) => [statistics(left), statistics(right)].concat(),
    }
}

pub(super) fn unit(results: &Results, quantity: &Quantity) -> Unit {
    let unit = Unit::of(results.is_chance(quantity));
    if is_difference(quantity) { unit.difference() } else { unit }
}

/// `a - b` between results, or a multiple of it; `1 - lands` is a chance like any other.
fn is_difference(quantity: &Quantity) -> bool {
    match quantity {
        Quantity::Arithmetic(Arithmetic::Subtract, left, right) => {
            !statistics(left).is_empty() && !statistics(right).is_empty()
        }
        Quantity::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide, inner, _)
        | Quantity::Negate(inner) => is_difference(inner),
        _ => false,
    }
}

/// An axis for `values`, which are all of one unit.
pub(super) fn scale(values: &[&Written], unit: Unit, label: Option<&String>) -> Scale {
    let is_mean = |value: &&Written| matches!(&value.quantity, Quantity::Statistic(s) if s.kind == StatisticKind::Mean);
    let names = list(values.iter().map(|value| value.text.as_str()));
    let label = match (label, unit) {
        (Some(label), Unit::Points) if !label.contains("point") => {
            format!("{label} (percentage points)")
        }
        (Some(label), _) => label.clone(),
        (None, Unit::Chance) if values.len() > 1 => "Chance".into(),
        (None, Unit::Chance) => format!("{names} (chance)"),
        (None, Unit::Points) => format!("{names} (percentage points)"),
        (None, Unit::Plain) if values.iter().all(is_mean) => format!("{names} (mean)"),
        (None, Unit::Plain | Unit::Change) => names,
    };
    Scale { label, unit }
}

/// Such as `a, b and c`.
pub(super) fn list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| name.replace(" - ", " − ")).collect();
    match &names[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}
