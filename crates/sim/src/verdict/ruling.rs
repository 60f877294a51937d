//! The truth of a claim at each of its sites.

use houserule_rules::query::{Axis, Claim, Relation, Written};

use super::Status;
use super::trend::Trend;
use crate::results::NoValue;
use crate::statistics::{Confidence, Interval, slack};
use crate::{Results, Site};

#[derive(Clone, Debug)]
pub(super) struct Ruling<'a> {
    pub truth: Truth,
    /// How far the values lie on the right side of the claim; negative on the wrong side.
    pub margin: f64,
    pub evidence: Vec<Evidence<'a>>,
}

/// Ordered from true to false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    True,
    Unknown(Doubt),
    False,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    TooClose,
    TooRare,
    NoValue(NoValue),
    NeedsWithin,
    /// A trend has only one value to look at.
    NoSteps,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence<'a> {
    pub written: &'a Written,
    pub site: Site,
    /// For a trend.
    pub along: Option<Axis>,
}

impl Truth {
    pub fn status(self) -> Status {
        match self {
            Self::True => Status::Pass,
            Self::Unknown(_) => Status::Undecided,
            Self::False => Status::Fail,
        }
    }
}

impl<'a> Ruling<'a> {
    pub fn unknown(doubt: Doubt, evidence: Vec<Evidence<'a>>) -> Self {
        Self { truth: Truth::Unknown(doubt), margin: f64::NEG_INFINITY, evidence }
    }

    /// Puts the worse first.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        other.truth.cmp(&self.truth).then(self.margin.total_cmp(&other.margin))
    }

    pub fn and(self, other: Self) -> Self {
        if self.order(&other).is_le() { self } else { other }
    }

    fn or(self, other: Self) -> Self {
        let (truth, margin) = (self.truth.min(other.truth), self.margin.max(other.margin));
        Self { truth, margin, evidence: [self.evidence, other.evidence].concat() }
    }

    fn not(self) -> Self {
        match self.truth {
            Truth::True => Self { truth: Truth::False, margin: -self.margin, ..self },
            Truth::False => Self { truth: Truth::True, margin: -self.margin, ..self },
            Truth::Unknown(_) => self,
        }
    }
}

/// Where in a claim a part stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    /// Under `or` or `not`, a trend is true or false of a whole line rather than of each step.
    pub whole_lines: bool,
    /// Under `not`, having seen no fall is not enough, for it would fail the check.
    pub is_negated: bool,
}

pub(super) struct Court<'a> {
    pub results: &'a Results,
    pub sites: &'a [Site],
    /// The chance that any one statistic's interval may miss.
    pub risk: f64,
    /// The sampled trend that could hide the largest step the wrong way, and that step.
    pub blind_spot: Option<(Trend<'a>, f64)>,
}

impl<'a> Court<'a> {
    /// One ruling for each site.
    pub fn rule(&mut self, claim: &'a Claim, setting: Setting) -> Vec<Ruling<'a>> {
        let whole = Setting { whole_lines: true, ..setting };
        let mut both = |a, b, setting, join: fn(_, _) -> _| {
            let pairs = self.rule(a, setting).into_iter().zip(self.rule(b, setting));
            pairs.map(|(a, b)| join(a, b)).collect()
        };
        match claim {
            Claim::And(a, b) => both(a, b, setting, Ruling::and),
            Claim::Or(a, b) => both(a, b, whole, Ruling::or),
            Claim::Not(inner) => {
                let rulings =
                    self.rule(inner, Setting { is_negated: !setting.is_negated, ..whole });
                rulings.into_iter().map(Ruling::not).collect()
            }
            &Claim::Trend { ref quantity, rises, along } => {
                self.trend(Trend { quantity, rises, along }, setting)
            }
            Claim::Compare { left, relation, right, within } => self
                .sites
                .iter()
                .map(|&site| self.compare([left, right], *relation, *within, site))
                .collect(),
        }
    }

    fn compare(
        &self,
        sides: [&'a Written; 2],
        relation: Relation,
        within: Option<f64>,
        site: Site,
    ) -> Ruling<'a> {
        let evidence = sides.map(|written| Evidence { written, site, along: None }).to_vec();
        let confidence = Confidence::strict(self.risk);
        let (left, right) = match sides.map(|it| self.results.form(&it.quantity, site, confidence))
        {
            [Ok(left), Ok(right)] => (left, right),
            [Err(why), _] | [_, Err(why)] => return Ruling::unknown(Doubt::NoValue(why), evidence),
        };
        let gap = left.minus(&right);
        let (truth, margin) = relate(gap.interval(), relation, within, slack(left.value));
        Ruling { truth, margin, evidence }
    }
}

/// Whether two exact values, the left less the right being `gap`, keep a relation.
pub(crate) fn holds(gap: f64, relation: Relation, within: Option<f64>) -> bool {
    relate(Interval::point(gap), relation, within, slack(1.0)).0 == Truth::True
}

/// The truth of a relation wherever in its interval the gap lies, and the margin.
fn relate(gap: Interval, relation: Relation, within: Option<f64>, slack: f64) -> (Truth, f64) {
    let Interval { value, low, high } = gap;
    let allowed = within.unwrap_or(0.0);
    let (near, size) = (allowed + slack, value.abs());
    let (is_equal, is_unequal) = (low >= -near && high <= near, low > near || high < -near);
    let (is_true, is_false, margin) = match relation {
        Relation::Less => (high < -slack, low >= -slack, -value),
        Relation::LessOrEqual => (high <= slack, low > slack, -value),
        Relation::Greater => (low > slack, high <= slack, value),
        Relation::GreaterOrEqual => (low >= -slack, high < -slack, value),
        Relation::Equal => (is_equal, is_unequal, allowed - size),
        Relation::NotEqual => (is_unequal, is_equal, size - allowed),
    };
    let truth = match relation {
        _ if is_true => Truth::True,
        _ if is_false => Truth::False,
        _ if !(high - low).is_finite() => Truth::Unknown(Doubt::TooRare),
        Relation::Equal if allowed == 0.0 => Truth::Unknown(Doubt::NeedsWithin),
        _ => Truth::Unknown(Doubt::TooClose),
    };
    (truth, margin)
}

/// The sides of a claim's comparisons, and the quantities of its trends.
pub(crate) fn quantities(claim: &Claim) -> Vec<&Written> {
    match claim {
        Claim::Compare { left, right, .. } => vec![left, right],
        Claim::Trend { quantity, .. } => vec![quantity],
        Claim::And(a, b) | Claim::Or(a, b) => [quantities(a), quantities(b)].concat(),
        Claim::Not(inner) => quantities(inner),
    }
}
