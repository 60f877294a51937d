//! The expressions of `odds`.

use houserule_rules::{Disk, Question, Scenario};

fn ask(expression: &str) -> Scenario {
    let question = Question { expression: expression.to_owned(), ..Question::default() };
    Scenario::ask(&question, &Disk).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn pasted_notation_is_put_into_our_spelling() {
    let pasted = [
        ("/r 2d20kh1 + 5", "2d20kh1 + 5"),
        ("[[1d8]]", "1d8"),
        ("[[1d8]] + [[2]]", "(1d8) + (2)"),
        ("1d6[fire] + 2 [cold]", "1d6 + 2"),
        ("3 d 6", "3d6"),
        ("3 d6 + 6 k 3", "3d6 + 6k3"),
        ("/gmroll 1d20 # attack", "1d20"),
        ("dice(3d6)[1]", "dice(3d6)[1]"),
        ("[[1, 2], [3, 4]][d2][d2]", "[[1, 2], [3, 4]][d2][d2]"),
    ];
    for (pasted, ours) in pasted {
        assert_eq!(ask(pasted).outline.title.as_deref(), Some(ours));
    }
}

#[test]
fn expressions_are_said_back_in_words() {
    let said = [
        "4d6kh3",
        "d20 + 5 >= 15",
        "6k3",
        "5d10ro1!cs>=8",
        "(d4)d6 * 2",
        "dice(3d6)",
        "max(d6, d8)",
    ]
    .map(|text| format!("{text}: {}", ask(text).outline.description));
    insta::assert_snapshot!(said.join("\n"));
}

#[test]
fn a_list_is_measured_item_by_item() {
    let names: Vec<_> =
        ask("dice(4d6kh2)").outline.measures.iter().map(|measure| measure.name.clone()).collect();
    assert_eq!(names, ["item 1", "item 2"]);
}

#[test]
fn only_a_pool_past_ten_dice_gets_the_note() {
    assert_eq!(["12k4", "10k10", "12d10kh4"].map(|pool| ask(pool).warnings.len()), [1, 0, 0]);
}
