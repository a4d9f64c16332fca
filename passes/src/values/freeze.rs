//! Removes `freeze`, which SPIR-V lacks, by making what it guards well defined.
//!
//! ```text
//! %sum = add nsw i32 %a, undef      →   %sum = add i32 %a, 0
//! %f = freeze i32 %sum                  (uses of %f take %sum)
//! ```
//!
//! Drivers turn SPIR-V back into LLVM IR, poison included. So within the function, everything that leads to
//! the frozen value loses its wrap flags and its undefined operands, and its shifts, lane indices and
//! conversions to integers are kept in range.

use ir::{Instruction, Opcode, Value, ValueKind};
use module::Error;
use rustc_hash::FxHashSet;

use crate::session::Session;

pub(crate) fn run<'c>(session: &Session<'c>, freezes: &[Instruction<'c>]) -> Result<(), Error> {
    let mut seen: FxHashSet<_> = freezes.iter().copied().collect();
    let mut pending = freezes.to_vec();
    while let Some(instruction) = pending.pop() {
        if matches!(instruction.opcode(), Opcode::Load | Opcode::Alloca | Opcode::AtomicRmw | Opcode::CmpXchg)
        {
            continue;
        }
        pending.extend(
            instruction.operands().filter_map(Value::as_instruction).filter(|&source| seen.insert(source)),
        );
        for (index, operand) in (0..).zip(instruction.operands()) {
            instruction.set_operand(index, defined(operand));
        }
        instruction.drop_poison_flags();
        keep_in_range(session, instruction);
    }
    freezes.iter().for_each(|&freeze| session.replace(freeze, freeze.operand(0)));
    Ok(())
}

/// A constant with zeros for its undefined parts.
fn defined(value: Value<'_>) -> Value<'_> {
    match value.kind() {
        ValueKind::Undefined if value.ty().kind() != ir::TypeKind::TargetExtension => value.ty().zero(),
        ValueKind::Composite => value.ty().composite(&value.operands().map(defined).collect::<Vec<_>>()),
        _ => value,
    }
}

fn keep_in_range<'c>(session: &Session<'c>, instruction: Instruction<'c>) {
    let (position, count) = match instruction.opcode() {
        Opcode::Shl | Opcode::LShr | Opcode::AShr => (1, instruction.ty().bits()),
        Opcode::ExtractElement => (1, instruction.operand(0).ty().lanes()),
        Opcode::InsertElement => (2, instruction.ty().lanes()),
        Opcode::ShuffleVector if instruction.shuffle_mask().contains(&None) => {
            session.position_before(instruction);
            let mask: Vec<_> = instruction.shuffle_mask().into_iter().map(|lane| lane.or(Some(0))).collect();
            return session.replace(
                instruction,
                session.shuffle(instruction.operand(0), instruction.operand(1), &mask),
            );
        }
        Opcode::FPToSI | Opcode::FPToUI => {
            session.position_before(instruction);
            let name = if instruction.opcode() == Opcode::FPToSI { "fptosi.sat" } else { "fptoui.sat" };
            let number = instruction.operand(0);
            return session
                .replace(instruction, session.intrinsic(name, &[instruction.ty(), number.ty()], &[number]));
        }
        _ => return,
    };
    let (amount, ty) = (instruction.operand(position), instruction.operand(position).ty());
    if ty.bits() >= 32 || count < 1 << ty.bits() {
        session.position_before(instruction);
        let is_in_range = session.icmp(ir::IntPredicate::Ult, amount, ty.uint(count.into()));
        instruction.set_operand(position, session.select(is_in_range, amount, ty.zero()));
    }
}
