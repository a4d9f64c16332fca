//! What the passes emulate: the work that costs more at run time than the one instruction it stands for.

use ir::{Instruction, Opcode};
use module::{Reason, Topic};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Callee;
use crate::pass::{Emulates, Pass};
use crate::places::{MOST_FAULTS, place_of, unquoted_place};
use crate::session::Session;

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
        needed: impl Iterator<Item = &'static Pass>,
        maker: Option<&Pass>,
    ) {
        let is_part =
            maker.is_some_and(|pass| matches!(pass.emulates, Emulates::All(_) | Emulates::Type(..)));
        if is_part || !self.seen.insert(old) {
            return;
        }
        for key in needed.filter_map(|pass| emulation(session, old, pass)) {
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

/// What is emulated, and how.
fn emulation<'c>(session: &Session<'c>, old: Instruction<'c>, pass: &Pass) -> Option<(String, &'static str)> {
    let how = match pass.emulates {
        Emulates::Nothing => return None,
        Emulates::All(how) => how,
        Emulates::Some(how) => how(session, old)?,
        Emulates::Type(fact, how) => {
            let has_fact = |&ty: &ir::Type<'c>| session.analyses.types.of(ty).contains(fact);
            let mut ty = [old.ty()].into_iter().chain(old.operands().map(ir::Value::ty)).find(has_fact)?;
            while let Some(part) = ty.parts().into_iter().find(has_fact) {
                ty = part;
            }
            return Some((ty.to_string(), how));
        }
    };
    let name = match (session.analyses.callees.called_by(old), old.opcode()) {
        (Some(Callee::Intrinsic(name, _)), _) => format!("llvm.{name}"),
        (Some(Callee::OpenCl(_, signature) | Callee::Friendly(_, signature)), _) => signature.name.clone(),
        (_, Opcode::AtomicRmw) => format!("atomicrmw {:?} {}", old.atomic_op(), old.ty()).to_lowercase(),
        (_, opcode) => format!("{opcode:?}").to_lowercase(),
    };
    Some((name, how))
}
