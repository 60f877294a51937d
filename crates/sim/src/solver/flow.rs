//! Moves tables of states through blocks, branches and loops.

use houserule_rules::limits::MAX_TURNS;
use houserule_rules::program::{End, Label, Operand, Program, Register};
use houserule_rules::{Fault, Span};

use super::budget::Budget;
use super::groups::{Grouper, Groups};
use super::outcomes::Cache;
use super::plan::{Action, Block, Link, Step};
use super::planner::Plan;
use super::probe::probe;
use super::sources::{Memo, Sets};
use super::states::{ORIGIN, States, partition};
use super::tally::{Tally, Watch};
use super::{MOST_UNRESOLVED, Solution, Unsolved};

/// A loop is left when this share of the weight that entered it remains.
const REMAINDER: f64 = 1e-15;
/// In a loop, a state with less than this share of the weight is not followed.
const NEGLIGIBLE: f64 = 1e-19;
/// Arrivals wait until there are this many, which spreads the cost of each step.
const BATCH: usize = 2_048;
/// A loop that has lost almost no weight between this turn and twice as many may be endless.
const STALLED_TURNS: u32 = 128;

pub enum Halt {
    Unsolved(Unsolved),
    /// This series may have been measured twice at one index; it needs a closer watch.
    MayRepeat(usize),
    /// A call fanned out past [`Frame::widest`].
    Wide,
}

impl From<Unsolved> for Halt {
    fn from(unsolved: Unsolved) -> Self {
        Self::Unsolved(unsolved)
    }
}

pub fn failure(fault: Fault, span: Span) -> Halt {
    Halt::Unsolved(Unsolved::Failed(fault.at(span)))
}

pub struct Solver<'a> {
    pub budget: Budget<'a>,
    pub cache: &'a Cache,
    pub frame: Frame<'a>,
    /// One for each draw.
    pub memos: Vec<Memo>,
    pub sets: Sets,
    pub tally: Tally,
    /// The program, until it has been probed for an endless loop.
    pub unprobed: Option<&'a Program>,
    grouper: Grouper,
    /// The most weight left unfollowed at once, and where.
    worst_loss: (f64, Span),
}

/// The trial, or a call that is being solved apart from it.
#[derive(Default)]
pub struct Frame<'a> {
    pub targets: Vec<Target<'a>>,
    /// The weight left unfollowed, for each origin.
    pub lost: Vec<f64>,
    /// States lighter than this are not followed.
    pub floor: f64,
    /// The most states that a draw may fan out to.
    pub widest: Option<usize>,
    /// Whether the steps being run may be run again.
    pub repeats: bool,
}

/// A place where states arrive: after a step, or at the start of a loop's next turn.
#[derive(Default)]
pub struct Target<'a> {
    label: Option<Label>,
    links: &'a [Link],
    results: &'a [Register],
    live: &'a [Register],
    span: Span,
    /// The straight steps that follow. Arrivals take them before they are stored, so what those
    /// steps read for the last time takes no room.
    then: &'a [Step],
    /// If nothing else is left of the block: its end, and the target that it yields to.
    onward: Option<(&'a End, usize)>,
    waiting: States,
    arrived: States,
    /// How many had arrived when they were last merged.
    merged: usize,
}

impl<'a> Target<'a> {
    pub fn new(results: &'a [Register], live: &'a [Register], span: Span) -> Self {
        Self { results, live, span, ..Self::default() }
    }

    fn after(step: &'a Step) -> Self {
        let mut target = Self::new(&step.results, &step.live, step.span);
        match &step.action {
            Action::Region { label, .. } | Action::Loop { label, .. } => {
                target.label = Some(*label)
            }
            Action::Draw(draw) => target.links = &draw.links,
            Action::Plain(_) | Action::If { .. } => {}
        }
        target
    }

    pub fn bytes(&self) -> usize {
        self.arrived.bytes() + self.waiting.bytes()
    }
}

impl<'a> Solver<'a> {
    pub fn new(plan: &Plan, watches: &[Watch], budget: Budget<'a>, cache: &'a Cache) -> Self {
        Self {
            budget,
            cache,
            frame: Frame { lost: vec![0.0], ..Frame::default() },
            memos: (0..plan.draws).map(|_| Memo::default()).collect(),
            sets: Sets::default(),
            tally: Tally::new(watches),
            unprobed: None,
            grouper: Grouper::default(),
            worst_loss: (0.0, Span::default()),
        }
    }

    pub fn trial(&mut self, body: &'a Block) -> Result<(), Halt> {
        let states = self.tally.first_state();
        self.collect(Target::default(), |solver, to| solver.block(body, states, to)).map(drop)
    }

    pub fn solution(self) -> Result<Solution, Unsolved> {
        let unresolved = self.frame.lost[0];
        if unresolved > MOST_UNRESOLVED {
            return Err(Unsolved::Unresolved(self.worst_loss.1, unresolved));
        }
        Ok(Solution { tallies: self.tally.into_weights(), unresolved })
    }

