//! On random scenarios, the solver equals brute force, and the sampler and the tracer fit it.
//!
//! `HOUSERULE_SEEDS=0..10000` runs other seeds than the usual few.

use std::ops::Range;

use houserule_rules::{Cell, Failure, Fault, Lowering, Scenario};
use houserule_sim::sampler::Tuning;
use houserule_sim::solver::{Effort, Unsolved};

use crate::brute_force::{self, Listing};
use crate::engines::{self, Shares, load, misfit};
use crate::generator;

const SAMPLED: u32 = 4_000;
const TRACED: u32 = 500;

#[derive(Debug, Default)]
struct Coverage {
    cells: usize,
    listed: usize,
    failing: usize,
    unsolved: usize,
}

#[test]
fn every_engine_agrees_on_random_programs() {
    let mut coverage = Coverage::default();
    let mut misses = Vec::new();
    for seed in seeds() {
        let text = generator::scenario(seed);
        let scenario = load(&text);
        for cell in scenario.outline.cells() {
            if let Err(miss) = examine(&scenario, cell, seed, &mut coverage) {
                misses.push((text.len(), format!("seed {seed}, {cell:?}: {miss}\n{text}")));
            }
        }
    }
    println!("{coverage:?}");
    if let Some((_, shortest)) = misses.iter().min() {
        panic!("{} cells disagree; the shortest:\n{shortest}", misses.len());
    }
    let Coverage { cells, listed, failing, unsolved } = coverage;
    assert!(
        cells < 100 || listed > cells / 2 && failing > 0 && unsolved < cells / 10,
        "too weak a test"
    );
}

fn seeds() -> Range<u64> {
    let Ok(seeds) = std::env::var("HOUSERULE_SEEDS") else { return 0..150 };
    let (start, end) = seeds.split_once("..").expect("a range");
    start.parse().expect("a seed")..end.parse().expect("a seed")
}

/// Everything on, everything off, and the options that a seed's bits choose.
fn settings(seed: u64) -> [(Lowering, Tuning); 3] {
    let mut bits = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
    let mut on = || {
        bits >>= 1;
        bits & 1 == 1
    };
    let lowering = Lowering { unroll: on(), tables: on(), bounds: on(), simplify: on() };
    let tuning = Tuning {
        vector: on(),
        tables: on(),
        thresholds: on(),
        pools: on(),
        networks: on(),
        compaction: on(),
        fusion: on(),
    };
    [(Lowering::ALL, Tuning::ALL), (Lowering::NONE, Tuning::NONE), (lowering, tuning)]
}

fn examine(
    scenario: &Scenario,
    cell: Cell,
    seed: u64,
    coverage: &mut Coverage,
) -> Result<(), String> {
    let listing = brute_force::list(scenario, cell, 3_000);
    let traced = engines::trace(scenario, cell, seed, TRACED);
    coverage.cells += 1;
    coverage.listed += usize::from(listing.is_some());
    coverage.failing += usize::from(traced.is_err());
    let mut failures =
        listing.iter().flat_map(|it| &it.failures).chain(traced.as_ref().err()).peekable();
    let only_overflows =
        failures.peek().is_some() && failures.all(|it| it.fault == Fault::Overflow);
    let mut earlier: Option<Shares> = None;
    for (lowering, tuning) in settings(seed) {
        let place = |miss: String| format!("{miss}\nunder {lowering:?} and {tuning:?}");
        let program = scenario.lower(cell, lowering).map_err(|error| place(error.to_string()))?;
        let sampled = engines::sample(&program, tuning, seed, SAMPLED);
        match engines::solve(&program, Effort::Quick) {
            // Simplifying drops a sum that nothing reads, and with it any overflow.
            Ok(_) if lowering.simplify && only_overflows => {}
            Ok(solution) => {
                let exact = engines::shares(&solution);
                listing.iter().try_for_each(|listing| is_listed(&exact, listing)).map_err(place)?;
                earlier
                    .iter()
                    .try_for_each(|earlier| is_within(&exact, earlier, 0.0))
                    .map_err(place)?;
                fits("tracer", &traced, TRACED, &exact).map_err(place)?;
                fits("sampler", &sampled, SAMPLED, &exact).map_err(place)?;
                earlier = Some(exact);
            }
            Err(Unsolved::Failed(failure)) => {
                listing
                    .iter()
                    .try_for_each(|listing| fails_too(&failure, &sampled, listing))
                    .map_err(place)?;
            }
            Err(_) => coverage.unsolved += usize::from(lowering == Lowering::ALL),
        }
    }
    Ok(())
}

fn is_listed(exact: &Shares, listing: &Listing) -> Result<(), String> {
    match listing.failures.first() {
        Some(failure) => Err(format!("the solver missed {failure:?}")),
        None => is_within(exact, &listing.shares, listing.unlisted),
    }
}

/// Each chance is as due, or at most `unlisted` more.
fn is_within(exact: &Shares, due: &Shares, unlisted: f64) -> Result<(), String> {
    exact.keys().chain(due.keys()).try_for_each(|key| {
        let (found, due) = (exact.get(key).unwrap_or(&0.0), due.get(key).unwrap_or(&0.0));
        let is_right = (-1e-12..=unlisted + 1e-12).contains(&(found - due));
        is_right.then_some(()).ok_or_else(|| format!("the solver gives {key:?} {found}, not {due}"))
    })
}

fn fits(
    engine: &str,
    found: &Result<Shares, Failure>,
    trials: u32,
    exact: &Shares,
) -> Result<(), String> {
    let miss = match found {
        Ok(shares) => misfit(shares, trials, exact),
        Err(failure) => Some(format!("{failure:?}, which the solver did not meet")),
    };
    miss.map_or(Ok(()), |miss| Err(format!("in the {engine}, {miss}")))
}

/// A trial with two faults may show either, so which one an engine reports is left open.
fn fails_too(
    failure: &Failure,
    sampled: &Result<Shares, Failure>,
    listing: &Listing,
) -> Result<(), String> {
    if listing.failures.is_empty() && listing.unlisted == 0.0 {
        Err(format!("the solver met {failure:?}, but no trial fails"))
    } else if listing.failing > 0.01 && sampled.is_ok() {
        Err(format!("the sampler missed {:?}", listing.failures[0]))
    } else {
        Ok(())
    }
}
