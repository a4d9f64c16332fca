//! Capabilities of extensions that depend on types or constants, which the grammar cannot state.

use crate::grammar::preview::{capability, encoding};
use crate::spirv::{Capability, FPEncoding, Op, Scope};
use crate::{Id, Instruction, Module, Target, extension};

const BFLOAT: u32 = FPEncoding::BFloat16KHR as u32;
/// The cooperative matrix layout of SPV_INTEL_joint_matrix.
const PACKED_LAYOUT: u32 = 2;

/// By name, the position of a matrix instruction's layout operand.
const LAYOUT_OPERANDS: [(&str, usize); 7] = [
    ("CooperativeMatrixLoadKHR", 1),
    ("CooperativeMatrixStoreKHR", 2),
    ("CooperativeMatrixLoadCheckedINTEL", 3),
    ("CooperativeMatrixStoreCheckedINTEL", 4),
    ("CooperativeMatrixLoadOffsetINTEL", 3),
    ("CooperativeMatrixStoreOffsetINTEL", 4),
    ("CooperativeMatrixPrefetchINTEL", 4),
];

pub(super) struct Rules<'m> {
    module: &'m Module,
    /// The capability for vectors of any length.
    any_length: Capability,
    has_int4: bool,
    has_joint_matrix: bool,
    /// Whether SPV_INTEL_device_barrier is enabled, and whether by its name.
    device_barrier: (bool, bool),
    /// Types come before their uses, so most modules skip most rules.
    has_bfloat: bool,
    has_matrices: bool,
}

impl<'m> Rules<'m> {
    pub(super) fn new(module: &'m Module, target: &Target) -> Self {
        Self {
            module,
            any_length: if target.prefers(extension::LONG_VECTOR) {
                Capability::LongVectorEXT
            } else {
                Capability::VectorAnyINTEL
            },
            has_int4: target.has(extension::INT4),
            has_joint_matrix: target.has(extension::JOINT_MATRIX),
            device_barrier: (
                target.has(extension::DEVICE_BARRIER),
                target.prefers(extension::DEVICE_BARRIER),
            ),
            has_bfloat: false,
            has_matrices: false,
        }
    }

    #[inline]
    pub(super) fn apply(&mut self, instruction: Instruction<'m>, need: &mut impl FnMut(u32)) {
        if self.has_matrices {
            self.matrix_instruction(instruction).into_iter().for_each(&mut *need);
        }
        let Some(op) = instruction.op() else { return };
        if self.has_bfloat && self.computes_on_bfloat(instruction, op) {
            need(capability::BFLOAT16_ARITHMETIC);
        }
        match (op, instruction.operands) {
            (Op::TypeInt, [8 | 16 | 32 | 64, _]) => {}
            (Op::TypeInt, [4, _]) if self.has_int4 => need(Capability::Int4TypeINTEL as u32),
            (Op::TypeInt, _) => need(Capability::ArbitraryPrecisionIntegersALTERA as u32),
            (Op::TypeFloat, [16, BFLOAT]) => self.has_bfloat = true,
            (Op::TypeVector, &[lane, lanes]) => {
                if !matches!(lanes, 2 | 3 | 4 | 8 | 16) {
                    need(self.any_length as u32);
                }
                if self.module.definition(lane).is_some_and(is_pointer) {
                    need(Capability::MaskedGatherScatterINTEL as u32);
                }
            }
            (Op::TypeCooperativeMatrixKHR, &[component, ..]) => {
                self.has_matrices = true;
                self.matrix_type(component).into_iter().for_each(need);
            }
            (Op::Dot, _) if self.is_bfloat(instruction.result_type) => {
                need(Capability::BFloat16DotProductKHR as u32)
            }
            (Op::ControlBarrier, &[execution, ..]) if self.meets_whole_device(execution) => {
                need(capability::DEVICE_BARRIER)
            }
            (Op::AtomicStore, &[_, _, _, value]) => {
                self.atomic(op, self.type_id(value)).into_iter().for_each(need)
            }
            _ if (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
                || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT) =>
            {
                self.atomic(op, instruction.result_type).into_iter().for_each(need);
            }
            _ => {}
        }
    }

    pub(super) fn has_plain_types(&self) -> bool {
        !self.has_bfloat && !self.has_matrices
    }

    fn type_id(&self, value: Id) -> Id {
        self.module.definition(value).map_or(0, |value| value.result_type)
    }

