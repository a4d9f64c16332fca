//! OpLifetimeStart and OpLifetimeStop.
//!
//! SPIR-V can mark any part of a variable, and LLVM only the whole. A marker that is dropped may pair with any other,
//! so then its function keeps none.

use ir::{Opcode, Value};
use module::spirv::Op;
use module::{Id, Instruction};

use crate::Result;
use crate::lifter::Lifter;

/// The markers of one function.
#[derive(Default)]
pub(crate) struct Lifetimes<'a> {
    markers: Vec<Value<'a>>,
    are_incomplete: bool,
}

/// The `alloca` of one value that `pointer` is, or is a cast of.
fn variable_behind(pointer: Value<'_>) -> Option<ir::Instruction<'_>> {
    const MOST_CASTS: usize = 8;
    let is_cast =
        |value: &Value<'_>| value.as_instruction().is_some_and(|cast| cast.opcode() == Opcode::AddrSpaceCast);
    let sources = std::iter::successors(Some(pointer), |value| is_cast(value).then(|| value.operand(0)));
    let variable = sources.take(MOST_CASTS).last()?.as_instruction()?;
    (variable.opcode() == Opcode::Alloca && variable.operand(0).as_uint() == Some(1)).then_some(variable)
}

impl<'a> Lifter<'a> {
    pub(super) fn lifetime_marker(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        let (id, layout) = (instruction.operands[0], self.output.layout());
        let covered = self.covered_bytes(id, instruction.operands[1]);
        let whole = variable_behind(self.pointer(id)?)
            .filter(|variable| covered >= layout.store_size(variable.allocated_type()));
        let Some(variable) = whole else {
            self.body.lifetimes.are_incomplete = true;
            return Ok(None);
        };
        let name = if op == Op::LifetimeStart { "lifetime.start" } else { "lifetime.end" };
        let marker = self.build.llvm().intrinsic(name, &[variable.ty()], &[*variable]);
        self.body.lifetimes.markers.push(marker);
        Ok(Some(marker))
    }

    /// A `size` of zero stands for all that `pointer` points to.
    fn covered_bytes(&self, pointer: Id, size: u32) -> u64 {
        match size {
            0 => self.types.pointee_of(pointer).map_or(u64::MAX, |ty| self.output.layout().size(ty)),
            bytes => bytes.into(),
        }
    }

    pub(super) fn settle_lifetimes(&self) {
        let Lifetimes { markers, are_incomplete: true } = &self.body.lifetimes else { return };
        markers
            .iter()
            .filter_map(|marker| marker.as_instruction())
            .for_each(|marker| self.output.erase(marker));
    }
}
