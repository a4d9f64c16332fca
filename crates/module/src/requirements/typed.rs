//! Capabilities that depend on types, which the grammar cannot state.

use crate::spirv::{
    AccessQualifier, Capability, Dim, GroupOperation, ImageOperands, Op, OpenclStd100Op, StorageClass,
};
use crate::{Id, Instruction, Module};

pub(super) struct Rules<'m> {
    module: &'m Module,
    vendor: super::vendor::Rules<'m>,
    /// By type id, whether a value of the type holds a half.
    holds_half: Vec<bool>,
    half_type: Option<Instruction<'m>>,
    has_half_value: bool,
    is_shader: bool,
}

impl<'m> Rules<'m> {
    pub(super) fn new(module: &'m Module, target: &crate::Target) -> Self {
        Self {
            module,
            vendor: super::vendor::Rules::new(module, target),
            holds_half: vec![false; module.id_bound()],
            half_type: None,
            has_half_value: false,
            is_shader: target.environment == crate::Environment::Vulkan,
        }
    }

    pub(super) fn apply(&mut self, instruction: Instruction<'m>, need_number: &mut impl FnMut(u32)) {
        self.vendor.apply(instruction, need_number);
        let need = &mut |capability: Capability| need_number(capability as u32);
        if self.holds_half(instruction.result_type) {
            self.has_half_value = true;
            need(Capability::Float16);
        }
        let Some(op) = instruction.op() else { return };
        if self.is_shader && super::shader::settles(self.module, instruction, need) {
            return;
        }
        match (op, instruction.operands) {
            (Op::TypeInt, [8, _]) => need(Capability::Int8),
            (Op::TypeInt, [16, _]) => need(Capability::Int16),
            (Op::TypeInt, [64, _]) => need(Capability::Int64),
            (Op::TypeFloat, [64]) => need(Capability::Float64),
            (Op::TypeFloat, [16]) => {
                self.half_type = Some(instruction);
                self.holds_half[instruction.result as usize] = true;
            }
            (Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeArray, &[element, length]) => {
                if op == Op::TypeVector && matches!(length, 8 | 16) {
                    need(Capability::Vector16);
                }
                self.holds_half[instruction.result as usize] = self.holds_half(element);
            }
            (Op::TypeStruct, members) => {
                self.holds_half[instruction.result as usize] =
                    members.iter().any(|&member| self.holds_half(member));
            }
            (Op::TypeCooperativeMatrixKHR, &[element, ..]) => {
                self.holds_half[instruction.result as usize] = self.holds_half(element);
            }
            (Op::TypeImage, operands) => image_type(operands, need),
            (Op::TypeSampler, _) => need(Capability::ImageBasic),
            (Op::ImageRead, &[_, _, mask, ..]) | (Op::ImageWrite, &[_, _, _, mask, ..])
                if mask & ImageOperands::LOD.bits() != 0 =>
            {
                need(Capability::ImageMipmap);
            }
            (Op::ImageSampleExplicitLod, &[_, _, _, level, ..]) | (Op::ImageQuerySizeLod, &[_, level])
                if !self.is_zero(level) =>
            {
                need(Capability::ImageMipmap);
            }
            (_, &[vector, ..]) if (Op::SDot..=Op::SUDotAccSat).contains(&op) => need(self.dot_input(vector)),
            (Op::ImageQueryLevels, _) => need(Capability::ImageMipmap),
            (Op::AtomicStore, &[_, _, _, value]) => self.atomic(op, self.module.type_of(value), need),
            _ if (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
                || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT) =>
            {
                self.atomic(op, self.module.definition(instruction.result_type), need);
            }
            (_, &[_, operation, ..])
                if (Op::GroupNonUniformIAdd..=Op::GroupNonUniformLogicalXor).contains(&op) =>
            {
                need(match GroupOperation::from_u32(operation) {
                    Some(GroupOperation::ClusteredReduce) => Capability::GroupNonUniformClustered,
                    _ if operation > GroupOperation::ClusteredReduce as u32 => {
                        Capability::GroupNonUniformPartitionedEXT
                    }
                    _ => Capability::GroupNonUniformArithmetic,
                });
            }
            _ => {}
        }
    }

