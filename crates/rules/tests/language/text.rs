//! A file as people save or paste it.

use houserule_rules::Overrides;

use crate::support::{FIRST, Folder, measured};

const CLEAN: &str = "title \"Épée\"\n## Dégâts.\nparam dégâts = 7\ntrial {\n  # a comment\n  var total = dégâts * 3 - 1\n  total -= 2\n  measure total = total\n  measure within = total >= 18 and total <= 18 and 3d1cs>=1 != 0\n}\n";

fn assert_same(name: &str, bytes: &[u8]) {
    let scenario = Folder(&[("test.rules", bytes)])
        .load(&Overrides::default())
        .unwrap_or_else(|error| panic!("{name}: {error}"));
    assert_eq!(
        (scenario.outline.title.as_deref(), measured(&scenario, FIRST)),
        (Some("Épée"), vec![18, 1]),
        "{name}"
    );
    assert_eq!(scenario.outline.parameters[0].description, "Dégâts.", "{name}");
}

#[test]
fn every_spelling_gives_the_same_result() {
    let changes = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("  ", "\t"),
        (" ", "\u{a0}"),
        ("\"Épée\"", "“Épée”"),
        ("\"Épée\"", "„Épée“"),
        ("-", "−"),
        ("-", "–"),
        ("*", "×"),
        (">=", "≥"),
        ("<=", "≤"),
        ("!=", "≠"),
        ("= dégâts", "= de\u{301}ga\u{302}ts"),
        ("title", "\u{feff}title"),
    ];
    for (clean, pasted) in changes {
        assert_same(pasted, CLEAN.replace(clean, pasted).as_bytes());
    }
}

#[test]
fn every_encoding_gives_the_same_result() {
    for text in [CLEAN.to_owned(), format!("\u{feff}{CLEAN}")] {
        assert_same(
            "UTF-16LE",
            &text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
        assert_same(
            "UTF-16BE",
            &text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(),
        );
    }
    assert_same(
        "Windows-1252",
        &CLEAN.chars().map(|character| character as u8).collect::<Vec<_>>(),
    );
}
