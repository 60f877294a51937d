//! Fans states out by a draw: two ways if it is compared, into dense sums if it is added to
//! something, and otherwise one state for each outcome.

use houserule_rules::program::Binary;
use houserule_rules::{Fault, Span};

use super::flow::{Halt, Solver, failure};
use super::plan::{Draw, Link, Source, Step};
use super::sources::Drawn;
use super::states::States;

/// New states go on in batches of about this many, which fit in a processor's cache.
const BATCH: usize = 8_192;

/// A draw that is being made.
struct Fan<'s> {
    step: &'s Step,
    states: &'s States,
    drawn: &'s Drawn,
    to: usize,
    /// The new states that have not gone on yet: the row that each came from, and its results.
    rows: Vec<u32>,
    results: Vec<Vec<i32>>,
    weights: Vec<f64>,
}

/// After some links, a row's value is `sign * (outcome + offsets[row])`.
struct Sum {
    sign: i64,
    offsets: Vec<i64>,
}

impl<'a> Solver<'a> {
    pub fn draw(
        &mut self,
        step: &'a Step,
        draw: &'a Draw,
        states: States,
        to: usize,
    ) -> Result<(), Halt> {
        let states = self.merged(states, step.span)?;
        let mut states = self.pruned(states, step.span);
        if states.is_empty() {
            return Ok(());
        }
        self.expect(states.len(), step.span)?;
        let drawn = self.holding(states.bytes(), step.span, |solver| {
            solver.distributions(step, draw, &states)
        })?;
        let Some(drawn) = drawn else {
            let Source::Call(body) = &draw.source else {
                unreachable!("only a call can run in place")
            };
            return self.block(body, states, to);
        };
        let turns = drawn.outcomes.iter().map(|outcomes| outcomes.turns).min().unwrap_or(0);
        self.spend_turns(&mut states, turns, step.span)?;
        if drawn.outcomes.iter().any(|outcomes| outcomes.unresolved > 0.0) {
            self.lose(&states, 0..states.len(), |row| drawn.of(row).unresolved, step.span);
        }
        let results = vec![Vec::new(); step.results.len()];
        let mut fan = Fan {
            step,
            states: &states,
            drawn: &drawn,
            to,
            rows: vec![],
            results,
            weights: vec![],
        };
        self.holding(states.bytes(), step.span, |solver| {
            match draw.links.split_last() {
                None => solver.fan_out(&mut fan)?,
                Some((last, sums)) if last.compares() => solver.compare(&mut fan, sums, last)?,
                Some(_) => solver.add(&mut fan, &draw.links)?,
            }
            solver.send(&mut fan)
        })
    }

    fn fan_out(&mut self, fan: &mut Fan) -> Result<(), Halt> {
        self.expect(fan.size(), fan.step.span)?;
        for (row, weight) in fan.states.weights.iter().enumerate() {
            let outcomes = fan.drawn.of(row);
            for start in (0..outcomes.len()).step_by(BATCH) {
                let part = start..outcomes.len().min(start + BATCH);
                fan.rows.extend(std::iter::repeat_n(row as u32, part.len()));
                fan.weights
                    .extend(outcomes.weights[part.clone()].iter().map(|chance| chance * weight));
                for (results, column) in fan.results.iter_mut().zip(&outcomes.columns) {
                    results.extend_from_slice(&column[part.clone()]);
                }
                self.send_if_full(fan)?;
            }
        }
        Ok(())
    }

    fn compare(&mut self, fan: &mut Fan, sums: &[Link], link: &Link) -> Result<(), Halt> {
        self.expect(2 * fan.states.len(), fan.step.span)?;
        self.budget.spend(10 * fan.states.len() as u64, fan.step.span)?;
        let Sum { sign, offsets } = fan.sum(sums)?;
        let others = fan.states.values(link.other);
        // The verdicts on outcomes below, at and above the one that makes both sides equal.
        let verdicts = [-1, 0, 1].map(|step: i32| {
            let lead = if link.other_is_left == (sign > 0) { -step } else { step };
            usize::from(link.op.apply(lead, 0) == Ok(1))
        });
        let mut last = (None, [0.0; 2]);
        for (row, weight) in fan.states.weights.iter().enumerate() {
            let (key, pivot) = (fan.drawn.keys[row], sign * i64::from(others[row]) - offsets[row]);
            if last.0 != Some((key, pivot)) {
                last = (Some((key, pivot)), [0.0; 2]);
                verdicts
                    .iter()
                    .zip(fan.drawn.of(row).around(pivot))
                    .for_each(|(verdict, chance)| last.1[*verdict] += chance);
            }
            for (verdict, chance) in (0..).zip(last.1).filter(|(_, chance)| *chance > 0.0) {
                fan.push(row as u32, verdict, chance * weight);
            }
            self.send_if_full(fan)?;
        }
        Ok(())
    }

