//! Removes inline assembly that has no instructions, which programs write to hold an optimizer back.
//!
//! ```text
//! call void asm sideeffect "", "~{memory}"()   →   nothing
//! %y = call i32 asm "", "=r,0"(i32 %x)         →   %x
//! ```
//!
//! An output that no input is tied to is zero, unless it is in memory, where it stays as it was.

use ir::{Instruction, Opcode, Slot, Value};

use crate::analysis::Facts;
use crate::pass::{Body, Pass, Phase, Site, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Inline assembly without instructions, to its operands",
    only_if: |config| !config.target.prefers(module::extension::INLINE_ASSEMBLY),
    triggers: &[Trigger::Opcode(&[Opcode::Call, Opcode::CallBr], applies)],
    ..Pass::new("spirv-empty-assembly", Phase::FrontEnds, Body::Each(rewrite))
};

fn callee_of(call: Instruction<'_>) -> Value<'_> {
    call.operand(call.operand_count() - 1)
}

fn applies(site: &Site<'_, '_>) -> bool {
    !site.held.intersects(Facts::REFUSED | Facts::HANDLE)
        && callee_of(site.instruction).as_assembly().is_some_and(|assembly| is_blank(&assembly.text))
}

/// Whether there are only comments. Rust makes an operand count as used by naming it in one.
fn is_blank(text: &str) -> bool {
    let outside: String = text.split("*/").map(|part| part.split("/*").next().unwrap_or_default()).collect();
    let is_comment = |line: &str| line.is_empty() || line.starts_with('#') || line.starts_with("//");
    outside.lines().map(str::trim).all(is_comment)
}

/// Where an output goes.
#[derive(Clone, Copy)]
enum Output<'c> {
    Result(usize),
    Memory(Value<'c>, u32),
}

fn rewrite<'c>(session: &Session<'c>, old: Instruction<'c>) -> Outcome<'c> {
    let Some(assembly) = callee_of(old).as_assembly() else { return Ok(Rewrite::Keep) };
    let constraints =
        assembly.constraints.split(',').filter(|item| !item.is_empty() && !item.starts_with(['~', '!']));
    let (mut outputs, mut results, mut operands) = (Vec::new(), Vec::new(), (0..).zip(old.operands()));
    for constraint in constraints {
        if constraint.starts_with('=') && !constraint.contains('*') {
            outputs.push(Output::Result(results.len()));
            results.push(None);
            continue;
        }
        let Some((position, operand)) = operands.next() else { break };
        // Of several alternatives, any that ties it to an output will do.
        let tied =
            constraint.split('|').find_map(|choice| outputs.get(choice.parse::<usize>().ok()?).copied());
        match tied {
            _ if constraint.starts_with('=') => outputs.push(Output::Memory(operand, position)),
            Some(Output::Result(index)) => results[index] = Some(operand),
            Some(Output::Memory(address, position)) => {
                let stated =
                    old.attribute(Slot::Parameter(position), "elementtype").and_then(ir::Attribute::ty);
                session.store(session.reinterpret(operand, stated.unwrap_or(operand.ty())), address, 1);
            }
            None => {}
        }
    }
    let value = |given: Option<Value<'c>>, ty: ir::Type<'c>| {
        given.map_or(ty.zero(), |it| session.reinterpret(it, ty))
    };
    let result = match results[..] {
        [] => Rewrite::Erase,
        [only] => value(only, old.ty()).into(),
        _ => {
            let members: Vec<_> =
                (0..).zip(results).map(|(at, given)| value(given, old.ty().member(at))).collect();
            session.compose(old.ty(), &members).into()
        }
    };
    if old.opcode() == Opcode::CallBr {
        // The other labels stay edges that are never taken, so that their phis need no change.
        let (next, others) = (old.successors().next().expect("a default"), old.successors().skip(1));
        let cases: Vec<_> = (1..).map(|number| session.i32(number)).zip(others).collect();
        session.switch(session.i32(0), next, &cases);
    }
    Ok(result)
}
