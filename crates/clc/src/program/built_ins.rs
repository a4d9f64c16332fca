//! Built-in variables. OpenCL C has functions instead, so each becomes a private variable that a call fills.

use builtins::variables::{PREFIX, Shape, Variable as BuiltIn};
use module::spirv::{self, Op, StorageClass};
use module::{Diagnostic, Id, Instruction};
use rustc_hash::FxHashSet;

use super::{Home, Program};
use crate::Result;
use crate::instructions::{declarations, operation};
use crate::types::{Num, Ty};

impl Program<'_> {
    /// Moves the built-ins into the kernels if a function's own copy might be read after its return.
    pub(super) fn place_built_ins(&mut self) {
        let is_input_pointer = |ty: &Instruction<'_>| {
            matches!(ty.op(), Some(Op::TypePointer | Op::TypeUntypedPointerKHR))
                && ty.operands[0] == StorageClass::Input as u32
        };
        let inputs: FxHashSet<Id> =
            declarations(self.module).filter(is_input_pointer).map(|ty| ty.result).collect();
        if !inputs.is_empty() && self.can_outlive_a_call(&inputs) {
            let built_ins = self.variables.values_mut().filter(|variable| variable.built_in.is_some());
            built_ins.for_each(|variable| variable.home = Home::Kernel);
        }
    }

    /// Whether a function can hand its caller a pointer that has one of the types `pointers`.
    fn can_outlive_a_call(&self, pointers: &FxHashSet<Id>) -> bool {
        // The types that hold such a pointer, or lead to one.
        let mut carriers = pointers.clone();
        for ty in declarations(self.module) {
            match (ty.op(), ty.operands) {
                (Some(Op::TypeFunction), [result, parameters @ ..]) => {
                    let is_way_out = |ty| carriers.contains(ty) && !pointers.contains(ty);
                    if carriers.contains(result) || parameters.iter().any(is_way_out) {
                        return true;
                    }
                }
                (Some(Op::TypeStruct | Op::TypeArray), parts) | (Some(Op::TypePointer), [_, parts @ ..])
                    if parts.iter().any(|part| carriers.contains(part)) =>
                {
                    carriers.insert(ty.result);
                }
                _ => {}
            }
        }
        let is_carrier = |id| self.module.definition(id).is_some_and(|id| carriers.contains(&id.result_type));
        // No type shows where an address goes once it is an integer, or lies in untyped memory.
        self.module.instructions().any(|instruction| {
            let instruction = operation(instruction).unwrap_or(instruction);
            match (instruction.op(), instruction.operands) {
                (Some(Op::Store), &[target, value, ..]) => is_carrier(value) && !is_carrier(target),
                (Some(Op::ConvertPtrToU | Op::Bitcast), &[value]) => {
                    is_carrier(value) && !is_carrier(instruction.result)
                }
                _ => false,
            }
        })
    }

    /// The value that a function or kernel gives its copy of a built-in.
    pub fn built_in_value(&self, built_in: &BuiltIn, ty: Ty) -> Result<String> {
        let mut function = built_in.opencl;
        let mut call = format!("{function}()");
        match spirv::BuiltIn::from_u32(built_in.number) {
            // Work-groups are uniform in 1.2.
            Some(spirv::BuiltIn::EnqueuedWorkgroupSize) if self.dialect.choose_legacy() => {
                function = "get_local_size"
            }
            Some(spirv::BuiltIn::GlobalLinearId) => {
                call = linear_id("(get_global_id(#) - get_global_offset(#))", "get_global_size")
            }
            Some(spirv::BuiltIn::LocalInvocationIndex) => {
                call = linear_id("get_local_id(#)", "get_local_size")
            }
            _ if function.contains("sub_group") => self.dialect.need_sub_groups()?,
            _ => {}
        }
        self.check_built_in_type(built_in, ty)?;
        let dimensions = || (0..3).map(|dimension| format!("{function}({dimension})"));
        Ok(match (built_in.shape, ty) {
            (Shape::PerDimension { .. }, Ty::Number(vector)) => vector.gather(dimensions()),
            (Shape::PerDimension { .. }, _) => format!("{{{}}}", dimensions().collect::<Vec<_>>().join(", ")),
            (Shape::Mask, Ty::Number(vector)) => {
                self.dialect.need_extension("cl_khr_subgroup_ballot");
                Num::UINT.with_lanes(4).convert(&call, vector)
            }
            _ => call,
        })
    }

    fn check_built_in_type(&self, built_in: &BuiltIn, ty: Ty) -> Result<()> {
        let wrong = || {
            let name = &built_in.friendly_name()[PREFIX.len()..];
            Err(Diagnostic::invalid(format!("the built-in {name} has the wrong type")))
        };
        let (lane, lanes) = match (ty, built_in.shape.lanes()) {
            (Ty::Number(number), _) => (number.lane().into(), number.lanes.into()),
            (Ty::Aggregate(_), 3) => (self.types.part(ty, 0)?.ty, self.types.part_count(ty)?),
            _ => return wrong(),
        };
        let is_word = [Num::UINT.into(), Num::ULONG.into()].contains(&lane);
        if is_word && lanes == u64::from(built_in.shape.lanes()) { Ok(()) } else { wrong() }
    }
}

/// The position among all work-items, from `index` with `#` for the dimension.
fn linear_id(index: &str, size: &str) -> String {
    let [x, y, z] = ["0", "1", "2"].map(|dimension| index.replace('#', dimension));
    format!("({z} * {size}(1) + {y}) * {size}(0) + {x}")
}
