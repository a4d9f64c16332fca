//! Gives images, samplers, events and pipes their own types, where they come as pointers or integers.
//!
//! ```text
//! define spir_kernel void @k(ptr addrspace(1) %image) {
//!   read_imagef(ptr addrspace(1) %image, i32 20, …)
//! →
//! define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) {
//!   read_imagef(target("spirv.Image", …) %image, __translate_sampler_initializer(i32 20), …)
//! ```
//!
//! LLVM 16 and older wrote them so. `stated` reads the types from mangled names and kernels' metadata, `solve`
//! follows them through calls, phis and memory, and this file rebuilds what they reach.

mod solve;
pub(crate) mod stated;

use builtins::friendly::SAMPLER_INITIALIZER;
use ir::{Function, Instruction, Opcode, Type, Value};
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use self::solve::{Holder, Solution};
use crate::analysis::Callee;
use crate::pass::{Body, Pass, Phase};
use crate::session::{Session, place_of};
use crate::support::addresses::base_of;

pub(crate) const PASS: Pass = Pass {
    rewrites: "Images, samplers, events and pipes that come as pointers or integers, as in LLVM 16 and \
        older",
    has_work: Some(|session, _| has_untyped_handles(session)),
    ..Pass::new("spirv-handles", Phase::FrontEnds, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, _: &[Instruction<'c>]) -> Result<(), Error> {
    let functions = session.module.functions();
    let is_builtin = |function| matches!(session.analyses.callees.of(function), Callee::UntypedHandles(_));
    if !has_untyped_handles(session) {
        return Ok(());
    }
    let solution = Solution::of(session, &functions);
    let mut rebuilder =
        Rebuilder { session, solution, names: FxHashMap::default(), values: FxHashMap::default() };
    let mut bodies = Vec::new();
    for old in functions {
        if is_builtin(old) {
            rebuilder.names.insert(old, old.name());
            old.set_name("");
        } else if matches!(session.analyses.callees.of(old), Callee::Ordinary) {
            bodies.push((old, rebuilder.with_new_signature(old)));
        }
    }
    for &(old, new) in bodies.iter().filter(|body| !body.1.is_declaration()) {
        rebuilder.body(old, new)?;
    }
    let superseded = bodies.into_iter().filter(|body| body.0 != body.1).map(|body| body.0);
    superseded.chain(rebuilder.names.into_keys()).for_each(|old| session.module.erase_global(*old));
    Ok(())
}

struct Rebuilder<'a, 'c> {
    session: &'a Session<'c>,
    solution: Solution<'c>,
    /// The names that the built-ins with plain pointers had.
    names: FxHashMap<Function<'c>, String>,
    values: FxHashMap<Value<'c>, Value<'c>>,
}

impl<'c> Rebuilder<'_, 'c> {
    fn type_of(&self, value: Value<'c>) -> Type<'c> {
        self.solution.type_of(Holder::Value(value)).unwrap_or(value.ty())
    }

    fn with_new_signature(&mut self, old: Function<'c>) -> Function<'c> {
        let result = self.solution.type_of(Holder::Result(old)).unwrap_or(old.signature().result());
        let parameters: Vec<_> = old.parameters().map(|parameter| self.type_of(parameter)).collect();
        let signature = result.function(&parameters, old.signature().is_variadic());
        if signature == old.signature() {
            return old;
        }
        let new = old.sibling(signature);
        new.take_over(old);
        new
    }

    fn body(&mut self, old_function: Function<'c>, function: Function<'c>) -> Result<(), Diagnostic> {
        let session = self.session;
        for (old, new) in old_function.parameters().zip(function.parameters()).filter(|pair| pair.0 != pair.1)
        {
            new.take_name(old);
            if old.ty() == new.ty() { old.replace_uses(new) } else { _ = self.values.insert(old, new) }
        }
        let mut superseded = Vec::new();
        for old in
            function.reverse_post_order().into_iter().flat_map(ir::Block::instructions).collect::<Vec<_>>()
        {
            session.position_before(old);
            let Some(new) = self.instruction(old).map_err(|fault| fault.at(place_of(old)))? else { continue };
            if new.ty() != old.ty() {
                self.values.insert(*old, new);
            } else if !old.ty().is_void() {
                old.replace_uses(new);
            }
            superseded.push(old);
        }
        for &old in superseded.iter().filter(|old| old.opcode() == Opcode::Phi) {
            let (new, mut given) =
                (self.values[&*old].as_instruction().expect("a phi"), FxHashMap::default());
            for (value, from) in old.incoming() {
                session.position_before(from.terminator());
                new.add_incoming(*given.entry(from).or_insert_with(|| self.value(value, new.ty())), from);
            }
        }
        superseded.into_iter().rev().for_each(|old| session.module.erase(old));
        Ok(())
    }

    /// `old` as the handle `to`, or as itself.
    fn value(&self, old: Value<'c>, to: Type<'c>) -> Value<'c> {
        let session = self.session;
        match self.values.get(&old) {
            Some(&new) => new,
            None if old.ty() == to => old,
            None if old.as_uint().is_some() && to.name() == "spirv.Sampler" => {
                let flags = session.zext_or_trunc(old, session.int(32));
                *session.call(
                    session.declare(SAMPLER_INITIALIZER.into(), to.function(&[flags.ty()], false)),
                    &[flags],
                )
            }
            None if old.is_zero() && !to.name().contains("Image") => to.zero(),
            None => to.poison(),
        }
    }

    /// `None` if the instruction stays.
    fn instruction(&self, old: Instruction<'c>) -> Result<Option<Value<'c>>, Diagnostic> {
        let (session, to) = (self.session, self.type_of(*old));
        let contents = |address| self.solution.type_of(Holder::memory_at(address));
        let operand = |position, ty| self.value(old.operand(position), ty);
        Ok(Some(match old.opcode() {
            Opcode::Alloca
                if let Some(ty) = contents(*old).filter(|_| solve::may_be_handle(old.allocated_type())) =>
            {
                *session.alloca(ty, Some(old.operand(0)), session.layout.alignment(ty))
            }
            Opcode::Store if let Some(ty) = self.solution.type_of(Holder::Use(old, 0)) => {
                *session.store(operand(0, ty), old.address(), old.alignment())
            }
            Opcode::Ret
                if old.operand_count() == 1 && old.operand(0).ty() != old.function().signature().result() =>
            {
                *session.ret(Some(operand(0, old.function().signature().result())))
            }
            Opcode::Call if let Some(call) = self.call(old, to) => call,
            _ if to == old.ty() && !old.operands().any(|operand| self.values.contains_key(&operand)) => {
                return Ok(None);
            }
            Opcode::Load if to != old.ty() => {
                let constant = base_of(old.address()).as_global().filter(|variable| variable.is_read_only());
                match constant.and_then(ir::Global::initializer).filter(|flags| flags.as_uint().is_some()) {
                    Some(flags) => self.value(flags, to),
                    None => *session.load(to, old.address(), old.alignment()),
                }
            }
            Opcode::Phi => *session.phi(to),
            Opcode::Select => session.select(old.operand(0), operand(1, to), operand(2, to)),
            Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::Freeze if to != old.ty() => operand(0, to),
            _ => {
                return Err(Diagnostic::unsupported(
                    "an image, a sampler or an event is computed with as a plain value",
                )
                .with_help(
                    "only pass it on, or write it as a target(\"spirv.…\") type, as clang 17 and later do",
                ));
            }
        }))
    }

    fn call(&self, old: Instruction<'c>, to: Type<'c>) -> Option<Value<'c>> {
        let (session, callee, given) = (self.session, old.callee()?, old.arguments());
        let is_given_handle = given.iter().any(|value| self.values.contains_key(value))
            && matches!(session.analyses.callees.of(callee), Callee::Friendly(..));
        let callee = match self.names.get(&callee).cloned().or_else(|| is_given_handle.then(|| callee.name()))
        {
            Some(name) => {
                let wanted = |(position, value): (u32, &Value<'c>)| {
                    self.solution.type_of(Holder::Use(old, position)).unwrap_or(value.ty())
                };
                session.declare(name, to.function(&(0..).zip(&given).map(wanted).collect::<Vec<_>>(), false))
            }
            None if callee.signature() == old.called_type() || callee.parameters().count() != given.len() => {
                return None;
            }
            None => callee,
        };
        let arguments: Vec<_> = given
            .iter()
            .zip(callee.parameters())
            .map(|(&value, parameter)| self.value(value, parameter.ty()))
            .collect();
        Some(*session.call_like(old, callee, &arguments))
    }
}

fn has_untyped_handles(session: &Session<'_>) -> bool {
    session.module.functions().into_iter().any(|function| {
        matches!(session.analyses.callees.of(function), Callee::UntypedHandles(_))
            || !stated::by_metadata(function).is_empty()
    })
}
