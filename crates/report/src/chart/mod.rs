//! From results to charts.

mod arrange;
mod caption;
mod declared;
mod defaults;
mod figure;
mod odds;
mod outcomes;
mod shown;
mod tune;

use houserule_rules::query::Chart;
use houserule_sim::Results;
use rayon::prelude::*;

use crate::draw::{self, figure::Figure};

pub(crate) use caption::method_note;
pub use declared::check_charts;
pub use odds::odds_chart;
pub use tune::tune_chart;

const LONGEST_SLUG: usize = 48;

/// A drawn chart.
#[derive(Clone, Debug)]
pub struct Picture {
    pub title: String,
    /// Such as `1-does-armour-pay.png`; safe on every file system.
    pub file_name: String,
    /// Safe to put in a page. Each `g.hover > rect` has a `title` with the values under it.
    pub svg: String,
}

impl Picture {
    pub fn png(&self) -> Vec<u8> {
        draw::png(&self.svg)
    }

    fn new(figure: &Figure, name: &str) -> Self {
        let file_name = format!("{}.png", slug(name));
        Self { title: figure.title.clone(), file_name, svg: draw::svg(figure) }
    }
}

/// The scenario's charts, or sensible ones if it declares none.
pub fn charts(results: &Results) -> Vec<Picture> {
    let charts = planned(results);
    charts
        .par_iter()
        .enumerate()
        .map(|(position, chart)| picture(results, chart, position))
        .collect()
}

pub(crate) fn planned(results: &Results) -> Vec<Chart> {
    let outline = &results.outline;
    if outline.charts.is_empty() { defaults::charts(outline) } else { outline.charts.clone() }
}

pub(crate) fn picture(results: &Results, chart: &Chart, position: usize) -> Picture {
    let values = chart.values.iter().map(|value| value.text.as_str()).collect::<Vec<_>>().join(" ");
    let name = chart.title.as_ref().unwrap_or(&values);
    Picture::new(&declared::figure(results, chart), &format!("{} {name}", position + 1))
}

fn slug(name: &str) -> String {
    let name = name.replace(['\'', '’'], "").to_ascii_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut length = 0;
    let fits = |word: &&str| {
        length += word.len() + 1;
        length <= LONGEST_SLUG
    };
    words.take_while(fits).collect::<Vec<_>>().join("-")
}