    /// Whether no type so far makes demands of the instructions that compute with it.
    pub(super) fn has_plain_types(&self) -> bool {
        self.half_type.is_none() && self.vendor.has_plain_types()
    }

    /// Halves that are only pointed to need less than halves that are values.
    pub(super) fn finish(self) -> Option<(u32, Instruction<'m>)> {
        self.half_type.filter(|_| !self.has_half_value).map(|ty| (Capability::Float16Buffer as u32, ty))
    }

    fn holds_half(&self, ty: Id) -> bool {
        self.holds_half.get(ty as usize) == Some(&true)
    }

    fn dot_input(&self, operand: Id) -> Capability {
        let vector = self.module.type_of(operand).filter(|ty| ty.opcode() == Op::TypeVector);
        let lane = vector.and_then(|ty| {
            Some((self.module.definition(*ty.operands.first()?)?.operands, ty.operands.get(1)?))
        });
        match lane {
            None => Capability::DotProductInput4x8BitPacked,
            Some(([8, _], 4)) => Capability::DotProductInput4x8Bit,
            Some(_) => Capability::DotProductInputAll,
        }
    }

    fn is_zero(&self, id: Id) -> bool {
        self.module.definition(id).is_some_and(|value| {
            value.opcode() == Op::ConstantNull
                || value.opcode() == Op::Constant && value.operands.iter().all(|&word| word == 0)
        })
    }

    fn atomic(&self, op: Op, ty: Option<Instruction<'_>>, need: &mut impl FnMut(Capability)) {
        let Some(ty) = ty else { return };
        need(match (op, ty.operands) {
            _ if ty.opcode() == Op::TypeVector => Capability::AtomicFloat16VectorNV,
            (_, &[bits]) if let Some(capability) = float_atomic(op, bits) => capability,
            (_, [64, _]) if ty.opcode() == Op::TypeInt => Capability::Int64Atomics,
            _ => return,
        });
    }
}

/// What an atomic addition, minimum or maximum needs on a float of `bits` bits.
pub fn float_atomic(op: Op, bits: u32) -> Option<Capability> {
    Some(match (op, bits) {
        (Op::AtomicFAddEXT, 16) => Capability::AtomicFloat16AddEXT,
        (Op::AtomicFAddEXT, 32) => Capability::AtomicFloat32AddEXT,
        (Op::AtomicFAddEXT, 64) => Capability::AtomicFloat64AddEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => Capability::AtomicFloat16MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => Capability::AtomicFloat32MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 64) => Capability::AtomicFloat64MinMaxEXT,
        _ => return None,
    })
}

pub(super) fn is_relaxed_printf(module: &Module, instruction: Instruction<'_>) -> bool {
    const PRINTF: u32 = OpenclStd100Op::printf as u32;
    let &[set, PRINTF, format, ..] = instruction.operands else { return false };
    instruction.opcode() == Op::ExtInst
        && module.extended_set(set) == Some(crate::grammar::OPENCL_STD)
        && module
            .type_of(format)
            .is_some_and(|ty| ty.operands.first() != Some(&(StorageClass::UniformConstant as u32)))
}

fn image_type(operands: &[u32], need: &mut impl FnMut(Capability)) {
    need(Capability::ImageBasic);
    if operands.get(7) == Some(&(AccessQualifier::ReadWrite as u32)) {
        need(Capability::ImageReadWrite);
    }
    // Sampled = 2 marks a storage image, which OpenCL C never writes but other front ends may.
    match *operands {
        [_, dim, _, _, _, 2, ..] if dim == Dim::Dim1D as u32 => need(Capability::Image1D),
        [_, dim, _, _, _, 2, ..] if dim == Dim::DimBuffer as u32 => need(Capability::ImageBuffer),
        _ => {}
    }
}
