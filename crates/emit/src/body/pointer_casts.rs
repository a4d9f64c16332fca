//! OpBitcast between pointers, and the detour that [`Quirk::CrashesOnCastLoads`] needs.
//!
//! Mesa turns a load through a cast into a load of the number or vector that was cast, and regroups its bits
//! (`opt_load_vec_deref`). It crashes if that gives no lanes, as for an unused `i32` behind a pointer to bytes, or
//! a number of lanes that it lacks, as for the bytes of a `<4 x double>`. It leaves a struct's member alone:
//!
//! ```text
//! %q = OpBitcast %int_ptr %p   →   %box = OpBitcast %struct_of_int_ptr %p
//!                                  %q = OpInBoundsAccessChain %int_ptr %box %zero
//! ```

use module::Operand::IdRef;
use module::spirv::Op;
use module::{Id, Quirk};

use super::Body;
use crate::{Result, Typed};

impl Body<'_, '_> {
    /// `pointer`, which is in address space `space`, in type `ty`.
    pub(super) fn retyped_pointer(&mut self, pointer: Typed, space: u32, ty: Id) -> Result<Id> {
        let Some(pointee) = self.regrouped_pointee(pointer.ty, ty, space) else {
            return Ok(self.push(Op::Bitcast, ty, &[IdRef(pointer.id)]).id);
        };
        let boxed = self.emitter.out.intern(Op::TypeStruct, None, &[IdRef(pointee)]);
        let boxed = self.emitter.pointer_type(space, boxed);
        let whole = self.push(Op::Bitcast, boxed, &[IdRef(pointer.id)]).id;
        let first = self.emitter.literal_zero(self.emitter.module.context().int(32))?;
        Ok(self.push(Op::InBoundsAccessChain, ty, &[IdRef(whole), IdRef(first)]).id)
    }

    /// What `to` points to, if a plain cast could go wrong.
    fn regrouped_pointee(&self, from: Id, to: Id, space: u32) -> Option<Id> {
        let emitter = &*self.emitter;
        if !emitter.target.has_quirk(Quirk::CrashesOnCastLoads) {
            return None;
        }
        let lanes_of = |pointee: &Id| match emitter.pointee_types.contains_key(pointee) {
            true => Some((emitter.layout.size_type().bits(), 1)),
            false => emitter.number_types.get(pointee).copied(),
        };
        let pointee = emitter.pointee_types.get(&to)?;
        let ((old_bits, old_lanes), (new_bits, _)) =
            (lanes_of(emitter.pointee_types.get(&from)?)?, lanes_of(pointee)?);
        // It would also undo what `spirv-local-alignment` has split.
        let must_stay = old_lanes > 1 || space == builtins::space::LOCAL;
        (old_bits < new_bits || old_bits > new_bits && must_stay).then_some(*pointee)
    }
}
