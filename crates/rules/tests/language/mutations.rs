//! Seeded damage to good files gives an error with a place, or a scenario; never a panic.

use houserule_rules::{Lowering, Overrides};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{FIRST, Folder, files_in};

/// Each edit copies a few bytes over another place, or removes them.
fn damaged(text: &str, edits: &[(Index, Index, usize, bool)]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for (from, to, length, removes) in edits {
        let (from, to) = (from.index(bytes.len()), to.index(bytes.len()));
        let piece = bytes[from..bytes.len().min(from + length)].to_vec();
        bytes.splice(
            to..bytes.len().min(to + usize::from(*removes) * length),
            piece.into_iter().filter(|_| !removes),
        );
    }
    bytes
}

fn edits() -> impl Strategy<Value = Vec<(Index, Index, usize, bool)>> {
    proptest::collection::vec((any::<Index>(), any::<Index>(), 1..6_usize, any::<bool>()), 1..4)
}

fn assert_answers(folder: &Folder) {
    match folder
        .load(&Overrides::default())
        .and_then(|scenario| scenario.lower(FIRST, Lowering::ALL))
    {
        Ok(program) => assert!(program.bounds.iter().all(|bounds| bounds.low <= bounds.high)),
        Err(error) => {
            assert!(error.place.is_some() && error.to_string().starts_with("error: "), "{error}")
        }
    }
}

static CASES: std::sync::LazyLock<Vec<(String, String)>> =
    std::sync::LazyLock::new(|| files_in("cases"));

proptest! {
    #![proptest_config(Config { cases: 2_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_scenarios(case in any::<Index>(), edits in edits()) {
        let code: Vec<_> = case.get(&CASES).1.lines().filter(|line| !line.starts_with('#')).collect();
        assert_answers(&Folder(&[("test.rules", &damaged(&code.join("\n"), &edits))]));
    }

    #[test]
    fn damaged_rosters(edits in edits()) {
        let text = b"record R { skill = 1, armed = true }\nsweep hero: R in \"r.csv\"\ntrial { measure x = hero.skill }";
        let csv = damaged("Party;;\r\nname;skill;armed\r\n\"Zo\u{e9}; \"\"Z\"\"\";+3,0;yes\r\nAki;-2;0\r\n", &edits);
        assert_answers(&Folder(&[("test.rules", text), ("r.csv", &csv)]));
    }
}
