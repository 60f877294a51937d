//! The program as the solver runs it: every source of chance is a [`Draw`], and every step knows
//! which registers outlive it.

use std::sync::Arc;

use houserule_dice::Roll;
use houserule_rules::Span;
use houserule_rules::program::{Binary, End, Label, Op, Operand, Register};

use rustc_hash::FxHashSet;

use super::Unsolved;
use super::budget::Budget;

pub struct Block {
    pub steps: Vec<Step>,
    pub end: End,
    /// The registers that are read from its start onwards, ascending.
    pub live: Vec<Register>,
}

pub struct Step {
    pub action: Action,
    pub results: Vec<Register>,
    /// The registers from before it that it reads, in its blocks too, ascending.
    pub inputs: Vec<Register>,
    pub effects: Effects,
    pub span: Span,
    /// The registers that are read after it, ascending.
    pub live: Vec<Register>,
}

pub enum Action {
    /// An instruction with no blocks and no chance.
    Plain(Op),
    If {
        condition: Operand,
        then: Block,
        otherwise: Block,
    },
    Region {
        label: Label,
        body: Block,
    },
    Loop {
        label: Label,
        carried: Vec<Register>,
        initial: Vec<Operand>,
        body: Block,
    },
    Draw(Draw),
}

/// Fans each state out by a distribution, which is worked out once for each value of `keys`.
pub struct Draw {
    /// Unique in a plan.
    pub id: usize,
    pub source: Source,
    pub keys: Vec<Register>,
    /// What is done to a single outcome before it becomes the result: additions and subtractions,
    /// and perhaps a comparison at the end.
    pub links: Vec<Link>,
    /// Those of its step's results that are read, ascending.
    pub read: Vec<Register>,
}

pub enum Source {
    Total(Roll<Operand>),
    /// The kept dice at the positions that are read.
    Dice(Roll<Operand>, Vec<bool>),
    /// A card and, if it has a second result, the hand with that card in it. The key is the hand so
    /// far, if there is one.
    Card(Arc<[i32]>),
    /// What a block yields. It measures nothing and leaves by no other way.
    Call(Block),
}

#[derive(Clone, Copy)]
pub struct Link {
    pub op: Binary,
    pub other: Operand,
    pub other_is_left: bool,
    pub checked: bool,
    pub span: Span,
}

/// What a step may do besides giving its results.
#[derive(Clone, Default)]
pub struct Effects {
    /// It turns a state into several, or takes many turns over it.
    pub forks: bool,
    pub loops: bool,
    pub fails: bool,
    /// Later steps may rely on its having failed the trials that they cannot take.
    pub guards: bool,
    pub measures: bool,
    pub series: bool,
    /// The enclosing regions and loops that it can leave.
    pub exits: Vec<Label>,
}

impl Effects {
    /// No step that fails or measures may be moved past it.
    pub fn is_barrier(&self) -> bool {
        self.guards || !self.exits.is_empty()
    }

    /// It may be run at any time, or not at all if nothing reads its results.
    pub fn is_harmless(&self) -> bool {
        !self.fails && !self.measures && !self.is_barrier()
    }

    /// It gives one state for each that it takes, and may take them in any number of batches.
    pub fn is_straight(&self) -> bool {
        !self.forks && !self.series && self.exits.is_empty()
    }

    fn include(&mut self, other: &Self) {
        self.forks |= other.forks;
        self.loops |= other.loops;
        self.fails |= other.fails;
        self.guards |= other.guards;
        self.measures |= other.measures;
        self.series |= other.series;
        other.exits.iter().for_each(|label| self.exit(*label));
    }

    fn exit(&mut self, label: Label) {
        if !self.exits.contains(&label) {
            self.exits.push(label);
        }
    }
}

impl Step {
    pub fn new(action: Action, results: Vec<Register>, span: Span) -> Self {
        let mut step = Self {
            action,
            results,
            inputs: vec![],
            effects: Effects::default(),
            span,
            live: vec![],
        };
        let (effects, mut inputs) = (&mut step.effects, vec![]);
        match &mut step.action {
            Action::Plain(op) => {
                inputs.extend(registers(op.operands()));
                effects.fails = matches!(op, Op::Binary { checked: true, .. } | Op::Turns(_));
                effects.guards = matches!(op, Op::Require { .. });
                effects.measures = matches!(op, Op::Measure { .. });
                effects.series = matches!(op, Op::Measure { at: Some(_), .. });
            }
            Action::If { condition, then, otherwise } => {
                inputs.extend(condition.register());
                inputs.extend(then.summarise(effects));
                inputs.extend(otherwise.summarise(effects));
            }
            Action::Region { label, body } => {
                inputs = body.summarise(effects);
                effects.exits.retain(|exit| exit != label);
            }
            Action::Loop { label, carried, initial, body } => {
                inputs = without(&body.summarise(effects), carried);
                inputs.extend(registers(initial.clone()));
                effects.exits.retain(|exit| exit != label);
                (effects.forks, effects.loops, effects.guards) = (true, true, true);
            }
            Action::Draw(draw) => {
                match &draw.source {
                    Source::Total(roll) | Source::Dice(roll, _) => {
                        draw.keys =
                            ascending(registers(roll.numbers().into_iter().copied()).collect());
                        effects.fails = !draw.keys.is_empty();
                    }
                    Source::Call(body) => draw.keys = body.summarise(effects),
                    Source::Card(_) => {}
                }
                effects.forks = true;
                inputs = draw.keys.clone();
            }
        }
        step.inputs = ascending(inputs);
        step
    }
}

