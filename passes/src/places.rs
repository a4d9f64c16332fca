//! Where in the IR a diagnostic points.

use std::collections::VecDeque;

use ir::{Function, Global, Instruction, Module, Value};
use module::Place;
use rustc_hash::FxHashMap;

/// Quoting an instruction numbers all values of its function, so a pass stops after this many faults.
pub const MOST_FAULTS: usize = 50;
const LONGEST_QUOTE: usize = 300;

/// The function, text and source line of an instruction.
pub fn place_of(instruction: Instruction<'_>) -> Place {
    if instruction.is_erased() {
        return Place::default();
    }
    let mut place = unquoted_place(*instruction);
    place.instruction = Some(quote(*instruction));
    place
}

pub fn place_of_global(global: Global<'_>) -> Place {
    let mut place = unquoted_place(*global);
    place.instruction = global.as_function().is_none().then(|| quote(*global));
    place
}

/// For an instruction or a global that may be too deep or too large for LLVM to print.
pub(crate) fn unquoted_place(value: Value<'_>) -> Place {
    let mut place = Place::default();
    let function = value.as_instruction().map(Instruction::function).or(value.as_function());
    place.function = function.map(|function| function.name());
    if let Some(source) = value.source() {
        place.source = Some(format!("{}:{}:{}", source.file, source.line, source.column));
        place.source_directory = Some(source.directory).filter(|directory| !directory.is_empty());
        place.source_text = value.embedded_source_line();
    }
    place
}

fn quote(value: Value<'_>) -> String {
    let text = value.to_string();
    format!("{:.LONGEST_QUOTE$}", text.split(", !dbg !").next().unwrap_or_default())
}

/// The name of the function that takes a kernel's code, when the kernel becomes a wrapper around it.
pub(crate) fn body_name(kernel: &str) -> String {
    format!("{kernel}.body")
}

/// Gives each place in a function the kernel that reaches it: the nearest, and the first of those.
pub fn name_kernels<'a>(module: Module<'_>, places: impl IntoIterator<Item = &'a mut Place>) {
    let mut kernels = None;
    for place in places {
        let Some(function) = place.function.as_ref().and_then(|name| module.function(name)) else { continue };
        let kernel = kernels.get_or_insert_with(|| reaching_kernels(module)).get(&function);
        place.kernel = kernel.filter(|&&kernel| kernel != function).map(|kernel| kernel.name());
        // The user wrote that code in the kernel itself.
        if place.kernel.as_deref().is_some_and(|kernel| function.name() == body_name(kernel)) {
            place.function = place.kernel.take();
        }
    }
}

fn reaching_kernels(module: Module<'_>) -> FxHashMap<Function<'_>, Function<'_>> {
    let mut pending: VecDeque<_> =
        module.functions().into_iter().filter(|function| function.is_kernel()).collect();
    let mut kernels: FxHashMap<_, _> = pending.iter().map(|&kernel| (kernel, kernel)).collect();
    while let Some(caller) = pending.pop_front() {
        let (kernel, operands) = (kernels[&caller], caller.instructions().flat_map(|call| call.operands()));
        for callee in operands.filter_map(Value::as_function) {
            kernels.entry(callee).or_insert_with(|| {
                pending.push_back(callee);
                kernel
            });
        }
    }
    kernels
}