    /// Gives the states that `run` sends to a target.
    pub fn collect(
        &mut self,
        target: Target<'a>,
        run: impl FnOnce(&mut Self, usize) -> Result<(), Halt>,
    ) -> Result<States, Halt> {
        let to = self.frame.targets.len();
        self.frame.targets.push(target);
        run(self, to)?;
        self.flush(to)?;
        let arrived = self.frame.targets.pop().map(|target| target.arrived).unwrap_or_default();
        self.budget.release(arrived.bytes());
        Ok(arrived)
    }

    pub fn block(
        &mut self,
        block: &'a Block,
        mut states: States,
        yield_to: usize,
    ) -> Result<(), Halt> {
        states.keep(&block.live);
        let (first, mut rest) = split_straight(&block.steps);
        states = self.straight(first, states)?;
        while let Some((step, later)) = rest.split_first().filter(|_| !states.is_empty()) {
            let then;
            (then, rest) = split_straight(later);
            let onward = rest.is_empty().then_some((&block.end, yield_to));
            let target = Target { then, onward, ..Target::after(step) };
            states = self.collect(target, |solver, to| solver.step(step, states, to))?;
        }
        self.end(&block.end, states, yield_to)
    }

    fn straight(&mut self, steps: &'a [Step], mut states: States) -> Result<States, Halt> {
        for step in steps {
            if states.is_empty() {
                break;
            } else if let Action::Plain(op) = &step.action {
                self.plain(op, step, &mut states)?;
            } else {
                states =
                    self.collect(Target::after(step), |solver, to| solver.step(step, states, to))?;
            }
        }
        Ok(states)
    }

    fn step(&mut self, step: &'a Step, mut states: States, to: usize) -> Result<(), Halt> {
        self.budget.spend(150, step.span)?;
        match &step.action {
            Action::Plain(op) => {
                self.plain(op, step, &mut states)?;
                self.arrive(to, states)
            }
            Action::If { condition, then, otherwise } => {
                let (yes, no) = partition(&states.values(*condition), |value| *value != 0);
                if yes.is_empty() || no.is_empty() {
                    self.budget.spend(2 * states.len() as u64, step.span)?;
                    return self.block(if no.is_empty() { then } else { otherwise }, states, to);
                }
                self.budget.spend(2 * states.work(), step.span)?;
                let (yes, no) = (
                    states.select(&yes, Some(&then.live)),
                    states.select(&no, Some(&otherwise.live)),
                );
                drop(states);
                self.holding(no.bytes(), step.span, |solver| solver.block(then, yes, to))?;
                self.block(otherwise, no, to)
            }
            Action::Region { body, .. } => self.block(body, states, to),
            Action::Loop { carried, initial, body, .. } => {
                let start = || Target::new(carried, &body.live, step.span);
                let states =
                    self.collect(start(), |solver, to| solver.give(to, initial, states))?;
                let outer = (self.frame.floor, std::mem::replace(&mut self.frame.repeats, true));
                self.turns(step, body, states, start)?;
                (self.frame.floor, self.frame.repeats) = outer;
                Ok(())
            }
            Action::Draw(draw) => self.draw(step, draw, states, to),
        }
    }

    fn turns(
        &mut self,
        step: &Step,
        body: &'a Block,
        mut states: States,
        start: impl Fn() -> Target<'a>,
    ) -> Result<(), Halt> {
        let entered = states.total().min(1.0);
        let mut earlier = 0.0;
        for turn in 0.. {
            let left = states.total();
            if left <= REMAINDER * entered {
                break;
            } else if turn == STALLED_TURNS {
                earlier = left;
            } else if turn == 2 * STALLED_TURNS && left > 0.99 * earlier {
                self.unprobed
                    .take()
                    .map_or(Ok(()), |program| probe(program, self.budget.cancel))?;
            }
            // A series is conditional on reaching each turn, so it needs that turn's own precision.
            self.frame.floor =
                NEGLIGIBLE * if step.effects.series { left.min(1.0) } else { entered };
            states = self.collect(start(), |solver, to| solver.block(body, states, to))?;
        }
        self.lose(&states, 0..states.len(), |_| 1.0, step.span);
        Ok(())
    }

    fn end(&mut self, end: &End, states: States, yield_to: usize) -> Result<(), Halt> {
        match end {
            _ if states.is_empty() => Ok(()),
            End::Yield(values) => self.give(yield_to, values, states),
            End::Exit(label, values) => {
                let to = self.frame.targets.iter().rposition(|target| target.label == Some(*label));
                self.give(to.expect("an exit lies inside its target"), values, states)
            }
            End::Fail(fault, span) => {
                Err(failure(fault.map(|number| states.value(number, 0)), *span))
            }
        }
    }

    /// Sends states to a target with `values` as its results.
    fn give(&mut self, to: usize, values: &[Operand], mut states: States) -> Result<(), Halt> {
        let Target { links, results, live, span, .. } = self.frame.targets[to];
        self.budget.spend((values.len() * (30 + values.len() + states.len() / 8)) as u64, span)?;
        let mut columns = Vec::new();
        for (position, (result, value)) in results.iter().zip(values).enumerate() {
            let is_needed_again = |register: &Register| {
                !links.is_empty()
                    || values[position + 1..].contains(value)
                    || live.binary_search(register).is_ok() && !results.contains(register)
            };
            let mut column = match value.register().filter(|it| !is_needed_again(it)) {
                Some(register) => states.take(register),
                None => states.values(*value).into_owned(),
            };
            for link in links {
                column = link.apply(&column, &states)?;
            }
            columns.push((*result, column));
        }
        columns.into_iter().for_each(|(result, column)| states.set(result, column));
        states.keep(live);
        self.arrive(to, states)
    }

