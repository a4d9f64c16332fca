//! What a module asks of its consumer, read from its first few instructions alone.

use std::fmt;

use module::grammar::{Enumerant, OperandKind};
use module::spirv::{MAGIC_NUMBER, Op};
use module::{Diagnostic, Opcode, Place, Version};

use crate::Result;
use crate::words::text;

const HEADER_WORDS: usize = 5;

/// What a module declares before its code. It prints as `--spirv-print-report` does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The version in the header.
    pub version: Version,
    /// Such as `OpenCL`.
    pub memory_model: String,
    /// Such as `Physical64`.
    pub addressing_model: String,
    /// By name, or by number if the name is not known.
    pub capabilities: Vec<String>,
    /// Such as `SPV_KHR_fma`.
    pub extensions: Vec<String>,
    /// Such as `OpenCL.std`.
    pub instruction_sets: Vec<String>,
}

/// Stops at OpMemoryModel, so it also serves for a module whose later instructions are unknown.
pub fn report(bytes: &[u8]) -> Result<Report> {
    let chunks = bytes.as_chunks::<4>().0;
    let is_big_endian = chunks.first() == Some(&MAGIC_NUMBER.to_be_bytes());
    let read = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    let word = |offset: usize| chunks.get(offset).copied().map(read);
    if word(0) != Some(MAGIC_NUMBER) {
        return Err(fault(0, "not SPIR-V: the magic number is wrong"));
    }
    let version = word(1).and_then(Version::from_word).ok_or_else(|| fault(1, "the version is unknown"))?;
    let (mut capabilities, mut extensions, mut instruction_sets) = (Vec::new(), Vec::new(), Vec::new());
    let mut offset = HEADER_WORDS;
    while let Some(first) = word(offset) {
        let end = offset + (first >> 16) as usize;
        let operands =
            chunks.get(offset + 1..end).ok_or_else(|| fault(offset, "the instruction's length is wrong"))?;
        let operands: Vec<u32> = operands.iter().copied().map(read).collect();
        match (Opcode(first as u16).op(), &operands[..]) {
            (Some(Op::Capability), &[number]) => {
                capabilities.push(name(OperandKind::Capability, number).unwrap_or_else(|| number.to_string()))
            }
            (Some(Op::Extension), name) => extensions.push(text(name)),
            (Some(Op::ExtInstImport), [_, name @ ..]) => instruction_sets.push(text(name)),
            (Some(Op::MemoryModel), &[addressing, memory]) => {
                let (addressing_model, memory_model) = name(OperandKind::AddressingModel, addressing)
                    .zip(name(OperandKind::MemoryModel, memory))
                    .ok_or_else(|| fault(offset, "the addressing model or the memory model is unknown"))?;
                return Ok(Report {
                    version,
                    memory_model,
                    addressing_model,
                    capabilities,
                    extensions,
                    instruction_sets,
                });
            }
            _ => {}
        }
        offset = end;
    }
    Err(fault(offset, "the module has no OpMemoryModel"))
}

fn name(kind: OperandKind, value: u32) -> Option<String> {
    Enumerant::find(kind, value).map(|enumerant| enumerant.name().into())
}

pub(crate) fn fault(offset: usize, cause: &str) -> Diagnostic {
    let mut place = Place::default();
    place.word_offset = Some(offset);
    Diagnostic::invalid(cause).at(place)
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Version: {}", self.version)?;
        writeln!(out, "Memory model: {}", self.memory_model)?;
        writeln!(out, "Addressing model: {}", self.addressing_model)?;
        for (plural, singular, names) in [
            ("capabilities", "Capability", &self.capabilities),
            ("extensions", "Extension", &self.extensions),
            ("extended instruction sets", "Extended Instruction Set", &self.instruction_sets),
        ] {
            writeln!(out, "Number of {plural}: {}", names.len())?;
            names.iter().try_for_each(|name| writeln!(out, "  {singular}: {name}"))?;
        }
        Ok(())
    }
}
