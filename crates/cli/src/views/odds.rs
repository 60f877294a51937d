//! Distributions side by side.

use std::iter::once;

use houserule_report::number::Unit;
use houserule_rules::outline::MeasureKind;
use houserule_sim::{Odds, Results, Source, SummaryRow};
use serde_json::{Value, json};

use super::bands::{Band, Banding, band};
use super::layout::{Align, Grid, left, pad, right, shortened, width};
use super::words::counted;
use crate::terminal::Paint;

/// Three chances and the gaps after them.
const FIGURES_WIDTH: usize = 28;
const SHORTEST_BAR: usize = 5;
const LONGEST_BAR: usize = 40;

/// One measure of one expression at one point.
pub struct Answer {
    pub expression: String,
    /// Such as `bonus=3`, where `--set` gave several values.
    pub point: Option<String>,
    pub measure: String,
    /// One row, or one for each member of an enum with its name.
    pub rows: Vec<(Option<String>, SummaryRow)>,
    /// Empty for chances.
    pub odds: Vec<Odds>,
}

pub fn answers(results: &Results) -> Vec<Answer> {
    let outline = &results.outline;
    let mut answers = Vec::new();
    for cell in outline.cells() {
        let mut rows = results.summary_of(cell);
        let best = rows.iter().map(|row| row.method).max();
        rows.retain(|row| Some(row.method) == best);
        let point: Vec<_> =
            outline.values_at(cell.point).map(|(n, v)| format!("{n}={v}")).collect();
        for rows in rows.chunk_by(|a, b| (a.key.measure, a.key.at) == (b.key.measure, b.key.at)) {
            let key = rows[0].key;
            let measure = &outline.measures[key.measure];
            let member = |row: &SummaryRow| match &measure.kind {
                MeasureKind::Enum(members) => row.key.member.map(|member| members[member].clone()),
                _ => None,
            };
            answers.push(Answer {
                expression: outline.title.clone().unwrap_or_default(),
                point: (!point.is_empty()).then(|| point.join(", ")),
                measure: key
                    .at
                    .map_or(measure.name.clone(), |at| format!("{}[{at}]", measure.name)),
                rows: rows.iter().map(|row| (member(row), *row)).collect(),
                odds: if key.is_chance(outline) {
                    Vec::new()
                } else {
                    results.odds(cell, key.measure, key.at)
                },
            });
        }
    }
    answers
}

impl Answer {
    /// Only what tells it from the others.
    fn label(&self, all: &[Answer]) -> String {
        let is_alone = all.iter().all(|other| other.expression == self.expression);
        let measure = Some(self.measure.clone()).filter(|name| name != "value");
        let parts: Vec<_> = measure.into_iter().chain(self.point.clone()).collect();
        match parts.join(", ") {
            parts if parts.is_empty() => self.expression.clone(),
            parts if is_alone => parts,
            parts => format!("{}: {parts}", self.expression),
        }
    }

    fn row(&self) -> &SummaryRow {
        &self.rows[0].1
    }
}

/// `is_whole` gives every outcome a row, however many there are.
pub fn render(answers: &[Answer], room: usize, is_whole: bool) -> String {
    let labelled = answers.iter().map(|answer| (answer.label(answers), answer));
    let (chances, numbers): (Vec<_>, Vec<_>) = labelled.partition(|(_, a)| a.odds.is_empty());
    let mut parts = Vec::new();
    parts.extend((!chances.is_empty()).then(|| chance_table(&chances, room)));
    parts.extend((!numbers.is_empty()).then(|| spread_table(&numbers)));
    let is_listed = is_whole || numbers.len() <= 12;
    let mut rest = if is_listed { &numbers[..] } else { &[] };
    let mut is_banded = !is_listed;
    while !rest.is_empty() {
        let (count, banding) = group(rest, room, is_whole);
        is_banded |= banding.bands.iter().any(|band| band.low < band.high);
        parts.push(outcome_table(&rest[..count], &banding, room));
        rest = &rest[count..];
    }
    parts.extend(is_banded.then(|| Paint::Faint.on("--all lists every outcome by itself.")));
    parts.join("\n\n")
}

type Labelled<'a> = (String, &'a Answer);

