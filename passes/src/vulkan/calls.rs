//! Builds the calls of [`builtins::vulkan`].

use builtins::vulkan::Call;
use ir::{List, Type, Value};
use module::spirv::{BuiltIn, GlslStd450Op};

use crate::session::Session;

impl<'c> Session<'c> {
    /// Its operands are `numbers`, and then `values`.
    pub(super) fn vulkan(
        &self,
        call: Call,
        result: Type<'c>,
        numbers: &[u32],
        values: &[Value<'c>],
    ) -> Value<'c> {
        let operands: List<_> =
            numbers.iter().map(|&number| self.i32(number)).chain(values.iter().copied()).collect();
        let types: List<_> = operands.iter().map(|operand| operand.ty()).collect();
        *self.call(self.declare(call.symbol(), result.function(&types, false)), &operands)
    }

    /// An instruction whose result has the type of its first operand.
    pub(super) fn glsl(&self, instruction: GlslStd450Op, operands: &[Value<'c>]) -> Value<'c> {
        self.vulkan(Call::Glsl, operands[0].ty(), &[instruction as u32], operands)
    }

    pub(super) fn input(&self, built_in: BuiltIn, lane: u32) -> Value<'c> {
        self.vulkan(Call::Input, self.int(32), &[built_in as u32, lane], &[])
    }

    /// The number of work-items in the group.
    pub(super) fn group_items(&self) -> Value<'c> {
        let [x, y, z] = [0, 1, 2].map(|lane| self.input(BuiltIn::WorkgroupSize, lane));
        self.mul(self.mul(x, y), z)
    }

    /// Applies `each` to the lanes of `operands` in turn, and joins the results as a `ty`.
    pub(super) fn by_lanes(
        &self,
        ty: Type<'c>,
        operands: &[Value<'c>],
        mut each: impl FnMut(&[Value<'c>]) -> Value<'c>,
    ) -> Value<'c> {
        let lanes: List<_> = operands.iter().map(|&operand| self.lanes(operand)).collect();
        let results =
            (0..ty.lanes() as usize).map(|at| each(&lanes.iter().map(|own| own[at]).collect::<List<_>>()));
        self.join_lanes(ty, &results.collect::<Vec<_>>())
    }
}
