//! Whether intervals, verdicts and baselines err as often as they say. `docs/statistics.md` holds
//! the figures of the full run.

use houserule_sim::{Snapshot, Status, StoredRow, diff, judge, settle};
use rayon::prelude::*;

use super::baselines::stored;
use super::*;

fn count(seeds: u64, happens: impl Fn(u64) -> bool + Sync) -> u64 {
    (1..=seeds).into_par_iter().filter(|&seed| happens(seed)).count() as u64
}

/// Allows four standard errors, and a point for the steps of a count.
fn assert_covers(name: &str, seeds: u64, covers: impl Fn(u64) -> bool + Sync) {
    let share = count(seeds, covers) as f64 / seeds as f64;
    println!("{name}: covered in {:.1}% of {seeds} seeds", 100.0 * share);
    assert_near(share, 0.95, 0.01 + 4.0 * (0.95 * 0.05 / seeds as f64).sqrt());
}

fn coverage(seeds: u64) {
    let precise = |precision| Options { trials: None, precision: Some(precision), ..sampled(0, 0) };
    let cases = [
        ("measure x = d20 >= 11", 0.5, sampled(10_000, 0)),
        ("measure x = d10000 == 1", 1e-4, sampled(1_000_000, 0)),
        ("measure x = d10000 == 1", 1e-4, sampled(100_000, 0)),
        ("measure x = d6!!", 4.2, sampled(10_000, 0)),
        ("if d100 == 1 { measure x = 2d6 }", 7.0, sampled(2000, 0)),
        // This one needs almost exactly 2^17 trials, so luck decides when it stops.
        ("measure x = d10 == 1", 0.1, precise(0.001_63)),
        ("measure x = d10000 == 1", 1e-4, precise(0.000_05)),
        ("measure x = d6!!", 4.2, precise(0.004_2)),
    ];
    for (body, truth, options) in cases {
        let scenario = load(&format!("trial {{ {body} }}"));
        assert_covers(
            &format!("{body}, {:?}, {:?}", options.trials, options.precision),
            seeds,
            |seed| {
                let row = row(&play(&scenario, Options { seed, ..options }), "x");
                (row.ci_low.unwrap()..=row.ci_high.unwrap()).contains(&truth)
            },
        );
    }
    let scenario = load(
        "param tn = 11\nhouse easy { param tn = 9 }\ncompare written, easy\ntrial { measure x = d20 >= tn }",
    );
    assert_covers("a difference of chances", seeds, |seed| {
        let row = play(&scenario, sampled(10_000, seed)).comparison()[0];
        (row.ci_low.unwrap()..=row.ci_high.unwrap()).contains(&0.1)
    });
}

/// Everything that tempts a test into a false alarm: rare events, a jackpot, a long tail, a rare
/// condition, and a series whose last indexes come and go.
const AWKWARD: &str = "
    sweep tn in [2, 11, 20]
    trial {
      measure hit = d20 >= tn
      measure rare = d10000 == 1
      measure jackpot = if d2000 == 1 { 10000 } else { d6 }
      measure damage = 3d6!!
      if d500 == 1 { measure critical = d100 }
      measure round[d4!!] = d2 == 1
    }";

/// At 1e-4, more alarms than this are a sign of fault at about one in a thousand.
fn most_alarms(seeds: u64) -> u64 {
    1 + seeds / 3000
}

fn false_alarms(seeds: u64) {
    let scenario = load(AWKWARD);
    let exact = stored(&play(&scenario, EXACT));
    let alarms: Vec<_> = (1..=seeds)
        .into_par_iter()
        .map(|seed| {
            let [old, new] =
                [2 * seed, 2 * seed + 1].map(|seed| play(&scenario, sampled(5000, seed)));
            [&exact, &stored(&old)].map(|old| {
                let changes = diff(old, &Snapshot::of(&new));
                if !changes.is_empty() {
                    println!("seed {seed}: {changes:?}");
                }
                !changes.is_empty()
            })
        })
        .collect();
    for (side, name) in ["an exact", "a sampled"].into_iter().enumerate() {
        let alarms = alarms.iter().filter(|alarms| alarms[side]).count() as u64;
        println!("against {name} baseline: {alarms} false alarms in {seeds} seeds");
        assert!(alarms <= most_alarms(seeds));
    }
}