fn chance_table(answers: &[Labelled<'_>], room: usize) -> String {
    let columns = [left(""), left(""), right("chance"), right("±"), right(""), left(""), left("")];
    let mut grid = Grid::new(columns);
    for (label, answer) in answers {
        for (member, row) in &answer.rows {
            let chance = row.mean.unwrap_or(f64::NAN);
            let rarity = (chance > 0.0 && chance < 0.1)
                .then(|| format!("1 in {}", Unit::Plain.fixed(1.0 / chance, 0)));
            grid.push(vec![
                shortened(label, room / 2),
                member.clone().unwrap_or_default(),
                Unit::Chance.show(chance),
                margin(row, Unit::Chance),
                rarity.unwrap_or_default(),
                bar(chance, 20),
                method(row),
            ]);
        }
    }
    grid.render(0)
}

fn spread_table(answers: &[Labelled<'_>]) -> String {
    let figures = ["mean", "±", "sd", "5%", "median", "95%"].map(right);
    let mut grid = Grid::new(once(left("")).chain(figures).chain([left("")]));
    for (label, answer) in answers {
        let row = answer.row();
        let show = |value: Option<f64>| value.map(|v| Unit::Plain.show(v)).unwrap_or_default();
        let mut cells =
            vec![shortened(label, 40), show(row.mean), margin(row, Unit::Plain), show(row.sd)];
        cells.extend([row.p05, row.median, row.p95].map(|value| show(value.map(f64::from))));
        cells.push(method(row));
        grid.push(cells);
    }
    grid.render(0)
}

fn margin(row: &SummaryRow, unit: Unit) -> String {
    let sampled =
        row.mean.zip(row.ci_low.zip(row.ci_high)).filter(|_| row.method == Source::Sample);
    sampled.map(|(mean, (low, high))| unit.show((high - mean).max(mean - low))).unwrap_or_default()
}

fn method(row: &SummaryRow) -> String {
    Paint::Faint
        .on(row.trials.map_or("exact".into(), |n| format!("sampled, {}", counted(n, "trial"))))
}

/// How many answers can share rows, without crowding the line or blurring a narrow one.
fn group(answers: &[Labelled<'_>], room: usize, is_whole: bool) -> (usize, Banding) {
    let banding = |answers: &[Labelled<'_>]| {
        band(&answers.iter().map(|(_, answer)| &answer.odds[..]).collect::<Vec<_>>(), is_whole)
    };
    let most =
        (room.saturating_sub(8) / (FIGURES_WIDTH + SHORTEST_BAR + 2)).clamp(1, answers.len());
    let mut best = (1, banding(&answers[..1]));
    let mut finest = best.1.step;
    for count in 2..=most {
        let shared = banding(&answers[..count]);
        finest = finest.min(banding(&answers[count - 1..count]).step);
        if shared.step > finest {
            break;
        }
        best = (count, shared);
    }
    best
}

fn outcome_table(answers: &[Labelled<'_>], banding: &Banding, room: usize) -> String {
    let names: Vec<_> =
        (0..banding.bands.len()).map(|position| band_name(banding, position)).collect();
    let margin = names.iter().map(|name| width(name)).max().unwrap_or(0);
    let each = (room.saturating_sub(margin) / answers.len()).saturating_sub(2);
    let bar_room = each.saturating_sub(FIGURES_WIDTH).clamp(1, LONGEST_BAR);
    let block = FIGURES_WIDTH + bar_room;
    let line = |name: &str, blocks: &mut dyn Iterator<Item = String>| {
        let blocks: String =
            blocks.map(|text| format!("  {}", pad(&text, block, Align::Left))).collect();
        (pad(name, margin, Align::Right) + &blocks).trim_end().to_owned()
    };
    let chances = |band: Band| answers.iter().map(move |(_, answer)| band.chances(&answer.odds));
    let tallest =
        banding.bands.iter().flat_map(|&b| chances(b)).flatten().map(|c| c[0]).fold(0.0, f64::max);
    let header =
        if banding.step > 1 { " within  at least  at most" } else { "exactly  at least  at most" };
    let mut lines = vec![
        line("", &mut answers.iter().map(|(label, _)| Paint::Bold.on(shortened(label, block)))),
        line("", &mut answers.iter().map(|_| Paint::Faint.on(header))),
    ];
    for (&band, name) in banding.bands.iter().zip(&names) {
        let figures = |chances: [f64; 3]| {
            let [exactly, at_least, at_most] = chances.map(percent);
            format!(
                "{exactly:>7}  {at_least:>8}  {at_most:>7}  {}",
                bar(chances[0] / tallest, bar_room)
            )
        };
        lines.push(line(name, &mut chances(band).map(|c| c.map(figures).unwrap_or_default())));
    }
    lines.join("\n")
}

pub fn band_name(banding: &Banding, position: usize) -> String {
    let Band { low, high } = banding.bands[position];
    match () {
        _ if low == high => low.to_string(),
        _ if position + 1 == banding.bands.len() && high - low >= banding.step => format!("{low}+"),
        _ => format!("{low}..{high}"),
    }
}

/// Nothing possible reads as 0%, and nothing uncertain as 100%.
pub fn percent(chance: f64) -> String {
    match chance {
        ..0.000_05 => "<0.01%".into(),
        0.999_95..0.999_999_999_999 => ">99.99%".into(),
        _ => Unit::Chance.fixed(chance, 2),
    }
}

fn bar(share: f64, room: usize) -> String {
    let eighths = (share * room as f64 * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

pub const COLUMNS: [&str; 11] = [
    "expression",
    "point",
    "measure",
    "method",
    "trials",
    "mean",
    "sd",
    "outcome",
    "probability",
    "at_least",
    "at_most",
];

/// Every outcome, under [`COLUMNS`]. A bool's outcomes are `false` and `true`, an enum's its members.
pub fn rows(answer: &Answer) -> impl Iterator<Item = Vec<Value>> {
    let lead = |row: &SummaryRow, rest: [Value; 4]| {
        let names = [json!(answer.expression), json!(answer.point), json!(answer.measure)];
        let figures = [json!(row.method.name()), json!(row.trials), json!(row.mean), json!(row.sd)];
        names.into_iter().chain(figures).chain(rest).collect()
    };
    let numbers = answer.odds.iter().map(move |odds| {
        let [exactly, at_least, at_most] =
            [odds.exactly, odds.at_least, odds.at_most].map(|e| json!(e.value));
        lead(answer.row(), [json!(odds.outcome), exactly, at_least, at_most])
    });
    let chances =
        answer.rows.iter().filter(|_| answer.odds.is_empty()).flat_map(move |(member, row)| {
            let outcomes = match member {
                Some(member) => vec![(json!(member), row.mean)],
                None => vec![
                    (json!(false), row.mean.map(|chance| 1.0 - chance)),
                    (json!(true), row.mean),
                ],
            };
            outcomes.into_iter().map(move |(outcome, chance)| {
                lead(row, [outcome, json!(chance), Value::Null, Value::Null])
            })
        });
    numbers.chain(chances)
}
