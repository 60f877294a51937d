//! Judges `rises with` and `falls with`.

use std::collections::BTreeMap;

use houserule_rules::outline::SweepValue;
use houserule_rules::query::{Axis, Written};

use super::ruling::{Court, Doubt, Evidence, Ruling, Setting, Truth};
use crate::results::Form;
use crate::statistics::{Confidence, slack};
use crate::{Site, Source};

/// A true fall this many times the margin shows beyond the margin all but always.
const SURE_TO_SEE: f64 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Trend<'a> {
    pub quantity: &'a Written,
    pub rises: bool,
    pub along: Axis,
}

impl<'a> Trend<'a> {
    fn evidence(self, sites: &[Site]) -> Vec<Evidence<'a>> {
        let evidence = |&site| Evidence { written: self.quantity, site, along: Some(self.along) };
        sites.iter().map(evidence).collect()
    }
}

/// A site and the quantity there, negated if it should fall.
type Height = (Site, Form);

impl<'a> Court<'a> {
    pub(super) fn trend(&mut self, trend: Trend<'a>, setting: Setting) -> Vec<Ruling<'a>> {
        let lines = self.lines(trend.along);
        let has_steps = lines.iter().any(|line| line.len() > 1);
        let mut rulings = Vec::new();
        for line in lines {
            let mut along = self.line(trend, &line, setting);
            if !has_steps && along[0].truth == Truth::True {
                along = vec![Ruling::unknown(Doubt::NoSteps, along.remove(0).evidence)];
            }
            if setting.whole_lines {
                let worst = along.into_iter().reduce(Ruling::and);
                along = worst.iter().cycle().take(line.len()).cloned().collect();
            }
            rulings.extend(line.into_iter().zip(along));
        }
        rulings.sort_by_key(|&(position, _)| position);
        rulings.into_iter().map(|(_, ruling)| ruling).collect()
    }

    /// Positions of the sites that differ only along the axis: numbers ascending, and other values
    /// as declared.
    fn lines(&self, along: Axis) -> Vec<Vec<usize>> {
        let outline = &self.results.outline;
        let mut lines = BTreeMap::<_, Vec<(i64, usize)>>::new();
        for (position, &Site { mut variant, point, mut at }) in self.sites.iter().enumerate() {
            let mut point = outline.points[point].clone();
            let place = match along {
                Axis::At => at.take().unwrap_or(0).into(),
                Axis::Variant => variant.take().unwrap_or(0) as i64,
                Axis::Sweep(sweep) => {
                    let declared = std::mem::take(&mut point[sweep]);
                    match outline.sweeps[sweep].values[declared] {
                        SweepValue::Int(number) => number.into(),
                        SweepValue::Bool(truth) => truth.into(),
                        SweepValue::Text(_) => declared as i64,
                    }
                }
            };
            lines.entry((variant, point, at)).or_default().push((place, position));
        }
        let ordered = |mut line: Vec<(i64, usize)>| {
            line.sort_unstable();
            line.into_iter().map(|(_, position)| position).collect()
        };
        lines.into_values().map(ordered).collect()
    }

    /// Each site is held against the one before, and against the surely highest before that, since
    /// a slow slide shows in no single step.
    fn line(&mut self, trend: Trend<'a>, line: &[usize], setting: Setting) -> Vec<Ruling<'a>> {
        let confidence = Confidence::strict(self.risk / line.len() as f64);
        let (mut last, mut peak) = (None::<Height>, None::<Height>);
        let rule = |&position: &usize| {
            let site = self.sites[position];
            let here = match self.results.form(&trend.quantity.quantity, site, confidence) {
                Ok(form) => (site, form.times(if trend.rises { 1.0 } else { -1.0 })),
                Err(why) => return Ruling::unknown(Doubt::NoValue(why), trend.evidence(&[site])),
            };
            let evidence = trend.evidence(&[site]);
            let mut ruling = Ruling { truth: Truth::True, margin: f64::INFINITY, evidence };
            for earlier in last.iter().chain(&peak) {
                ruling = ruling.and(step(trend, earlier, &here, setting));
            }
            if let Some((_, earlier)) = last.as_ref().filter(|_| !setting.is_negated) {
                self.note_blind_spot(trend, &here.1.minus(earlier));
            }
            if peak.as_ref().is_none_or(|peak| here.1.interval().low >= peak.1.interval().low) {
                peak = Some(here.clone());
            }
            last = Some(here);
            ruling
        };
        line.iter().map(rule).collect()
    }

    fn note_blind_spot(&mut self, trend: Trend<'a>, rise: &Form) {
        let unseen = SURE_TO_SEE * rise.interval().above();
        let is_largest = self.blind_spot.is_none_or(|(_, largest)| unseen > largest);
        if rise.source == Source::Sample && unseen.is_finite() && is_largest {
            self.blind_spot = Some((trend, unseen));
        }
    }
}

fn step<'a>(trend: Trend<'a>, from: &Height, to: &Height, setting: Setting) -> Ruling<'a> {
    let (rise, slack) = (to.1.minus(&from.1).interval(), slack(to.1.value));
    let truth = match rise {
        _ if rise.high < -slack => Truth::False,
        _ if rise.low >= -slack => Truth::True,
        _ if rise.high.is_infinite() => Truth::Unknown(Doubt::TooRare),
        _ if setting.is_negated => Truth::Unknown(Doubt::TooClose),
        _ => Truth::True,
    };
    Ruling { truth, margin: rise.value, evidence: trend.evidence(&[from.0, to.0]) }
}
