//! `--spirv-fp-contract=off`.

use std::collections::HashSet;

use module::spirv::{ExecutionMode, Op};
use module::{Error, Module};

/// Gives ContractionOff to each kernel that does not have it yet.
pub fn forbid(spirv: &[u8]) -> Result<Vec<u8>, Error> {
    const OFF: u32 = ExecutionMode::ContractionOff as u32;
    let module = Module::decode(spirv)?;
    let all = |op: Op| module.instructions().filter(move |instruction| instruction.opcode() == op);
    let mut done: HashSet<_> =
        all(Op::ExecutionMode).filter(|mode| mode.operands[1] == OFF).map(|mode| mode.operands[0]).collect();
    let lacking = all(Op::EntryPoint).map(|entry| entry.operands[1]).filter(|&kernel| done.insert(kernel));
    let modes = lacking.flat_map(|kernel| [3 << 16 | Op::ExecutionMode as u32, kernel, OFF]);
    let (head, tail) = module.words().split_at(all(Op::EntryPoint).last().map_or(0, |last| last.end()));
    Ok(head.iter().copied().chain(modes).chain(tail.iter().copied()).flat_map(u32::to_le_bytes).collect())
}