    /// `None` unless `id` is an integer constant.
    fn constant(&self, id: Id) -> Option<u32> {
        let value = self.module.definition(id)?;
        match value.op()? {
            Op::ConstantNull => Some(0),
            Op::Constant => value.operands.first().copied(),
            _ => None,
        }
    }

    /// A bfloat, or a vector of them.
    fn is_bfloat(&self, ty: Id) -> bool {
        let lane = match self.module.definition(ty) {
            Some(vector) if matches!(vector.op(), Some(Op::TypeVector | Op::TypeVectorIdEXT)) => {
                self.module.definition(vector.operands[0])
            }
            scalar => scalar,
        };
        lane.is_some_and(|lane| lane.opcode() == Op::TypeFloat && lane.operands == [16, BFLOAT])
    }

    fn computes_on_bfloat(&self, instruction: Instruction<'_>, op: Op) -> bool {
        let operands = match op {
            Op::ExtInst
                if self.module.extended_set(instruction.operands[0]) == Some(crate::grammar::OPENCL_STD) =>
            {
                &instruction.operands[2..]
            }
            Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod | Op::FmaKHR => {
                instruction.operands
            }
            _ if (Op::IsNan..=Op::Unordered).contains(&op)
                || (Op::FOrdEqual..=Op::FUnordGreaterThanEqual).contains(&op) =>
            {
                instruction.operands
            }
            _ => return false,
        };
        self.is_bfloat(instruction.result_type)
            || operands.first().is_some_and(|&first| self.is_bfloat(self.type_id(first)))
    }

    /// Core SPIR-V has the scope too, so the capability is declared only where the extension is enabled.
    fn meets_whole_device(&self, execution: Id) -> bool {
        match self.constant(execution) {
            Some(scope) => scope == Scope::Device as u32 && self.device_barrier.0,
            None => self.device_barrier.1,
        }
    }

    fn atomic(&self, op: Op, ty: Id) -> Option<u32> {
        let only_moves = matches!(op, Op::AtomicLoad | Op::AtomicStore | Op::AtomicExchange);
        let declaration = self.module.definition(ty)?;
        Some(match op {
            _ if declaration.opcode() == Op::TypeInt && declaration.operands[0] == 16 => {
                match only_moves || matches!(op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak) {
                    true => capability::ATOMIC_INT16_COMPARE_EXCHANGE,
                    false => capability::INT16_ATOMICS,
                }
            }
            _ if !self.is_bfloat(ty) => return None,
            _ if only_moves => capability::ATOMIC_BFLOAT16_LOAD_STORE,
            Op::AtomicFAddEXT => capability::ATOMIC_BFLOAT16_ADD,
            _ => capability::ATOMIC_BFLOAT16_MIN_MAX,
        })
    }

    fn matrix_type(&self, component: Id) -> Option<u32> {
        let component = self.module.definition(component)?;
        Some(match (component.op()?, component.operands) {
            (Op::TypeInt, [4, _]) if self.has_int4 => Capability::Int4CooperativeMatrixINTEL as u32,
            (Op::TypeFloat, [16, BFLOAT]) => Capability::BFloat16CooperativeMatrixKHR as u32,
            (Op::TypeFloat, [4, encoding::E2M1_INTEL]) => capability::FLOAT4_MATRIX,
            (Op::TypeFloat, [8, _]) => Capability::Float8CooperativeMatrixEXT as u32,
            _ => return None,
        })
    }

    fn matrix_instruction(&self, instruction: Instruction<'_>) -> Option<u32> {
        if let Some(&(_, position)) = LAYOUT_OPERANDS.iter().find(|row| row.0 == instruction.form.name) {
            let is_packed = self.constant(*instruction.operands.get(position)?) == Some(PACKED_LAYOUT);
            return (is_packed && self.has_joint_matrix).then_some(capability::PACKED_MATRIX);
        }
        let needed = match instruction.op()? {
            Op::ConvertFToBF16INTEL | Op::ConvertBF16ToFINTEL => capability::BFLOAT16_MATRIX,
            Op::RoundFToTF32INTEL => capability::TF32_MATRIX,
            _ => return None,
        };
        (self.module.definition(instruction.result_type)?.opcode() == Op::TypeCooperativeMatrixKHR)
            .then_some(needed)
    }
}

fn is_pointer(ty: Instruction<'_>) -> bool {
    matches!(ty.op(), Some(Op::TypePointer | Op::TypeUntypedPointerKHR))
}
