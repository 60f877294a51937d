use houserule_sim::{Aspect, Changes, Snapshot, bless, diff};

use super::*;

/// As it would be read from a file.
pub fn stored(results: &Results) -> Snapshot {
    Snapshot::parse("test.baseline", Snapshot::of(results).to_text().as_bytes()).unwrap()
}

/// Exact and sampled baselines against exact and sampled runs.
fn each_way(old: &str, new: &str) -> [Changes; 4] {
    let [a, b] = [sampled(200_000, 1), sampled(300_000, 2)];
    [(EXACT, EXACT), (EXACT, b), (a, EXACT), (a, b)].map(|(first, second)| {
        diff(&stored(&results(old, first)), &Snapshot::of(&results(new, second)))
    })
}

fn measuring(expression: &str) -> String {
    format!("trial {{ measure x = {expression} }}")
}

#[test]
fn a_change_of_shape_that_keeps_the_mean_is_caught() {
    for changes in each_way(&measuring("2d6"), &measuring("d11 + 1")) {
        let [change] = &changes.moved[..] else { panic!("{changes:?}") };
        assert!(matches!(change.aspect, Aspect::Outcomes { .. }), "{change:?}");
    }
    let exact = &each_way(&measuring("2d6"), &measuring("d11 + 1"))[0].moved[0];
    assert_eq!(exact.subject(), "chance that x is 7");
    assert_near(exact.difference.value, 1.0 / 11.0 - 1.0 / 6.0, 1e-9);
}

#[test]
fn a_change_inside_one_stored_range_is_caught() {
    // Of a d1000 + 1023, 1,026 and 1,027 swap outwards, twice in a thousand million trials.
    let old = measuring("d1000 + 1023");
    let new = "trial {
        let roll = d1000 + 1023
        let nudge = if roll == 1026 { -1 } else if roll == 1027 { 1 } else { 0 }
        measure x = roll + (if nudge != 0 and d1000000 <= 2 { nudge } else { 0 })
    }";
    let changes = diff(&stored(&results(&old, EXACT)), &stored(&results(new, EXACT)));
    assert_eq!(
        changes.moved.iter().map(|change| change.aspect).collect::<Vec<_>>(),
        [Aspect::Shape]
    );
}

#[test]
fn renaming_reordering_and_rewriting_are_no_change() {
    let old = "
        enum Winner { hero, rival }
        sweep skill in 1..2
        sweep armed in [true, false]
        rule damage() = 3d6!! + skill
        house soft { rule damage() = base() / 2 }
        compare written, soft
        trial {
          let total = damage()
          measure total = total
          measure winner = if total > 9 and armed { Winner.hero } else { Winner.rival }
          var round = 1
          while d3 > 1 { measure late[round] = d4; round += 1 }
        }";
    let new = "
        compare soft, written
        house soft { rule harm() = base() / 2 }
        sweep armed in [false, true]
        sweep skill in [2, 1]
        enum Side { rival, hero }
        trial {
          var round = 0
          while d6 <= 4 { round += 1; measure late[round] = 5 - d4 }
          measure winner = if armed and harm() >= 10 { Side.hero } else { Side.rival }
          measure total = harm()
        }
        rule harm() = skill + d6!! + d6!! + d6!!";
    for changes in each_way(old, new) {
        assert!(changes.is_empty() && changes.compared > 100, "{changes:?}");
    }
}

#[test]
fn changes_come_largest_first_without_the_noise() {
    let text = |small, large| {
        format!(
            "trial {{ measure a = d100 <= {small}; measure b = d100 <= {large}; measure c = d6 }}"
        )
    };
    for changes in each_way(&text(50, 50), &text(52, 30)) {
        let names: Vec<_> = changes.moved.iter().map(|change| change.subject()).collect();
        assert_eq!(names, ["b", "a"]);
        assert_near(changes.moved[0].difference.value, -0.2, 0.01);
    }
}

