//! The last resort of `address_spaces`: makes every pointer in address space 0 a generic one.
//!
//! ```text
//! %a = alloca i32                                %a = addrspacecast (alloca i32) to ptr addrspace(4)
//! %g = addrspacecast ptr addrspace(1) %p to ptr  →  %g = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
//! select i1 %c, ptr %a, ptr %g                   select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) %g
//! ```

use builtins::friendly::Friendly;
use builtins::space::{GENERIC, PRIVATE};
use ir::{Function, Instruction, Opcode, Slot, Type, Value};
use module::Error;
use module::spirv::Op;

use crate::analysis::Callee;
use crate::analysis::call_graph::ordered_calls_of;
use crate::session::Session;
use crate::support::addresses::constant_offset;
use crate::support::copies;
use crate::support::retype::{Retyped, Retyper, Retyping, retype};

pub(super) fn convert(session: &Session<'_>) -> Result<(), Error> {
    let (module, pass) = (session.module, Flat(session));
    Retyper::new(session, &pass).variables();
    module
        .functions()
        .into_iter()
        .filter(|function| !function.is_kernel())
        .for_each(|function| copy_in_callers(session, function));
    // One instruction of each body, so that all are retyped.
    let terminators: Vec<_> = module
        .functions()
        .into_iter()
        .filter_map(|function| Some(function.blocks().next()?.terminator()))
        .collect();
    retype(session, &pass, &terminators)
}

/// A generic pointer cannot be passed by value, so each caller makes the copy itself.
fn copy_in_callers<'c>(session: &Session<'c>, function: Function<'c>) {
    for position in 0..function.parameters().count() as u32 {
        let Some(ty) = function.attribute(Slot::Parameter(position), "byval").and_then(ir::Attribute::ty)
        else {
            continue;
        };
        let stated = function.attribute(Slot::Parameter(position), "align").and_then(ir::Attribute::number);
        let alignment = session.layout.alignment(ty).max(stated.unwrap_or(1) as u32);
        function.remove_attribute(Slot::Parameter(position), "byval");
        for call in ordered_calls_of(session.module, function) {
            session.position_before(call);
            let copy = session.variable(call.function(), ty, alignment);
            session.memcpy(
                (copy, alignment),
                (call.operand(position), 1),
                session.size(session.layout.size(ty)),
            );
            call.set_operand(
                position,
                session.cast(Opcode::AddrSpaceCast, copy, call.operand(position).ty()),
            );
            call.remove_attribute(Slot::Parameter(position), "byval");
        }
    }
}

struct Flat<'a, 'c>(&'a Session<'c>);

impl<'c> Retyping<'c> for Flat<'_, 'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        (ty.scalar().is_pointer() && ty.space() == PRIVATE)
            .then(|| ty.with_scalar(self.0.context.pointer(GENERIC)))
    }

    fn leaf_constant(&self, constant: Value<'c>, to: Type<'c>) -> Value<'c> {
        match constant.operation() {
            _ if constant.is_zero() => to.zero(),
            _ if to.is_vector() => {
                let lanes = (0..to.length())
                    .map(|lane| constant.member(lane).unwrap_or(constant.ty().scalar().poison()));
                to.composite(&lanes.map(|lane| self.leaf_constant(lane, to.scalar())).collect::<Vec<_>>())
            }
            Some(Opcode::AddrSpaceCast | Opcode::IntToPtr) => constant.operand(0).constant_cast(to),
            Some(Opcode::GetElementPtr) if let Some(bytes) = constant_offset(self.0.layout, constant) => {
                self.leaf_constant(constant.operand(0), to).constant_gep(self.0.int(8), &[self.0.size(bytes)])
            }
            _ => constant.constant_cast(to),
        }
    }

    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], to: Type<'c>) -> Retyped<'c> {
        let session = self.0;
        Ok(match (old.opcode(), session.analyses.callees.called_by(old)) {
            (Opcode::Alloca, _) => Some(self.admit(*session.copy(old), old.ty())),
            (_, Some(Callee::Intrinsic("memcpy", _))) => {
                Some(*copies::copy(session, old, [operands[0], operands[1]], operands[2]))
            }
            // Only a cast to private memory makes a built-in return a private pointer.
            (_, Some(Callee::Friendly(Friendly::Core { form, .. }, signature)))
                if to != old.ty()
                    && matches!(form.op, Some(Op::GenericCastToPtr | Op::GenericCastToPtrExplicit)) =>
            {
                let private = session.builtin(
                    signature.name.clone(),
                    session.int(8),
                    old.ty(),
                    &operands[..old.arguments().len()],
                );
                Some(self.admit(private, old.ty()))
            }
            _ => None,
        })
    }

    fn admit(&self, value: Value<'c>, was: Type<'c>) -> Value<'c> {
        self.0.cast(Opcode::AddrSpaceCast, value, self.leaf_type(was).unwrap_or(was))
    }

    fn retypes_builtins(&self) -> bool {
        true
    }
}
