//! Counts and times in words.

use std::time::Duration;

/// Such as `1 cell` or `1,200 cells`.
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = houserule_report::number::count(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// In the largest unit of which there are at least two.
pub fn roughly(time: Duration) -> String {
    let seconds = time.as_secs_f64();
    let units = [(31_557_600.0, "year"), (86_400.0, "day"), (3_600.0, "hour"), (60.0, "minute")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "second"));
    counted((seconds / size).round().max(1.0) as u64, unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_take_a_fitting_unit() {
        let said = [0, 119, 150, 7_300, 864_000].map(|s| roughly(Duration::from_secs(s)));
        assert_eq!(said, ["1 second", "119 seconds", "3 minutes", "2 hours", "10 days"]);
    }
}
