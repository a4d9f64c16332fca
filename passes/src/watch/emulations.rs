//! What the passes emulate: the work that costs more at run time than the one instruction it stands for.

use builtins::opencl::Builtin;
use builtins::opencl::math::BIT_INSTRUCTIONS;
use ir::{Instruction, Opcode};
use module::{Reason, Topic};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Pass;
use crate::analysis::survey::RETYPING;
use crate::analysis::{Callee, Facts};
use crate::builtin_calls::opencl::integer_dot;
use crate::memory::atomics;
use crate::places::{MOST_FAULTS, place_of, unquoted_place};
use crate::registry::Passes;
use crate::session::Session;

/// Besides those that change types.
const EMULATING: [Pass; 12] = [
    Pass::FunctionPointers,
    Pass::Traps,
    Pass::Intrinsics,
    Pass::Transfers,
    Pass::PointerCasts,
    Pass::BfloatArithmetic,
    Pass::HalfAccesses,
    Pass::HalfArithmetic,
    Pass::WideArithmetic,
    Pass::Selects,
    Pass::Switches,
    Pass::BitFields,
];

#[derive(Default)]
pub(crate) struct Emulations<'c> {
    /// Each with its number of instructions.
    found: Vec<(Reason, usize)>,
    /// By name and cause, the position in `found`.
    known: FxHashMap<(String, &'static str), usize>,
    seen: FxHashSet<Instruction<'c>>,
}

impl<'c> Emulations<'c> {
    /// Notes an instruction that `needed` will rewrite. What an emulation builds is part of that emulation.
    pub(crate) fn note(
        &mut self,
        session: &Session<'c>,
        old: Instruction<'c>,
        needed: Passes,
        maker: Option<Pass>,
    ) {
        let is_part = maker.is_some_and(|pass| EMULATING.contains(&pass) || retyped(pass).is_some());
        if is_part || !self.seen.insert(old) {
            return;
        }
        for key in needed.iter().filter_map(|pass| emulation(session, old, pass)) {
            let position = *self.known.entry(key).or_insert_with_key(|(name, how)| {
                let place = if self.found.len() < MOST_FAULTS { place_of(old) } else { unquoted_place(*old) };
                self.found.push((Reason::new(Topic::Emulation, name, *how, place), 0));
                self.found.len() - 1
            });
            self.found[position].1 += 1;
        }
    }

    pub(crate) fn reasons(self) -> Vec<Reason> {
        let counted = |(mut reason, count): (Reason, usize)| {
            reason.cause += &format!(" ({count} instruction{})", if count == 1 { "" } else { "s" });
            reason
        };
        self.found.into_iter().map(counted).collect()
    }
}

fn retyped(pass: Pass) -> Option<Facts> {
    RETYPING.iter().find(|row| row.0 == pass && pass != Pass::EmptyArrays).map(|row| row.1)
}

/// What is emulated, and how.
fn emulation<'c>(session: &Session<'c>, old: Instruction<'c>, pass: Pass) -> Option<(String, &'static str)> {
    let (target, callee) = (&session.config.target, session.analyses.callees.called_by(old));
    if let Some(fact) = retyped(pass) {
        let has_fact = |&ty: &ir::Type<'c>| session.analyses.types.of(ty).contains(fact);
        let mut ty = [old.ty()].into_iter().chain(old.operands().map(ir::Value::ty)).find(has_fact)?;
        while let Some(part) = ty.parts().into_iter().find(has_fact) {
            ty = part;
        }
        return Some((ty.to_string(), pass.summary()));
    }
    let how = match (pass, &callee) {
        (Pass::Atomics, _) if atomics::needs_loop(session, old) => "an atomic, by a compare-exchange loop",
        (Pass::OpenCl, Some(Callee::OpenCl(Builtin::BitField(_), _))) if !target.has(BIT_INSTRUCTIONS) => {
            Pass::BitFields.summary()
        }
        (Pass::OpenCl, Some(Callee::OpenCl(Builtin::IntegerDot { .. }, _)))
            if integer_dot::is_emulated(target) =>
        {
            "a dot product, by multiplications and additions"
        }
        // With a warning instead, these may stay.
        (Pass::BitFields, _) if !session.config.emulated.contains(BIT_INSTRUCTIONS) => return None,
        _ if EMULATING.contains(&pass) => pass.summary(),
        _ => return None,
    };
    let name = match (callee, old.opcode()) {
        (Some(Callee::Intrinsic(name, _)), _) => format!("llvm.{name}"),
        (Some(Callee::OpenCl(_, signature) | Callee::Friendly(_, signature)), _) => signature.name.clone(),
        (_, Opcode::AtomicRmw) => format!("atomicrmw {:?} {}", old.atomic_op(), old.ty()).to_lowercase(),
        (_, opcode) => format!("{opcode:?}").to_lowercase(),
    };
    Some((name, how))
}
