//! Runs programs: the sampler, the exact solver and the tracer; statistics and verdicts.
//!
//! This crate is a part of `houserule`, whose own library is the stable API.

mod cancel;
pub mod counts;
pub mod sampler;
pub mod solver;

pub use cancel::Cancel;
