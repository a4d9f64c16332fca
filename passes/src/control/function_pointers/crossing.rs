//! Finds a way by which the address of a function may leave the module, or come into it.
//!
//! A module with kernels is run and not linked against, so there only imports count. A library's exports do too.

use std::cell::OnceCell;

use ir::{Function, Global, Instruction, Linkage, Opcode, Slot, Type, TypeKind, Value};

use crate::analysis::call_graph::{calls_of, has_kernel, is_address_taken};
use crate::analysis::dependencies::post_order;
use crate::analysis::imports;
use crate::analysis::pointer_flow::{Flow, is_blank, is_own_variable};
use crate::analysis::stores::sources_of_load;
use crate::session::Session;
use crate::support::addresses::base_of;

/// The first import or export that is such a way.
pub(super) fn gate<'c>(session: &Session<'c>) -> Option<Global<'c>> {
    if session.config.program.is_whole() {
        return None;
    }
    let ways = Ways { session, flow: Flow::default(), shares_addresses: OnceCell::new() };
    let import = imports(session.module, session.analyses).into_iter().find(|&import| ways.crosses(import));
    let is_open = |global: &Global<'c>| {
        !global.is_declaration()
            && global.linkage() != Linkage::Internal
            && holds_pointer(global.value_type())
    };
    import.or_else(|| {
        session.module.globals().into_iter().find(is_open).filter(|_| !has_kernel(session.module))
    })
}

fn holds_pointer(ty: Type<'_>) -> bool {
    post_order(&[ty], |outer| outer.parts().to_vec()).into_iter().any(Type::is_pointer)
}

/// Rust declares all memory as bytes.
fn may_hold_pointer(contents: Type<'_>) -> bool {
    let is_bytes = contents.kind() == TypeKind::Array && contents.element().kind() == TypeKind::Int;
    is_bytes && contents.element().bits() == 8 || holds_pointer(contents)
}

struct Ways<'a, 'c> {
    session: &'a Session<'c>,
    flow: Flow<'c>,
    shares_addresses: OnceCell<bool>,
}

impl<'c> Ways<'_, 'c> {
    fn crosses(&self, import: Global<'c>) -> bool {
        let Some(function) = import.as_function() else { return holds_pointer(import.value_type()) };
        let is_fresh = function.has_attribute(Slot::Result, "noalias");
        let passes =
            |call: Instruction<'c>| call.arguments().into_iter().any(|argument| self.may_carry(argument));
        holds_pointer(function.signature().result()) && !is_fresh
            || is_address_taken(self.session.analyses, function) && holds_pointer(function.signature())
            || calls_of(function).into_iter().any(passes)
    }

    /// Where `pointers` begin, also behind casts.
    fn origins(&self, pointer: Value<'c>) -> Vec<Value<'c>> {
        let mut origins = Vec::new();
        post_order(&[pointer], |pointer| {
            let mut earlier = Vec::new();
            for origin in self.flow.origins([base_of(pointer)]) {
                match sources_of_load(origin) {
                    Some(stored) => earlier.extend(stored),
                    None if base_of(origin) != origin => earlier.push(origin),
                    None => origins.push(origin),
                }
            }
            earlier
        });
        origins
    }

    /// Whether a value may be the address of a function, or lead to memory that holds one.
    fn may_carry(&self, value: Value<'c>) -> bool {
        if value.operation() == Some(Opcode::PtrToInt) {
            return self.may_carry(value.operand(0));
        }
        if !value.ty().is_pointer() {
            return holds_pointer(value.ty());
        }
        self.origins(value).into_iter().any(|origin| match (origin.as_global(), origin.as_instruction()) {
            _ if is_blank(origin) => false,
            _ if origin.as_function().is_some() => true,
            (Some(constant), _) if constant.kind() == ir::ValueKind::Variable && constant.is_read_only() => {
                holds_pointer(constant.value_type())
            }
            (Some(variable), _) => may_hold_pointer(variable.value_type()),
            (_, Some(alloca)) if alloca.opcode() == Opcode::Alloca => {
                may_hold_pointer(alloca.allocated_type())
            }
            _ if origin.as_parameter().is_some_and(|(function, _)| function.is_kernel()) => {
                self.shares_addresses()
            }
            _ => true,
        })
    }

    /// Whether any address may be written to memory other than a function's own variables.
    fn shares_addresses(&self) -> bool {
        let written = |step: Instruction<'c>| match step.opcode() {
            Opcode::Store => holds_pointer(step.operand(0).ty()).then(|| step.address()),
            Opcode::AtomicRmw | Opcode::CmpXchg => step.operand(1).ty().is_pointer().then(|| step.address()),
            _ => step
                .callee()?
                .intrinsic_name()
                .filter(|name| name.starts_with("mem"))
                .map(|_| step.operand(0)),
        };
        *self.shares_addresses.get_or_init(|| {
            let steps = self.session.module.functions().into_iter().flat_map(Function::instructions);
            !steps.filter_map(written).flat_map(|address| self.origins(address)).all(is_own_variable)
        })
    }
}
