//! A CSV file of records, however a spreadsheet saved it.

mod cell;
mod sheet;

use rustc_hash::FxHashMap;

use crate::diagnostic::nearest;
use crate::source::{Checked, Problem, Span, error, warning};
use crate::tree::{Tree, Type};
use crate::value::Value;
use cell::plain;
use sheet::Row;

/// How far down the header may stand, below titles and notes.
const MAX_TITLE_ROWS: usize = 50;

/// The names of the rows that a spreadsheet adds below the records.
const SUMMARIES: [&str; 4] = ["total", "totals", "grandtotal", "subtotal"];

/// A field that a column can fill; one inside another record is named like `spent.air`.
struct Column {
    name: String,
    path: Vec<usize>,
    ty: Type,
}

struct Roster<'a> {
    tree: &'a Tree,
    header: &'a Row,
    /// The position of the `name` column.
    names: usize,
    /// For each cell of the header.
    columns: Vec<Option<&'a Column>>,
}

/// Each row's name and record.
pub(crate) fn read_roster(
    tree: &Tree,
    file: u32,
    (ty, defaults): (&Type, &Value),
    warnings: &mut Vec<Problem>,
) -> Checked<Vec<(String, Value)>> {
    let mut columns = Vec::new();
    list_columns(tree, ty, ("", &[]), &mut columns);
    let text = &tree.sources.get(file).text;
    let (separator, header) = find_header(text, file, &columns);
    let rows: Vec<Row> = sheet::rows(text, file, separator).skip(header).collect::<Checked<_>>()?;
    let Some((header, rows)) = rows.split_first() else {
        return Err(error(Span { file, ..Span::default() }, "this roster is empty")
            .hint("start it with a header, such as `name,skill`"));
    };
    let roster = Roster::new(tree, header, &columns, warnings)?;
    let (mut records, mut seen, mut size) = (Vec::new(), FxHashMap::default(), 0);
    for row in rows {
        let Some((name, record)) = roster.record(row, defaults)? else { continue };
        if SUMMARIES.contains(&plain(&name).as_str()) {
            let fact = format!("row {} is left out, since `{name}` sums up the others", row.line);
            warnings.push(
                warning(row.span(roster.names), fact)
                    .hint("if it is a record, give it a longer name"),
            );
            continue;
        }
        if let Some(first) = seen.insert(name.to_lowercase(), row.line) {
            return Err(roster
                .mistake(row, roster.names, &format!("`{name}` is the name of row {first} too"))
                .hint("give each row a name of its own"));
        }
        size += record.size();
        if size > 10 * crate::limits::MAX_VALUE_SIZE {
            return Err(roster
                .mistake(row, roster.names, "the roster is past the limit of 10,000,000 values")
                .hint("split it into smaller files"));
        }
        records.push((name, record));
    }
    if records.is_empty() {
        return Err(error(header.span(0), "this roster has no rows below its header")
            .hint("add a row for each record"));
    }
    Ok(records)
}

fn list_columns(
    tree: &Tree,
    ty: &Type,
    (prefix, path): (&str, &[usize]),
    columns: &mut Vec<Column>,
) {
    let Type::Record(id) = ty else { return };
    for (position, field) in tree.records[*id].fields.iter().enumerate() {
        let (name, path) = (format!("{prefix}{}", field.name), [path, &[position]].concat());
        match field.ty {
            Type::Record(_) => list_columns(tree, &field.ty, (&format!("{name}."), &path), columns),
            _ => columns.push(Column { name, path, ty: field.ty.clone() }),
        }
    }
}

/// The separator and the row with which the most cells are names of fields.
fn find_header(text: &str, file: u32, columns: &[Column]) -> (u8, usize) {
    let known: rustc_hash::FxHashSet<String> =
        columns.iter().map(|column| plain(&column.name)).collect();
    let mut best = ((0, 0), b',', 0);
    for separator in *b",;\t|" {
        for (position, row) in sheet::rows(text, file, separator).take(MAX_TITLE_ROWS).enumerate() {
            let cells: Vec<String> =
                row.iter().flat_map(|row| &row.cells).map(|(cell, _)| plain(cell)).collect();
            let score = 2 * cells.iter().filter(|cell| known.contains(*cell)).count()
                + 3 * usize::from(cells.iter().any(|cell| cell == "name"));
            let rank = (score, cells.iter().filter(|cell| !cell.is_empty()).count().min(2));
            if rank > best.0 {
                best = (rank, separator, position);
            }
        }
    }
    (best.1, best.2)
}

