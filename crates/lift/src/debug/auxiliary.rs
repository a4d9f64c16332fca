//! NonSemantic.AuxData: restores the attributes and metadata of functions and variables. What is there stays.

use ir::{Context, Global, Linkage, Metadata};
use module::debug::auxiliary::*;
use module::spirv::Op;
use module::{Id, Instruction};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::functions::Functions;
use crate::survey::Survey;
use crate::values::Values;
use crate::words::text;

pub(crate) fn restore_auxiliary_data<'a>(
    survey: &Survey<'a>,
    context: &'a Context,
    functions: &Functions<'a>,
    values: &Values<'a>,
) -> Result<()> {
    let mut counts = FxHashMap::<Id, u64>::default();
    let is_auxiliary = |instruction: &&Instruction<'_>| {
        matches!(instruction.op(), Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR))
            && survey.input.extended_set(instruction.operands[0]) == Some(SET)
    };
    for &instruction in survey.declarations.iter().filter(is_auxiliary) {
        let &[_, number, target, first, ref rest @ ..] = instruction.operands else { continue };
        let function = functions.get(target).filter(|function| function.intrinsic_name().is_none());
        let variable =
            || values.anywhere(target)?.as_global().filter(|global| global.as_function().is_none());
        let Some(global) = function.map(|function| *function).or_else(variable) else { continue };
        // Each addition copies the attributes so far, and one long string may be named often.
        let count = counts.entry(target).or_default();
        *count += 1;
        let words: usize =
            instruction.operands[3..].iter().map(|&id| survey.definition(id).operands.len()).sum();
        survey.at(instruction, survey.budget.spend(*count + words as u64))?;
        _ = restore(survey, context, values, global, (number, first, rest));
    }
    Ok(())
}

fn restore<'a>(
    survey: &Survey<'a>,
    context: &'a Context,
    values: &Values<'a>,
    global: Global<'a>,
    (number, first, rest): (u32, Id, &[Id]),
) -> Option<()> {
    let string =
        |id| Some(survey.definition(id)).filter(|it| it.opcode() == Op::String).map(|it| text(it.operands));
    let name = string(first).filter(|name| !name.is_empty());
    match number {
        FUNCTION_ATTRIBUTE | VARIABLE_ATTRIBUTE => global
            .restore_attribute(&name?, &rest.first().map_or(Some(String::new()), |&value| string(value))?),
        FUNCTION_METADATA | VARIABLE_METADATA => {
            let kind = name
                .filter(|kind| !EXCLUDED_KINDS.contains(&kind.as_str()) && global.metadata(kind).is_none())?;
            let item = |&id: &Id| match string(id) {
                Some(text) => Some(context.metadata_string(&text)),
                None => values.get(id).filter(|value| value.is_constant()).map(Metadata::of),
            };
            let items: Vec<_> = rest.iter().map(item).collect::<Option<_>>()?;
            global.set_metadata(&kind, context.metadata_node(&items));
        }
        FUNCTION_LINKAGE | VARIABLE_LINKAGE => {
            let is_kernel = global.as_function().is_some_and(ir::Function::is_kernel);
            if values.literal(first).ok()? == AVAILABLE_EXTERNALLY && !global.is_declaration() && !is_kernel {
                global.set_linkage(Linkage::AvailableExternally);
            }
        }
        _ => {}
    }
    Some(())
}
