//! Turns annotations and cache controls into `!spirv.Decorations` on what they are about.
//!
//! ```text
//! llvm.var.annotation(%v, "{register:1}")     →  %v = alloca …, !spirv.Decorations !{!{i32 5825}}
//! %q = llvm.ptr.annotation(%p, "note")        →  %q = getelementptr i8, ptr %p, i32 0, !spirv.Decorations …
//! load %p, !spirv.DecorationCacheControlINTEL →  a load of such a %q
//! llvm.annotation(%x, "__builtin_intel_fpga_reg")  →  __spirv_FPGARegALTERA(%x)
//! ```
//!
//! What the target has no decoration for is dropped, and so are the strings. `llvm.global.annotations` is read when
//! `spirv-cleanup` removes it.

use builtins::hints::{DECORATIONS, Decorated, annotations};
use ir::{Function, Global, Instruction, Linkage, Metadata, Opcode, TypeKind, Value, ValueKind};
use module::Error;
use module::extension::ACCESS_ALIASING;
use module::requirements::Requirements;
use module::spirv::{Decoration, Op};
use rustc_hash::FxHashSet;

use crate::analysis::{Callee, Facts};
use crate::decorations;
use crate::pass::{Body, Pass, Phase};
use crate::session::Session;
use crate::support::addresses::uncast;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Annotations and `!spirv.DecorationCacheControlINTEL`, to `!spirv.Decorations`",
    has_work: Some(has_work),
    ..Pass::new("spirv-annotations", Phase::FrontEnds, Body::Module(run))
};

const ANNOTATIONS: [&str; 3] = ["var.annotation", "ptr.annotation", "annotation"];
const GLOBAL_LIST: &str = "llvm.global.annotations";
const CACHE_CONTROLS: &str = "spirv.DecorationCacheControlINTEL";
const SCOPE_DECLARATION: &str = "experimental.noalias.scope.decl";

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let functions = session.module.functions();
    let is_called = |wanted: &dyn Fn(&str) -> bool| {
        functions.iter().any(|function| function.intrinsic_name().is_some_and(wanted) && function.is_used())
    };
    if session.config.target.has(ACCESS_ALIASING) && is_called(&|name| name == SCOPE_DECLARATION) {
        functions.iter().for_each(|&function| forget_repeated_scopes(session, function));
    }
    let has_cache_controls = session.context.has_metadata_kind(CACHE_CONTROLS);
    let has_decorations = session.context.has_metadata_kind(DECORATIONS);
    if !has_cache_controls && !has_decorations && !is_called(&|name| name.ends_with("annotation")) {
        return Ok(());
    }
    let mut strings = Vec::new();
    for instruction in functions.iter().flat_map(|function| function.instructions()).collect::<Vec<_>>() {
        match session.analyses.callees.called_by(instruction) {
            Some(Callee::Intrinsic(name, _)) if ANNOTATIONS.contains(&name) => {
                strings.extend(instruction.arguments()[1..].iter().copied().filter_map(base_variable));
                annotate(session, instruction, name);
            }
            _ if has_cache_controls => control_caches(session, instruction),
            _ => {}
        }
    }
    take_alignments(session, &functions);
    remove_unused(session, strings);
    Ok(())
}

/// An Alignment on a variable becomes its own, which every pass knows about.
fn take_alignments<'c>(session: &Session<'c>, functions: &[Function<'c>]) {
    let stated = |variable: Value<'c>, own: u32| {
        let all = decorations::of(variable)
            .filter(|each| each.is(Decoration::Alignment) || each.is(Decoration::AlignmentId));
        all.filter_map(|each| each.number(0)).filter(|&bytes| bytes.is_power_of_two() && bytes > own).max()
    };
    for variable in session.module.variables().into_iter().filter(|variable| variable.value_type().is_sized())
    {
        let own = variable.alignment().unwrap_or_else(|| session.layout.alignment(variable.value_type()));
        stated(*variable, own).inspect(|&bytes| variable.set_alignment(bytes));
    }
    for alloca in functions
        .iter()
        .flat_map(|function| function.instructions())
        .filter(|each| each.opcode() == Opcode::Alloca)
    {
        stated(*alloca, alloca.alignment()).inspect(|&bytes| alloca.set_alignment(bytes));
    }
}

