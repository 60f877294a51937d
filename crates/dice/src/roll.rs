//! The description of a roll: `4d6ro1kh3`.

use std::convert::Infallible;
use std::fmt;

/// The most dice that one roll may start with.
pub const MAX_DICE: i32 = 1_000;
/// The most sides that a die may have.
pub const MAX_SIDES: i32 = 1_000_000;

/// A roll in dice notation. `N` stands for its numbers, which are expressions in a rule, operands
/// in a program and plain ints once rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Roll<N = i32> {
    pub count: N,
    pub sides: Sides<N>,
    pub reroll: Option<Reroll<N>>,
    pub explode: Option<Explode<N>>,
    pub keep: Option<(Keep, N)>,
    /// `cs`: count the kept dice that match, instead of adding them.
    pub successes: Option<Faces<N>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sides<N = i32> {
    /// Faces 1 to n.
    Numbered(N),
    /// Faces -1, 0 and 1.
    Fudge,
}

/// The faces that a modifier applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Faces<N = i32> {
    pub comparison: Comparison,
    pub face: N,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Exactly,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reroll<N = i32> {
    /// `ro` rather than `rr`.
    pub once: bool,
    pub faces: Faces<N>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Explode<N = i32> {
    /// `!!`, which adds to the same die, rather than `!`, which adds a die.
    pub compound: bool,
    /// `None` is the top face.
    pub faces: Option<Faces<N>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keep {
    Highest,
    Lowest,
    DropHighest,
    DropLowest,
}

/// Why a roll cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum RollError {
    #[error("cannot roll {0} dice")]
    NegativeCount(i32),
    #[error("{0} dice are past the limit of 1,000 dice a roll")]
    TooManyDice(i32),
    #[error("a die cannot have {0} sides")]
    NoSides(i32),
    #[error("{0} sides are past the limit of 1,000,000 sides a die")]
    TooManySides(i32),
    #[error("cannot keep or drop {0} dice")]
    NegativeKeep(i32),
    #[error("every face is rerolled, so the roll could never stop")]
    EndlessReroll,
    #[error("every face explodes, so the roll could never stop")]
    EndlessExplosion,
}

impl<N> Roll<N> {
    /// `count` dice of `sides` sides, with no modifiers.
    pub fn plain(count: N, sides: N) -> Self {
        let sides = Sides::Numbered(sides);
        Self { count, sides, reroll: None, explode: None, keep: None, successes: None }
    }

    /// The same roll with each number converted, in the order in which its steps apply.
    pub fn try_map<'a, M, E>(
        &'a self,
        mut convert: impl FnMut(&'a N) -> Result<M, E>,
    ) -> Result<Roll<M>, E> {
        let count = convert(&self.count)?;
        let sides = match &self.sides {
            Sides::Numbered(sides) => Sides::Numbered(convert(sides)?),
            Sides::Fudge => Sides::Fudge,
        };
        let reroll = match &self.reroll {
            Some(Reroll { once, faces }) => {
                Some(Reroll { once: *once, faces: faces.try_map(&mut convert)? })
            }
            None => None,
        };
        let explode = match &self.explode {
            Some(Explode { compound, faces }) => {
                let faces = faces.as_ref().map(|faces| faces.try_map(&mut convert)).transpose()?;
                Some(Explode { compound: *compound, faces })
            }
            None => None,
        };
        let keep = match &self.keep {
            Some((keep, number)) => Some((*keep, convert(number)?)),
            None => None,
        };
        let successes = self.successes.as_ref().map(|faces| faces.try_map(convert)).transpose()?;
        Ok(Roll { count, sides, reroll, explode, keep, successes })
    }

    pub fn map<'a, M>(&'a self, mut convert: impl FnMut(&'a N) -> M) -> Roll<M> {
        let Ok(roll) = self.try_map(|number| Ok::<_, Infallible>(convert(number)));
        roll
    }

    /// Its numbers, in the order of [`Roll::try_map`].
    pub fn numbers(&self) -> Vec<&N> {
        let mut numbers = Vec::new();
        self.map(|number| numbers.push(number));
        numbers
    }
}

impl<N> Faces<N> {
    fn try_map<'a, M, E>(
        &'a self,
        convert: impl FnOnce(&'a N) -> Result<M, E>,
    ) -> Result<Faces<M>, E> {
        Ok(Faces { comparison: self.comparison, face: convert(&self.face)? })
    }
}

impl Faces {
    pub fn matches(self, face: i32) -> bool {
        match self.comparison {
            Comparison::Exactly => face == self.face,
            Comparison::AtLeast => face >= self.face,
            Comparison::AtMost => face <= self.face,
        }
    }
}

impl Roll {
    /// The lowest and the highest face of one die.
    pub fn faces(&self) -> (i32, i32) {
        match self.sides {
            Sides::Numbered(sides) => (1, sides),
            Sides::Fudge => (-1, 1),
        }
    }

    /// The faces that explode, if the roll has that step.
    pub fn exploding_faces(&self) -> Option<Faces> {
        let top = Faces { comparison: Comparison::Exactly, face: self.faces().1 };
        self.explode.map(|explode| explode.faces.unwrap_or(top))
    }

    /// Everything else in this crate takes only rolls that pass.
    pub fn validate(&self) -> Result<(), RollError> {
        let (low, high) = self.faces();
        let every_face = |faces: Faces| faces.matches(low) && faces.matches(high);
        match self.keep {
            _ if self.count < 0 => Err(RollError::NegativeCount(self.count)),
            _ if self.count > MAX_DICE => Err(RollError::TooManyDice(self.count)),
            _ if high < low => Err(RollError::NoSides(high)),
            _ if high > MAX_SIDES => Err(RollError::TooManySides(high)),
            Some((_, number)) if number < 0 => Err(RollError::NegativeKeep(number)),
            _ if self.reroll.is_some_and(|reroll| !reroll.once && every_face(reroll.faces)) => {
                Err(RollError::EndlessReroll)
            }
            _ if self.exploding_faces().is_some_and(every_face) => Err(RollError::EndlessExplosion),
            _ => Ok(()),
        }
    }
}

impl<N: fmt::Display> fmt::Display for Faces<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.comparison {
            Comparison::Exactly => "",
            Comparison::AtLeast => ">=",
            Comparison::AtMost => "<=",
        };
        write!(f, "{sign}{}", self.face)
    }
}

impl<N: fmt::Display> fmt::Display for Roll<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sides {
            Sides::Numbered(sides) => write!(f, "{}d{sides}", self.count)?,
            Sides::Fudge => write!(f, "{}dF", self.count)?,
        }
        if let Some(Reroll { once, faces }) = &self.reroll {
            write!(f, "{}{faces}", if *once { "ro" } else { "rr" })?;
        }
        if let Some(Explode { compound, faces }) = &self.explode {
            f.write_str(if *compound { "!!" } else { "!" })?;
            faces.iter().try_for_each(|faces| write!(f, "{faces}"))?;
        }
        if let Some((keep, number)) = &self.keep {
            let word = match keep {
                Keep::Highest => "kh",
                Keep::Lowest => "kl",
                Keep::DropHighest => "dh",
                Keep::DropLowest => "dl",
            };
            write!(f, "{word}{number}")?;
        }
        self.successes.iter().try_for_each(|faces| write!(f, "cs{faces}"))
    }
}
