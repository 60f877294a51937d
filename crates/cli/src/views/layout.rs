//! Columns and paragraphs of text.

use unicode_width::UnicodeWidthStr;

use crate::terminal::{Paint, plain};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// A table without lines.
#[derive(Default)]
pub struct Grid {
    aligns: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl Grid {
    pub fn new(columns: impl IntoIterator<Item = (String, Align)>) -> Self {
        let (names, aligns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        let header = names.iter().map(|name| Paint::Faint.on(name)).collect();
        let has_header = names.iter().any(|name| !name.is_empty());
        Self { aligns, rows: if has_header { vec![header] } else { Vec::new() } }
    }

    pub fn push(&mut self, row: Vec<String>) {
        self.rows.push(row.into_iter().map(|cell| cell.replace(['\n', '\t'], " ")).collect());
    }

    /// Columns that are empty throughout take no room.
    pub fn render(&self, indent: usize) -> String {
        let column_width = |column: usize| {
            self.rows.iter().filter_map(|row| row.get(column)).map(|cell| width(cell)).max()
        };
        let widths: Vec<_> = (0..self.aligns.len()).map(|c| column_width(c).unwrap_or(0)).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&self.aligns).zip(&widths).filter(|(_, room)| **room > 0);
            let cells: Vec<_> = cells.map(|((cell, &side), &room)| pad(cell, room, side)).collect();
            let line = " ".repeat(indent) + &cells.join("  ");
            line.trim_end().to_owned()
        };
        self.rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// The columns that a text takes on a terminal.
pub fn width(text: &str) -> usize {
    plain(text).width()
}

pub fn pad(text: &str, room: usize, align: Align) -> String {
    let gap = " ".repeat(room.saturating_sub(width(text)));
    match align {
        Align::Left => format!("{text}{gap}"),
        Align::Right => format!("{gap}{text}"),
    }
}

/// Fills each paragraph to a width. An item of a list keeps its own line.
pub fn wrap(text: &str, indent: usize, room: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    let mut is_open = false;
    for written in text.lines() {
        if written.trim().is_empty() || written.starts_with("    ") || written.starts_with('|') {
            lines.push(written.to_owned());
            is_open = false;
            continue;
        }
        is_open &= !written.trim_start().starts_with("- ");
        for word in written.split_whitespace() {
            match lines.last_mut() {
                Some(line) if is_open && indent + width(line) + 1 + width(word) <= room => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.to_owned()),
            }
            is_open = true;
        }
    }
    indented(&lines.join("\n"), indent)
}

pub fn indented(text: &str, indent: usize) -> String {
    let line = |line: &str| format!("{:indent$}{line}", "").trim_end().to_owned();
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// At most `room` characters, ending in `…` if any were cut.
pub fn shortened(text: &str, room: usize) -> String {
    if text.chars().count() <= room {
        return text.to_owned();
    }
    text.chars().take(room.saturating_sub(1)).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_whatever_the_script_or_the_paint() {
        let mut grid = Grid::new([("who".into(), Align::Left), ("n".into(), Align::Right)]);
        grid.push(vec![Paint::Bold.on("侍"), "10".into()]);
        assert_eq!(plain(&grid.render(1)), " who   n\n 侍   10");
    }

    #[test]
    fn paragraphs_are_refilled_and_lists_kept() {
        assert_eq!(wrap("a b\nc d\n\ne\n- f", 1, 6), " a b c\n d\n\n e\n - f");
    }
}
