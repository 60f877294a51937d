//! What is read and written, and where.

use std::fs;

use serde_json::{Value, json};

use super::{Server, file, unsaved};
use crate::desk::ATTACK;

const OUTSIDE: [(&str, &str); 3] = [
    ("secret.rules", "param hidden = 77"),
    ("secret.csv", "name,skill\nhidden,77\n"),
    ("table-two/secret.rules", "param hidden = 77"),
];

fn saving(path: &str, text: &str, stamp: &Value) -> Value {
    json!({ "path": path, "text": text, "stamp": stamp })
}

#[track_caller]
fn is_out_of_reach(server: &Server, stem: &str) {
    let (rules, roster) = (format!("{stem}.rules"), format!("{stem}.csv"));
    let uses = format!("use {}\ntrial {{ measure x = hidden }}", json!(rules));
    let sweeps = format!(
        "record R {{ skill = 0 }}\nsweep r: R in {}\ntrial {{ measure x = r.skill }}",
        json!(roster)
    );
    server.refuses("open", &file(&rules), 403, "outside the folder");
    server.refuses("save", &saving(&rules, "", &Value::Null), 403, "outside the folder");
    server.refuses("outline", &json!({ "path": rules }), 422, "outside the folder");
    server.refuses("run", &unsaved(&uses, "rough"), 422, "outside the folder");
    server.refuses("run", &unsaved(&sweeps, "rough"), 422, "outside the folder");
    server.refuses("odds", &json!({ "path": rules, "expression": "hidden" }), 422, "");
}

