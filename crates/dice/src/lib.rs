//! Dice rolls, their exact distributions and tables to draw from.
//!
//! This crate is a part of `houserule`, whose own library is the stable API.

mod alias;
mod bounds;
mod distribution;
mod keep;
mod lists;
mod roll;
mod weights;

pub use alias::AliasTable;
pub use distribution::Distribution;
pub use lists::DiceLists;
pub use roll::{Comparison, Explode, Faces, Keep, Reroll, Roll, RollError, Sides};
pub use roll::{MAX_DICE, MAX_SIDES};
