//! Listing, opening and saving files.

use std::path::Path;

use houserule_rules::{Files, Scenario, catalogue, decode};
use houserule_sim::Cancel;
use serde::Deserialize;
use serde_json::json;

use super::assets::EXAMPLES;
use super::folder::{Folder, stamp};
use super::reply::{Refusal, Reply, Status};
use crate::commands::new;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", tag = "kind")]
pub enum Open {
    File { path: String },
    Example { path: String },
    New,
}

#[derive(Deserialize)]
pub struct Save {
    path: String,
    text: String,
    /// Of the file to replace. Without one, there must be no file.
    stamp: Option<String>,
}

pub fn list(folder: &Folder, cancel: &Cancel) -> Reply {
    let file = |name: &String| {
        let path = Path::new(name);
        let text = decode(&folder.read(path).unwrap_or_default());
        json!({ "path": name, "title": title(&text), "is_scenario": Scenario::is_scenario(path, folder) })
    };
    let example = |(name, text): &(&str, &str)| json!({ "path": name, "title": title(text) });
    let listing = folder.list(cancel);
    let reply = json!({
        "folder": folder.name(),
        "files": listing.paths.iter().map(file).collect::<Vec<_>>(),
        "is_complete": listing.is_complete,
        "examples": EXAMPLES.iter().map(example).collect::<Vec<_>>(),
        "books": catalogue::book_names(),
    });
    reply.into()
}

pub fn open(folder: &Folder, request: &Open) -> Result<Reply, Refusal> {
    let (text, stamp) = match request {
        Open::File { path } => {
            let bytes = folder.read_rules(path)?;
            (decode(&bytes), Some(stamp(&bytes)))
        }
        Open::Example { path } => {
            let example = EXAMPLES.iter().find(|(name, _)| name == path);
            let missing = || Status::Missing.because(format!("there is no example named {path}"));
            (decode(example.ok_or_else(missing)?.1.as_bytes()), None)
        }
        Open::New => (decode(new::template(None)?.as_bytes()), None),
    };
    Ok(json!({ "text": text, "stamp": stamp }).into())
}

pub fn save(folder: &Folder, request: &Save) -> Result<Reply, Refusal> {
    let stamp = folder.save(&request.path, &request.text, request.stamp.as_deref())?;
    Ok(json!({ "stamp": stamp }).into())
}

/// Found without parsing, so that a file with a mistake in it is still listed by its title.
fn title(text: &str) -> String {
    let written = text.lines().find_map(|line| line.strip_prefix("title \"")?.rsplit_once('"'));
    written.map(|(title, _)| title.replace("\\\"", "\"").replace(r"\\", r"\")).unwrap_or_default()
}
