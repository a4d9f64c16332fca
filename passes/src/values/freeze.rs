//! Removes `freeze`, which SPIR-V lacks, by making what it guards well defined.
//!
//! ```text
//! %a = load i32, ptr addrspace(1) %p        %a = load volatile i32, ptr addrspace(1) %p
//! %sum = add nsw i32 %a, undef          →   %sum = add i32 %a, 0
//! %f = freeze i32 %sum                      (uses of %f take %sum)
//! ```
//!
//! Drivers turn SPIR-V back into LLVM IR, poison included. So within the function, everything that leads to
//! the frozen value loses its wrap flags and its undefined operands, and its shifts, lane indices and
//! conversions to integers are kept in range. What comes from memory, a caller or a callee goes through a volatile
//! load, of which an optimizer may assume nothing, unless it is known to be defined.

use builtins::friendly::Friendly;
use builtins::opencl::Builtin;
use ir::{Function, Instruction, Opcode, Slot, Value, ValueKind};
use module::Error;
use rustc_hash::FxHashSet;

use crate::analysis::Lowering;
use crate::analysis::types::is_standard_width;
use crate::analysis::{Callee, Facts};
use crate::pass::{Body, Pass, Phase, Site, Trigger};
use crate::session::Session;
use crate::support::addresses::base_of;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`freeze`, by making what it guards well defined",
    triggers: &[Trigger::Opcode(&[Opcode::Freeze], |site| !is_native(site))],
    ..Pass::new("spirv-freeze", Phase::Calls, Body::All(run))
};

/// Intrinsics whose expansions give a defined result for all defined arguments.
const TOTAL: &str = "abs smin smax umin umax scmp ucmp ctlz cttz ctpop bswap bitreverse fshl fshr sadd.sat uadd.sat \
    ssub.sat usub.sat fptosi.sat fptoui.sat sadd.with.overflow uadd.with.overflow ssub.with.overflow \
    usub.with.overflow smul.with.overflow umul.with.overflow minimum maximum is.fpclass";

/// OpFreezeKHR is written for the numbers that no later pass changes.
fn is_native(site: &Site<'_, '_>) -> bool {
    let ty = site.instruction.ty();
    (ty.is_int() || ty.is_float())
        && Facts::BOOL.contains(site.result)
        && site.config.target.prefers(module::extension::POISON_FREEZE)
        && !site.config.is_portable
}

/// How an instruction may come to give poison.
enum Poison {
    Never,
    Always,
    FromOperands,
    FromMemory,
    Unknown,
}

fn run<'c>(session: &Session<'c>, freezes: &[Instruction<'c>]) -> Result<(), Error> {
    let mut seen: FxHashSet<_> = freezes.iter().map(|freeze| **freeze).collect();
    let mut pending = freezes.to_vec();
    while let Some(instruction) = pending.pop() {
        for position in 0..instruction.operand_count() {
            let operand = defined(instruction.operand(position));
            instruction.set_operand(position, operand);
            if !matches!(operand.kind(), ValueKind::Instruction | ValueKind::Argument)
                || !seen.insert(operand)
            {
                continue;
            }
            let function = instruction.function();
            match (poison_of(session, function, operand), operand.as_instruction()) {
                (Poison::Never, _) => {}
                (Poison::FromOperands, Some(source)) => pending.push(source),
                (Poison::Always, Some(load)) => session.replace(load, operand.ty().zero()),
                (Poison::FromMemory, Some(load)) => load.set_volatile(true),
                _ => _ = seen.insert(hide(session, function, operand)),
            }
        }
        instruction.drop_poison_flags();
        keep_in_range(session, instruction);
    }
    freezes.iter().for_each(|&freeze| session.replace(freeze, freeze.operand(0)));
    Ok(())
}