#[test]
fn added_and_removed_rows_are_changes() {
    let old = "sweep n in 1..2\ntrial { for i in 1..n { measure x[i] = d6 } }";
    let new = "sweep n in 2..3\ntrial { for i in 2..3 { measure x[i] = d6 + n - n } }";
    for changes in each_way(old, new) {
        let names = |labels: &[houserule_sim::Label]| {
            labels.iter().map(ToString::to_string).collect::<Vec<_>>()
        };
        assert_eq!(names(&changes.removed), ["x[1] (written, n = 1)", "x[1] (written, n = 2)"]);
        assert_eq!(
            names(&changes.added),
            ["x[3] (written, n = 2)", "x[2] (written, n = 3)", "x[3] (written, n = 3)"]
        );
    }
}

#[test]
fn how_often_a_measure_is_reached_and_its_kind_are_compared_too() {
    let reached = |least| format!("trial {{ if d6 >= {least} {{ measure x = d6 }} }}");
    let cases = [
        (reached(3), reached(4), Aspect::Measured),
        (reached(3), reached(7), Aspect::Measured),
        (measuring("d2 == 1"), measuring("d2 - 1"), Aspect::Kind),
        (measuring("35"), measuring("45"), Aspect::Mean),
    ];
    for (old, new, aspect) in cases {
        each_way(&old, &new).iter().for_each(|changes| assert_eq!(changes.moved[0].aspect, aspect));
    }
}

#[test]
fn blessing_unchanged_odds_leaves_the_file_unless_they_are_known_better() {
    let of = |expression, options| stored(&results(&measuring(expression), options));
    let old = of("2d6", sampled(10_000, 1));
    assert_eq!(bless(Some(&old), &of("d6 + d6", sampled(10_000, 2))).text, None);
    assert_eq!(bless(Some(&of("2d6", EXACT)), &old).text, None);
    for new in [of("2d6", EXACT), of("2d6", sampled(100_000, 1)), of("2d8", sampled(10_000, 1))] {
        assert_eq!(bless(Some(&old), &new).text, Some(new.to_text()));
    }
    assert_eq!(bless(None, &old).changes.added.len(), 1);
}

#[test]
fn a_baseline_reads_as_sorted_lines() {
    let text = "sweep tn in [10, 9]
        trial { let roll = d10; measure hit = roll >= tn; if roll >= tn { measure over[2] = roll - tn } }";
    let text = Snapshot::of(&results(text, EXACT)).to_text();
    let expected = [
        "written tn=9 hit: chance=0.2",
        "written tn=9 over[2]: mean=0.5 sd=0.5 measured=0.2 | 0:0.5 1:0.5",
        "written tn=10 hit: chance=0.1",
        "written tn=10 over[2]: mean=0 sd=0 measured=0.1 | 0:1",
        "end",
    ];
    assert_eq!(text.lines().skip(2).collect::<Vec<_>>(), expected);
}

#[test]
fn a_wide_measure_takes_one_short_line() {
    for options in [EXACT, sampled(100_000, 1)] {
        let results = results(&measuring("d100000 - 777"), options);
        assert!(Snapshot::of(&results).to_text().len() < 1200);
        assert!(diff(&stored(&results), &Snapshot::of(&results)).is_empty());
    }
}

#[test]
fn a_version_1_baseline_still_opens_and_agrees() {
    let old = Snapshot::parse("v1.baseline", include_bytes!("fixtures/v1.baseline")).unwrap();
    let rules = include_str!("fixtures/v1.rules");
    let changes = diff(&old, &Snapshot::of(&results(rules, EXACT)));
    assert!(changes.is_empty(), "{changes:?}");
    assert_eq!((changes.compared, changes.sampled), (28, 14));
    let changed = results(&rules.replace("3d20", "3d20 + 1"), EXACT);
    assert_eq!(diff(&old, &Snapshot::of(&changed)).moved.len(), 4);
}
