//! A checked scenario.
#![allow(unused_variables)]

use std::path::{Path, PathBuf};

use crate::query::{Claim, Written};
use crate::*;

/// What flags change in a scenario.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    /// Each `NAME=VALUE` of `--set`. Several values sweep the name, after the declared sweeps.
    pub set: Vec<String>,
    /// `--compare`: `written,a,a+b`.
    pub compare: Option<String>,
    /// `--ablate`: the variants become the stack, then `STACK-PART` for each of its parts.
    pub ablate: Option<String>,
}

/// A quick question for `odds`.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// As typed or pasted.
    pub expression: String,
    /// Books, or paths that end in `.rules`.
    pub uses: Vec<String>,
    pub houses: Vec<String>,
    pub set: Vec<String>,
}

/// A file that a scenario read.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    /// `None` for a bundled book's file.
    pub path: Option<PathBuf>,
    pub text: String,
}

/// Which of lowering's optimisations to use. Tests switch them off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lowering {
    /// Loops over fixed ranges become straight code.
    pub unroll: bool,
    /// A `match` or a dice-free rule over a small range becomes one look-up.
    pub tables: bool,
    /// Bounds decide comparisons and drop overflow checks.
    pub bounds: bool,
    /// Repeated and unused instructions go, and short branches become selects.
    pub simplify: bool,
}

impl Lowering {
    pub const ALL: Self = Self { unroll: true, tables: true, bounds: true, simplify: true };
    pub const NONE: Self = Self { unroll: false, tables: false, bounds: false, simplify: false };
}

pub struct Scenario {
    pub outline: std::sync::Arc<Outline>,
    pub warnings: Vec<Diagnostic>,
}

impl Scenario {
    pub fn load(path: &Path, files: &dyn Files, overrides: &Overrides) -> Result<Self, Diagnostic> {
        todo!()
    }

    /// Whether a file found in a folder is a scenario rather than a rulebook. One that cannot be
    /// read or parsed counts as a scenario, so that loading it reports the mistake.
    pub fn is_scenario(path: &Path, files: &dyn Files) -> bool {
        todo!()
    }

    /// A scenario of one variant that measures an expression as `value`, or each field or item of
    /// a record or list under its own name. The title is the expression in our spelling, the
    /// description says it in words, and notes (the Ten Dice rule) are warnings.
    pub fn ask(question: &Question, files: &dyn Files) -> Result<Self, Diagnostic> {
        todo!()
    }

    pub fn lower(&self, cell: Cell, lowering: Lowering) -> Result<program::Program, Diagnostic> {
        todo!()
    }

    /// A hash of the variant's name and the cell's parameters, which seeds its random streams.
    pub fn identity(&self, cell: Cell) -> u64 {
        todo!()
    }

    /// Plays one trial by walking the checked tree and rolling every die by itself.
    pub fn play(&self, cell: Cell, table: &mut dyn table::Table) -> Result<(), Failure> {
        todo!()
    }

    /// A failing trial in words, with its line and its cell.
    pub fn explain(&self, failure: &Failure, cell: Cell) -> Diagnostic {
        todo!()
    }

    pub fn place(&self, span: Span) -> Place {
        todo!()
    }

    /// The scenario's own file first, then the rule files and rosters that it uses.
    pub fn sources(&self) -> Vec<SourceFile> {
        todo!()
    }

    /// The assumptions of the rules and parameters that some cell really uses.
    pub fn assumptions(&self) -> Vec<outline::Assumption> {
        todo!()
    }

    /// The house rules that `--compare` could name, each with its description.
    pub fn houses(&self) -> Vec<(String, String)> {
        todo!()
    }

    /// Reads the quantity given to `flag`, such as `--maximize`.
    pub fn quantity(&self, flag: &str, text: &str) -> Result<Written, Diagnostic> {
        todo!()
    }

    /// Reads the claim given to `flag`, such as `--target`. In `--until` a bare bool measure or
    /// enum member, and `winner == hero`, read as `… == 1`.
    pub fn claim(&self, flag: &str, text: &str) -> Result<Claim, Diagnostic> {
        todo!()
    }
}
