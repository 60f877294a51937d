//! The rows of a CSV file, with the place of each cell.

use crate::source::{Checked, Span, error};

pub(super) struct Row {
    /// From 1, as a spreadsheet numbers it.
    pub line: usize,
    /// Trimmed; never empty.
    pub cells: Vec<(String, Span)>,
}

impl Row {
    pub fn text(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", |(text, _)| text)
    }

    pub fn span(&self, position: usize) -> Span {
        self.cells[position.min(self.cells.len() - 1)].1
    }
}

/// The rows that are not empty.
pub(super) fn rows(text: &str, file: u32, separator: u8) -> impl Iterator<Item = Checked<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut end, mut line) = (csv::StringRecord::new(), 0, 0);
    let next = move || {
        reader.read_record(&mut record).ok().filter(|&found| found)?;
        let raw = text.get(end..reader.position().byte() as usize)?;
        let start = end + raw.len() - raw.trim_start_matches('\n').len();
        (line, end) = (line + 1 + start - end, end + raw.len());
        let spans = spans(
            text[start..end].trim_end_matches('\n'),
            Span { file, start: start as u32, end: start as u32 },
            separator,
        );
        let cells =
            record.iter().map(|cell| cell.trim().trim_matches(['"', '\u{200b}']).trim().to_owned());
        Some(spans.map(|spans| Row { line, cells: cells.zip(spans.into_iter().cycle()).collect() }))
    };
    std::iter::from_fn(next).filter(|row| {
        row.as_ref().map_or(true, |row| row.cells.iter().any(|(cell, _)| !cell.is_empty()))
    })
}

/// Where each cell of a row stands. The CSV reader would let a quote that is never closed swallow
/// all the rows after it.
fn spans(row: &str, start: Span, separator: u8) -> Checked<Vec<Span>> {
    let (mut spans, mut cell) = (Vec::new(), start);
    let (mut is_quoted, mut is_open) = (false, false);
    for (byte, at) in row.bytes().zip(start.start..) {
        is_quoted |= byte == b'"' && at == cell.start;
        is_open ^= byte == b'"' && is_quoted;
        if byte == separator && !is_open {
            spans.push(Span { end: at, ..cell });
            (cell.start, is_quoted) = (at + 1, false);
        }
    }
    if is_open {
        return Err(error(Span { end: cell.start + 1, ..cell }, "this quote is never closed")
            .hint("end the cell with `\"`"));
    }
    spans.push(Span { end: start.start + row.len() as u32, ..cell });
    Ok(spans)
}
