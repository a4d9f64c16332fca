//! Functions, their variables, calls and control flow.

use super::{Checked, Typed, Values, broken, ensure, images};
use crate::spirv::{Op, StorageClass};
use crate::table::{Kind, RESULT};
use crate::{Id, Instruction};

/// The function that the walk is in.
#[derive(Default)]
pub(super) struct Body {
    result_type: Id,
    /// Where the current block starts.
    pub(super) block_offset: usize,
    is_in_block: bool,
}

/// The result type and the parameter types of the function `id`.
pub(super) fn signature<'m>(values: &Values<'m>, id: Id) -> Checked<(Id, &'m [Id])> {
    let function = values.module.definition(id).filter(|function| function.opcode() == Op::Function);
    let ty = function.and_then(|function| values.module.definition(*function.operands.get(1)?));
    match ty.filter(|ty| ty.opcode() == Op::TypeFunction).map(|ty| ty.operands) {
        Some([result, parameters @ ..]) => Ok((*result, parameters)),
        _ => Err(broken(format_args!("%{id} is no function"))),
    }
}

impl Body {
    #[inline]
    pub(super) fn instruction(&mut self, instruction: Instruction<'_>, typed: Typed<'_, '_>) -> Checked {
        let (values, module, result) = (typed.values, typed.values.module, typed.ty(RESULT));
        let are_labels = |ids: &[Id]| {
            let is_label = |&id: &Id| module.definition(id).is_some_and(|label| label.opcode() == Op::Label);
            ensure(ids.iter().all(is_label), "it must name blocks")
        };
        let Some(op) = typed.op else {
            // OpAbortKHR.
            self.is_in_block = false;
            return Ok(());
        };
        if matches!(
            op,
            Op::Branch | Op::BranchConditional | Op::Switch | Op::Return | Op::ReturnValue | Op::Unreachable
        ) {
            ensure(std::mem::take(&mut self.is_in_block), "it stands outside a block")?;
        }
        match (op, typed.operands) {
            (Op::Function, _) => {
                self.result_type = instruction.result_type;
                let (returned, wanted) = signature(values, instruction.result)?;
                let given = module.instructions_from(instruction.end());
                let given = given.take_while(|next| next.opcode() == Op::FunctionParameter);
                let agrees = given.map(|parameter| parameter.result_type).eq(wanted.iter().copied());
                ensure(agrees && returned == self.result_type, "the function differs from its type")
            }
            (Op::Label | Op::FunctionEnd, _) => {
                self.block_offset = instruction.offset;
                ensure(
                    !std::mem::replace(&mut self.is_in_block, op == Op::Label),
                    "the block before it has no end",
                )
            }
            (Op::FunctionCall, [callee, arguments @ ..]) => {
                let (returned, wanted) = signature(values, *callee)?;
                let has_shape = returned == instruction.result_type && wanted.len() == arguments.len();
                ensure(has_shape, "the call differs from its callee's type")?;
                for (&argument, &wanted) in arguments.iter().zip(wanted) {
                    let given = &values.type_of(argument)?.shape;
                    if given.kind == Kind::SampledImage {
                        images::use_of_sampled_image(values, self.block_offset, typed.row, argument)?;
                    }
                    ensure(given.identity == wanted, "an argument differs from its parameter's type")?;
                }
                Ok(())
            }
            (Op::Variable | Op::UntypedVariableKHR, [storage, rest @ ..]) => {
                let storage = StorageClass::from_u32(*storage);
                ensure(storage == result.storage, "the storage class differs from its type's")?;
                let is_placed = self.is_in_block == (storage == Some(StorageClass::Function));
                ensure(
                    is_placed && storage != Some(StorageClass::Generic),
                    "it cannot have this storage class here",
                )?;
                let (held, initializer) = match op {
                    Op::Variable => (result.pointee.map(|held| held.identity), rest.first()),
                    _ => (rest.first().copied(), rest.get(1)),
                };
                let Some(&initializer) = initializer else { return Ok(()) };
                ensure(
                    Some(values.type_of(initializer)?.shape.identity) == held,
                    "the initializer has another type",
                )
            }
            // Its values may be defined later.
            (Op::Phi, pairs) => pairs.chunks(2).try_for_each(|pair| {
                let agrees = module
                    .definition(pair[0])
                    .is_some_and(|value| value.result_type == instruction.result_type);
                ensure(agrees && pair.len() == 2, "each value must have the result's type")
                    .and(are_labels(&pair[1..]))
            }),
            (Op::Branch, target) => are_labels(target),
            (Op::BranchConditional, &[_, yes, no, ..]) | (Op::LoopMerge, &[yes, no, ..]) => {
                are_labels(&[yes, no])
            }
            (Op::Switch, [_, default, cases @ ..]) => {
                let words = typed.ty(1).shape.bits.div_ceil(32) as usize;
                are_labels(&[*default])?;
                cases.chunks(words + 1).try_for_each(|case| are_labels(case.get(words..).unwrap_or(&[0])))
            }
            (Op::Return, _) => ensure(
                values.declared(self.result_type)?.shape.kind == Kind::Void,
                "the function must return a value",
            ),
            (Op::ReturnValue, _) => {
                ensure(typed.ty(1).shape.identity == self.result_type, "the function returns another type")
            }
            _ => Ok(()),
        }
    }
}