    /// Sends states that already have the target's columns.
    pub fn arrive(&mut self, to: usize, states: States) -> Result<(), Halt> {
        let target = &mut self.frame.targets[to];
        if states.len() >= BATCH {
            return self.pass_on(to, states);
        }
        self.budget.spend(states.work(), target.span)?;
        self.budget.hold(states.bytes(), target.span)?;
        target.waiting.append(states);
        if target.waiting.len() >= BATCH { self.flush(to) } else { Ok(()) }
    }

    fn flush(&mut self, to: usize) -> Result<(), Halt> {
        let states = std::mem::take(&mut self.frame.targets[to].waiting);
        self.budget.release(states.bytes());
        self.pass_on(to, states)
    }

    fn pass_on(&mut self, to: usize, states: States) -> Result<(), Halt> {
        let Target { then, onward, span, .. } = self.frame.targets[to];
        let states = self.straight(then, states)?;
        if let Some((end, yield_to)) = onward {
            return self.end(end, states, yield_to);
        }
        let target = &mut self.frame.targets[to];
        self.budget.spend(states.work(), span)?;
        self.budget.hold(states.bytes(), span)?;
        target.arrived.append(states);
        if target.arrived.len() > 2 * target.merged + 16 * BATCH {
            let arrived = std::mem::take(&mut target.arrived);
            self.budget.release(arrived.bytes());
            let arrived = self.merged(arrived, span)?;
            self.budget.hold(arrived.bytes(), span)?;
            let target = &mut self.frame.targets[to];
            (target.merged, target.arrived) = (arrived.len(), arrived);
        }
        Ok(())
    }

    /// Counts `bytes` against the memory budget while `run` runs.
    pub fn holding<T>(
        &mut self,
        bytes: usize,
        span: Span,
        run: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.budget.hold(bytes, span)?;
        let result = run(self);
        self.budget.release(bytes);
        result
    }

    pub fn groups(&mut self, columns: &[&[i32]], rows: usize, span: Span) -> Result<Groups, Halt> {
        let groups = self.grouper.groups(columns, rows);
        self.budget.spend(groups.work, span)?;
        Ok(groups)
    }

    /// Equal states as one.
    pub fn merged(&mut self, states: States, span: Span) -> Result<States, Halt> {
        let groups = self.groups(&states.columns(), states.len(), span)?;
        if groups.len() == states.len() {
            return Ok(states);
        }
        let merged = states.gather(&groups.firsts, groups.add_up(&states.weights), None);
        self.budget.spend(merged.work() + 2 * states.len() as u64, span)?;
        Ok(merged)
    }

    /// Without the states that are too light to follow.
    pub fn pruned(&mut self, states: States, span: Span) -> States {
        let floor = self.frame.floor;
        if states.weights.iter().all(|weight| *weight >= floor) {
            return states;
        }
        let (heavy, light) = partition(&states.weights, |weight| *weight >= floor);
        self.lose(&states, light.into_iter().map(|row| row as usize), |_| 1.0, span);
        states.select(&heavy, None)
    }

    /// Leaves a `share` of some states' weight unfollowed.
    pub fn lose(
        &mut self,
        states: &States,
        rows: impl Iterator<Item = usize>,
        share: impl Fn(usize) -> f64,
        span: Span,
    ) {
        let (origins, mut total) = (states.find(ORIGIN), 0.0);
        for row in rows {
            let weight = states.weights[row] * share(row);
            self.frame.lost[origins.map_or(0, |origins| origins[row] as usize)] += weight;
            total += weight;
        }
        if total > self.worst_loss.0 {
            self.worst_loss = (total, span);
        }
    }

    /// Leaves some of what a state has become unfollowed.
    pub fn lose_from(&mut self, states: &States, row: usize, weight: f64) {
        self.frame.lost[states.find(ORIGIN).map_or(0, |origins| origins[row] as usize)] += weight;
    }

    /// Past the limit, the states are dropped if they are too rare to matter, and fail otherwise.
    pub fn spend_turns(&mut self, states: &mut States, turns: u32, span: Span) -> Result<(), Halt> {
        states.turns = states.turns.saturating_add(turns);
        if states.turns > MAX_TURNS {
            if states.total() > MOST_UNRESOLVED {
                return Err(failure(Fault::TooManyTurns, span));
            }
            self.lose(states, 0..states.len(), |_| 1.0, span);
            *states = states.select(&[], None);
        }
        Ok(())
    }
}

fn split_straight(steps: &[Step]) -> (&[Step], &[Step]) {
    steps.split_at(steps.iter().take_while(|step| step.effects.is_straight()).count())
}