fn wrong_verdicts(seeds: u64) {
    let scenario = load(
        "sweep n in 1..2
        trial { measure coin = d2 * n == n; measure damage = d6!! }
        check \"true at its edge\": coin <= 50% and damage >= 4.2
        check \"level\": coin rises with n
        check \"false at its edge\": coin < 50% or damage > 4.2",
    );
    // A loose precision stops at the first look, and leaves the cap for four more.
    let wrong = count(seeds, |seed| {
        let results = play(&scenario, Options { precision: Some(0.5), ..sampled(1 << 20, seed) });
        let verdicts = settle(&scenario, &results, &Watch::default()).unwrap();
        assert!(verdicts[0].trials > judge(&results)[0].trials);
        let statuses: Vec<_> = verdicts.iter().map(|verdict| verdict.status).collect();
        statuses != [Status::Undecided, Status::Pass, Status::Undecided]
    });
    println!("{wrong} wrong verdicts in {seeds} seeds");
    assert!(wrong <= most_alarms(seeds));
}

fn stored_rows(results: &Results) -> Vec<StoredRow> {
    let stored = |row: SummaryRow| {
        let point = results
            .outline
            .values_at(row.key.cell.point)
            .map(|(name, value)| (name.into(), value.clone()));
        let label = houserule_sim::Label {
            variant: "written".into(),
            point: point.collect(),
            measure: "hit".into(),
            at: None,
        };
        StoredRow {
            label,
            trials: row.trials,
            measured: 1.0,
            mean: row.mean,
            distribution: Vec::new(),
        }
    };
    results.summary().map(stored).collect()
}

/// A chance of a half is the hardest in which to see a shift. Only the cell that shifts is sampled
/// anew for each seed; the other 499 count towards the correction.
fn power(seeds: u64, other_trials: u64) {
    let text = "sweep n in 1..500\nparam tn = 50\ntrial { measure hit = d100 + n <= tn + n }";
    let others = |options| stored_rows(&play(&load_with(text, &["n=2..500"]), options));
    let others = [EXACT, sampled(other_trials, 1), sampled(other_trials, 2)].map(others);
    let [before, after] = ["tn=50", "tn=51"].map(|tn| load_with(text, &["n=1", tn]));
    let whole = |scenario, options, others: &[StoredRow]| {
        Snapshot::from_rows([&stored_rows(&play(scenario, options)), others].concat())
    };
    let caught = count(seeds, |seed| {
        let default = |seed| Options { trials: None, ..sampled(0, seed) };
        let new = whole(&after, default(2 * seed), &others[2]);
        [(EXACT, &others[0]), (default(2 * seed + 1), &others[1])].into_iter().all(
            |(options, others)| {
                let changes = diff(&whole(&before, options, others), &new);
                changes.compared == 500
                    && changes.moved.len() == 1
                    && changes.moved[0].label.cell_text() == "written, n = 1"
            },
        )
    });
    println!("a shift of 1 point in one cell of 500: caught in {caught} of {seeds} seeds");
    assert_eq!(caught, seeds);
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    coverage(200);
}

#[test]
fn an_unchanged_scenario_raises_no_alarm() {
    false_alarms(100);
}

#[test]
fn repeated_looks_do_not_decide_a_knife_edge() {
    wrong_verdicts(10);
}

#[test]
fn one_point_in_one_cell_of_500_is_caught() {
    power(10, 1000);
}

#[test]
#[ignore = "takes about a minute"]
fn in_full() {
    coverage(2000);
    wrong_verdicts(1000);
    power(1000, 1_000_000);
}

#[test]
#[ignore = "takes a minute or two"]
fn false_alarms_in_full() {
    false_alarms(20_000);
}
