//! Kernels and their execution modes.

use module::grammar::preview::mode::ARITHMETIC_POISON;
use module::spirv::{ExecutionMode, Op};
use module::{Diagnostic, Id, Instruction};
use rustc_hash::FxHashMap;

use super::{Home, Program};
use crate::instructions::declarations;
use crate::names::{can_spell, is_built_in};
use crate::types::{Kind, Num};
use crate::{Result, ensure, inexpressible, string};

#[derive(Clone, Default)]
pub struct Modes {
    pub local_size: Option<[u64; 3]>,
    pub local_size_hint: Option<[u64; 3]>,
    pub vector_hint: Option<Num>,
    pub sub_group_size: Option<u32>,
}

pub struct EntryPoint {
    pub function: Id,
    pub original_name: String,
    pub name: String,
    pub modes: Modes,
}

impl Program<'_> {
    pub(super) fn read_entry_points(&mut self) -> Result<()> {
        let module = self.module;
        if self.annotations.has_float_controls {
            return Err(inexpressible("a function with its own float controls"));
        }
        // Where kernels call built-ins themselves, one that is named like a built-in would hide it from the next.
        let kernels_call_built_ins = self.variables.values().any(|variable| {
            variable.home == Home::Kernel && (variable.built_in.is_some() || self.has_defined_start(variable))
        });
        let mut modes: FxHashMap<Id, Modes> = FxHashMap::default();
        for instruction in declarations(module) {
            let read = match instruction.op() {
                Some(Op::EntryPoint) => self.entry_point(instruction, kernels_call_built_ins),
                Some(Op::ExecutionMode | Op::ExecutionModeId) => {
                    self.execution_mode(instruction, modes.entry(instruction.operands[0]).or_default())
                }
                _ => Ok(()),
            };
            read.map_err(|fault| fault.at(module.place(instruction)))?;
        }
        for entry in &mut self.entry_points {
            entry.modes = modes.get(&entry.function).cloned().unwrap_or_default();
        }
        Ok(())
    }

    fn entry_point(&mut self, instruction: Instruction<'_>, kernels_call_built_ins: bool) -> Result<()> {
        let (function, original_name) = (instruction.operands[1], string(&instruction.operands[2..]));
        ensure(self.function(function)?.body.is_some(), "the kernel has no body")?;
        let mut name = original_name.clone();
        if !can_spell(&name)
            || kernels_call_built_ins && is_built_in(&name)
            || self.claimed_names.contains(&name)
        {
            let number = self.entry_points.len() as u32;
            name = self.names.numbered_text("kernel_".bytes().chain(name.bytes()), "", number);
            // The number may also be the id that ends the name of a function, so a letter sets it apart.
            name = self.names.unclaimed(name + "k");
            let cause =
                format!("OpenCL C cannot spell the kernel name {original_name:?}; it is renamed to {name}");
            self.warnings.push(Diagnostic::warning(cause).at(self.module.place(instruction)));
        }
        self.claimed_names.insert(name.clone());
        self.entry_points.push(EntryPoint { function, original_name, name, modes: Modes::default() });
        Ok(())
    }

    fn execution_mode(&mut self, instruction: Instruction<'_>, modes: &mut Modes) -> Result<()> {
        use ExecutionMode::*;
        let sizes = |ids: [Id; 3]| -> Result<_> {
            Ok(Some([
                self.constants.literal_integer(ids[0])?,
                self.constants.literal_integer(ids[1])?,
                self.constants.literal_integer(ids[2])?,
            ]))
        };
        match (ExecutionMode::from_u32(instruction.operands[1]), &instruction.operands[2..]) {
            (Some(LocalSize), &[x, y, z]) => modes.local_size = Some([x, y, z].map(u64::from)),
            (Some(LocalSizeHint), &[x, y, z]) => modes.local_size_hint = Some([x, y, z].map(u64::from)),
            (Some(LocalSizeId), &[x, y, z]) => modes.local_size = sizes([x, y, z])?,
            (Some(LocalSizeHintId), &[x, y, z]) => modes.local_size_hint = sizes([x, y, z])?,
            (Some(VecTypeHint), &[hint]) => modes.vector_hint = hinted_type(hint),
            (Some(SubgroupSize), &[size]) => modes.sub_group_size = Some(size),
            (Some(ContractionOff), _) => self.forbids_contraction = true,
            // It may forbid contraction, and the rest of what it says only permits.
            (Some(FPFastMathDefault), _) => self.forbids_contraction = true,
            (Some(RoundingModeRTE | SignedZeroInfNanPreserve | FloatingPointModeIEEEINTEL), _) => {}
            // A device may flush the denormals of any narrower type, and source cannot ask whether it does.
            (Some(DenormPreserve), &[64]) => {}
            _ if instruction.operands[1] == ARITHMETIC_POISON => {}
            (Some(mode @ (Initializer | Finalizer)), _) => {
                let when = if mode == Initializer { "before" } else { "after" };
                let warning =
                    Diagnostic::warning(format!("no driver runs the {mode:?} of OpenCL C by itself"))
                        .with_help(format!(
                            "enqueue that kernel once, with one work-item, {when} all others"
                        ));
                self.warnings.push(warning.at(self.module.place(instruction)));
            }
            (
                Some(
                    mode @ (DenormPreserve
                    | DenormFlushToZero
                    | RoundingModeRTZ
                    | RoundingModeRTPINTEL
                    | RoundingModeRTNINTEL
                    | FloatingPointModeALTINTEL
                    | SubgroupsPerWorkgroup
                    | SubgroupsPerWorkgroupId),
                ),
                _,
            ) => return Err(inexpressible(format_args!("the execution mode {mode:?}"))),
            _ => {
                let cause = "OpenCL C has no attribute for this execution mode; it is left out";
                self.warnings.push(Diagnostic::warning(cause).at(self.module.place(instruction)));
            }
        }
        let is_positive =
            modes.local_size.iter().chain(&modes.local_size_hint).flatten().all(|&size| size > 0);
        ensure(is_positive, "a work-group size is zero")
    }
}

/// The low half names the lane, and the high half counts them.
fn hinted_type(hint: u32) -> Option<Num> {
    let (kind, bits) = match hint & 0xffff {
        code @ 0..=3 => (Kind::Signed, 8 << code),
        code @ 4..=6 => (Kind::Float, 16 << (code - 4)),
        _ => return None,
    };
    let lanes = (hint >> 16).max(1);
    matches!(lanes, 1..=4 | 8 | 16).then_some(Num { kind, bits, lanes: lanes as u8 })
}