/// Moves each entry of `llvm.global.annotations` to its global, and erases the list.
pub(crate) fn take_global_list<'c>(session: &Session<'c>) {
    let Some(list) = session.module.variable_named(GLOBAL_LIST) else { return };
    let entries = list.initializer().filter(|entries| entries.kind() == ValueKind::Composite);
    let mut strings = Vec::new();
    for entry in
        entries.into_iter().flat_map(Value::operands).filter(|entry| entry.kind() == ValueKind::Composite)
    {
        let fields: Vec<_> = entry.operands().collect();
        strings.extend(fields.iter().skip(1).copied().filter_map(base_variable));
        let annotated = fields.first().and_then(|&field| uncast(field).as_global());
        if let Some(annotated) = annotated.filter(|annotated| annotated.kind() != ValueKind::Alias) {
            decorations::add(session.context, *annotated, &decorations(session, &fields));
        }
    }
    session.module.erase_global(list);
    remove_unused(session, strings);
}

fn annotate<'c>(session: &Session<'c>, call: Instruction<'c>, intrinsic: &str) {
    let (arguments, value) = (call.arguments(), call.operand(0));
    session.position_before(call);
    if intrinsic != "var.annotation" && text_at(arguments[1]).as_deref() == Some(annotations::FPGA_REGISTER) {
        return session.replace(call, registered(session, value));
    }
    let asked = decorations(session, &arguments);
    let replacement = match (intrinsic, uncast(value)) {
        _ if asked.is_empty() => value,
        ("ptr.annotation", _) => decorated_address(session, value, &asked),
        ("var.annotation", parameter) if parameter.kind() == ValueKind::Argument => {
            decorations::add_to_parameter(session.context, call.function(), parameter, &asked);
            value
        }
        ("var.annotation", variable)
            if matches!(variable.kind(), ValueKind::Instruction | ValueKind::Variable) =>
        {
            decorations::add(session.context, variable, &asked);
            value
        }
        _ => value,
    };
    session.replace(call, replacement);
}

/// The address `pointer` with `decorations`, for its one use that is about to be changed.
fn decorated_address<'c>(session: &Session<'c>, pointer: Value<'c>, decorations: &[Decorated]) -> Value<'c> {
    let own =
        pointer.as_instruction().filter(|own| own.opcode() == Opcode::GetElementPtr && own.has_one_use());
    let address = *own.unwrap_or_else(|| session.same_address(pointer));
    decorations::add(session.context, address, decorations);
    address
}

fn registered<'c>(session: &Session<'c>, value: Value<'c>) -> Value<'c> {
    let op = Op::FPGARegALTERA;
    let gate = module::Opcode::from(op).form().map(|form| &form.gate);
    let is_possible = gate.is_some_and(|gate| Requirements::check(gate, &session.config.target, "").is_ok())
        && !session.analyses.types.of(value.ty()).intersects(Facts::NO_VALUE);
    if is_possible { session.spirv(op, value.ty(), &[value]) } else { value }
}

/// Each entry is a decoration, and after its two operands the position of the pointer that it is about.
fn control_caches<'c>(session: &Session<'c>, access: Instruction<'c>) {
    let Some(list) = access.metadata(CACHE_CONTROLS).filter(|_| access.opcode() != Opcode::Phi) else {
        return;
    };
    for (position, pointer) in (0..).zip(access.operands().collect::<Vec<_>>()) {
        let is_here = |entry: &Metadata<'c>| entry.operand(3).and_then(Metadata::uint) == Some(position);
        let asked: Vec<_> = (list.operands().filter(is_here).filter_map(decorations::read_one))
            .filter(|control| control.is_allowed(&session.config.target))
            .collect();
        if !asked.is_empty() && pointer.ty().is_pointer() && pointer.as_function().is_none() {
            session.position_before(access);
            access.set_operand(position as u32, decorated_address(session, pointer, &asked));
        }
    }
}

