//! Results and rulebooks put into words. Nothing here prints.

pub mod bands;
pub mod cases;
pub mod changes;
pub mod junit;
pub mod layout;
pub mod odds;
pub mod page;
mod ranges;
pub mod rulebook;
pub mod summary;
pub mod telling;
pub mod tuning;
pub mod verdicts;
pub mod words;
