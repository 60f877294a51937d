//! The `# expect` lines of `tests/cases` on every engine, and `tests/reference` on the headline
//! studies.

use std::fs;
use std::path::{Path, PathBuf};

use houserule_rules::outline::MeasureKind;
use houserule_rules::{Cell, Disk, Lowering, Outline, Overrides, Scenario};
use houserule_sim::sampler::Tuning;
use houserule_sim::solver::{Effort, Unsolved};
use rayon::prelude::*;

use crate::engines::{self, Shares, margin};

/// A measure's mean in the cells that have these values in these columns.
struct Expectation {
    measure: String,
    at: Option<i32>,
    columns: Vec<(String, String)>,
    mean: f64,
}

impl Expectation {
    fn new<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut expectation =
            Self { measure: String::new(), at: None, columns: vec![], mean: f64::NAN };
        for (name, value) in pairs {
            match name {
                "measure" => expectation.measure = value.into(),
                "at" => expectation.at = value.parse().ok(),
                "mean" => expectation.mean = value.parse().unwrap(),
                _ => expectation.columns.push((name.into(), value.into())),
            }
        }
        expectation
    }

    fn applies_to(&self, outline: &Outline, cell: Cell) -> bool {
        self.columns.iter().all(|(column, wanted)| match column.as_str() {
            "variant" => outline.variants[cell.variant] == *wanted,
            _ => outline
                .values_at(cell.point)
                .any(|(name, value)| name == column && value.to_string() == *wanted),
        })
    }

    /// `trials` is `None` for exact shares.
    fn check(&self, outline: &Outline, shares: &Shares, trials: Option<u32>) -> Result<(), String> {
        let (name, member) = self.measure.split_once('.').unwrap_or((&self.measure, ""));
        let measure = outline.measures.iter().position(|measure| measure.name == name).unwrap();
        let kind = &outline.measures[measure].kind;
        let worth = |value: i32| match kind {
            MeasureKind::Enum(members) => f64::from(members[value as usize] == member),
            _ => f64::from(value),
        };
        let moment = |power| -> f64 {
            let outcomes =
                shares.range((measure, self.at, i32::MIN)..=(measure, self.at, i32::MAX));
            outcomes.map(|(key, share)| worth(key.2).powi(power) * share).sum()
        };
        let (reached, mean) = (moment(0), moment(1) / moment(0));
        // An int may have rare outcomes, further out than any that the sample met.
        let (variance, reach) = match kind {
            MeasureKind::Int => (moment(2) / reached - mean * mean, 30.0),
            _ => (self.mean * (1.0 - self.mean), 1.0),
        };
        let noise =
            trials.map_or(0.0, |trials| margin(variance, reach, reached * f64::from(trials)));
        let is_right = (mean - self.mean).abs() <= noise + 1e-9 * self.mean.abs().max(1.0);
        let is_too_rare = trials.is_some() && reached == 0.0 && noise.is_infinite();
        (is_right || is_too_rare)
            .then_some(())
            .ok_or_else(|| format!("{} is {mean}, not {}", self.measure, self.mean))
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Runs each cell that something is expected of, and checks all that `run` gives for it.
fn verify<const N: usize>(
    path: &Path,
    expectations: &[Expectation],
    run: impl Fn(&Scenario, Cell) -> [(&'static str, Option<Shares>, Option<u32>); N] + Sync,
) {
    let scenario = Scenario::load(path, &Disk, &Overrides::default())
        .unwrap_or_else(|error| panic!("{error}"));
    let (outline, cells) = (&scenario.outline, scenario.outline.cells().collect::<Vec<_>>());
    assert!(!expectations.is_empty(), "{path:?} expects nothing");
    for expectation in expectations {
        assert!(
            cells.iter().any(|cell| expectation.applies_to(outline, *cell)),
            "{path:?}: {:?}",
            expectation.columns
        );
    }
    cells.into_par_iter().for_each(|cell| {
        let due: Vec<_> = expectations.iter().filter(|it| it.applies_to(outline, cell)).collect();
        if due.is_empty() {
            return;
        }
        for (engine, shares, trials) in run(&scenario, cell) {
            if let Some(Err(miss)) = shares
                .map(|shares| due.iter().try_for_each(|it| it.check(outline, &shares, trials)))
            {
                panic!("{path:?}, {}: in the {engine}, {miss}", outline.describe(cell));
            }
        }
    });
}

fn verify_case(path: &Path) {
    let text = fs::read_to_string(path).unwrap();
    let expectations = text.lines().filter_map(|line| line.strip_prefix("# expect ")).map(|line| {
        let words: Vec<_> = line.split_whitespace().collect();
        let columns = words.iter().skip(4).filter_map(|pair| pair.split_once('='));
        Expectation::new(columns.chain([("measure", words[0]), ("mean", words[2])]))
    });
    let may_refuse = text.contains("# sample only");
    verify(path, &expectations.collect::<Vec<_>>(), |scenario, cell| {
        let program = scenario.lower(cell, Lowering::ALL).unwrap();
        let plain = scenario.lower(cell, Lowering::NONE).unwrap();
        let exact =
            match engines::solve(&program, if may_refuse { Effort::Quick } else { Effort::Full }) {
                Err(Unsolved::TooLarge(_)) if may_refuse => None,
                solved => Some(engines::shares(
                    &solved.unwrap_or_else(|error| panic!("{path:?}: {error:?}")),
                )),
            };
        [
            ("solver", exact, None),
            (
                "sampler",
                Some(engines::sample(&program, Tuning::ALL, 1, 200_000).unwrap()),
                Some(200_000),
            ),
            (
                "plain sampler",
                Some(engines::sample(&plain, Tuning::NONE, 1, 10_000).unwrap()),
                Some(10_000),
            ),
            ("tracer", Some(engines::trace(scenario, cell, 1, 4_000).unwrap()), Some(4_000)),
        ]
    });
}

#[test]
fn every_case_gives_what_it_expects() {
    let files =
        fs::read_dir(root().join("tests/cases")).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|it| it == "rules")).collect();
    assert!(cases.len() >= 40);
    cases.par_iter().for_each(|path| verify_case(path));
}

/// The studies must fit the budget of `auto`, so that checking them is exact.
fn verify_study(book: &str, name: &str) {
    let table = fs::read_to_string(root().join(format!("tests/reference/{name}.csv"))).unwrap();
    let header = table.lines().next().unwrap();
    let rows =
        table.lines().skip(1).map(|line| Expectation::new(header.split(',').zip(line.split(','))));
    verify(
        &root().join(format!("scenarios/{book}/{name}.rules")),
        &rows.collect::<Vec<_>>(),
        |scenario, cell| {
            let program = scenario.lower(cell, Lowering::ALL).unwrap();
            let seed = scenario.identity(cell);
            [
                (
                    "solver",
                    Some(engines::shares(&engines::solve(&program, Effort::Quick).unwrap())),
                    None,
                ),
                (
                    "sampler",
                    Some(engines::sample(&program, Tuning::ALL, seed, 20_000).unwrap()),
                    Some(20_000),
                ),
            ]
        },
    );
}

#[test]
fn blackjack_crits_match_the_reference() {
    verify_study("tekumel", "blackjack-crits");
}

#[test]
fn healing_timeline_matches_the_reference() {
    verify_study("tekumel", "healing-timeline");
}

#[test]
fn counterspell_matches_the_reference() {
    verify_study("l5r3", "counterspell");
}

#[test]
fn iaijutsu_mastery_matches_the_reference() {
    verify_study("l5r3", "iaijutsu-mastery");
}
