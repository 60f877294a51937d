//! Runs programs: the sampler, the exact solver and the tracer; statistics and verdicts.
//!
//! This crate is a part of `houserule`, whose own library is the stable API.

mod baseline;
mod cancel;
pub mod counts;
mod results;
mod run;
pub mod sampler;
pub mod solver;
mod statistics;
mod tracer;
mod tune;
mod verdict;
mod words;

pub use baseline::{Aspect, Blessing, Change, Changes, Label, Snapshot, StoredRow, bless, diff};
pub use cancel::Cancel;
pub use results::{
    ComparisonRow, Coverage, DistributionRow, Estimate, Odds, Results, RowKey, Site, Source,
    SummaryRow,
};
pub use run::{
    DEFAULT_CAP, DEFAULT_TRIALS, MAX_TRIALS, Options, Progress, RawBatch, RawSink, RunError, Watch,
    run, run_raw,
};
pub use tracer::{Step, Trace, Wanted, trace, trace_counts};
pub use tune::{Candidate, Choice, Goal, Tuned, tune};
pub use verdict::{Finding, Reading, Status, Verdict, judge, settle};
pub use words::grouped;