#[test]
fn paths_cannot_leave_the_folder() {
    let server = Server::with(&OUTSIDE);
    let absolute = server.desk.path("secret").display().to_string();
    for stem in ["../secret", "a/../../secret", "../table-two/secret", "../absent", &absolute] {
        is_out_of_reach(&server, stem);
    }
    assert_eq!(server.desk.list("."), ["secret.csv", "secret.rules", "table", "table-two"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_folder() {
    let server = Server::with(&[&OUTSIDE[..], &[("table/real.rules", ATTACK)]].concat());
    let link =
        |to: &str, name: &str| std::os::unix::fs::symlink(to, server.desk.path(name)).unwrap();
    link("../secret.rules", "table/link.rules");
    link("../secret.csv", "table/link.csv");
    link("..", "table/up");
    link("../made.rules", "table/broken.rules");
    link("real.rules", "table/alias.rules");
    is_out_of_reach(&server, "link");
    is_out_of_reach(&server, "up/secret");
    server.refuses("save", &saving("up/made.rules", "", &Value::Null), 403, "outside the folder");
    server.refuses("save", &saving("broken.rules", "", &Value::Null), 422, "broken link");
    assert!(!server.desk.path("made.rules").exists());

    let listed = server.ask("list", &json!({}));
    let paths: Vec<_> = listed["files"].as_array().unwrap().iter().map(|f| &f["path"]).collect();
    assert_eq!(paths, ["alias.rules", "real.rules"]);
    let stamp = &server.ask("open", &file("alias.rules"))["stamp"];
    server.ask("save", &saving("alias.rules", "# mine", stamp));
    assert_eq!(server.desk.read("table/real.rules"), "# mine");
    assert!(server.desk.path("table/alias.rules").is_symlink());
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_read() {
    let server = Server::with(&[]);
    let made =
        std::process::Command::new("mkfifo").arg(server.desk.path("table/pipe.rules")).status();
    assert!(made.unwrap().success());
    assert_eq!(server.ask("list", &json!({}))["files"], json!([]));
    server.refuses("open", &file("pipe.rules"), 422, "not a plain file");
    server.refuses("save", &saving("pipe.rules", "", &Value::Null), 422, "not a plain file");
    let uses = "use \"pipe.rules\"\ntrial { measure x = 1 }";
    server.refuses("run", &unsaved(uses, "rough"), 422, "not a plain file");
}

#[test]
fn the_list_tells_scenarios_from_rulebooks() {
    let files = [
        ("table/b/a.rules", ATTACK),
        ("table/book.rules", "rule r() = 1"),
        ("table/.git/c.rules", ""),
    ];
    let listed = Server::with(&files).ask("list", &json!({}));
    let expected = json!([
        { "path": "book.rules", "title": "", "is_scenario": false },
        { "path": "b/a.rules", "title": "Does advantage help?", "is_scenario": true },
    ]);
    assert_eq!(listed["files"], expected);
}

#[test]
fn saving_needs_the_stamp_of_the_file_as_it_is() {
    let server = Server::with(&[("table/a.rules", "# one")]);
    let first = &server.ask("open", &file("a.rules"))["stamp"];
    server.desk.write("table/a.rules", "# two");
    server.refuses("save", &saving("a.rules", "# mine", first), 409, "changed on disk");
    server.refuses("save", &saving("a.rules", "# mine", &Value::Null), 409, "already exists");
    server.refuses("save", &saving("gone.rules", "# mine", first), 409, "changed on disk");
    assert_eq!(server.desk.read("table/a.rules"), "# two");

    let second = &server.ask("open", &file("a.rules"))["stamp"];
    let third = &server.ask("save", &saving("a.rules", "# mine", second))["stamp"];
    server.ask("save", &saving("a.rules", "# mine again", third));
    assert_eq!(server.desk.read("table/a.rules"), "# mine again");
    assert_eq!(server.desk.list("table"), ["a.rules"]);
}

#[test]
fn only_whole_files_of_rules_are_edited() {
    let large = "#".repeat((1 << 20) + 1);
    let server = Server::with(&[
        ("table/notes.txt", "x"),
        ("table/large.rules", &large),
        ("table/a.rules", ""),
    ]);
    server.refuses("open", &file("notes.txt"), 403, "not a .rules file");
    server.refuses("save", &saving("run.sh", "", &Value::Null), 403, "not a .rules file");
    server.refuses("open", &file("large.rules"), 413, "larger than 1 MiB");
    server.refuses("save", &saving("b/c.rules", "", &Value::Null), 404, "no such folder");

    let path = server.desk.path("table/a.rules");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let stamp = &server.ask("open", &file("a.rules"))["stamp"];
    server.refuses("save", &saving("a.rules", "# mine", stamp), 403, "read-only");
}

#[test]
fn a_file_from_notepad_opens_and_keeps_its_line_ends() {
    let server = Server::with(&[]);
    let utf16: Vec<_> =
        "\u{feff}# épée\r\n# ≥\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [&utf16[..], "\u{feff}# épée\r\n# ≥\r\n".as_bytes()] {
        fs::write(server.desk.path("table/a.rules"), bytes).unwrap();
        let opened = server.ask("open", &file("a.rules"));
        assert_eq!(opened["text"], "# épée\n# ≥\n");
        server.ask("save", &saving("a.rules", "# épée\n# ≤\n", &opened["stamp"]));
        assert_eq!(server.desk.read("table/a.rules"), "# épée\r\n# ≤\r\n");
    }
}

#[test]
fn unsaved_text_stands_in_for_a_used_file_with_a_warning() {
    let scenario = "use \"../book.rules\"\nparam own = n\ntrial { measure x = own }";
    let server =
        Server::with(&[("table/b/a.rules", scenario), ("table/book.rules", "param n = 1")]);
    let own = |outline: &Value| {
        let mut parameters = outline["parameters"].as_array().unwrap().iter();
        parameters.find(|parameter| parameter["name"] == "own").unwrap()["value"].clone()
    };
    let saved = server.ask("outline", &json!({ "path": "b/a.rules" }));
    assert_eq!((own(&saved), &saved["problems"]), (json!("1"), &json!([])));
    let request = json!({ "path": "b/a.rules", "texts": { "book.rules": "param n = 2" } });
    let edited = server.ask("outline", &request);
    assert_eq!(own(&edited), "2");
    assert!(edited["problems"].to_string().contains("unsaved changes"));
    assert_eq!(server.desk.read("table/book.rules"), "param n = 1");
}
