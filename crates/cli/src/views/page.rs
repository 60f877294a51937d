//! A page of documentation, for a terminal or as Markdown.

use super::layout::{indented, wrap};
use crate::terminal::Paint;

pub enum Block {
    /// Level 1 is the page's title.
    Heading(usize, String),
    /// Paragraphs, with `code` in backticks.
    Text(String),
    /// A declaration's signature and what it means.
    Item(String, String),
    Source(String),
    /// Lines that each start with `+`, `-` or a space.
    Change(String),
}

pub fn for_terminal(page: &[Block], width: usize) -> String {
    let mut text = String::new();
    for (position, block) in page.iter().enumerate() {
        let is_listed = position > 0
            && matches!((&page[position - 1], block), (Block::Item(..), Block::Item(..)));
        text += if is_listed { "\n" } else { "\n\n" };
        text += &match block {
            Block::Heading(_, title) => Paint::Bold.on(title),
            Block::Text(words) => wrap(words, 0, width),
            Block::Item(name, words) => {
                let words = wrap(&words.replace("\n\n", "\n"), 6, width);
                format!("  {}\n{words}", Paint::Bold.on(name)).trim_end().to_owned()
            }
            Block::Source(source) => indented(source, 2),
            Block::Change(lines) => lines.lines().map(painted).collect::<Vec<_>>().join("\n"),
        };
    }
    text.trim_start_matches('\n').to_owned()
}

fn painted(line: &str) -> String {
    match line.chars().next() {
        Some('+') => Paint::Good.on(line),
        Some('-') => Paint::Bad.on(line),
        _ => line.to_owned(),
    }
}

pub fn as_markdown(page: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(level, title) => format!("{} {title}", "#".repeat(*level)),
        Block::Text(words) => words.clone(),
        Block::Item(name, words) if words.is_empty() => format!("- `{name}`"),
        Block::Item(name, words) => format!("- `{name}`\\\n{}", indented(words, 2)),
        Block::Source(source) => format!("```rules,fragment\n{}\n```", source.trim_end()),
        Block::Change(lines) => format!("```diff\n{}\n```", lines.trim_end()),
    };
    page.iter().map(block).collect::<Vec<_>>().join("\n\n") + "\n"
}
