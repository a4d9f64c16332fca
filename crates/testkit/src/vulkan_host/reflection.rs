//! Reads NonSemantic.ClspvReflection, by the numbers in its specification.

use std::collections::HashMap;

use module::spirv::Op;
use module::{Module, literal_string};

/// One instruction, with its constant operands and its first string.
pub(super) struct Fact {
    pub(super) instruction: u32,
    /// `None` if it is about all kernels.
    pub(super) kernel: Option<String>,
    pub(super) numbers: Vec<u32>,
    pub(super) text: String,
}

pub(super) const KERNEL: u32 = 1;
pub(super) const ARGUMENT_INFO: u32 = 2;
pub(super) const VALUE_IN_BUFFER: u32 = 6;
pub(super) const VALUE: u32 = 7;
pub(super) const SAMPLED_IMAGE: u32 = 8;
pub(super) const STORAGE_IMAGE: u32 = 9;
pub(super) const SAMPLER: u32 = 10;
pub(super) const LOCAL: u32 = 11;
pub(super) const WORK_GROUP_SIZE: u32 = 12;
pub(super) const DIMENSIONS: u32 = 14;
pub(super) const GLOBAL_OFFSET: u32 = 15;
pub(super) const LITERAL_SAMPLER: u32 = 23;
pub(super) const REQUIRED_SIZE: u32 = 24;
pub(super) const ADDRESS: u32 = 26;
pub(super) const ADDRESS_IN_BUFFER: u32 = 27;
pub(super) const RELOCATION: u32 = 29;
pub(super) const CHANNEL_ORDER: u32 = 30;
pub(super) const CHANNEL_TYPE: u32 = 31;
pub(super) const CONSTANTS: u32 = 36;
pub(super) const VARIABLES: u32 = 37;
pub(super) const PRINTED_TEXT: u32 = 38;
pub(super) const PRINTING_BUFFER: u32 = 40;
pub(super) const SAMPLER_FLAGS: u32 = 41;

pub(super) fn read(module: &Module) -> Vec<Fact> {
    let (mut facts, mut kernels) = (Vec::new(), HashMap::new());
    for instruction in module.instructions().filter(|own| own.opcode() == Op::ExtInst) {
        let &[set, number, ref ids @ ..] = instruction.operands else { continue };
        if !module.extended_set(set).is_some_and(|name| name.starts_with("NonSemantic.ClspvReflection.")) {
            continue;
        }
        let all =
            |op: Op| ids.iter().filter_map(|&id| module.definition(id)).filter(move |own| own.opcode() == op);
        let text = all(Op::String)
            .find_map(|own| literal_string(own.operands))
            .map(|own| String::from_utf8_lossy(&own.0).into_owned());
        kernels.extend(text.clone().filter(|_| number == KERNEL).map(|name| (instruction.result, name)));
        let (kernel, numbers) =
            (kernels.get(&ids[0]).cloned(), all(Op::Constant).map(|own| own.operands[0]).collect());
        facts.push(Fact { instruction: number, kernel, numbers, text: text.unwrap_or_default() });
    }
    facts
}
