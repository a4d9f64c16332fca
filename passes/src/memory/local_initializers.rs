//! Initializes local memory by code, since OpenCL drivers ignore the initializer of a local variable.
//!
//! ```text
//! @tile = addrspace(3) global [64 x i32] zeroinitializer  →  @tile = addrspace(3) global [64 x i32] undef
//! ```
//!
//! Each kernel that may reach the variable starts with a loop in which its work-items share out the stores,
//! and a barrier.

use builtins::space::LOCAL;
use builtins::variables::Variable;
use ir::{Function, Global, Instruction, IntPredicate, Value, ValueKind};
use module::Error;
use module::spirv::{BuiltIn, MemorySemantics, Op, Scope};
use rustc_hash::FxHashSet;

use crate::analysis::call_graph::functions_reaching;
use crate::analysis::call_graph::is_address_taken;
use crate::analysis::call_graph::is_entry_point;
use crate::analysis::dependencies::mentioned_by;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Session, instruction_users};
use crate::support::addresses::alignment_at;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Initializers of local memory, to stores and a barrier",
    triggers: &[Trigger::Variable(|_, variable| applies(variable))],
    ..Pass::new("spirv-local-initializers", Phase::Memory, Body::Module(run))
};

fn applies(variable: Global<'_>) -> bool {
    variable.ty().space() == LOCAL
        && variable.initializer().is_some_and(|value| value.kind() != ValueKind::Undefined)
}

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let variables = session.module.variables();
    if !variables.iter().copied().any(applies) {
        return Ok(());
    }
    let in_initializers: FxHashSet<_> = variables.iter().copied().flat_map(mentioned_by).collect();
    for variable in variables.into_iter().filter(|&variable| applies(variable)) {
        let ty = variable.value_type();
        let alignment = variable.alignment().unwrap_or(session.layout.alignment(ty));
        let pattern = variable.initializer().filter(|value| !value.is_zero()).map(|value| {
            let pattern = session.constant_variable(&format!("{}.initial", variable.name()), value);
            pattern.set_alignment(alignment);
            *pattern
        });
        variable.set_initializer(ty.undef());
        variable.set_read_only(false);
        let mut reaching = functions_reaching(session.module, &instruction_users(*variable));
        // Any kernel may come by an address that is kept in memory.
        if in_initializers.contains(&variable)
            || reaching.iter().any(|&function| is_address_taken(session.analyses, function))
        {
            reaching = session.module.functions();
        }
        for kernel in reaching.into_iter().filter(|&function| is_entry_point(function)) {
            initialize(session, kernel, variable, alignment, pattern);
        }
    }
    Ok(())
}

fn initialize<'c>(
    session: &Session<'c>,
    kernel: Function<'c>,
    variable: Global<'c>,
    alignment: u32,
    pattern: Option<Value<'c>>,
) {
    let before = session.position_after_variables(kernel);
    let read = |built_in, dimension| {
        session.read_variable(
            Variable::of(built_in).expect("a work-item variable"),
            Some(session.i32(dimension)),
        )
    };
    let (mut first, mut stride) = (session.size(0), session.size(1));
    for dimension in 0..3 {
        first = session.add(first, session.mul(read(BuiltIn::LocalInvocationId, dimension), stride));
        stride = session.mul(stride, read(BuiltIn::WorkgroupSize, dimension));
    }
    let bytes = session.layout.size(variable.value_type());
    let word_bytes = alignment_at(alignment.min(4), bytes);
    let (word, count) = (session.int(8 * word_bytes), session.size(bytes / u64::from(word_bytes)));
    let store_share = |before| {
        session.repeat_while(before, [first], |[index]| {
            let value = pattern.map_or(word.zero(), |pattern| {
                *session.load(word, session.gep(word, pattern, &[index], true), word_bytes)
            });
            session.store(value, session.gep(word, *variable, &[index], true), word_bytes);
            let next = session.add(index, stride);
            ([next], session.icmp(IntPredicate::Ult, next, count))
        });
        None
    };
    session.choose(before, session.icmp(IntPredicate::Ult, first, count), store_share, |_| None);
    let (scope, semantics) = (
        session.i32(Scope::Workgroup as u32),
        MemorySemantics::SEQUENTIALLY_CONSISTENT | MemorySemantics::WORKGROUP_MEMORY,
    );
    session.spirv(Op::ControlBarrier, session.context.void(), &[scope, scope, session.i32(semantics.bits())]);
}
