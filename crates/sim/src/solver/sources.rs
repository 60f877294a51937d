//! Finds the distribution that each state draws from, once for each distinct key.

use std::sync::Arc;

use houserule_dice::Roll;
use houserule_rules::program::{Operand, Register};
use houserule_rules::{Fault, Span};
use rustc_hash::FxHashMap;

use super::Unsolved;
use super::budget::Budget;
use super::flow::{Frame, Halt, Solver, Target, failure};
use super::groups::Groups;
use super::outcomes::Outcomes;
use super::plan::{Block, Draw, Source, Step};
use super::states::{ORIGIN, States, gather};

/// A call is narrow while it has no more outcomes than this, on average over its keys.
const NARROW: usize = 24;
/// The most new keys for which a call is solved on the chance that it is narrow.
const MOST_GUESSES: usize = 8_192;
/// The most memory that one draw's outcomes keep between visits.
const MEMO_BYTES: usize = 24 << 20;

/// What is known of one draw.
#[derive(Default)]
pub struct Memo {
    outcomes: FxHashMap<Vec<i32>, Arc<Outcomes>>,
    bytes: usize,
    /// The call has proved not to be narrow.
    is_wide: bool,
    /// The call has proved better run in place.
    is_inline: bool,
}

/// The distribution of each state.
pub struct Drawn {
    pub keys: Vec<u32>,
    pub outcomes: Vec<Arc<Outcomes>>,
}

impl Drawn {
    pub fn of(&self, row: usize) -> &Outcomes {
        &self.outcomes[self.keys[row] as usize]
    }
}

impl<'a> Solver<'a> {
    /// `None` for a call that had better be run in place.
    pub fn distributions(
        &mut self,
        step: &'a Step,
        draw: &'a Draw,
        states: &States,
    ) -> Result<Option<Drawn>, Halt> {
        let memo = &mut self.memos[draw.id];
        if memo.is_inline {
            return Ok(None);
        } else if memo.bytes > MEMO_BYTES {
            self.budget.release(std::mem::take(&mut memo.bytes));
            memo.outcomes = FxHashMap::default();
        }
        let columns: Vec<_> = draw.keys.iter().map(|key| states.column(*key)).collect();
        let groups = self.groups(&columns, states.len(), step.span)?;
        let is_shared = self.frame.repeats || states.len() >= 2 * groups.len();
        if matches!(draw.source, Source::Call(_)) && !is_shared {
            return Ok(None);
        }
        self.budget.spend((groups.len() * (30 + 4 * columns.len())) as u64, step.span)?;
        let key = |row: u32| columns.iter().map(move |column| column[row as usize]);
        let (mut known, mut new, mut probe) = (Vec::new(), Vec::new(), Vec::new());
        for &row in &groups.firsts {
            probe.clear();
            probe.extend(key(row));
            let outcomes = self.memos[draw.id].outcomes.get(&probe).cloned();
            new.extend(outcomes.is_none().then_some(row));
            known.push(outcomes);
        }
        let solved = match &draw.source {
            Source::Call(body) => self.call_if_it_pays(step, draw, body, states, &new)?,
            _ => Some(
                new.iter()
                    .map(|row| self.dice_or_card(step, draw, states, *row as usize))
                    .collect::<Result<_, _>>()?,
            ),
        };
        let Some(solved) = solved else { return Ok(None) };
        for (row, outcomes) in new.into_iter().zip(solved) {
            let memo = &mut self.memos[draw.id];
            memo.outcomes.insert(key(row).collect(), Arc::clone(&outcomes));
            known[groups.ids[row as usize] as usize] = Some(outcomes);
        }
        Ok(Some(Drawn { keys: groups.ids, outcomes: known.into_iter().flatten().collect() }))
    }

    /// Accounts for outcomes that a draw's memo is about to keep.
    fn remember(
        &mut self,
        draw: &Draw,
        outcomes: Arc<Outcomes>,
        span: Span,
    ) -> Result<Arc<Outcomes>, Halt> {
        let bytes = outcomes.bytes() + 4 * draw.keys.len();
        self.budget.spend(bytes as u64 / 2 + 300, span)?;
        self.budget.hold(bytes, span)?;
        self.memos[draw.id].bytes += bytes;
        Ok(outcomes)
    }

