//! Keeps values in private variables, for passes that change control flow. Drivers make registers of them again.

use ir::{Dominators, Function, Instruction, Opcode, Slot, Value};
use rustc_hash::FxHashMap;

use crate::session::Session;

impl<'c> Session<'c> {
    /// Builds where the result of `instruction` is first available.
    pub(crate) fn position_after(&self, instruction: Instruction<'c>) {
        let mut later = std::iter::successors(instruction.next(), |later| later.next());
        self.position_before(later.find(|later| later.opcode() != Opcode::Phi).expect("a terminator"));
    }

    /// Builds where operand `position` of `user` must be available.
    pub(crate) fn position_for_operand(&self, user: Instruction<'c>, position: u32) {
        self.position_before(place_of_use(user, position));
    }

    /// What `phi` gives, as a load from a variable to which each predecessor stores.
    pub(crate) fn phi_through_variable(&self, phi: Instruction<'c>) -> Value<'c> {
        self.position_after(phi);
        let (variable, alignment) = self.temporary(phi.ty());
        for (value, from) in phi.incoming() {
            self.position_before(from.terminator());
            self.store(value, variable, alignment);
        }
        self.position_after(phi);
        *self.load(phi.ty(), variable, alignment)
    }

    /// Takes each value through a variable to the uses that it no longer dominates.
    pub(crate) fn repair_dominance(&self, function: Function<'c>) {
        let (dominators, mut variables) = (Dominators::of(function), FxHashMap::default());
        for user in function.instructions().collect::<Vec<_>>() {
            // A predecessor with several edges must give each the same value.
            let mut loaded = FxHashMap::default();
            for (position, operand) in (0..).zip(user.operands()) {
                let Some(value) = operand.as_instruction() else { continue };
                let place = place_of_use(user, position);
                if dominators.dominates(value.block(), place.block()) {
                    continue;
                }
                let (variable, alignment) = *variables.entry(value).or_insert_with(|| {
                    forget_in_debug_info(*value);
                    self.position_after(value);
                    let (variable, alignment) = self.temporary(value.ty());
                    self.store(*value, variable, alignment);
                    (variable, alignment)
                });
                self.position_before(place);
                let load = || *self.load(value.ty(), variable, alignment);
                user.set_operand(position, *loaded.entry((value, place)).or_insert_with(load));
            }
        }
    }

    /// Has `function` work on its own copy of a `byval` parameter, and returns that variable.
    pub(crate) fn copy_parameter(&self, function: Function<'c>, position: u32) -> Instruction<'c> {
        let (slot, parameter) = (Slot::Parameter(position), function.parameters().nth(position as usize));
        let ty = function.attribute(slot, "byval").and_then(ir::Attribute::ty).expect("a byval parameter");
        let stated = function.attribute(slot, "align").and_then(ir::Attribute::number);
        let alignment = self.layout.alignment(ty).max(stated.unwrap_or(1) as u32);
        let (parameter, copy) = (parameter.expect("a parameter"), self.variable(function, ty, alignment));
        self.position_after_variables(function);
        parameter.replace_uses(self.cast(Opcode::AddrSpaceCast, copy, parameter.ty()));
        self.memcpy((copy, alignment), (parameter, 1), self.size(self.layout.size(ty)));
        copy.as_instruction().expect("an alloca")
    }
}

/// For a value that may no longer dominate the records of debug info that mention it.
pub(crate) fn forget_in_debug_info(value: Value<'_>) {
    if value.is_in_debug_record() {
        value.move_debug_records(&[ir::debug::Piece { value: value.ty().poison(), offset: 0, size: 0 }]);
    }
}

/// A phi uses a value at the end of the predecessor.
pub(crate) fn place_of_use(user: Instruction<'_>, position: u32) -> Instruction<'_> {
    match user.opcode() {
        Opcode::Phi => user.incoming_block(position).terminator(),
        _ => user,
    }
}
