//! Rewrites `enqueue_kernel` and the queries that take a block.
//!
//! ```text
//! __enqueue_kernel_basic(%queue, %flags, %range, addrspacecast (@kernel), %block)
//! →
//! __spirv_EnqueueKernel(%queue, %flags, %range, 0, null, null, @kernel, %block, size, alignment)
//! ```
//!
//! The instructions name the kernel itself, so this runs before `function_pointers` would take its address.

use builtins::opencl::enqueue::BlockFunction;
use builtins::space::GENERIC;
use ir::{Instruction, Opcode, Value, ValueKind};
use module::spirv::Op;
use module::{Diagnostic, Error};

use crate::analysis::call_graph::ordered_calls_of;
use crate::pass::{Body, Pass, Phase};
use crate::session::{Session, place_of};
use crate::support::addresses::base_of;

pub(crate) const PASS: Pass = Pass {
    rewrites: "`enqueue_kernel` and the queries that take a block, to `__spirv_` calls",
    has_work: Some(|session, _| {
        session.module.functions().into_iter().any(|own| own.is_used() && block_function(own).is_some())
    }),
    ..Pass::new("spirv-blocks", Phase::FrontEnds, Body::Module(run))
};

/// Each becomes a parameter of the block's kernel.
const MAX_LOCAL_SIZES: u64 = crate::MAX_PARAMETERS as u64;

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let mut faults = Vec::new();
    for declaration in session.module.functions() {
        let Some(function) = block_function(declaration) else { continue };
        for call in ordered_calls_of(session.module, declaration) {
            session.position_before(call);
            match rewrite(session, function, call) {
                Some(result) => session.replace(call, result),
                None => faults.push(
                    Diagnostic::unsupported(
                        "the block or the number of local sizes is not known at compile time",
                    )
                    .with_help("pass a block literal, or a variable that is initialized with one")
                    .at(place_of(call)),
                ),
            }
        }
    }
    Error::from_all(faults)
}

fn rewrite<'c>(session: &Session<'c>, function: BlockFunction, call: Instruction<'c>) -> Option<Value<'c>> {
    let arguments = call.arguments();
    let (op, operands) = match function {
        BlockFunction::Query(op) => {
            let (range, &[kernel, literal]) = arguments.split_last_chunk()?;
            (op, [range, &block(session, kernel, literal)?].concat())
        }
        BlockFunction::Enqueue { has_events, has_local_sizes } => {
            let (launch, rest) = arguments.split_at_checked(3)?;
            let no_events = [
                session.i32(0),
                session.context.pointer(GENERIC).zero(),
                session.context.pointer(GENERIC).zero(),
            ];
            let (events, rest) = if has_events { rest.split_at_checked(3)? } else { (&no_events[..], rest) };
            let mut operands = [launch, events, &block(session, *rest.first()?, *rest.get(1)?)?].concat();
            if has_local_sizes {
                let (count, sizes, size) = (
                    rest.get(2)?.as_uint().filter(|&count| count <= MAX_LOCAL_SIZES)?,
                    *rest.get(3)?,
                    session.layout.size_type(),
                );
                operands
                    .extend((0..count).map(|index| session.gep(size, sizes, &[session.size(index)], true)));
            }
            (Op::EnqueueKernel, operands)
        }
    };
    Some(session.spirv(op, call.ty(), &operands))
}

/// The kernel, its block literal, and the literal's size and alignment.
fn block<'c>(session: &Session<'c>, kernel: Value<'c>, literal: Value<'c>) -> Option<[Value<'c>; 4]> {
    let home = base_of(literal);
    let (ty, alignment) = match home.as_instruction() {
        Some(alloca) if alloca.opcode() == Opcode::Alloca => {
            (alloca.allocated_type(), Some(alloca.alignment()))
        }
        _ => home
            .as_global()
            .filter(|global| global.kind() == ValueKind::Variable)
            .map(|global| (global.value_type(), global.alignment()))?,
    };
    let (size, alignment) =
        (session.layout.size(ty) as u32, alignment.unwrap_or(session.layout.alignment(ty)));
    Some([base_of(kernel).as_function()?.value(), literal, session.i32(size), session.i32(alignment)])
}

fn block_function(function: ir::Function<'_>) -> Option<BlockFunction> {
    function.is_declaration().then(|| BlockFunction::named(&function.name()))?
}
