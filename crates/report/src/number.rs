//! Numbers as people read them.

pub use houserule_sim::grouped as count;

use houserule_sim::Estimate;

/// What a number means, which decides how it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// From 0 to 1, written as a percentage.
    Chance,
    /// A difference between chances, written in percentage points.
    Points,
    Plain,
    /// A difference between plain numbers, written with its sign.
    Change,
}

impl Unit {
    pub fn of(is_chance: bool) -> Self {
        if is_chance { Self::Chance } else { Self::Plain }
    }

    pub(crate) fn is_difference(self) -> bool {
        matches!(self, Self::Points | Self::Change)
    }

    /// The unit of a difference between two numbers of this unit.
    pub fn difference(self) -> Self {
        if self.factor() == 1.0 { Self::Change } else { Self::Points }
    }

    /// What a value is multiplied by when it is written.
    pub(crate) fn factor(self) -> f64 {
        if matches!(self, Self::Chance | Self::Points) { 100.0 } else { 1.0 }
    }

    /// With exactly so many decimals, and no word for percentage points.
    pub fn fixed(self, value: f64, decimals: usize) -> String {
        let size = (value * self.factor()).abs();
        let digits = if size < 1e15 { format!("{size:.decimals$}") } else { format!("{size:.2e}") };
        let is_zero = digits.bytes().all(|byte| matches!(byte, b'0' | b'.'));
        let sign = match () {
            _ if is_zero => "",
            _ if value < 0.0 => "−",
            _ if self.is_difference() => "+",
            _ => "",
        };
        let percent = if self == Self::Chance { "%" } else { "" };
        format!("{sign}{}{percent}", count(&digits))
    }

    /// With about four figures. Nothing possible reads as 0, and nothing uncertain as 100%.
    pub fn show(self, value: f64) -> String {
        let points = if self == Self::Points { " points" } else { "" };
        format!("{}{points}", self.bare(value))
    }

    /// Such as `12.3% to 12.5%`.
    pub fn show_interval(self, low: f64, high: f64) -> String {
        let decimals = self.decimals(low).max(self.decimals(high));
        let decimals = decimals.max(decimals_for((high - low) * self.factor()).min(6));
        let end = |value: f64| match value.is_finite() {
            true => self.fixed(value, decimals),
            false => self.bare(value),
        };
        format!("{} to {}", end(low), end(high))
    }

    /// The value, and its interval in brackets if it was sampled.
    pub fn show_estimate(self, estimate: &Estimate) -> String {
        self.show_within(estimate.value, estimate.low, estimate.high)
    }

    pub(crate) fn show_within(self, value: f64, low: f64, high: f64) -> String {
        match low < high {
            true => format!("{} ({})", self.show(value), self.show_interval(low, high)),
            false => self.show(value),
        }
    }

    fn bare(self, value: f64) -> String {
        let size = (value * self.factor()).abs();
        let percent = if self == Self::Chance { "%" } else { "" };
        match () {
            _ if value.is_nan() => "no value".into(),
            _ if value.is_infinite() => if value < 0.0 { "−∞" } else { "∞" }.into(),
            _ if self.is_difference() && size < 1e-10 => "0".into(),
            _ if size > 0.0 && size < 1e-4 => format!("{:.1e}{percent}", value * self.factor()),
            _ => self.fixed(value, self.decimals(value)),
        }
    }

    fn decimals(self, value: f64) -> usize {
        let size = (value * self.factor()).abs();
        let margin = if self == Self::Chance { size.min(100.0 - size) } else { size };
        match () {
            _ if size >= 1000.0 || (size - size.round()).abs() < 1e-9 => 0,
            _ if size >= 100.0 => 1,
            _ => (decimals_for(margin) + 1).clamp(2, 9),
        }
    }
}

/// The decimals that show the first figure of `size`.
pub(crate) fn decimals_for(size: f64) -> usize {
    let scaled = std::iter::successors(Some(size.abs()), |size| Some(size * 10.0));
    scaled.take(12).position(|size| size >= 0.999_999).unwrap_or(12)
}

/// 1, 2, 5, 10, 20 and so on.
pub(crate) fn round_steps() -> impl Iterator<Item = i64> {
    (0..18).flat_map(|power| [1, 2, 5].map(|step| step * 10_i64.pow(power)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_written_as_people_expect() {
        assert_eq!(Unit::Chance.show(1.0 / 3.0), "33.33%");
        assert_eq!(Unit::Chance.show(0.5), "50%");
        assert_eq!(Unit::Points.show(-0.012_34), "−1.23 points");
        assert_eq!(Unit::Change.show(0.5), "+0.50");
        assert_eq!(Unit::Plain.show(1_234_567.8), "1,234,568");
        assert_eq!(Unit::Change.fixed(-0.001, 1), "0.0");
        assert_eq!(count(100_000), "100,000");
    }

    #[test]
    fn rare_things_never_read_as_impossible_or_certain() {
        assert_eq!(Unit::Chance.show(0.000_012), "0.0012%");
        assert_eq!(Unit::Chance.show(1.2e-9), "1.2e-7%");
        assert_eq!(Unit::Chance.show(0.999_988), "99.9988%");
    }

    #[test]
    fn the_ends_of_an_interval_can_be_told_apart() {
        assert_eq!(Unit::Plain.show_interval(3.4996, 3.5004), "3.4996 to 3.5004");
        assert_eq!(Unit::Plain.show_interval(1.0, f64::INFINITY), "1 to ∞");
    }
}
