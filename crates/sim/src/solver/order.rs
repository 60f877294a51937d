//! Orders a block so that states merge early: a roll waits until it is needed, and everything
//! without chance runs as soon as it can, which never adds a state and may let a register go.

use std::collections::BTreeSet;

use houserule_rules::program::{End, Register};
use rustc_hash::FxHashMap;

use super::plan::{Action, Block, Draw, Source, Step, registers};

pub fn ordered(steps: Vec<Step>, end: End) -> Block {
    if steps.len() < 2 || steps.iter().all(|step| !step.effects.forks) {
        return Block::new(steps, end);
    }
    let mut order = Order::new(&steps);
    order.run_ready();
    for (position, step) in steps.iter().enumerate() {
        if !can_wait(step) {
            order.demand(position);
        }
    }
    for register in registers(end.operands()) {
        if let Some(&writer) = order.writers.get(&register) {
            order.demand(writer);
        }
    }
    let sequence = order.sequence;
    let mut steps: Vec<_> = steps.into_iter().map(Some).collect();
    Block::new(sequence.into_iter().filter_map(|position| steps[position].take()).collect(), end)
}

/// A draw with inputs keeps its place, because waiting would keep them alive.
fn can_wait(step: &Step) -> bool {
    let is_card = matches!(&step.action, Action::Draw(Draw { source: Source::Card(_), links, .. }) if links.is_empty());
    step.effects.forks && step.effects.is_harmless() && (step.inputs.is_empty() || is_card)
}

struct Order<'a> {
    steps: &'a [Step],
    writers: FxHashMap<Register, usize>,
    readers: Vec<Vec<usize>>,
    /// For each step, how many of the steps that it must follow have not run.
    awaited: Vec<usize>,
    has_run: Vec<bool>,
    /// The steps without chance that could run now.
    ready: BTreeSet<usize>,
    sequence: Vec<usize>,
}

impl<'a> Order<'a> {
    fn new(steps: &'a [Step]) -> Self {
        let mut order = Self {
            steps,
            writers: FxHashMap::default(),
            readers: vec![vec![]; steps.len()],
            awaited: vec![0; steps.len()],
            has_run: vec![false; steps.len()],
            ready: BTreeSet::new(),
            sequence: Vec::new(),
        };
        let mut barrier = None;
        for (position, step) in steps.iter().enumerate() {
            let writers = step.inputs.iter().filter_map(|input| order.writers.get(input)).copied();
            for earlier in writers.chain(barrier.filter(|_| !step.effects.is_harmless())) {
                order.readers[earlier].push(position);
                order.awaited[position] += 1;
            }
            order.offer(position);
            order.writers.extend(step.results.iter().map(|result| (*result, position)));
            if step.effects.is_barrier() {
                barrier = Some(position);
            }
        }
        order
    }

    /// Runs a step, after the waiting draws that it reads.
    fn demand(&mut self, position: usize) {
        let mut wanted = vec![(position, false)];
        while let Some((position, has_inputs)) = wanted.pop() {
            if self.has_run[position] {
                continue;
            }
            if has_inputs {
                self.run(position);
                self.run_ready();
            } else {
                wanted.push((position, true));
                let inputs = self.steps[position].inputs.iter().rev();
                wanted.extend(inputs.filter_map(|input| Some((*self.writers.get(input)?, false))));
            }
        }
    }

    fn run_ready(&mut self) {
        while let Some(position) = self.ready.pop_first() {
            self.run(position);
        }
    }

    fn run(&mut self, position: usize) {
        self.has_run[position] = true;
        self.sequence.push(position);
        for reader in std::mem::take(&mut self.readers[position]) {
            self.awaited[reader] -= 1;
            self.offer(reader);
        }
    }

    fn offer(&mut self, position: usize) {
        let effects = &self.steps[position].effects;
        if self.awaited[position] == 0 && !effects.forks && !effects.is_barrier() {
            self.ready.insert(position);
        }
    }
}
