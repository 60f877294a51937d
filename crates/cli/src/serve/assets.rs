//! The files inside the binary: the page and the examples.

use super::reply::Reply;

macro_rules! embedded {
    ($folder:literal: $($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../", $folder, "/", $name)))),*]
    };
}

const PAGE: &[(&str, &str)] = embedded!("web":
    "api.js" "books.js" "charts.js" "checks.js" "controls.js" "dom.js"
    "downloads.js" "drafts.js" "editor.css" "editor.js" "file.js" "highlight.js"
    "icon.svg" "index.html" "main.js" "odds.js" "page.css" "picker.js"
    "problems.js" "question.js" "results.css" "runner.js" "table.js" "tabs.js"
    "trace.js"
);

/// Copies of some of the repository's scenarios, since a package holds only its own folder.
pub const EXAMPLES: &[(&str, &str)] = embedded!("scenarios":
    "blackjack-crits.rules" "healing-timeline.rules" "counterspell.rules" "iaijutsu-mastery.rules"
    "maneuvers.rules" "stances.rules" "add-or-upgrade.rules" "snap-roll.rules"
);

pub fn page(path: &str) -> Option<Reply> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = PAGE.iter().find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Reply::file(media_type, text.as_bytes()))
}
