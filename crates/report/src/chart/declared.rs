//! The figure for a `chart` declaration.

use houserule_rules::query::{Chart, ChartKind, Quantity, Written};
use houserule_rules::{Cell, Diagnostic, Outline};
use houserule_sim::{Odds, Results, Site};

use super::arrange::{Arrangement, Dimension, MOST_LINES, MOST_PANELS, Spot, Wish, places};
use super::figure::Material;
use super::outcomes::{Outcomes, estimated};
use super::{caption, shown};
use crate::draw::figure::{Figure, Form, Scale};
use crate::number::{Unit, count};

/// Refuses a declared chart with more panels or lines than can be drawn. It needs no results.
pub fn check_charts(outline: &Outline) -> Result<(), Diagnostic> {
    outline.charts.iter().try_for_each(|chart| {
        let placed = |error: Diagnostic| chart.place.iter().cloned().fold(error, Diagnostic::at);
        check(outline, chart).map_err(placed)
    })
}

fn check(outline: &Outline, chart: &Chart) -> Result<(), Diagnostic> {
    let values = shown::expand(outline, &chart.values);
    let mut spots = Vec::new();
    for (value, Written { quantity, .. }) in values.iter().enumerate().take(MOST_PANELS + 1) {
        let is_bare = shown::statistics(quantity).iter().any(|part| part.variant.is_none());
        let variants = if is_bare { outline.variants.len() } else { 1 };
        for variant in (0..variants).map(|variant| is_bare.then_some(variant)) {
            let spot = |&point| Spot { value, site: Site { variant, point, at: None } };
            spots.extend(chart.selection.points.iter().map(spot));
        }
    }
    let Arrangement { keys, panels, .. } =
        Arrangement::new(outline, &spots, wish(chart, &spots, false));
    let too_many = |found: usize, what: &str, most: usize| {
        let found = count(found);
        Diagnostic::error(format!("this chart would have {found} {what}; the limit is {most}"))
    };
    let found = places(outline, &spots, &panels).len();
    if found > MOST_PANELS {
        return Err(too_many(found, "panels", MOST_PANELS).hint(narrowing_hint(outline, &panels)));
    }
    let found = places(outline, &spots, &keys).len();
    if found > MOST_LINES && chart.kind != ChartKind::Heatmap {
        return Err(too_many(found, "lines", MOST_LINES).hint(narrowing_hint(outline, &keys)));
    }
    Ok(())
}

fn narrowing_hint(outline: &Outline, dimensions: &[Dimension]) -> String {
    let sweep = |dimension: &Dimension| match *dimension {
        Dimension::Sweep(sweep) => Some(format!("`{}`", outline.sweeps[sweep].name)),
        _ => None,
    };
    match &dimensions.iter().filter_map(sweep).collect::<Vec<_>>()[..] {
        [] => "show fewer quantities, or name one variant, as in `y: written.hit`".into(),
        names => format!(
            "there is one for each value of {}; add a `where:` to the chart that keeps only a few",
            shown::list(names.iter().map(String::as_str))
        ),
    }
}

fn wish(chart: &Chart, spots: &[Spot], values_apart: bool) -> Wish {
    let series = chart.series.map(Dimension::from);
    let bars_along = match () {
        _ if spots.iter().any(|spot| spot.site.at.is_some()) => Dimension::At,
        _ if spots.iter().any(|spot| spot.value > 0) && !values_apart => Dimension::Value,
        _ if spots.iter().all(|spot| spot.site.variant.is_none()) && !values_apart => {
            Dimension::Value
        }
        _ => Dimension::Variant,
    };
    let x = chart.x.map(Dimension::from).or((chart.kind == ChartKind::Bars).then_some(bars_along));
    // Bars have no dashes to tell a second dimension by.
    let has_keys = series.is_some()
        || (x != Some(Dimension::Variant) && spots.iter().any(|spot| spot.site.variant > Some(0)));
    let values_apart = values_apart || (chart.kind == ChartKind::Bars && has_keys);
    Wish { x, rows: chart.rows.map(Dimension::from), series, values_apart }
}

