//! Reports everything that a kernel cannot express, all at once, before other passes meet it.
//!
//! It changes nothing. docs/reference/lowerings.md lists what is refused.

use ir::{Global, Instruction, Linkage, Module, Opcode, Type, TypeKind, Value, ValueKind};
use module::{Diagnostic, Error};

use crate::analysis::Lowering;
use crate::analysis::{Analyses, Callee, Facts};
use crate::builtin_calls::signatures;
use crate::pass::{Body, Pass, Phase, Site, Trigger};
use crate::session::{Session, place_of, place_of_global};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Nothing: reports all that a kernel cannot express",
    triggers: &[
        Trigger::Faults(module_faults),
        Trigger::Typed(&[], Facts::REFUSED, |_| true),
        Trigger::Opcode(REFUSED_OPCODES, |_| true),
        Trigger::Operand(is_refused_operand),
        Trigger::Intrinsic(|_, _, lowering| matches!(lowering, Lowering::Refused(_))),
        Trigger::Call(is_refused_call),
    ],
    splits_values: false,
    ..Pass::new("spirv-refuse", Phase::FrontEnds, Body::Module(run))
};

/// Those for which `opcode_fault` has an answer.
const REFUSED_OPCODES: &[Opcode] = {
    use Opcode::*;
    &[Invoke, Resume, LandingPad, CleanupRet, CatchRet, CatchPad, CleanupPad, CatchSwitch, CallBr, Unknown]
};

/// `constant_expressions` brings what is inside other constants to light.
fn is_refused_operand<'c>(site: &Site<'_, 'c>, operand: Value<'c>) -> bool {
    matches!(operand.kind(), ValueKind::Function | ValueKind::Other)
        && operand_fault(site.analyses, operand).is_some()
}

fn is_refused_call(site: &Site<'_, '_>, callee: Option<&Callee>) -> bool {
    let call = site.instruction;
    match callee {
        None => !site.analyses.callees.can_call_indirectly(call),
        Some(Callee::Ordinary) => call.called_type().is_variadic(),
        Some(&Callee::Friendly(meaning, _)) => signatures::fault(meaning, call).is_some(),
        Some(callee) => matches!(callee, Callee::UnknownFriendly(_) | Callee::UntypedHandles(_)),
    }
}

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    let mut faults = module_faults(session.module, session.analyses);
    for &instruction in work {
        if faults.len() >= crate::places::MOST_FAULTS {
            break;
        }
        faults.extend(
            instruction_fault(session.analyses, instruction).map(|fault| fault.at(place_of(instruction))),
        );
    }
    Error::from_all(faults)
}

fn cannot(what: &str, help: &str) -> Diagnostic {
    Diagnostic::unsupported(format!("a kernel cannot express {what}")).with_help(help)
}

fn function_pointers() -> Diagnostic {
    cannot(
        "function pointers that may lead outside the module",
        "link the modules in one compile, call directly, or pass --spirv-ext=+SPV_INTEL_function_pointers",
    )
    .allowed_by(module::extension::FUNCTION_POINTERS)
}

fn assembly() -> Diagnostic {
    cannot(
        "a host's inline assembly",
        "use a built-in function, or for the device's own assembly pass --spirv-ext=+SPV_INTEL_inline_assembly",
    ).allowed_by(module::extension::INLINE_ASSEMBLY)
}

/// What a kernel cannot express, and what to do about it.
fn opcode_fault(opcode: Opcode) -> Option<(&'static str, &'static str)> {
    use Opcode::*;
    match opcode {
        Invoke | Resume | LandingPad | CleanupRet | CatchRet | CatchPad | CleanupPad | CatchSwitch => {
            Some(("exceptions", "compile with -fno-exceptions"))
        }
        Unknown => Some(("an instruction that is newer than this compiler", "update spirvpasses")),
        CallBr => Some(("a host's inline assembly", "leave this code out of the device build")),
        _ => None,
    }
}

fn type_fault<'c>(analyses: &Analyses<'c>, mut ty: Type<'c>) -> Option<Diagnostic> {
    let facts = analyses.types.of(ty);
    if facts.contains(Facts::PAST_LIMIT) {
        return analyses.types.extent(ty).check().err();
    }
    if !facts.contains(Facts::FOREIGN) {
        return None;
    }
    while let Some(&part) = ty.parts().iter().find(|&&part| analyses.types.of(part).contains(Facts::FOREIGN))
    {
        ty = part;
    }
    Some(match ty.kind() {
        TypeKind::Pointer => cannot(
            &format!("address space {}", ty.space()),
            "use 0 (private), 1 (global), 2 (constant), 3 (local) or 4 (generic)",
        ),
        _ => cannot(
            &format!("the type {ty}"),
            "use half, bfloat, float, double, integers and vectors of a fixed length",
        ),
    })
}

