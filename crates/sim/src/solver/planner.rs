//! Turns a program into a plan, taking what never changes out of loops.

use houserule_rules::Span;
use houserule_rules::program::{self, End, Instruction, Op, Operand, Program, Register};

use super::Unsolved;
use super::budget::Budget;
use super::order::ordered;
use super::plan::{Action, Block, Draw, Liveness, Source, Step, registers};

pub struct Plan {
    pub body: Block,
    pub draws: usize,
}

impl Plan {
    pub fn new(program: &Program, budget: &mut Budget) -> Result<Self, Unsolved> {
        let count = program.bounds.len();
        let mut planner = Planner {
            budget,
            reads: vec![0; count],
            depths: vec![0; count],
            hoisted: vec![],
            draws: 0,
        };
        planner.count_reads(&program.body);
        let mut body = planner.block(&program.body)?;
        let draws = planner.draws;
        Liveness::mark(&mut body, budget)?;
        Ok(Self { body, draws })
    }
}

pub struct Planner<'a, 'b> {
    budget: &'a mut Budget<'b>,
    /// How often each register is read.
    pub reads: Vec<u32>,
    /// How many loops lie around the step that writes each register.
    depths: Vec<usize>,
    /// For each enclosing loop, the steps to run before it.
    hoisted: Vec<Vec<Step>>,
    draws: usize,
}

impl Planner<'_, '_> {
    fn count_reads(&mut self, block: &program::Block) {
        let operands = block.instructions.iter().flat_map(|instruction| instruction.op.operands());
        for register in registers(operands.chain(block.end.operands())) {
            self.reads[register.0 as usize] += 1;
        }
        for inner in block.instructions.iter().flat_map(|instruction| instruction.op.blocks()) {
            self.count_reads(inner);
        }
    }

    fn block(&mut self, block: &program::Block) -> Result<Block, Unsolved> {
        let mut steps = Vec::new();
        for instruction in &block.instructions {
            self.instruction(instruction, &mut steps)?;
        }
        Ok(ordered(self.fused(steps), block.end.clone()))
    }

    fn inner_block(
        &mut self,
        block: &program::Block,
        before: &mut Vec<Step>,
    ) -> Result<Block, Unsolved> {
        let mut block = self.block(block)?;
        before.extend(block.take_folds());
        Ok(block)
    }

    fn instruction(
        &mut self,
        instruction: &Instruction,
        steps: &mut Vec<Step>,
    ) -> Result<(), Unsolved> {
        let (span, mut results) = (instruction.span, instruction.op.results().to_vec());
        let action = match &instruction.op {
            Op::Roll { roll, .. } => self.draw(Source::Total(*roll), vec![]),
            Op::Dice { to, roll } => {
                results.retain(|die| self.is_read(*die));
                let read = to.iter().map(|die| self.is_read(*die)).collect();
                self.draw(Source::Dice(*roll, read), vec![])
            }
            Op::Deal { deck, .. } => {
                // A card that is never looked at changes the chances of no other.
                results.retain(|card| self.is_read(*card));
                let mut hand = None;
                for (position, card) in results.iter().enumerate() {
                    let action = self.draw(Source::Card(deck.clone()), hand.into_iter().collect());
                    hand = (position + 1 < results.len()).then(|| self.new_register());
                    self.place(
                        Step::new(action, [*card].into_iter().chain(hand).collect(), span),
                        steps,
                    )?;
                }
                return Ok(());
            }
            Op::If { condition, then, otherwise, .. } => Action::If {
                condition: *condition,
                then: self.inner_block(then, steps)?,
                otherwise: self.inner_block(otherwise, steps)?,
            },
            Op::Region { label, body, .. } => {
                Action::Region { label: *label, body: self.inner_block(body, steps)? }
            }
            Op::Loop { label, carried, initial, body, .. } => {
                self.hoisted.push(Vec::new());
                self.written_at(carried, self.hoisted.len());
                let body = self.block(body)?;
                steps.extend(self.hoisted.pop().into_iter().flatten());
                Action::Loop {
                    label: *label,
                    carried: carried.clone(),
                    initial: initial.clone(),
                    body,
                }
            }
            op => Action::Plain(op.clone()),
        };
        let mut step = Step::new(action, results.clone(), span);
        let is_closed = !step.effects.measures && step.effects.exits.is_empty();
        if step.effects.forks && is_closed && !matches!(step.action, Action::Draw(_)) {
            step = self.call(vec![step], results, span);
        }
        self.place(step, steps)
    }

    /// Appends a step to its block, or to what runs before a loop that changes none of its inputs.
    fn place(&mut self, step: Step, steps: &mut Vec<Step>) -> Result<(), Unsolved> {
        let size = step.inputs.len() + step.results.len();
        self.budget.spend(500 + 30 * size as u64, step.span)?;
        self.budget.hold(size_of::<Step>() + 8 * size, step.span)?;
        let mut depth = self.hoisted.len();
        if step.effects.is_harmless() && !step.effects.forks {
            depth =
                step.inputs.iter().map(|input| self.depths[input.0 as usize]).max().unwrap_or(0);
        }
        self.written_at(&step.results, depth);
        self.hoisted.get_mut(depth).unwrap_or(steps).push(step);
        Ok(())
    }

    /// Steps, as one draw of their `results`.
    pub fn call(&mut self, steps: Vec<Step>, results: Vec<Register>, span: Span) -> Step {
        let end = End::Yield(results.iter().copied().map(Operand::Register).collect());
        Step::new(self.draw(Source::Call(ordered(steps, end)), vec![]), results, span)
    }

    fn draw(&mut self, source: Source, keys: Vec<Register>) -> Action {
        self.draws += 1;
        Action::Draw(Draw { id: self.draws - 1, source, keys, links: vec![], read: vec![] })
    }

    fn is_read(&self, register: Register) -> bool {
        self.reads[register.0 as usize] > 0
    }

    fn written_at(&mut self, registers: &[Register], depth: usize) {
        registers.iter().for_each(|register| self.depths[register.0 as usize] = depth);
    }

    fn new_register(&mut self) -> Register {
        self.reads.push(1);
        self.depths.push(0);
        Register(self.reads.len() as u32 - 1)
    }
}
