//! Prints figures against their targets.

use std::fmt;

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

/// Starts a table of [`row`]s.
pub fn heading(title: &str) {
    println!("\n### {title}\n\n| figure | measured | target | met |\n|---|---:|---:|---|");
}

pub fn row(figure: &str, value: f64, unit: &str, target: Target) {
    let (target, met) = match target {
        Target::AtLeast(least) => (format!("≥ {least}{unit}"), verdict(value >= least)),
        Target::AtMost(most) => (format!("≤ {most}{unit}"), verdict(value <= most)),
        Target::None => (String::new(), ""),
    };
    println!("| {figure} | {}{unit} | {target} | {met} |", Rounded(value));
}

pub fn verdict(met: bool) -> &'static str {
    if met { "yes" } else { "**no**" }
}

/// Shows three significant digits, or all of the whole part.
pub struct Rounded(pub f64);

impl fmt::Display for Rounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = (2.0 - self.0.log10().floor()).clamp(0.0, 4.0) as usize;
        write!(f, "{:.decimals$}", self.0)
    }
}
