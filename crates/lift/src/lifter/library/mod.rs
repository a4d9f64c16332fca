//! Instructions that become calls: of OpenCL C's built-in functions where the target has them and one fits,
//! and otherwise of the instruction's `__spirv_` function.

mod arguments;
mod atomics;
mod barriers;
mod enqueue;
mod extended;
mod friendly;
mod groups;
mod images;
mod intel;
mod numbers;
mod pipes;
mod small_floats;
mod transfers;

use builtins::{Number, Signature};
use ir::{Attribute, Function, List, Slot, Type, Value};
use module::Instruction;
use module::spirv::Op;

pub(super) use images::SampledImages;

use crate::Result;
use crate::lifter::Lifter;
use arguments::Argument;

/// What a callee does besides giving its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    None,
    Memory,
    /// It meets other work-items, so control flow around it must stay as it is.
    Convergent,
}

impl<'a> Lifter<'a> {
    /// `None` if the call is postponed.
    pub(crate) fn library_call(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        match op {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                return self.extended_instruction(instruction).map(Some);
            }
            Op::UntypedPrefetchKHR => return self.untyped_prefetch(instruction).map(Some),
            Op::CooperativeMatrixMulAddKHR if self.has_small_float(instruction)? => {
                return Err(module::Diagnostic::unsupported(
                    "LLVM IR cannot tell a matrix of small floats from one of integers",
                ));
            }
            Op::SampledImage => return self.note_sampled_image(instruction, instruction),
            _ => {}
        }
        let for_any_target =
            [Self::image_of_pair, Self::kernel_query, Self::vendor_conversion, Self::arbitrary_precision];
        let for_opencl = [
            Self::number_function,
            Self::image_function,
            Self::atomic,
            Self::barrier,
            Self::group_function,
            Self::transfer,
            Self::pipe_function,
            Self::enqueue_function,
            Self::intel_function,
        ];
        let for_opencl = if self.settings.targets_opencl() { &for_opencl[..] } else { &[] };
        for family in for_any_target.iter().chain(for_opencl) {
            if let Some(value) = family(self, instruction, op)? {
                return Ok(Some(value));
            }
        }
        self.friendly_call(instruction).map(Some)
    }

    pub(crate) fn call_mangled(
        &mut self,
        name: &str,
        result: Type<'a>,
        arguments: Vec<Argument<'a>>,
        effect: Effect,
    ) -> Result<Value<'a>> {
        let (values, parameters): (List<_>, Vec<_>) =
            arguments.into_iter().map(|argument| (argument.value, argument.spelling)).unzip();
        let signature = Signature { name: name.into(), parameters };
        let callee = self.library_function(
            signature.mangle(),
            signature_of(result, &values, false),
            effect,
            &signature.parameters,
        );
        Ok(self.call_library(callee, &values))
    }

    /// Calls one of the functions that clang leaves unmangled.
    pub(crate) fn call_unmangled(
        &mut self,
        name: &str,
        result: Type<'a>,
        values: &[Value<'a>],
        effect: Effect,
    ) -> Result<Value<'a>> {
        let callee = self.library_function(name.into(), signature_of(result, values, false), effect, &[]);
        Ok(self.call_library(callee, values))
    }

    fn library_function(
        &mut self,
        name: String,
        signature: Type<'a>,
        effect: Effect,
        spellings: &[builtins::Type],
    ) -> Function<'a> {
        self.functions.of_library(name, signature, |function| describe(function, effect, spellings))
    }

    fn call_library(&self, callee: Function<'a>, values: &[Value<'a>]) -> Value<'a> {
        let call = self.build.llvm().call(callee, values);
        call.repeat_callee_attributes();
        *call
    }
}

fn signature_of<'a>(result: Type<'a>, values: &[Value<'a>], is_variadic: bool) -> Type<'a> {
    result.function(&values.iter().map(|value| value.ty()).collect::<List<_>>(), is_variadic)
}

fn describe(function: Function<'_>, effect: Effect, spellings: &[builtins::Type]) {
    let attributes: &[&str] = match effect {
        // Zero stands for `memory(none)`.
        Effect::None => &["nounwind", "willreturn", "memory"],
        Effect::Memory => &["nounwind"],
        Effect::Convergent => &["nounwind", "convergent"],
    };
    attributes.iter().for_each(|name| function.set_attribute(Slot::Function, name, Attribute::FLAG));
    // A library that clang compiled counts on its callers to extend narrow integers.
    for (position, spelling) in (0..).zip(spellings) {
        let extension = match spelling {
            builtins::Type::Scalar(Number::Signed(8 | 16)) => "signext",
            builtins::Type::Scalar(Number::Unsigned(8 | 16) | Number::Bool) => "zeroext",
            _ => continue,
        };
        function.set_attribute(Slot::Parameter(position), extension, Attribute::FLAG);
    }
}

/// The name that a table of the `builtins` crate has for what `is_wanted` accepts.
fn name_in<T: Copy>(table: &[(&'static str, T)], is_wanted: impl Fn(T) -> bool) -> Option<&'static str> {
    table.iter().find(|row| is_wanted(row.1)).map(|row| row.0)
}