fn operand_fault<'c>(analyses: &Analyses<'c>, operand: Value<'c>) -> Option<Diagnostic> {
    match operand.kind() {
        ValueKind::Function => operand
            .as_function()
            .filter(|&function| !analyses.callees.has_address(function))
            .map(|_| function_pointers()),
        ValueKind::Other => Some(cannot("a signed or resolved pointer", "use a direct call")),
        ValueKind::Expression | ValueKind::Composite => {
            operand.operands().find_map(|part| operand_fault(analyses, part))
        }
        _ => None,
    }
}

fn instruction_fault<'c>(analyses: &Analyses<'c>, instruction: Instruction<'c>) -> Option<Diagnostic> {
    if let Some((what, help)) = opcode_fault(instruction.opcode()) {
        return Some(cannot(what, help));
    }
    let mut operands: ir::List<_> = instruction.operands().collect();
    if instruction.opcode() == Opcode::Call {
        if let Some(fault) = call_fault(analyses, instruction) {
            return Some(fault);
        }
        operands = instruction.arguments();
        operands.retain(|operand| {
            operand.as_function().is_none() || !analyses.callees.names_functions(instruction)
        });
    }
    let mut types = operands.iter().map(|operand| operand.ty()).chain([instruction.ty()]);
    operands
        .iter()
        .find_map(|&operand| operand_fault(analyses, operand))
        .or_else(|| types.find_map(|ty| type_fault(analyses, ty)))
}

fn call_fault<'c>(analyses: &Analyses<'c>, call: Instruction<'c>) -> Option<Diagnostic> {
    let is_direct = call.callee().is_some_and(|function| function.signature() == call.called_type());
    if !is_direct && analyses.callees.can_call_indirectly(call) {
        return None;
    }
    let Some(function) = call.callee() else {
        return Some(if call.called_value().kind() == ValueKind::InlineAssembly {
            assembly()
        } else {
            function_pointers()
        });
    };
    let name = function.name();
    match analyses.callees.of(function) {
        Callee::Ordinary if function.signature().is_variadic() => Some(cannot(
            &format!("a call of the variadic import {name}"),
            "add the input that defines it, or give it a prototype",
        )),
        Callee::Intrinsic(_, Lowering::Refused(reason)) => Some(cannot(
            &format!("{name}: {reason}"),
            "leave this code out of the device build, or if the driver knows it, pass --spirv-allow-unknown-intrinsics",
        )),
        Callee::UntypedHandles(_) => Some(
            Diagnostic::unsupported(format!(
                "{name} takes an image, a sampler or an event as a plain pointer"
            ))
            .with_help("write them as target(\"spirv.Image\", …) types, as clang 17 and later do"),
        ),
        Callee::Friendly(meaning, signature) => signatures::fault(meaning, call).map(|rule| {
            Diagnostic::invalid(format!("{}: {rule}", signature.name))
                .with_help("make the declaration match the instruction")
        }),
        Callee::UnknownFriendly(signature) => Some(
            Diagnostic::unsupported(format!("{} names no SPIR-V instruction that is known", signature.name))
                .with_help("check the name against the specification, or define the function"),
        ),
        _ => None,
    }
}

/// The faults outside function bodies.
fn module_faults<'c>(module: Module<'c>, analyses: &Analyses<'c>) -> Vec<Diagnostic> {
    let mut faults = Vec::from_iter(module.has_inline_assembly().then(assembly));
    faults.extend(
        module.indirect_functions().into_iter().filter_map(|resolved| operand_fault(analyses, resolved)),
    );
    for variable in module.variables() {
        faults.extend(variable_fault(analyses, variable).map(|fault| fault.at(place_of_global(variable))));
    }
    for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
        let fault = type_fault(analyses, function.signature());
        faults.extend(fault.map(|fault| fault.at(place_of_global(*function))));
    }
    faults
}

fn variable_fault<'c>(analyses: &Analyses<'c>, variable: Global<'c>) -> Option<Diagnostic> {
    if variable.linkage() == Linkage::Appending && variable.name().starts_with("llvm.") {
        return Some(cannot("a list for a host's linker or loader", "leave it out of the device build"));
    }
    let contents = variable.initializer().and_then(|_| type_fault(analyses, variable.value_type()));
    contents
        .or_else(|| type_fault(analyses, variable.ty()))
        .or_else(|| variable.initializer().and_then(|value| operand_fault(analyses, value)))
}
