//! Passes over the finished program.

mod dead;
mod structure;
mod tabulate;

use rustc_hash::FxHashSet;

use super::Lowering;
use crate::limits::MAX_TURNS;
use crate::program::{Block, End, Label, Op, Operand, Program};

pub(super) fn tidy(
    mut program: Program,
    mut exit_values: Vec<Vec<Operand>>,
    calls: &FxHashSet<Label>,
    options: Lowering,
) -> Program {
    let (mut turns, mut loops) = (0, false);
    each_block(&mut program.body, &mut |block| {
        if let End::Exit(_, values) = &mut block.end
            && let [Operand::Constant(id)] = values[..]
        {
            *values = std::mem::take(&mut exit_values[id as usize]);
        }
        for instruction in &block.instructions {
            match instruction.op {
                Op::Turns(spent) => turns += u64::from(spent),
                Op::Loop { .. } => loops = true,
                _ => {}
            }
        }
    });
    if !loops && turns <= MAX_TURNS.into() {
        each_block(&mut program.body, &mut |block| {
            block.instructions.retain(|instruction| !matches!(instruction.op, Op::Turns(_)))
        });
    }
    if options.simplify {
        // What goes first no longer stands in the way of the selects.
        dead::remove(&mut program);
        structure::simplify(&mut program, calls);
    }
    if options.tables {
        tabulate::tabulate(&mut program);
    }
    if options.simplify {
        dead::remove(&mut program);
    }
    program
}

fn each_block(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
    visit(block);
    for instruction in &mut block.instructions {
        instruction.op.blocks_mut().for_each(|inner| each_block(inner, visit));
    }
}