    fn dice_or_card(
        &mut self,
        step: &Step,
        draw: &Draw,
        states: &States,
        row: usize,
    ) -> Result<Arc<Outcomes>, Halt> {
        let outcomes = match &draw.source {
            Source::Total(roll) => self.roll(roll, None, states, row, step.span)?,
            Source::Dice(roll, read) => self.roll(roll, Some(read), states, row, step.span)?,
            Source::Card(deck) => {
                let hand = draw.keys.first().map_or(0, |hand| states.column(*hand)[row]);
                Arc::new(self.card(deck, hand, step)?)
            }
            Source::Call(_) => unreachable!("a call is solved for all its keys at once"),
        };
        self.remember(draw, outcomes, step.span)
    }

    fn roll(
        &mut self,
        roll: &Roll<Operand>,
        dice: Option<&[bool]>,
        states: &States,
        row: usize,
        span: Span,
    ) -> Result<Arc<Outcomes>, Halt> {
        let roll = roll.map(|number| states.value(*number, row));
        roll.validate().map_err(|error| failure(Fault::Roll(error), span))?;
        let (outcomes, steps) =
            self.cache.roll(roll, dice, self.budget.effort).ok_or(Unsolved::TooLarge(span))?;
        self.budget.spend(steps / 2, span)?;
        Ok(outcomes)
    }

    fn card(&mut self, deck: &[i32], hand: i32, step: &Step) -> Result<Outcomes, Halt> {
        let held = self.sets.items(hand);
        self.budget.spend(deck.len() as u64 * 2, step.span)?;
        let (mut cards, mut weights) = (Vec::new(), Vec::new());
        for copies in deck.chunk_by(|a, b| a == b) {
            let gone = held.partition_point(|card| *card <= copies[0])
                - held.partition_point(|card| *card < copies[0]);
            if gone < copies.len() {
                cards.push(copies[0]);
                weights.push((copies.len() - gone) as f64 / (deck.len() - held.len()) as f64);
            }
        }
        let mut columns = vec![cards];
        if step.results.len() > 1 {
            let hands = columns[0]
                .iter()
                .map(|card| self.sets.adding(hand, *card, &mut self.budget, step.span));
            columns.push(hands.collect::<Result<_, _>>()?);
        }
        Ok(Outcomes::new(columns, weights, 0.0, 0))
    }

    /// Solving a call apart keeps states with different keys from merging inside it. That costs
    /// nothing if they would stay apart anyway, and little if the call is narrow.
    fn call_if_it_pays(
        &mut self,
        step: &'a Step,
        draw: &'a Draw,
        body: &'a Block,
        states: &States,
        new: &[u32],
    ) -> Result<Option<Vec<Arc<Outcomes>>>, Halt> {
        let widest = self.frame.widest;
        if draw.keys.iter().all(|key| step.live.binary_search(key).is_ok()) {
            return self.call(step, draw, body, states, new, widest).map(Some);
        }
        if !self.memos[draw.id].is_wide && !step.effects.loops && new.len() <= MOST_GUESSES {
            // A few keys go first, which finds most wide calls cheaply.
            let (few, others) = new.split_at(new.len().min(8));
            let mut attempt = |rows: &[u32]| {
                self.call(step, draw, body, states, rows, Some(4 * NARROW * (rows.len() + 4)))
            };
            match attempt(few).and_then(|first| Ok([first, attempt(others)?].concat())) {
                Ok(solved) => {
                    let outcomes: usize = solved.iter().map(|outcomes| outcomes.len()).sum();
                    self.memos[draw.id].is_wide = outcomes > NARROW * new.len();
                    return Ok(Some(solved));
                }
                Err(Halt::Wide) => self.memos[draw.id].is_wide = true,
                Err(halt) => return Err(halt),
            }
        }
        // What a link reads keeps states apart until the call has ended.
        let mut passing = states.live_columns(&step.live);
        passing.extend(draw.links.iter().filter_map(|link| states.find(link.other.register()?)));
        if states.len() <= 2 * self.groups(&passing, states.len(), step.span)?.len() {
            return self.call(step, draw, body, states, new, widest).map(Some);
        }
        self.memos[draw.id].is_inline = states.len() >= 64;
        Ok(None)
    }