impl<'a> Roster<'a> {
    fn new(
        tree: &'a Tree,
        header: &'a Row,
        fields: &'a [Column],
        warnings: &mut Vec<Problem>,
    ) -> Checked<Self> {
        let titles: Vec<String> = header.cells.iter().map(|(cell, _)| plain(cell)).collect();
        let by_title: FxHashMap<String, &Column> =
            fields.iter().map(|field| (plain(&field.name), field)).collect();
        let exact = |written: &str| fields.iter().find(|field| field.name == written);
        let columns: Vec<_> = header
            .cells
            .iter()
            .zip(&titles)
            .map(|((written, _), title)| exact(written).or(by_title.get(title).copied()))
            .collect();
        let all = fields.iter().map(|field| field.name.as_str()).chain(["name"]);
        let missing: Vec<&str> = all.filter(|name| !titles.contains(&plain(name))).collect();
        let names = titles.iter().position(|title| title == "name");
        let roster = Self { tree, header, names: names.unwrap_or(0), columns };
        for (position, (written, span)) in
            header.cells.iter().enumerate().filter(|(_, (written, _))| !written.is_empty())
        {
            let mistake = |fact: String| roster.mistake(header, position, &fact);
            match roster.columns[position] {
                Some(column)
                    if roster.columns[..position]
                        .iter()
                        .flatten()
                        .any(|earlier| earlier.path == column.path) =>
                {
                    return Err(mistake("an earlier column has the same heading".to_owned())
                        .hint("remove one of them"));
                }
                Some(_) => {}
                None if names == Some(position) => {}
                None if titles[position] == "name" => {
                    return Err(mistake("an earlier column has the same heading".to_owned())
                        .hint("remove one of them"));
                }
                None => match near_miss(written, &missing) {
                    Some(near) => {
                        return Err(mistake(format!("the record has no field `{written}`"))
                            .hint(format!("did you mean `{near}`?")));
                    }
                    None => warnings.push(warning(
                        *span,
                        format!(
                            "the column `{written}` is left out, since the record has no such field"
                        ),
                    )),
                },
            }
        }
        names.ok_or_else(|| {
            error(header.span(0), "this roster has no `name` column")
                .hint("add one: it names each row in the tables")
        })?;
        Ok(roster)
    }

    fn mistake(&self, row: &Row, position: usize, fact: &str) -> Problem {
        let title = self.header.text(position);
        let column = if title.is_empty() {
            format!("{}", position + 1)
        } else {
            format!("{} (`{title}`)", position + 1)
        };
        error(row.span(position), format!("row {}, column {column}: {fact}", row.line))
    }

    /// `None` for a row that holds nothing but notes, or the fence of a pasted code block.
    fn record(&self, row: &Row, defaults: &Value) -> Checked<Option<(String, Value)>> {
        let (name, mut record) = (row.text(self.names), defaults.clone());
        for (position, (text, _)) in
            row.cells.iter().enumerate().filter(|(_, (text, _))| !text.is_empty())
        {
            match self.columns.get(position) {
                Some(Some(_)) if name.is_empty() => {
                    return Err(self
                        .mistake(row, self.names, "this row has values but no name")
                        .hint("name it, or remove it"));
                }
                Some(Some(column)) => {
                    let value = cell::read(self.tree, text, &column.ty)
                        .map_err(|(fact, hint)| self.mistake(row, position, &fact).hint(hint))?;
                    record
                        .set_part(&column.path, value)
                        .map_err(|fault| fault.at(row.span(position)).problem(&[]))?;
                }
                Some(None) => {}
                None => {
                    return Err(self.mistake(row, position, "this row has more cells than the header")
                        .hint("a cell that holds the separator, such as `3,0`, stands in double quotes"));
                }
            }
        }
        Ok((!name.is_empty() && !name.starts_with("```"))
            .then(|| (name.split_whitespace().collect::<Vec<_>>().join(" "), record)))
    }
}

/// The missing field that a heading was probably meant to be: a slip of it, or it with a remark.
fn near_miss<'f>(heading: &str, missing: &[&'f str]) -> Option<&'f str> {
    let without_remark = heading.split(['(', '[', '*']).next().unwrap_or(heading);
    nearest(&without_remark.trim().replace(' ', "_"), missing.iter().copied())
        .filter(|near| !(plain(heading).starts_with("note") && *near == "name"))
}
