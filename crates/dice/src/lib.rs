//! Dice rolls, their exact distributions and tables to draw from.
//!
//! This crate is a part of `houserule`, whose own library is the stable API.

mod roll;

pub use roll::{Comparison, Explode, Faces, Keep, Reroll, Roll, RollError, Sides};
pub use roll::{MAX_DICE, MAX_SIDES};