    /// Solves a call for the keys of these rows, all in one table.
    fn call(
        &mut self,
        step: &'a Step,
        draw: &'a Draw,
        body: &'a Block,
        states: &States,
        rows: &[u32],
        widest: Option<usize>,
    ) -> Result<Vec<Arc<Outcomes>>, Halt> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let mut start = States::new(vec![1.0; rows.len()], 0);
        draw.keys.iter().for_each(|key| start.set(*key, gather(states.column(*key), rows)));
        start.set(ORIGIN, (0..rows.len() as i32).collect());

        let frame = Frame {
            lost: vec![0.0; rows.len()],
            widest,
            repeats: self.frame.repeats,
            ..Frame::default()
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        let target = Target::new(&step.results, &draw.read, step.span);
        let ends = self.collect(target, |solver, to| solver.block(body, start, to));
        let inner = std::mem::replace(&mut self.frame, outer);
        if matches!(ends, Err(Halt::Wide)) {
            self.budget.release(inner.targets.iter().map(Target::bytes).sum());
        }
        let ends = self.merged(ends?, step.span)?;
        let solved = by_origin(&ends, &step.results, &inner.lost);
        solved.map(|outcomes| self.remember(draw, Arc::new(outcomes), step.span)).collect()
    }
}

fn by_origin<'s>(
    ends: &'s States,
    results: &[Register],
    lost: &'s [f64],
) -> impl Iterator<Item = Outcomes> + use<'s> {
    let ids = ends.find(ORIGIN).unwrap_or_default().iter().map(|origin| *origin as u32).collect();
    let (mut rows, stops) = Groups { ids, firsts: vec![0; lost.len()], work: 0 }.members();
    let columns: Vec<_> = results.iter().map(|result| ends.find(*result)).collect();
    let mut start = 0;
    stops.into_iter().zip(lost).map(move |(stop, lost)| {
        let rows = &mut rows[std::mem::replace(&mut start, stop)..stop];
        if let [Some(column)] = columns[..] {
            rows.sort_unstable_by_key(|row| column[*row as usize]);
        }
        // A result that nothing reads has no column.
        let column = |column: &Option<&[i32]>| {
            column.map_or_else(|| vec![0; rows.len()], |it| gather(it, rows))
        };
        Outcomes::new(
            columns.iter().map(column).collect(),
            gather(&ends.weights, rows),
            *lost,
            ends.turns,
        )
    })
}

/// Sorted lists, each under one number, so that a hand of cards or the indexes that a series has
/// reached fit in a register. 0 is the empty one.
#[derive(Default)]
pub struct Sets {
    lists: Vec<Arc<[i32]>>,
    numbers: FxHashMap<Arc<[i32]>, i32>,
}

impl Sets {
    pub fn items(&self, set: i32) -> &[i32] {
        if set == 0 { &[] } else { &self.lists[set as usize - 1] }
    }

    pub fn adding(
        &mut self,
        set: i32,
        item: i32,
        budget: &mut Budget,
        span: Span,
    ) -> Result<i32, Unsolved> {
        let items = self.items(set);
        let (before, after) = items.split_at(items.partition_point(|other| *other < item));
        let items = [before, &[item], after].concat();
        budget.spend(400 + 2 * items.len() as u64, span)?;
        if let Some(number) = self.numbers.get(&items[..]) {
            return Ok(*number);
        }
        budget.hold(96 + 4 * items.len(), span)?;
        let items: Arc<[i32]> = items.into();
        self.lists.push(items.clone());
        self.numbers.insert(items, self.lists.len() as i32);
        Ok(self.lists.len() as i32)
    }
}
