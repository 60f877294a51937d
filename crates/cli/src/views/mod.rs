//! Results and rulebooks put into words. Nothing here prints.

pub mod layout;
pub mod page;
pub mod rulebook;
pub mod telling;
pub mod words;
