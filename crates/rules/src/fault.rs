//! The ways in which a trial can fail.

use std::sync::Arc;

use houserule_dice::RollError;

use crate::source::Span;

/// Why a trial failed. `N` stands for the numbers that the message quotes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fault<N = i32> {
    Overflow,
    DivisionByZero,
    Roll(RollError),
    NoSuchItem {
        position: N,
        length: usize,
    },
    NoArm(N),
    Required(Arc<str>),
    /// A built-in such as `min` or `pick` was given nothing to choose from.
    NothingToChoose(&'static str),
    StepZero,
    DealTooMany {
        wanted: i32,
        length: usize,
    },
    NegativeCount(i32),
    ListTooLong,
    ClampReversed {
        low: N,
        high: N,
    },
    TooManyTurns,
    TooMuchWork,
    /// The measure is a position in the outline.
    MeasuredTwice {
        measure: usize,
        at: Option<N>,
    },
}

/// A fault and the place of the rule that met it. `Scenario::explain` puts it into words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub fault: Fault,
    pub span: Span,
}

impl<N: Copy> Fault<N> {
    pub fn map<M>(&self, mut convert: impl FnMut(N) -> M) -> Fault<M> {
        match *self {
            Self::Overflow => Fault::Overflow,
            Self::DivisionByZero => Fault::DivisionByZero,
            Self::Roll(error) => Fault::Roll(error),
            Self::NoSuchItem { position, length } => {
                Fault::NoSuchItem { position: convert(position), length }
            }
            Self::NoArm(value) => Fault::NoArm(convert(value)),
            Self::Required(ref message) => Fault::Required(message.clone()),
            Self::NothingToChoose(name) => Fault::NothingToChoose(name),
            Self::StepZero => Fault::StepZero,
            Self::DealTooMany { wanted, length } => Fault::DealTooMany { wanted, length },
            Self::NegativeCount(count) => Fault::NegativeCount(count),
            Self::ListTooLong => Fault::ListTooLong,
            Self::ClampReversed { low, high } => {
                Fault::ClampReversed { low: convert(low), high: convert(high) }
            }
            Self::TooManyTurns => Fault::TooManyTurns,
            Self::TooMuchWork => Fault::TooMuchWork,
            Self::MeasuredTwice { measure, at } => {
                Fault::MeasuredTwice { measure, at: at.map(convert) }
            }
        }
    }

    pub fn numbers(&self) -> Vec<N> {
        let mut numbers = Vec::new();
        self.map(|number| numbers.push(number));
        numbers
    }
}

impl Fault {
    pub fn at(self, span: Span) -> Failure {
        Failure { fault: self, span }
    }
}