pub(super) fn figure(results: &Results, chart: &Chart) -> Figure {
    let outline = &*results.outline;
    let values = shown::expand(outline, &chart.values);
    let spots = values.iter().enumerate().flat_map(|(value, written)| {
        let sites = results.sites(&[&written.quantity], &chart.selection);
        sites.into_iter().map(move |site| Spot { value, site })
    });
    let spots: Vec<_> = spots.collect();
    let (named, scales) = scales(results, chart, &values);
    let wish = wish(chart, &spots, scales.len() > 1);
    let form = match chart.kind {
        ChartKind::Heatmap => Form::Heatmap,
        ChartKind::Bars => Form::Bars,
        _ => Form::Lines,
    };
    let mut material = Material::new(outline, form, (named, scales), spots, wish);
    let mut notes = material.limit();
    let mut figure = match is_of_outcomes(chart) {
        true => outcomes_figure(results, chart, &values, &mut material, &mut notes),
        false => material.figure(|spot| {
            vec![estimated(0, results.estimate(&values[spot.value].quantity, spot.site))]
        }),
    };
    if figure.form != Form::Heatmap && figure.marks().any(|mark| mark.low < mark.high) {
        let what = if figure.form == Form::Bars { "Whiskers" } else { "Bands" };
        notes.insert(0, format!("{what} show 95% intervals, where wide enough to see."));
    }
    figure.footer = caption::footer(results, notes);
    name_parts(&mut figure, chart, &material);
    figure
}

fn is_of_outcomes(chart: &Chart) -> bool {
    matches!(chart.kind, ChartKind::Distribution | ChartKind::AtLeast | ChartKind::AtMost)
}

/// Each value's name and scale, and the scales: one for all, or one each if the units differ.
fn scales(
    results: &Results,
    chart: &Chart,
    values: &[Written],
) -> (Vec<(String, usize)>, Vec<Scale>) {
    let label = if chart.kind == ChartKind::Heatmap { &chart.color_label } else { &chart.y_label };
    let outline = &*results.outline;
    let unit = |value: &Written| shown::unit(results, &value.quantity);
    let scales = match values.iter().all(|value| unit(value) == unit(&values[0])) {
        true => {
            vec![shown::scale(outline, &Vec::from_iter(values), unit(&values[0]), label.as_ref())]
        }
        false => {
            values.iter().map(|value| shown::scale(outline, &[value], unit(value), None)).collect()
        }
    };
    let members_of = (chart.values.len() == 1).then(|| format!("{}.", chart.values[0].text));
    let name = |text: &str| {
        let member = members_of.as_ref().and_then(|whole| text.strip_prefix(whole));
        shown::list([member.unwrap_or(text)])
    };
    let named = values.iter().enumerate().map(|(at, value)| (name(&value.text), at % scales.len()));
    (named.collect(), scales)
}

fn outcomes_figure(
    results: &Results,
    chart: &Chart,
    values: &[Written],
    material: &mut Material,
    notes: &mut Vec<String>,
) -> Figure {
    let odds = |spot: &Spot| -> Vec<Odds> {
        let Quantity::Statistic(of) = &values[spot.value].quantity else { return Vec::new() };
        let variant = of.variant.or(spot.site.variant).unwrap_or(0);
        let at = of.at.or(spot.site.at).filter(|_| results.outline.measures[of.measure].is_series);
        results.odds(Cell { variant, point: spot.site.point }, of.measure, at)
    };
    let outcomes = Outcomes::covering(material.spots.iter().map(odds));
    let how_many = |dimensions| places(material.outline, &material.spots, dimensions).len();
    let (lines, panels) =
        (how_many(&material.arrangement.keys), how_many(&material.arrangement.panels));
    material.form = outcomes.form(chart.kind, lines, panels);
    let label = chart.y_label.clone().unwrap_or_else(|| outcomes.chance_label(chart.kind));
    material.scales = vec![Scale { label, unit: Unit::Chance }];
    notes.extend(outcomes.note());
    let names = shown::list(values.iter().map(|value| value.text.as_str()));
    let label = shown::label(material.outline, &Vec::from_iter(values)).unwrap_or(names.clone());
    let across = outcomes.across(chart.kind, label, &names);
    Figure { across, ..material.figure(|spot| outcomes.marks(chart.kind, &odds(spot))) }
}

