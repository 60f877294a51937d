//! The rule language and the bundled rulebooks.
//!
//! This crate is a part of `houserule`, whose own library is the stable API.

mod books;
pub mod catalogue;
mod check;
mod diagnostic;
mod encoding;
mod fault;
mod files;
mod fingerprint;
mod interpret;
mod library;
pub mod limits;
mod load;
mod lower;
pub mod outline;
pub mod program;
pub mod query;
mod roster;
mod scenario;
mod source;
mod syntax;
pub mod table;
mod tree;
mod usage;
mod value;
mod variant;

pub use diagnostic::{Diagnostic, Place, Severity, nearest};
pub use encoding::decode;
pub use fault::{Failure, Fault};
pub use files::{Disk, Files};
pub use load::{Overrides, Question};
pub use lower::Lowering;
pub use outline::{Cell, Outline};
pub use scenario::Scenario;
pub use source::{SourceFile, Span};