    /// States that differ only in what is added up here share one dense run of sums.
    fn add(&mut self, fan: &mut Fan, links: &[Link]) -> Result<(), Halt> {
        let (states, drawn, span) = (fan.states, fan.drawn, fan.step.span);
        let Sum { sign, offsets } = fan.sum(links)?;
        self.budget.spend((fan.size() / 3 + 30 * states.len()) as u64, span)?;
        let groups = self.groups(&states.live_columns(&fan.step.live), states.len(), span)?;
        let (members, ends) = groups.members();
        let (mut start, mut sums) = (0, Vec::new());
        let widths = drawn.outcomes.iter().map(|outcomes| outcomes.len());
        self.expect(groups.len() * widths.min().unwrap_or(0), span)?;
        for end in ends {
            let rows =
                members[std::mem::replace(&mut start, end)..end].iter().map(|row| *row as usize);
            let (mut low, mut high, mut size) = (i64::MAX, i64::MIN, 0);
            for (row, (least, greatest)) in
                rows.clone().filter_map(|row| Some((row, drawn.of(row).range()?)))
            {
                (low, high) = (low.min(least + offsets[row]), high.max(greatest + offsets[row]));
                size += drawn.of(row).len() as i64;
            }
            if size == 0 || high - low >= size.min(1 << 23) {
                for row in rows {
                    for (outcome, chance) in
                        drawn.of(row).columns[0].iter().zip(&drawn.of(row).weights)
                    {
                        let value = sign * (i64::from(*outcome) + offsets[row]);
                        fan.push(row as u32, value as i32, chance * states.weights[row]);
                        self.send_if_full(fan)?;
                    }
                }
                continue;
            }
            sums.clear();
            sums.resize((high - low + 1) as usize, 0.0);
            for row in rows {
                let work = drawn.of(row).add_to(&mut sums, offsets[row] - low, states.weights[row]);
                self.budget.spend(work, span)?;
            }
            self.emit_sums(fan, members[end - 1], &sums, low, sign)?;
        }
        Ok(())
    }

    fn emit_sums(
        &mut self,
        fan: &mut Fan,
        row: u32,
        sums: &[f64],
        low: i64,
        sign: i64,
    ) -> Result<(), Halt> {
        let (floor, mut light) = (self.frame.floor, 0.0);
        for (part, low) in sums.chunks(BATCH).zip((low..).step_by(BATCH)) {
            for (value, &weight) in (low..).zip(part) {
                if weight > floor {
                    fan.push(row, (sign * value) as i32, weight)
                } else {
                    light += weight
                }
            }
            self.send_if_full(fan)?;
        }
        self.lose_from(fan.states, row as usize, light);
        Ok(())
    }

    /// Gives up before making new states that could not all be followed.
    fn expect(&self, new: usize, span: Span) -> Result<(), Halt> {
        if self.frame.widest.is_some_and(|widest| new > widest) {
            return Err(Halt::Wide);
        }
        Ok(self.budget.foresee(8 * new as u64, span)?)
    }

    fn send_if_full(&mut self, fan: &mut Fan) -> Result<(), Halt> {
        let cells = fan.rows.len() * (fan.states.width() + fan.results.len());
        if fan.rows.len() >= BATCH || cells >= 64 * BATCH { self.send(fan) } else { Ok(()) }
    }

    fn send(&mut self, fan: &mut Fan) -> Result<(), Halt> {
        let mut states =
            fan.states.gather(&fan.rows, std::mem::take(&mut fan.weights), Some(&fan.step.live));
        fan.rows.clear();
        for (result, column) in fan.step.results.iter().zip(&mut fan.results) {
            states.set(*result, std::mem::take(column));
        }
        states.keep(&fan.step.live);
        self.budget.spend(states.work() + 2 * states.len() as u64, fan.step.span)?;
        self.arrive(fan.to, states)
    }
}

impl Fan<'_> {
    fn push(&mut self, row: u32, result: i32, weight: f64) {
        self.rows.push(row);
        self.results[0].push(result);
        self.weights.push(weight);
    }

    /// How many outcomes all the states have together.
    fn size(&self) -> usize {
        (0..self.states.len()).map(|row| self.drawn.of(row).len()).sum()
    }

    /// Folds additions and subtractions together. Each fails if an extreme outcome overflows it.
    fn sum(&self, links: &[Link]) -> Result<Sum, Halt> {
        let mut sum = Sum { sign: 1, offsets: vec![0; self.states.len()] };
        for link in links {
            let subtracts = link.op == Binary::Subtract;
            if subtracts && link.other_is_left {
                sum.sign = -sum.sign;
            }
            let factor = if subtracts && !link.other_is_left { -sum.sign } else { sum.sign };
            for (offset, other) in sum.offsets.iter_mut().zip(&*self.states.values(link.other)) {
                *offset += factor * i64::from(*other);
            }
            let overflows = |(row, offset): (usize, &i64)| {
                let ends = self.drawn.of(row).range().into_iter().flat_map(<[i64; 2]>::from);
                ends.into_iter().any(|end| i32::try_from(sum.sign * (end + offset)).is_err())
            };
            if link.checked && sum.offsets.iter().enumerate().any(overflows) {
                return Err(failure(Fault::Overflow, link.span));
            }
        }
        Ok(sum)
    }
}
