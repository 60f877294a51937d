//! `--set`, `--compare` and `--ablate`.

use houserule_rules::outline::SweepValue;
use houserule_rules::{Cell, Overrides, Scenario};

use crate::support::{FIRST, Folder, load_with, measured};

const TEXT: &str = "
enum Care { poor, good }
record Hero { skill = 1, luck = 2 }
param bonus = 1
param top = 2
param doubled = 2 * bonus
param hero = Hero()
param care = Care.poor
sweep level in 1..top
sweep hits in [light: [1, 2], heavy: [30]]
house a { param bonus = base + 10 }
house b { param bonus = base * 3 }
house both = a + b
compare written, a
trial {
  measure doubled = doubled
  measure hero = 10 * hero.skill + hero.luck
  measure rest = 100 * level + sum(hits) + 1000 * int(care == Care.good)
}
check \"more\": a.doubled > written.doubled where hits == heavy and level >= 2
";

fn set(flags: &[&str]) -> Scenario {
    load_with(TEXT, flags).unwrap_or_else(|error| panic!("{error}"))
}

fn columns(scenario: &Scenario) -> Vec<String> {
    let column = |sweep: &houserule_rules::outline::Sweep| {
        format!(
            "{}={}",
            sweep.name,
            sweep.values.iter().map(SweepValue::to_string).collect::<Vec<_>>().join("|")
        )
    };
    scenario.outline.sweeps.iter().map(column).collect()
}

#[test]
fn a_value_comes_before_the_house_rule_and_what_is_computed_follows() {
    let scenario = set(&["bonus=4", "hero.luck=7", "hero=Hero(skill: 3)", "care=good"]);
    assert_eq!(measured(&scenario, FIRST), [8, 37, 1103]);
    assert_eq!(measured(&scenario, Cell { variant: 1, point: 0 })[0], 28);
}

#[test]
fn the_order_of_flags_does_not_matter() {
    for flags in [["bonus=top + 1", "top=5"], ["top=5", "bonus=top + 1"]] {
        assert_eq!(measured(&set(&flags), FIRST)[0], 12);
    }
}

#[test]
fn several_values_sweep_and_a_swept_name_keeps_its_column() {
    assert_eq!(columns(&set(&["top=3"])), ["level=1|2|3", "hits=light|heavy"]);
    assert_eq!(
        columns(&set(&["level=7", "hits=heavy", "bonus=2,4..5"])),
        ["level=7", "hits=heavy", "bonus=2|4|5"]
    );
    assert_eq!(
        columns(&set(&["hits=[5, 6]", "care=Care"])),
        ["level=1|2", "hits=[5, 6]", "care=poor|good"]
    );
}

#[test]
fn a_cell_is_the_same_whether_swept_or_set() {
    let swept = set(&["bonus=1,2"]);
    let identities: Vec<_> = swept.outline.cells().map(|cell| swept.identity(cell)).collect();
    assert_eq!(set(&[]).identity(FIRST), identities[0]);
    assert_eq!(set(&["bonus=2", "level=1"]).identity(FIRST), identities[1]);
    assert_eq!(identities.iter().collect::<std::collections::BTreeSet<_>>().len(), 16);
}

#[test]
fn ablation_leaves_out_each_part_in_turn() {
    let overrides = Overrides { ablate: Some("both".to_owned()), ..Overrides::default() };
    let scenario = Folder(&[("test.rules", TEXT.as_bytes())]).load(&overrides).unwrap();
    assert_eq!(scenario.outline.variants, ["both", "both-a", "both-b"]);
    assert_eq!(
        [0, 1, 2].map(|variant| measured(&scenario, Cell { variant, point: 0 })[0]),
        [66, 6, 22]
    );
    assert_eq!(
        scenario.outline.checks[0].claim.as_ref().unwrap_err(),
        "the variant `a` is not compared"
    );
}

#[test]
fn a_check_speaks_of_the_points_that_its_where_leaves() {
    assert_eq!(set(&[]).outline.checks[0].claim.as_ref().unwrap().1.points, [3]);
    assert!(set(&["hits=light"]).outline.checks[0].claim.is_err());
}

#[test]
fn wrong_flags_are_explained() {
    let wrong: [&[&str]; 9] = [
        &["bonsu=1"],
        &["bonus"],
        &["bonus=d6"],
        &["bonus=true"],
        &["bonus=1,000"],
        &["hits=hevy"],
        &["care=god"],
        &["hero.skil=1"],
        &["top=1", "top=2"],
    ];
    insta::assert_snapshot!(
        wrong.map(|flags| load_with(TEXT, flags).err().unwrap().to_string()).join("\n\n")
    );
}
