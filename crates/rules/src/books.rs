//! The files of the bundled rulebooks.

/// Each file's name under `books/`, with `/` between folders, and its text.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/books.rs"));

/// The names that `use` takes.
pub fn book_names() -> Vec<&'static str> {
    let top = FILES.iter().filter(|(name, _)| !name.contains('/'));
    top.filter_map(|(name, _)| name.strip_suffix(".rules")).collect()
}

pub(crate) fn text(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(file, _)| *file == name).map(|(_, text)| *text)
}

/// The name of the file that `relative` means when the bundled file `from` uses it.
pub(crate) fn beside(from: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
