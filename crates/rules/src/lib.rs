//! The rule language and the bundled rulebooks.
//!
//! This crate is a part of `houserule`, whose own library is the stable API.

pub mod catalogue;
mod diagnostic;
mod fault;
mod files;
pub mod limits;
pub mod outline;
pub mod program;
pub mod query;
mod scenario;
mod source;
pub mod table;

pub use diagnostic::{Diagnostic, Place, Severity, nearest};
pub use fault::{Failure, Fault};
pub use files::{Disk, Files};
pub use outline::{Cell, Outline};
pub use scenario::{Lowering, Overrides, Question, Scenario, SourceFile};
pub use source::Span;