/// `fields` are what is annotated, the text, a file, a line and perhaps a struct of arguments.
fn decorations<'c>(session: &Session<'c>, fields: &[Value<'c>]) -> Vec<Decorated> {
    let Some(mut text) = fields.get(1).copied().and_then(text_at) else { return Vec::new() };
    let arguments = fields.get(4).and_then(|&field| base_variable(field)?.initializer());
    if let Some(arguments) =
        arguments.filter(|all| all.ty().kind() == TypeKind::Struct && !text.starts_with('{'))
    {
        let members = (0..arguments.ty().length()).filter_map(|index| arguments.member(index));
        let words: Vec<_> = members.filter_map(argument_text).collect();
        if !words.is_empty() {
            text = format!("{text}: {}", words.join(", "));
        }
    }
    annotations::parse(&text, |decoration| decoration.is_allowed(&session.config.target))
}

fn argument_text(argument: Value<'_>) -> Option<String> {
    match argument.ty().kind() {
        TypeKind::Int if argument.ty().is_bool() => Some(argument.as_uint()?.to_string()),
        TypeKind::Int => Some(argument.as_int()?.to_string()),
        TypeKind::Float => Some(f32::from_bits(argument.words()?[0] as u32).to_string()),
        TypeKind::Double => Some(f64::from_bits(argument.words()?[0]).to_string()),
        _ => text_at(argument),
    }
}

fn base_variable(pointer: Value<'_>) -> Option<Global<'_>> {
    uncast(pointer).as_global().filter(|global| global.kind() == ValueKind::Variable)
}

fn text_at(pointer: Value<'_>) -> Option<String> {
    let array = base_variable(pointer)?.initializer().filter(|array| array.ty().kind() == TypeKind::Array)?;
    let bytes = (0..array.ty().length()).map_while(|index| array.member(index)?.as_uint());
    let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).map(|byte| byte as u8).collect();
    Some(String::from_utf8_lossy(&bytes).into())
}

/// Removes the constants that only annotations used, and then those that only these used.
fn remove_unused<'c>(session: &Session<'c>, mut pending: Vec<Global<'c>>) {
    while let Some(variable) = pending.pop() {
        if !variable.is_erased() && variable.linkage() == Linkage::Internal && !variable.is_referenced() {
            pending.extend(
                variable.initializer().into_iter().flat_map(Value::operands).filter_map(base_variable),
            );
            session.module.erase_global(variable);
        }
    }
}

/// A scope that is declared inside a loop holds for one iteration, which SPIR-V cannot say. So no access may claim to
/// stay clear of it.
fn forget_repeated_scopes<'c>(session: &Session<'c>, function: Function<'c>) {
    let blocks = function.reverse_post_order();
    let (mut passed, mut heads) = (FxHashSet::default(), FxHashSet::default());
    for &block in &blocks {
        passed.insert(block);
        heads.extend(block.terminator().successors().filter(|next| passed.contains(next)));
    }
    // No block before the first loop's header is in a loop.
    let late =
        blocks.iter().skip_while(|block| !heads.contains(block)).flat_map(|block| block.instructions());
    let is_declaration =
        |call: &Instruction<'c>| call.callee().and_then(Function::intrinsic_name) == Some(SCOPE_DECLARATION);
    let repeated: FxHashSet<_> =
        late.filter(is_declaration).flat_map(|call| Metadata::of(call.operand(0)).operands()).collect();
    for access in function.instructions().filter(|_| !repeated.is_empty()) {
        if let Some(scopes) = access.metadata("noalias") {
            let kept: Vec<_> = scopes.operands().filter(|scope| !repeated.contains(scope)).collect();
            access.set_metadata("noalias", session.context.metadata_node(&kept));
        }
    }
}

fn has_work<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> bool {
    let is_annotated = |instruction: Instruction<'c>| {
        let intrinsic = instruction.callee().and_then(Function::intrinsic_name);
        intrinsic.is_some_and(|name| ANNOTATIONS.contains(&name))
    };
    session.module.variable_named(GLOBAL_LIST).is_some()
        || session.module.functions().into_iter().flat_map(Function::instructions).any(is_annotated)
}
