//! Writes tables as Parquet.

use std::io::Write;

use houserule_rules::{Diagnostic, Outline};
use houserule_sim::{Cancel, Options, Results};
use polars::io::parquet::write::{BatchedWriter, StatisticsOptions};
use polars::prelude::{
    Column, DataFrame, DataType, KeyValueMetadata, ParquetWriter, PolarsResult, Schema,
};

use super::sheet::Kind;
use super::{Field, Sheet};
use crate::{FORMAT_VERSION, ReportError};

pub(super) const FORMAT_KEY: &str = "houserule.format_version";

/// Few enough that a request to stop is heard at once, and that memory stays small.
const GROUP_ROWS: usize = 1 << 16;

impl Sheet {
    /// The bytes of the table's file.
    pub fn parquet(self, results: &Results, cancel: &Cancel) -> Result<Vec<u8>, ReportError> {
        let failed =
            |error| Diagnostic::error(format!("{} could not be made: {error}", self.file_name()));
        let columns = self.columns(&results.outline);
        let schema = columns.iter().map(|&(name, kind)| (name.into(), data_type(kind))).collect();
        let mut bytes = Vec::new();
        let mut writer = open(
            &mut bytes,
            &schema,
            StatisticsOptions::default(),
            &results.outline,
            &results.options,
        )
        .map_err(failed)?;
        let mut rows = self.table(results).rows.peekable();
        while rows.peek().is_some() {
            ReportError::poll(cancel)?;
            let group: Vec<_> = rows.by_ref().take(GROUP_ROWS).collect();
            let columns = columns
                .iter()
                .enumerate()
                .map(|(at, &(name, kind))| column(name, kind, &group, at));
            let frame = DataFrame::new(group.len(), columns.collect()).map_err(failed)?;
            writer.write_batch(&frame).map_err(failed)?;
        }
        writer.finish().map_err(failed)?;
        drop(writer);
        Ok(bytes)
    }
}

/// A writer that ends its file with our metadata.
pub(super) fn open<W: Write>(
    out: W,
    schema: &Schema,
    statistics: StatisticsOptions,
    outline: &Outline,
    options: &Options,
) -> PolarsResult<BatchedWriter<W>> {
    let metadata = [
        (FORMAT_KEY, FORMAT_VERSION.to_string()),
        ("houserule.version", env!("CARGO_PKG_VERSION").to_string()),
        ("houserule.seed", options.seed.to_string()),
        ("houserule.rules_hash", format!("{:016x}", outline.rules_hash)),
    ];
    let metadata =
        KeyValueMetadata::from_static(metadata.map(|(key, value)| (key.to_string(), value)).into());
    // In parallel, polars would start threads of its own, whatever `--threads` says.
    ParquetWriter::new(out)
        .set_parallel(false)
        .with_statistics(statistics)
        .with_key_value_metadata(Some(metadata))
        .batched(schema)
}

pub(super) fn data_type(kind: Kind) -> DataType {
    match kind {
        Kind::Bool => DataType::Boolean,
        Kind::Int => DataType::Int64,
        Kind::Real => DataType::Float64,
        Kind::Text => DataType::String,
    }
}

fn column(name: &str, kind: Kind, rows: &[Vec<Field>], at: usize) -> Column {
    macro_rules! gather {
        ($field:pat => $value:expr) => {{
            let values =
                rows.iter().map(|row| if let $field = &row[at] { Some($value) } else { None });
            Column::new(name.into(), values.collect::<Vec<_>>())
        }};
    }
    match kind {
        Kind::Bool => gather!(Field::Bool(truth) => *truth),
        Kind::Int => gather!(Field::Int(number) => *number),
        Kind::Real => gather!(Field::Real(number) => *number),
        Kind::Text => gather!(Field::Text(text) => &**text),
    }
}