impl Block {
    pub fn new(steps: Vec<Step>, end: End) -> Self {
        Self { steps, end, live: vec![] }
    }

    /// Takes out the steps that could as well run before it, if it then reads far fewer registers.
    /// A list that a branch only counts need not be kept until the branch is taken.
    pub fn take_folds(&mut self) -> Vec<Step> {
        let (mut inner, mut read) =
            (FxHashSet::default(), registers(self.end.operands()).collect::<Vec<_>>());
        let mut stays = Vec::new();
        for step in &self.steps {
            let is_free = step.effects.is_harmless() && !step.effects.forks;
            stays.push(!is_free || step.inputs.iter().any(|input| inner.contains(input)));
            if stays.last() == Some(&true) {
                inner.extend(step.results.iter().copied());
                read.extend(&step.inputs);
            }
        }
        read.retain(|register| !inner.contains(register));
        if ascending(read).len() + 4 > self.summarise(&mut Effects::default()).len() {
            return Vec::new();
        }
        let mut stays = stays.into_iter();
        self.steps.extract_if(.., |_| stays.next() == Some(false)).collect()
    }

    /// Adds its effects to `effects`, and gives the registers that it reads from outside.
    fn summarise(&self, effects: &mut Effects) -> Vec<Register> {
        match self.end {
            End::Yield(_) => {}
            End::Exit(label, _) => effects.exit(label),
            End::Fail(..) => effects.guards = true,
        }
        let (mut read, mut written): (Vec<_>, Vec<_>) =
            (registers(self.end.operands()).collect(), vec![]);
        for step in &self.steps {
            effects.include(&step.effects);
            read.extend(&step.inputs);
            written.extend(&step.results);
        }
        without(&ascending(read), &written)
    }
}

/// Finds what is live, from the end of the program backwards.
pub struct Liveness<'a, 'b> {
    budget: &'a mut Budget<'b>,
    /// What is read after each enclosing region and loop, apart from its results.
    after: Vec<(Label, Vec<Register>)>,
}

impl<'a, 'b> Liveness<'a, 'b> {
    pub fn mark(body: &mut Block, budget: &'a mut Budget<'b>) -> Result<(), Unsolved> {
        Self { budget, after: vec![] }.block(body, &[])
    }

    fn block(&mut self, block: &mut Block, after_yield: &[Register]) -> Result<(), Unsolved> {
        let after = match block.end {
            End::Yield(_) => after_yield,
            End::Exit(label, _) => self.after_exit(label),
            End::Fail(..) => &[],
        };
        let mut live = with(after, registers(block.end.operands()));
        for mut step in std::mem::take(&mut block.steps).into_iter().rev() {
            self.budget.spend(200 + 10 * live.len() as u64, step.span)?;
            self.budget.hold(8 * live.len(), step.span)?;
            let passing = without(&live, &step.results);
            if passing.len() == live.len() && step.effects.is_harmless() {
                continue;
            }
            let exits = step.effects.exits.iter().flat_map(|label| self.after_exit(*label));
            let before = with(&passing, step.inputs.iter().chain(exits).copied());
            step.live = std::mem::replace(&mut live, before);
            self.inside(&mut step, passing, &live)?;
            block.steps.push(step);
        }
        block.steps.reverse();
        block.live = live;
        Ok(())
    }

    fn inside(
        &mut self,
        step: &mut Step,
        passing: Vec<Register>,
        before: &[Register],
    ) -> Result<(), Unsolved> {
        let depth = self.after.len();
        match &mut step.action {
            Action::If { then, otherwise, .. } => {
                self.block(then, &passing)?;
                self.block(otherwise, &passing)?;
            }
            Action::Region { label, body } => {
                self.after.push((*label, passing.clone()));
                self.block(body, &passing)?;
            }
            Action::Loop { label, carried, body, .. } => {
                // What only sets the first turn's values is not needed again.
                let read = without(&body.summarise(&mut Effects::default()), carried);
                let only_initial = without(&without(&step.inputs, &read), &passing);
                let exits = step.effects.exits.iter().flat_map(|label| self.after_exit(*label));
                let again = with(&without(before, &only_initial), exits.copied());
                self.after.push((*label, passing));
                self.block(body, &again)?;
            }
            Action::Draw(Draw { source: Source::Call(body), links, read, .. }) => {
                *read = if links.is_empty() {
                    without(&step.live, &passing)
                } else {
                    step.results.clone()
                };
                self.block(body, &with(&passing, registers(links.iter().map(|link| link.other))))?;
            }
            Action::Plain(_) | Action::Draw(_) => {}
        }
        self.after.truncate(depth);
        Ok(())
    }

    fn after_exit(&self, label: Label) -> &[Register] {
        let target = self.after.iter().rfind(|(target, _)| *target == label);
        &target.expect("an exit lies inside its target").1
    }
}

pub fn registers(operands: impl IntoIterator<Item = Operand>) -> impl Iterator<Item = Register> {
    operands.into_iter().filter_map(Operand::register)
}

pub fn with(set: &[Register], more: impl IntoIterator<Item = Register>) -> Vec<Register> {
    ascending(set.iter().copied().chain(more).collect())
}

fn without(set: &[Register], unwanted: &[Register]) -> Vec<Register> {
    let unwanted = ascending(unwanted.to_vec());
    set.iter().copied().filter(|register| unwanted.binary_search(register).is_err()).collect()
}

fn ascending(mut registers: Vec<Register>) -> Vec<Register> {
    registers.sort();
    registers.dedup();
    registers
}
