//! What lowering knows of a value.

use std::rc::Rc;

use crate::fault::Fault;
use crate::program::Operand;
use crate::value::{Value, checked_size};

#[derive(Clone, Debug)]
pub(super) enum Term {
    /// Fixed in the language's sense, so it may decide a list's length.
    Fixed(Value),
    /// Not fixed, though it may be a constant: a `var` that holds 3.
    Scalar(Operand),
    /// A record or a list that is not wholly fixed.
    Many(Rc<Many>),
    /// The best item before there is one. It takes the shape of whatever it meets.
    Unset,
}

#[derive(Debug)]
pub(super) struct Many {
    items: Vec<Term>,
    size: usize,
    registers: u32,
}

impl Term {
    pub const NOTHING: Self = Self::fixed(0);

    pub const fn fixed(value: i32) -> Self {
        Self::Fixed(Value::Int(value))
    }

    pub fn constant(value: i32) -> Self {
        Self::Scalar(Operand::Constant(value))
    }

    pub fn many(items: Vec<Self>) -> Result<Self, Fault> {
        let size = checked_size(items.iter().map(Self::size))?;
        Ok(Self::reshaped(items, size))
    }

    /// A record or a list with the shape of one that is within the limits.
    pub fn rebuilt(items: Vec<Self>) -> Self {
        let size = 1 + items.iter().map(Self::size).sum::<usize>();
        Self::reshaped(items, size)
    }

    fn reshaped(items: Vec<Self>, size: usize) -> Self {
        if items.iter().all(Self::is_fixed) {
            return Self::Fixed(Value::Many(items.iter().filter_map(Self::value).collect(), size));
        }
        let registers = items.iter().map(Self::registers).max().unwrap_or(0);
        Self::Many(Rc::new(Many { items, size, registers }))
    }

    pub fn size(&self) -> usize {
        match self {
            Self::Fixed(value) => value.size(),
            Self::Many(many) => many.size,
            Self::Scalar(_) | Self::Unset => 1,
        }
    }

    /// One more than the newest register in it.
    pub fn registers(&self) -> u32 {
        match self {
            Self::Scalar(Operand::Register(register)) => register.0 + 1,
            Self::Many(many) => many.registers,
            _ => 0,
        }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self, Self::Fixed(_))
    }

    pub fn fixed_int(&self) -> Option<i32> {
        match self {
            Self::Fixed(Value::Int(value)) => Some(*value),
            _ => None,
        }
    }

    /// Its value if every part is a constant, fixed or not.
    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Fixed(value) => Some(value.clone()),
            Self::Scalar(operand) => operand.constant().map(Value::Int),
            Self::Many(many) if many.registers == 0 => Some(Value::Many(
                many.items.iter().map(Self::value).collect::<Option<_>>()?,
                many.size,
            )),
            Self::Many(_) | Self::Unset => None,
        }
    }

    pub fn operand(&self) -> Operand {
        match self {
            Self::Fixed(value) => Operand::Constant(value.int()),
            Self::Scalar(operand) => *operand,
            Self::Unset => Operand::Constant(0),
            Self::Many(_) => unreachable!("the checker allows only an int here"),
        }
    }

    /// The number of its items or fields, if it has any.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Fixed(Value::Many(items, _)) => Some(items.len()),
            Self::Many(many) => Some(many.items.len()),
            _ => None,
        }
    }

    pub fn item(&self, position: usize) -> Self {
        match self {
            Self::Fixed(value) => Self::Fixed(value.items()[position].clone()),
            Self::Many(many) => many.items[position].clone(),
            _ => Self::Unset,
        }
    }

    pub fn items(&self) -> Vec<Self> {
        (0..self.length().unwrap_or(0)).map(|position| self.item(position)).collect()
    }

    /// The same value with no part fixed.
    pub fn unfixed(&self) -> Self {
        match self.length() {
            Some(_) => Self::rebuilt(self.items().iter().map(Self::unfixed).collect()),
            None if matches!(self, Self::Unset) => Self::Unset,
            None => Self::Scalar(self.operand()),
        }
    }

    /// A quick test: records and lists that were built apart count as different.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fixed(Value::Many(a, _)), Self::Fixed(Value::Many(b, _))) => {
                std::sync::Arc::ptr_eq(a, b)
            }
            (Self::Fixed(a), Self::Fixed(b)) => a == b,
            (Self::Scalar(a), Self::Scalar(b)) => a == b,
            (Self::Many(a), Self::Many(b)) => Rc::ptr_eq(a, b),
            (a, b) => matches!((a, b), (Self::Unset, Self::Unset)),
        }
    }

    /// The first pair of lengths on which the two disagree.
    pub fn other_length(&self, other: &Self) -> Option<(usize, usize)> {
        match (self.length()?, other.length()?) {
            (own, theirs) if own != theirs => Some((own, theirs)),
            _ if self.is_same(other) => None,
            (length, _) => (0..length)
                .find_map(|position| self.item(position).other_length(&other.item(position))),
        }
    }
}
