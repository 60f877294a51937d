//! The bundled rulebooks as documentation: what `houserule rules` and the workbench show.

use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug)]
pub struct Book {
    pub name: String,
    /// The book's own file first, then those that it uses, in order.
    pub chapters: Vec<Chapter>,
}

/// One file of a book.
#[derive(Clone, Debug)]
pub struct Chapter {
    /// Such as `tekumel/healing.rules`.
    pub file: String,
    /// The `##` lines that open the file, before a blank line.
    pub description: String,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Enum,
    Record,
    Parameter,
    Rule,
    House,
}

/// One declaration.
#[derive(Clone, Debug)]
pub struct Entry {
    pub kind: EntryKind,
    pub name: String,
    /// Such as `rule margin(roll, target)`, `param shock = 10` or `house campaign = a + b`.
    pub signature: String,
    /// Its `##` lines, without the marks.
    pub description: String,
    /// The paragraphs of the description that start with `Assumed:`, without that word.
    pub assumptions: Vec<String>,
    /// The declaration as written, without its `##` lines.
    pub source: String,
    /// It replaces an earlier rule or parameter: `replace`, or a house rule's part that is not `new`.
    pub replaces: bool,
    /// A house rule's rules and parameters, or a record's fields (as parameters).
    pub parts: Vec<Entry>,
    /// The house rules that a stack is made of.
    pub stack: Vec<String>,
}

/// The names that `use` takes.
pub fn book_names() -> Vec<&'static str> {
    todo!()
}

pub fn book(_name: &str) -> Result<Book, Diagnostic> {
    todo!()
}
