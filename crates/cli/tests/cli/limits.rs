//! Input at and past the limits gets an answer or a refusal, never a crash or a hang.

use crate::desk::Desk;

#[track_caller]
fn refused(rules: &str, words: &str) {
    for method in ["sample", "auto"] {
        let desk = Desk::with(&[("a.rules", rules)]);
        desk.refuses(&format!("run a.rules --method {method}"), words);
        assert_eq!(desk.list("reports"), [""; 0]);
    }
}

#[test]
fn huge_rolls_are_sampled_or_refused() {
    for roll in ["1000d1000000", "1000d100kh500", "(d1000)d(d1000)"] {
        let desk = Desk::with(&[]);
        let out = desk.ok(&format!("odds '{roll}' --trials 2000")).out;
        assert!(out.lines().count() < 80, "{out}");
    }
    Desk::with(&[]).refuses("odds 1000d1000000 --method exact", "exact");
}

#[test]
fn endless_trials_are_refused() {
    refused("trial { measure x = d1000000!>=2 }", "100,000");
    refused("trial {\n while true {}\n measure x = 1\n}", "a.rules:2:");
    refused("trial { measure x = count(d6 > 3 for _ in 1..2000000000) }", "100,000");
}

#[test]
fn programs_that_multiply_are_refused() {
    let rules: String =
        (1..=40).map(|n| format!("rule r{n}() = r{0}() + r{0}()\n", n - 1)).collect();
    refused(&format!("rule r0() = d2\n{rules}trial {{ measure x = r40() }}"), "a.rules:");
    refused(
        "trial { let x = [[[d6] * 10000] * 10000] * 10000; measure x = x[d6][d6][d6] }",
        "a.rules:1:",
    );
    refused(&format!("trial {{ measure x = {}", "(".repeat(100_000)), "100");
}

#[test]
fn overflow_is_refused() {
    refused("trial { var x = 1; while d20 > 1 { x += x }; measure x = x }", "a.rules:1:");
}

#[test]
fn huge_sweeps_and_charts_are_refused() {
    let sweeps = |top| {
        format!(
            "sweep a in 1..{top}\nsweep b in 1..{top}\nsweep c in 1..{top}\ntrial {{ measure x = a + b + c }}\n"
        )
    };
    refused(&sweeps(1000), "100,000");
    refused(&(sweeps(45) + "chart line { x: a, y: x }"), "panels");
}

#[test]
fn a_measure_of_a_billion_values_is_summarised() {
    let rules = "trial { measure x = d1000 * 1000000 + d1000000 }";
    let desk = Desk::with(&[("a.rules", rules)]);
    let mean =
        desk.ok("run a.rules --trials 50k --format json").column("mean")[0].as_f64().unwrap();
    // The mean is 501,000,000.5, and its standard error 1.3 million.
    assert!((mean - 501e6).abs() < 7e6, "{mean}");
}

#[test]
fn cycles_and_huge_files_are_refused() {
    let roster = "record Hero { luck = 1 }\nsweep hero: Hero in \"party.csv\"\ntrial { measure x = hero.luck }";
    let desk = Desk::with(&[
        ("a.rules", "use \"b.rules\"\ntrial { measure x = 1 }"),
        ("b.rules", "use \"a.rules\""),
        ("roster.rules", roster),
        ("party.csv", &format!("name,luck\n{}", "Ann,1\n".repeat(1_000_000))),
        ("long.rules", &"# comment\n".repeat(200_000)),
    ]);
    desk.refuses("run a.rules", "b.rules:1:");
    desk.refuses("run roster.rules", "1 MiB");
    desk.refuses("run long.rules", "1 MiB");
}
