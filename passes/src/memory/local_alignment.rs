//! Accesses local memory only in units that it is aligned for, under [`Quirk::NoMisalignedLocals`].
//!
//! llvmpipe divides the address by the size of a lane, so a misaligned access lands up to seven bytes too low.
//!
//! ```text
//! load float, ptr addrspace(3) %p, align 2   →  bitcast (load <2 x i16>, ptr addrspace(3) %p, align 2)
//! load <{ i8, i32 }>, ptr addrspace(3) %p    →  a load for each member
//! ```

use builtins::space::LOCAL;
use ir::{Instruction, Opcode, Type, TypeKind};
use module::Quirk;

use super::accesses;
use crate::analysis::accessing::accessed_type;
use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::pieces::Access;

pub(crate) const PASS: Pass = Pass {
    rewrites: "With `no-misaligned-locals`: misaligned accesses to local memory, to smaller units",
    only_if: |config| config.target.has_quirk(Quirk::NoMisalignedLocals),
    triggers: &[Trigger::Opcode(&[Opcode::Load, Opcode::Store], |site| {
        applies(site.config, site.instruction) && !site.is_atomic()
    })],
    ..Pass::new("spirv-local-alignment", Phase::Memory, Body::Each(rewrite))
};

const WIDEST_LANE_BYTES: u32 = 8;

fn applies(config: &Config, access: Instruction<'_>) -> bool {
    config.target.has_quirk(Quirk::NoMisalignedLocals)
        && access.address().ty().space() == LOCAL
        && match accessed_type(access) {
            ty if ty.is_aggregate() => true,
            ty => {
                ty.kind() != TypeKind::TargetExtension
                    && 8 * access.alignment().min(WIDEST_LANE_BYTES) < lane_bits(config, ty)
            }
        }
}

/// Zero for a lane that other passes split first.
fn lane_bits(config: &Config, ty: Type<'_>) -> u32 {
    let bits = if ty.scalar().is_pointer() { config.target.pointer_bits } else { ty.bits() };
    if matches!(bits, 16 | 32 | 64) { bits } else { 0 }
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let (access, ty) = (Access::of(session, old), accessed_type(old));
    if ty.is_aggregate() {
        return accesses::rewrite(session, old);
    }
    let (bits, unit) = (lane_bits(session.config, ty), 8 * old.alignment());
    let units = session.int(unit).vector(ty.lanes() * bits / unit);
    if old.opcode() == Opcode::Load {
        let loaded = session.bitcast(access.load(units, 0), ty.with_int(bits));
        return Ok(session.bits_as(loaded, ty).into());
    }
    access.store(session.bitcast(session.to_bits(old.operand(0)), units), 0);
    Ok(Rewrite::Erase)
}