fn poison_of<'c>(session: &Session<'c>, function: Function<'c>, value: Value<'c>) -> Poison {
    if !value.ty().is_sized() || session.analyses.types.of(value.ty()).contains(Facts::HANDLE) {
        return Poison::Never;
    }
    let Some(source) = value.as_instruction() else {
        let is_defined = function.is_kernel() || parameter_has(value, "noundef");
        return if is_defined { Poison::Never } else { Poison::Unknown };
    };
    match (source.opcode(), session.analyses.callees.called_by(source)) {
        (Opcode::Alloca, _) => Poison::Never,
        (Opcode::Load, _) if source.metadata("noundef").is_some() || is_input(function, source.address()) => {
            Poison::Never
        }
        // PoCL crashes on a variable that is loaded and never stored.
        (Opcode::Load, _) if is_never_stored(source.address()) => Poison::Always,
        // A private variable may stay in registers.
        (Opcode::Load, _) if source.ordering() == ir::Ordering::NotAtomic && is_shared(source.address()) => {
            Poison::FromMemory
        }
        (Opcode::Load | Opcode::AtomicRmw | Opcode::CmpXchg, _) => Poison::Unknown,
        (_, Some(Callee::OpenCl(Builtin::WorkItem(_), _) | Callee::Friendly(Friendly::Variable(_), _))) => {
            Poison::Never
        }
        (_, Some(Callee::Intrinsic(_, Lowering::Native(_)))) => Poison::FromOperands,
        (_, Some(Callee::Intrinsic(name, _))) if TOTAL.split(' ').any(|total| total == name) => {
            Poison::FromOperands
        }
        (Opcode::Call, _) if source.has_attribute(Slot::Result, "noundef") => Poison::Never,
        (Opcode::Call, _) => Poison::Unknown,
        _ => Poison::FromOperands,
    }
}

fn is_never_stored(address: Value<'_>) -> bool {
    address.operation() == Some(Opcode::Alloca)
        && address.users().into_iter().all(|user| user.operation() == Some(Opcode::Load))
}

fn is_shared(address: Value<'_>) -> bool {
    !matches!(address.ty().space(), builtins::space::PRIVATE | builtins::space::GENERIC)
}

fn parameter_has(parameter: Value<'_>, attribute: &str) -> bool {
    parameter
        .as_parameter()
        .is_some_and(|(function, at)| function.has_attribute(Slot::Parameter(at), attribute))
}

/// A driver sees poison in a kernel's buffer only by forwarding a store through the same parameter.
fn is_input<'c>(function: Function<'c>, address: Value<'c>) -> bool {
    let base = base_of(address);
    function.is_kernel()
        && base.kind() == ValueKind::Argument
        && base.ty().space() != builtins::space::LOCAL
        && (base.ty().space() == builtins::space::CONSTANT || parameter_has(base, "readonly"))
}

/// Sends `value` through a volatile variable, and returns what its uses now take.
fn hide<'c>(session: &Session<'c>, function: Function<'c>, value: Value<'c>) -> Value<'c> {
    match value.as_instruction() {
        Some(source) => session.position_after(source),
        None => _ = session.position_after_variables(function),
    }
    let (uses, hidden) = (value.uses(), through_memory(session, value));
    for (user, position) in uses {
        user.as_instruction().inspect(|user| user.set_operand(position, hidden));
    }
    hidden
}

/// Stores only what `accesses` need not pack, since that would freeze it again.
fn through_memory<'c>(session: &Session<'c>, value: Value<'c>) -> Value<'c> {
    let ty = value.ty();
    if ty.is_aggregate() && !session.analyses.types.is_laid_out(ty) {
        let members = session.members(value).into_iter().map(|member| through_memory(session, member));
        return session.compose(ty, &members.collect::<Vec<_>>());
    }
    if ty.is_int() && !is_standard_width(ty.bits()) && !ty.bits().is_multiple_of(64) {
        let bits = ty.bits().next_power_of_two().max(8).min(ty.bits().next_multiple_of(64));
        return session
            .zext_or_trunc(through_memory(session, session.zext_or_trunc(value, ty.with_int(bits))), ty);
    }
    let (variable, alignment) = session.temporary(ty);
    let accesses = [session.store(value, variable, alignment), session.load(ty, variable, alignment)];
    accesses.into_iter().for_each(|access| access.set_volatile(true));
    *accesses[1]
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
