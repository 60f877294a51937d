//! Results as tables: Parquet files, and text.

mod pages;
mod parquet;
mod read;
mod sheet;
mod text;
mod trials;
mod writer;

use std::borrow::Cow;

use houserule_rules::outline::SweepValue;

pub use read::read_report;
pub use sheet::Sheet;
pub use text::TextFormat;
pub use trials::TrialsWriter;

/// Rows under a header, which are made as they are written.
pub struct Table<'a> {
    header: Vec<String>,
    rows: Box<dyn Iterator<Item = Vec<Field<'a>>> + 'a>,
}

impl<'a> Table<'a> {
    pub fn new(header: Vec<String>, rows: impl Iterator<Item = Vec<Field<'a>>> + 'a) -> Self {
        Self { header, rows: Box::new(rows) }
    }
}

/// One value in a row.
#[derive(Clone, Debug, PartialEq)]
pub enum Field<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Real(f64),
    Text(Cow<'a, str>),
}

macro_rules! field_from {
    ($($source:ty => |$value:ident| $field:expr),* $(,)?) => {$(
        impl<'a> From<$source> for Field<'a> {
            fn from($value: $source) -> Self {
                $field
            }
        }
    )*};
}

field_from! {
    bool => |value| Field::Bool(value),
    i32 => |value| Field::Int(value.into()),
    i64 => |value| Field::Int(value),
    u64 => |value| Field::Int(value as i64),
    usize => |value| Field::Int(value as i64),
    f64 => |value| if value.is_finite() { Field::Real(value) } else { Field::Null },
    &'a str => |value| Field::Text(value.into()),
    String => |value| Field::Text(value.into()),
    Cow<'a, str> => |value| Field::Text(value),
    &'a SweepValue => |value| match value {
        SweepValue::Int(number) => (*number).into(),
        SweepValue::Bool(truth) => (*truth).into(),
        SweepValue::Text(text) => text.as_str().into(),
    },
}

impl<'a, T: Into<Field<'a>>> From<Option<T>> for Field<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
