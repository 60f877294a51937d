//! CSV files of records.

use houserule_rules::{Diagnostic, Overrides, Scenario};

use crate::support::{Folder, measured};

const TEXT: &str = "enum Stance { attack, full_defence }
record Fighter { skill = 8, hit_points = 20, armed = true, stance = Stance.attack }
sweep hero: Fighter in \"party.csv\"
trial { measure a = hero.skill; measure b = hero.hit_points; measure c = hero.armed; measure d = hero.stance }";

const CLEAN: &str =
    "name,skill,hit_points,armed,stance\nZoé,3,1200,false,full_defence\nAki Rin,-1,,true,\n";

fn load_setting(csv: &[u8], set: &[&str]) -> Result<Scenario, Diagnostic> {
    let overrides =
        Overrides { set: set.iter().map(|&set| set.to_owned()).collect(), ..Overrides::default() };
    Folder(&[("test.rules", TEXT.as_bytes()), ("party.csv", csv)]).load(&overrides)
}

fn rows(csv: &[u8], set: &[&str]) -> Vec<(String, Vec<i32>)> {
    let scenario = load_setting(csv, set).unwrap_or_else(|error| panic!("{error}"));
    scenario
        .outline
        .cells()
        .map(|cell| {
            (scenario.outline.sweeps[0].values[cell.point].to_string(), measured(&scenario, cell))
        })
        .collect()
}

#[test]
fn a_spreadsheets_file_gives_the_same_records_as_a_clean_one() {
    let expected =
        [("Zoé".to_owned(), vec![3, 1200, 0, 1]), ("Aki Rin".to_owned(), vec![-1, 20, 1, 0])];
    let texts = [
        CLEAN.to_owned(),
        format!("```csv\n{CLEAN}```\n"),
        format!("{CLEAN}Total,2,1200,,\n"),
        CLEAN.replace(',', ";").replace(";3;", ";3,0;").replace("1200", "1.200,00"),
        CLEAN.replace(',', "\t").replace('\n', "\r"),
        format!("\u{feff}sep=;\r\n{}", CLEAN.replace(',', ";").replace('\n', "\r\n")),
        format!("Our party, by name,,,\n,,,,\n\n{}\n,,,,\n", CLEAN.replace("\nAki", "\n,,,,\nAki")),
        CLEAN
            .replace("name,skill,hit_points", " Name , SKILL,Hit Points")
            .replace("full_defence", "Full Defence"),
        CLEAN
            .replace("false", "no")
            .replace("true", "TRUE")
            .replace(",3,", ",+3,")
            .replace("-1", "−1.0"),
        CLEAN.replace(",3,", ",\"3,0\",").replace("1200", "1 200").replace(",\n", ""),
        CLEAN.lines().map(|line| format!(",{line},,\n")).collect(),
    ];
    let encoded = [
        CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        CLEAN.chars().map(|character| character as u8).collect(),
    ];
    for csv in texts.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(rows(&csv, &[]), expected, "{}", String::from_utf8_lossy(&csv));
    }
    assert_eq!(rows(CLEAN.as_bytes(), &["hero=Aki Rin"]), expected[1..]);
}

#[test]
fn a_notes_column_is_left_out_with_a_warning() {
    let scenario = load_setting(b"name,Notes,skill\nAki,\"tall,\nand late\",4\n", &[]).unwrap();
    assert_eq!(
        scenario.warnings.iter().map(|warning| &warning.message).collect::<Vec<_>>(),
        ["the column `Notes` is left out, since the record has no such field"]
    );
    assert_eq!(measured(&scenario, crate::support::FIRST)[0], 4);
}

#[test]
fn mistakes_are_told_their_row_and_column() {
    let wrong = [
        "name,skil\nAki,3",
        "name,skill\nAki,3\n\nAki,4",
        "name,skill\nAki,three",
        "name,skill\nAki,3.5",
        "name,skill\nAki,1.200",
        "name,skill\nAki,3,0",
        "name,armed\nAki,maybe",
        "name,stance\nAki,atack",
        "name,skill\n,3",
        "skill,armed\n3,yes",
        "name,skill,Skill\nAki,1,2",
        "name,skill\n\"Aki,3\nRin,4",
        "name,skill\n",
        "",
    ];
    insta::assert_snapshot!(
        wrong
            .map(|csv| load_setting(csv.as_bytes(), &[]).err().expect(csv).to_string())
            .join("\n\n")
    );
}
