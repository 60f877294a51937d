//! Compiles a program's branches, exits and loops to steps under masks.

mod allocate;
mod arithmetic;
mod builder;
mod flatten;
mod liveness;
mod loops;
mod pools;
mod rolls;

use houserule_dice::Roll;
use houserule_rules::program::{Block, End, Instruction, Label, Op, Operand, Program, Register};
use houserule_rules::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub use allocate::Layout;
use builder::Builder;
use rolls::Pending;

use super::step::{Column, Flag, Scope, Step, Transfer, Value, cost};
use super::{Tables, Tuning};

/// Steps that cost less than this are not worth counting their lanes for.
const MIN_SCOPE_COST: u32 = 12;
/// Each early exit of a block nests its rest one scope deeper, up to this depth.
const MAX_DEPTH: usize = 48;

pub fn compile(program: &Program, tables: &Tables, tuning: Tuning) -> (Vec<Step>, Layout) {
    let body = flatten::flatten(&program.body);
    let mut compiler = Compiler {
        program,
        tables,
        tuning,
        builder: Builder::new(tuning),
        values: vec![Value::Flag(Flag::FALSE); program.bounds.len()],
        pending: FxHashMap::default(),
        reads: rolls::reads(&body, program.bounds.len()),
        tabled: FxHashSet::default(),
        labels: FxHashMap::default(),
        depth: 0,
    };
    compiler.block(&body, Column::PLAYING.into());
    let mut steps = compiler.builder.steps;
    liveness::prune(&mut steps);
    let layout = allocate::allocate(&mut steps);
    (steps, layout)
}

struct Compiler<'a> {
    program: &'a Program,
    tables: &'a Tables,
    tuning: Tuning,
    builder: Builder,
    values: Vec<Value>,
    /// Rolls that are not drawn yet, in case they are only compared.
    pending: FxHashMap<Register, Pending>,
    reads: Vec<u32>,
    tabled: FxHashSet<Roll>,
    /// The results of each region and loop.
    labels: FxHashMap<Label, &'a [Register]>,
    depth: usize,
}

/// The lanes that leave a block by one way, and the values that they take along.
struct Way {
    /// `None` for those that yield.
    label: Option<Label>,
    mask: Flag,
    values: Vec<Value>,
}

/// How far the compiling of a block has come.
struct Flow {
    /// The lanes that are still in the block.
    mask: Flag,
    ways: Vec<Way>,
}

/// A part of a block.
enum Item<'a> {
    Instruction(&'a Instruction),
    Pool(pools::Found),
    End(&'a End),
}

impl<'a> Item<'a> {
    fn op(&self) -> Option<&'a Op> {
        match self {
            Self::Instruction(instruction) => Some(&instruction.op),
            _ => None,
        }
    }
}

