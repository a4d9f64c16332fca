//! Entry points, their interfaces and their execution modes.

use ir::{Function, Metadata, Type, TypeKind};
use module::Operand::{IdRef, LiteralBit32};
use module::grammar::{self, Enumerant, OperandKind};
use module::spirv::{ExecutionMode, Op};
use module::{Diagnostic, Section, Version};
use passes::analysis::dependencies::{mentioned_by, post_order};
use passes::place_of_global;
use rustc_hash::FxHashMap;

use crate::functions::Summary;
use crate::{Emitter, Result, symbols};

/// Kernel metadata that is a list of sizes, and how many its mode takes.
const SIZE_MODES: [(&str, ExecutionMode, usize); 3] = [
    ("reqd_work_group_size", ExecutionMode::LocalSize, 3),
    ("work_group_size_hint", ExecutionMode::LocalSizeHint, 3),
    ("intel_reqd_sub_group_size", ExecutionMode::SubgroupSize, 1),
];

/// An execution mode and its literals.
type Mode = (u32, Vec<u32>);

impl<'c> Emitter<'c> {
    pub(crate) fn entry_points(&mut self, summaries: &FxHashMap<Function<'c>, Summary<'c>>) -> Result<()> {
        let mut stated: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for node in self.module.named_metadata("spirv.ExecutionMode").unwrap_or_default() {
            stated.entry(node.operand(0).and_then(Metadata::value)).or_default().push(node);
        }
        let allows_fusing = self.module.named_metadata("opencl.enable.FP_CONTRACT").is_some();
        for kernel in self
            .module
            .functions()
            .into_iter()
            .filter(|function| function.is_kernel() && !function.is_declaration())
        {
            let id = self.functions[&kernel].id;
            let reached: Vec<_> = post_order(&[kernel], |caller| summaries[&caller].callees.clone())
                .iter()
                .map(|function| &summaries[function])
                .collect();
            let inputs = post_order(
                &reached.iter().flat_map(|summary| summary.inputs.iter().copied()).collect::<Vec<_>>(),
                |_| Vec::new(),
            );
            let used: Vec<_> = reached.iter().flat_map(|summary| summary.variables.iter().copied()).collect();
            let others = post_order(&used, mentioned_by)
                .into_iter()
                .map(|variable| self.constants[&*variable].id)
                .collect();
            self.out.entry_point(id, symbols::symbol(*kernel, id), inputs, others);

            let mut modes = self.attribute_modes(kernel);
            for &node in stated.get(&Some(kernel.value())).into_iter().flatten() {
                modes.push(stated_mode(node).map_err(|fault| fault.at(place_of_global(*kernel)))?);
            }
            let may_fuse = reached.iter().any(|summary| summary.has_fusable)
                && !reached.iter().any(|summary| summary.has_unfusable);
            if !may_fuse && !allows_fusing {
                modes.push((ExecutionMode::ContractionOff as u32, Vec::new()));
            }
            for (position, (mode, literals)) in modes.iter().enumerate() {
                // The float controls are stated once for each width; any other mode only once.
                if !modes[..position]
                    .iter()
                    .any(|earlier| earlier.0 == *mode && (earlier.1 == *literals || literals.len() != 1))
                {
                    let operands: Vec<_> = [IdRef(id), LiteralBit32(*mode)]
                        .into_iter()
                        .chain(literals.iter().copied().map(LiteralBit32))
                        .collect();
                    self.out.push(Section::ExecutionModes, Op::ExecutionMode, &operands);
                }
            }
        }
        Ok(())
    }

    /// The modes that OpenCL C's kernel attributes ask for.
    fn attribute_modes(&mut self, kernel: Function<'c>) -> Vec<Mode> {
        let mut modes = Vec::new();
        for (kind, mode, count) in SIZE_MODES {
            let Some(node) = kernel.metadata(kind) else { continue };
            if mode == ExecutionMode::SubgroupSize && self.target.max_version < Version::V1_1 {
                let warning = Diagnostic::warning(
                    "the required sub-group size is left out, since SPIR-V 1.0 cannot state it",
                );
                self.warnings
                    .push(warning.with_help("choose SPIR-V 1.1 or later").at(place_of_global(*kernel)));
                continue;
            }
            let sizes = node.operands().filter_map(Metadata::uint).map(|size| size as u32);
            modes.push((mode as u32, sizes.chain(std::iter::repeat(1)).take(count).collect()));
        }
        let hinted =
            kernel.metadata("vec_type_hint").and_then(|node| vector_hint(node.operand(0)?.value()?.ty()));
        modes.extend(hinted.map(|hint| (ExecutionMode::VecTypeHint as u32, vec![hint])));
        modes
    }
}

/// The lanes in the upper half, and in the lower a number for `char`, `short`, `int`, `long`, `half` and so on.
fn vector_hint(ty: Type<'_>) -> Option<u32> {
    let scalar = match ty.scalar().kind() {
        TypeKind::Int => [8, 16, 32, 64].iter().position(|&bits| bits == ty.bits())? as u32,
        TypeKind::Half => 4,
        TypeKind::Float => 5,
        TypeKind::Double => 6,
        _ => return None,
    };
    Some(if ty.is_vector() { ty.lanes() << 16 | scalar } else { scalar })
}

/// Reads `!{ptr @kernel, i32 mode, i32 literal…}`.
fn stated_mode(node: Metadata<'_>) -> Result<Mode> {
    let numbers: Option<Vec<_>> =
        node.operands().skip(1).map(|operand| operand.uint().map(|number| number as u32)).collect();
    let known = numbers.as_deref().and_then(<[u32]>::split_first).filter(|(mode, literals)| {
        Enumerant::find(OperandKind::ExecutionMode, **mode).is_some_and(|row| {
            row.parameters.len() == literals.len()
                && !row.parameters.iter().any(|parameter| grammar::is_id(parameter.kind))
        })
    });
    known.map(|(&mode, literals)| (mode, literals.to_vec())).ok_or_else(|| {
        Diagnostic::unsupported(
            "!spirv.ExecutionMode has a mode that is unknown, or whose operands are not its literals",
        )
    })
}
