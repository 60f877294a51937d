//! Streams every trial to `trials.parquet`.

use std::fs::File;
use std::io;
use std::sync::Arc;

use houserule_rules::Outline;
use houserule_rules::outline::{MeasureKind, SweepValue};
use houserule_sim::sampler::Record;
use houserule_sim::{Options, RawBatch};
use polars::io::parquet::write::{BatchedWriter, StatisticsOptions};
use polars::prelude::{DataType, PolarsError, Schema};
use polars_parquet::write::{CompressionOptions, Descriptor, ZstdLevel, compress};

use super::pages::{Entries, Meaning};
use super::parquet::{data_type, open};
use super::sheet::Kind;

/// A row group ends once it holds this many values, which bounds the memory.
const GROUP_VALUES: usize = 1 << 21;

/// A list's definition levels: the list is there, and so is an item of it.
const EMPTY_LIST: u8 = 1;
const LIST_ITEM: u8 = 3;

/// Writes one row a trial: its cell, its number, and a column for each measure. A series is two
/// lists, of its values and of their indexes.
pub struct TrialsWriter {
    outline: Outline,
    writer: BatchedWriter<Arc<File>>,
    file: Arc<File>,
    columns: Vec<Column>,
    rows: usize,
    values: usize,
}

struct Column {
    meaning: Meaning,
    descriptor: Descriptor,
    entries: Entries,
}

impl TrialsWriter {
    pub(crate) fn new(file: File, outline: &Outline, options: &Options) -> io::Result<Self> {
        let layout = layout(outline);
        let field = |(name, meaning, is_list): &(String, Meaning, bool)| {
            let item = data_type(match meaning {
                Meaning::Bool => Kind::Bool,
                Meaning::Int => Kind::Int,
                Meaning::Text(_) => Kind::Text,
            });
            (name.into(), if *is_list { DataType::List(Box::new(item)) } else { item })
        };
        let schema: Schema = layout.iter().map(field).collect();
        let file = Arc::new(file);
        let mut writer = open(file.clone(), &schema, StatisticsOptions::empty(), outline, options)
            .map_err(io_error)?;
        let leaves = writer.parquet_schema().columns().iter().map(|leaf| leaf.descriptor.clone());
        let column = |((_, meaning, _), descriptor)| Column {
            meaning,
            descriptor,
            entries: Entries::default(),
        };
        let columns = layout.into_iter().zip(leaves).map(column).collect();
        Ok(Self { outline: outline.clone(), writer, file, columns, rows: 0, values: 0 })
    }

    pub fn write(&mut self, batch: RawBatch<'_>) -> io::Result<()> {
        let values =
            self.outline.values_at(batch.cell.point).zip(&self.outline.points[batch.cell.point]);
        let sweeps = values.map(|((_, value), &position)| match value {
            SweepValue::Int(number) => i64::from(*number),
            SweepValue::Bool(truth) => i64::from(*truth),
            SweepValue::Text(_) => position as i64,
        });
        let cell: Vec<_> = [batch.cell.variant as i64].into_iter().chain(sweeps).collect();
        let mut rest = batch.records;
        for trial in 0..batch.trials {
            let (records, after) =
                rest.split_at(rest.iter().take_while(|r| r.trial == trial).count());
            rest = after;
            self.add_row(&cell, batch.first_trial + u64::from(trial) + 1, records);
            if self.values >= GROUP_VALUES {
                self.end_group()?;
            }
        }
        Ok(())
    }

    /// Without this the file is not valid.
    pub fn finish(mut self) -> io::Result<()> {
        self.end_group()?;
        self.writer.finish().map_err(io_error)?;
        self.file.sync_all()
    }

    fn add_row(&mut self, cell: &[i64], number: u64, mut records: &[Record]) {
        self.rows += 1;
        self.values += self.columns.len() + 2 * records.len();
        let mut columns = self.columns.iter_mut().map(|column| &mut column.entries);
        let mut next = || columns.next().expect("the layout has a column for everything");
        for &value in cell.iter().chain([&(number as i64)]) {
            add_value(next(), Some(value));
        }
        for (position, measure) in (0..).zip(&self.outline.measures) {
            let (own, rest) =
                records.split_at(records.iter().take_while(|r| r.measure == position).count());
            records = rest;
            if measure.is_series {
                add_list(next(), own.iter().map(|record| record.value));
                add_list(next(), own.iter().map(|record| record.at.unwrap_or(0)));
            } else {
                add_value(next(), own.first().map(|record| record.value.into()));
            }
        }
    }

    fn end_group(&mut self) -> io::Result<()> {
        if self.rows == 0 {
            return Ok(());
        }
        let quick = CompressionOptions::Zstd(ZstdLevel::try_new(1).ok());
        let rows = self.rows;
        let encode = |column: &mut Column| {
            let pages = std::mem::take(&mut column.entries).pages(
                &column.meaning,
                &column.descriptor,
                rows,
            );
            pages.into_iter().map(|page| compress(page, Vec::new(), quick)).collect()
        };
        let group: Result<Vec<Vec<_>>, _> = self.columns.iter_mut().map(encode).collect();
        (self.rows, self.values) = (0, 0);
        self.writer
            .write_row_group(rows as u64, &group.map_err(io::Error::other)?)
            .map_err(io_error)
    }
}

fn add_value(entries: &mut Entries, value: Option<i64>) {
    entries.definitions.push(value.is_some().into());
    entries.values.extend(value);
}

fn add_list(entries: &mut Entries, items: impl ExactSizeIterator<Item = i32>) {
    let length = items.len().max(1);
    entries.repetitions.extend((0..length).map(|item| u8::from(item > 0)));
    let level = if items.len() == 0 { EMPTY_LIST } else { LIST_ITEM };
    entries.definitions.extend(std::iter::repeat_n(level, length));
    entries.values.extend(items.map(i64::from));
}

/// Each column's name and meaning, and whether it holds lists.
fn layout(outline: &Outline) -> Vec<(String, Meaning, bool)> {
    let mut columns = vec![("variant".to_string(), Meaning::Text(outline.variants.clone()), false)];
    for sweep in &outline.sweeps {
        let meaning = match Kind::of(sweep) {
            Kind::Bool => Meaning::Bool,
            Kind::Int | Kind::Real => Meaning::Int,
            Kind::Text => Meaning::Text(sweep.values.iter().map(SweepValue::to_string).collect()),
        };
        let name = if sweep.name == "trial" { "sweep:trial" } else { &sweep.name };
        columns.push((name.to_string(), meaning, false));
    }
    columns.push(("trial".to_string(), Meaning::Int, false));
    let leading = columns.len();
    for measure in &outline.measures {
        let is_taken = columns[..leading].iter().any(|(name, ..)| *name == measure.name);
        let name =
            if is_taken { format!("measure:{}", measure.name) } else { measure.name.clone() };
        let meaning = match &measure.kind {
            MeasureKind::Int => Meaning::Int,
            MeasureKind::Bool => Meaning::Bool,
            MeasureKind::Enum(members) => Meaning::Text(members.clone()),
        };
        columns.push((name.clone(), meaning, measure.is_series));
        if measure.is_series {
            columns.push((format!("{name}:at"), Meaning::Int, true));
        }
    }
    columns
}

fn io_error(error: PolarsError) -> io::Error {
    io::Error::other(error.to_string())
}