impl<'a> Compiler<'a> {
    fn items(&mut self, block: &'a Block) -> Vec<Item<'a>> {
        let instructions = block.instructions.iter().map(Item::Instruction);
        self.gather_pools(instructions.chain([Item::End(&block.end)]).collect())
    }

    fn block(&mut self, block: &'a Block, mask: Flag) -> Vec<Way> {
        let mut flow = Flow { mask, ways: Vec::new() };
        let items = self.items(block);
        self.sequence(&items, &mut flow);
        flow.ways
    }

    fn sequence(&mut self, mut items: &[Item<'a>], flow: &mut Flow) {
        while !items.is_empty() {
            items = self.until_exit(items, flow);
            if !items.is_empty() && self.depth < MAX_DEPTH {
                let mut rest = Flow { mask: flow.mask, ways: Vec::new() };
                self.scope(flow.mask, |this| this.sequence(items, &mut rest));
                return self.join(&mut flow.ways, rest.ways);
            }
        }
    }

    /// Compiles items until some lanes have left the block, and gives the items that remain.
    fn until_exit<'b>(&mut self, items: &'b [Item<'a>], flow: &mut Flow) -> &'b [Item<'a>] {
        let mask = flow.mask;
        for (position, item) in items.iter().enumerate() {
            self.item(item, flow);
            if flow.mask == Flag::FALSE {
                break;
            } else if flow.mask != mask {
                return &items[position + 1..];
            }
        }
        &[]
    }

    fn item(&mut self, item: &Item<'a>, flow: &mut Flow) {
        match *item {
            Item::Pool(ref found) => self.draw_pool(found),
            Item::Instruction(instruction) => self.instruction(instruction, flow),
            Item::End(end) => self.end(end, flow),
        }
    }

    fn end(&mut self, end: &End, flow: &mut Flow) {
        let mask = std::mem::replace(&mut flow.mask, Flag::FALSE);
        let (label, values) = match end {
            End::Yield(values) => (None, values),
            End::Exit(label, values) => (Some(*label), values),
            End::Fail(fault, span) => return self.fail(mask, fault, *span),
        };
        let values = self.all_values(values);
        self.join(&mut flow.ways, [Way { label, mask, values }]);
    }

    fn instruction(&mut self, Instruction { op, span }: &'a Instruction, flow: &mut Flow) {
        let (mask, span) = (flow.mask, *span);
        match op {
            Op::Binary { to, op, left, right, checked } => {
                self.binary(*to, *op, [*left, *right], *checked, mask, span);
            }
            Op::Select { to, condition, then, otherwise } => {
                let condition = self.flag(*condition);
                let (then, otherwise) = (self.value(*then), self.value(*otherwise));
                let value = self.builder.select(condition, then, otherwise);
                self.set(*to, value);
            }
            Op::Lookup { to, index, first, table } => {
                let index = self.int(*index);
                let value = self.builder.look_up(index, *first, table);
                self.set(*to, Value::Int(value));
            }
            Op::Choose { to, index, items } => {
                let (index, items) = (self.int(*index), self.all_values(items));
                let value = self.builder.choose(index, &items);
                self.set(*to, value);
            }
            Op::Roll { to, roll } => self.roll(*to, roll, mask, span),
            Op::Dice { to, roll } => self.dice(to, roll, mask, span),
            Op::Deal { to, deck } => {
                let to = self.fresh(to);
                self.builder.steps.push(Step::Deal { to, deck: deck.clone(), mask, span });
            }
            Op::If { condition, results, then, otherwise } => {
                let condition = self.flag(*condition);
                let mut ways = self.arm(otherwise, mask, !condition);
                let others = self.arm(then, mask, condition);
                self.join(&mut ways, others);
                self.arrive(ways, None, results, flow);
            }
            Op::Region { label, results, body } => {
                self.labels.insert(*label, results);
                let mut ways = Vec::new();
                let own = |way: Way| Way { label: way.label.or(Some(*label)), ..way };
                let found = self.block(body, mask);
                self.join(&mut ways, found.into_iter().map(own));
                self.arrive(ways, Some(*label), results, flow);
            }
            Op::Loop { label, carried, initial, results, body } => {
                self.labels.insert(*label, results);
                let ways = self.repeat(carried, initial, body, mask, span);
                self.arrive(ways, Some(*label), results, flow);
            }
            Op::Require { condition, fault } => {
                let condition = self.flag(*condition);
                let broken = self.builder.and(mask, !condition);
                self.fail(broken, fault, span);
            }
            Op::Measure { measure, at, value } => {
                let (at, value) = (at.map(|at| self.int(at)), self.value(*value));
                self.builder.steps.push(Step::Measure { measure: *measure, at, value, mask, span });
            }
            Op::Turns(turns) => self.builder.steps.push(Step::Turns { turns: *turns, mask, span }),
        }
    }

    fn arm(&mut self, block: &'a Block, mask: Flag, condition: Flag) -> Vec<Way> {
        let mask = self.builder.and(mask, condition);
        if mask == Flag::FALSE {
            return Vec::new();
        }
        self.scope(mask, |this| this.block(block, mask))
    }

    /// Makes a scope of the steps that `compile` adds, if they are costly enough.
    fn scope<T>(&mut self, mask: Flag, compile: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.builder.mark();
        self.depth += 1;
        let result = compile(self);
        self.depth -= 1;
        let cost = cost(self.builder.steps_since(start));
        if self.tuning.compaction && cost >= MIN_SCOPE_COST {
            let body = self.builder.take_since(start);
            let transfer = Transfer { mask, inputs: Vec::new(), outputs: Vec::new() };
            let scope = Scope { transfer, body, cost, own_cost: 0 };
            self.builder.steps.push(Step::Scope(Box::new(scope)));
        }
        result
    }

    /// Adds ways to a list that holds one way a label.
    fn join(&mut self, ways: &mut Vec<Way>, others: impl IntoIterator<Item = Way>) {
        for other in others {
            let Some(way) = ways.iter_mut().find(|way| way.label == other.label) else {
                ways.push(other);
                continue;
            };
            for (value, new) in way.values.iter_mut().zip(other.values) {
                *value = self.builder.select(other.mask, new, *value);
            }
            way.mask = self.builder.or(way.mask, other.mask);
        }
    }

    /// Goes on with the lanes that came out of an instruction by its own label.
    fn arrive(
        &mut self,
        mut ways: Vec<Way>,
        label: Option<Label>,
        results: &[Register],
        flow: &mut Flow,
    ) {
        match ways.iter().position(|way| way.label == label).map(|own| ways.remove(own)) {
            Some(own) => {
                self.bind(results, &own.values);
                flow.mask = if ways.is_empty() { flow.mask } else { own.mask };
            }
            None => flow.mask = Flag::FALSE,
        }
        self.join(&mut flow.ways, ways);
    }

    fn fail(&mut self, mask: Flag, fault: &Fault<Operand>, span: Span) {
        let fault = Box::new(fault.map(|number| self.int(number)));
        self.builder.steps.push(Step::Fail { mask, fault, span });
    }

    fn bind(&mut self, registers: &[Register], values: &[Value]) {
        registers.iter().zip(values).for_each(|(register, value)| self.set(*register, *value));
    }
}