/// Gives the figure its title, its subtitle and the labels that the chart asks for.
fn name_parts(figure: &mut Figure, chart: &Chart, material: &Material) {
    let outline = material.outline;
    let names = shown::list(chart.values.iter().map(|value| value.text.as_str()));
    let axes = [chart.x, chart.rows].map(|axis| Some(material.label(axis?.into())));
    let axes =
        shown::list(axes.iter().flatten().map(String::as_str).filter(|axis| !axis.is_empty()));
    let subject = match () {
        _ if is_of_outcomes(chart) => format!("Distribution of {names}"),
        _ if axes.is_empty() => names.clone(),
        _ => format!("{names} by {axes}"),
    };
    let title =
        chart.title.as_ref().or(outline.title.as_ref()).filter(|title| !title.trim().is_empty());
    let question = match () {
        _ if is_of_outcomes(chart) => format!("What are the odds for {names}?"),
        _ if axes.is_empty() => format!("What can be expected of {names}?"),
        _ if chart.values.len() == 1 => format!("How does {names} change with {axes}?"),
        _ => format!("How do {names} change with {axes}?"),
    };
    figure.title = title.cloned().unwrap_or(question);
    let subject = if chart.title.is_none() && title.is_some() { subject } else { String::new() };
    let about = about(outline, chart).unwrap_or(subject);
    figure.subtitle = caption::join([about, material.fixed(), condition(chart, material)]);
    if let Some(label) = &chart.x_label {
        figure.across.label = label.clone();
    } else if material.arrangement.x == Some(Dimension::Value)
        && chart.values.len() < material.values.len()
    {
        figure.across.label = names;
    }
    if let (Some(label), Form::Heatmap) = (&chart.y_label, figure.form) {
        figure.colours.label = label.clone();
    }
}

/// What the axes leave unsaid of a chart of one measure: a long description, or the variant.
fn about(outline: &Outline, chart: &Chart) -> Option<String> {
    let statistics = chart.values.iter().flat_map(|value| shown::statistics(&value.quantity));
    let statistics: Vec<_> = statistics.collect();
    let first = statistics.first()?;
    let measure = &outline.measures[first.measure];
    let meaning = caption::first_sentence(&measure.description);
    let own_label = match chart.kind {
        ChartKind::Line | ChartKind::Bars => &chart.y_label,
        ChartKind::Heatmap => &chart.color_label,
        _ => &chart.x_label,
    };
    if own_label.is_some() || shown::label(outline, &Vec::from_iter(&chart.values)).is_some() {
        let variant =
            first.variant.filter(|_| statistics.iter().all(|s| s.variant == first.variant));
        return variant.map(|variant| outline.variants[variant].clone());
    }
    let is_one = statistics.iter().all(|other| other.measure == first.measure);
    (is_one && !meaning.is_empty()).then(|| format!("{}: {meaning}", measure.name))
}

/// The `where`, unless it only fixes sweeps, which the subtitle gives already.
fn condition(chart: &Chart, material: &Material) -> String {
    let is_fixed = |part: &&str| {
        let name = part.split_once("==").map_or(*part, |(name, _)| name).trim();
        let name = name.strip_prefix("not ").unwrap_or(name);
        material.arrangement.fixed.iter().any(|&dimension| material.label(dimension) == name)
    };
    let text = chart.selection.text.as_deref().unwrap_or_default();
    let parts = text.split(" and ").filter(|part| text.contains(" or ") || !is_fixed(part));
    let rest = parts.collect::<Vec<_>>().join(" and ");
    let rest = rest.replace("==", "=").replace("<=", "≤").replace(">=", "≥").replace("!=", "≠");
    if rest.is_empty() { rest } else { format!("where {rest}") }
}
