//! Names and decorations, by the id that they describe.

use std::rc::Rc;

use module::grammar::preview::capability::POISON_FREEZE;
use module::spirv::{BuiltIn, Decoration, FPRoundingMode, FunctionParameterAttribute, LinkageType, Op};
use module::{Accesses, Id, Instruction, Module, literal_string};
use rustc_hash::FxHashMap;

use crate::instructions::declarations;
use crate::string;

#[derive(Clone, Copy)]
pub enum Alignment {
    Bytes(u32),
    Constant(Id),
}

/// The decorations that change the output. The rest are promises that it is right to ignore.
#[derive(Clone, Default)]
pub struct Decorations {
    pub alignment: Option<Alignment>,
    pub array_stride: Option<u32>,
    pub built_in: Option<BuiltIn>,
    pub linkage: Option<(Rc<str>, LinkageType)>,
    pub rounding: Option<FPRoundingMode>,
    pub spec_id: Option<u32>,
    pub is_by_value: bool,
    pub is_constant: bool,
    pub is_packed: bool,
    pub is_restrict: bool,
    pub is_saturated: bool,
    pub is_sign_extended: bool,
}

impl Decorations {
    fn merge(&mut self, group: Self) {
        self.alignment = group.alignment.or(self.alignment);
        self.array_stride = group.array_stride.or(self.array_stride);
        self.built_in = group.built_in.or(self.built_in);
        self.linkage = group.linkage.or(self.linkage.take());
        self.rounding = group.rounding.or(self.rounding);
        self.spec_id = group.spec_id.or(self.spec_id);
        self.is_by_value |= group.is_by_value;
        self.is_constant |= group.is_constant;
        self.is_packed |= group.is_packed;
        self.is_restrict |= group.is_restrict;
        self.is_saturated |= group.is_saturated;
        self.is_sign_extended |= group.is_sign_extended;
    }
}

#[derive(Default)]
pub struct Annotations<'m> {
    names: FxHashMap<Id, &'m [u32]>,
    member_names: FxHashMap<(Id, u32), &'m [u32]>,
    member_offsets: FxHashMap<(Id, u32), u32>,
    decorations: FxHashMap<Id, Decorations>,
    none: Decorations,
    /// The names by which kernels and linked symbols are known.
    pub external_names: Vec<String>,
    pub accesses: Accesses,
    pub forbids_contraction: bool,
    /// Whether a bad operand gives poison where it would be undefined behaviour, as SPV_KHR_poison_freeze has it.
    pub has_arithmetic_poison: bool,
    /// Whether some function rounds, flushes or computes otherwise than OpenCL C.
    pub has_float_controls: bool,
}

impl<'m> Annotations<'m> {
    pub fn read(module: &'m Module) -> Self {
        let mut annotations = Self { accesses: Accesses::of(module), ..Self::default() };
        for instruction in declarations(module) {
            annotations.note(instruction);
        }
        annotations
    }

    fn note(&mut self, instruction: Instruction<'m>) {
        match (instruction.op(), instruction.operands) {
            (Some(Op::Capability), &[POISON_FREEZE]) => self.has_arithmetic_poison = true,
            (Some(Op::Name), [target, name @ ..]) => _ = self.names.insert(*target, name),
            (Some(Op::MemberName), [ty, index, name @ ..]) => {
                _ = self.member_names.insert((*ty, *index), name)
            }
            (Some(Op::EntryPoint), [_, _, name @ ..]) => self.external_names.push(string(name)),
            (Some(Op::Decorate | Op::DecorateId), [target, kind, parameters @ ..]) => {
                self.decorate(*target, *kind, parameters)
            }
            (Some(Op::MemberDecorate), &[ty, index, kind, offset]) if kind == Decoration::Offset as u32 => {
                self.member_offsets.insert((ty, index), offset);
            }
            (Some(Op::GroupDecorate), [group, targets @ ..]) => {
                let group = self.of(*group).clone();
                for &target in targets {
                    self.decorations.entry(target).or_default().merge(group.clone());
                }
            }
            _ => {}
        }
    }

    fn decorate(&mut self, target: Id, kind: u32, parameters: &[u32]) {
        let decorations = self.decorations.entry(target).or_default();
        let first = parameters.first().copied().unwrap_or(0);
        match Decoration::from_u32(kind) {
            // A multiple of any number is one of its lowest bit. llc writes 128 as 0xffffff80.
            Some(Decoration::Alignment) if first != 0 => {
                decorations.alignment = Some(Alignment::Bytes(1 << first.trailing_zeros()));
            }
            Some(Decoration::AlignmentId) => decorations.alignment = Some(Alignment::Constant(first)),
            Some(Decoration::ArrayStride) => decorations.array_stride = Some(first),
            Some(Decoration::BuiltIn) => decorations.built_in = BuiltIn::from_u32(first),
            Some(Decoration::Constant) => decorations.is_constant = true,
            Some(Decoration::CPacked) => decorations.is_packed = true,
            Some(Decoration::FPRoundingMode) => decorations.rounding = FPRoundingMode::from_u32(first),
            Some(Decoration::NoContraction) => self.forbids_contraction = true,
            // After the width, zero is RTE, IEEE and Preserve. Only a double is sure to keep its denormals.
            Some(Decoration::FunctionRoundingModeINTEL | Decoration::FunctionFloatingPointModeINTEL) => {
                self.has_float_controls |= parameters.get(1) != Some(&0)
            }
            Some(Decoration::FunctionDenormModeINTEL) => self.has_float_controls |= parameters != [64, 0],
            Some(Decoration::SaturatedConversion) => decorations.is_saturated = true,
            Some(Decoration::SpecId) => decorations.spec_id = Some(first),
            Some(Decoration::FuncParamAttr) => match FunctionParameterAttribute::from_u32(first) {
                Some(FunctionParameterAttribute::ByVal) => decorations.is_by_value = true,
                Some(FunctionParameterAttribute::NoAlias) => decorations.is_restrict = true,
                Some(FunctionParameterAttribute::Sext) => decorations.is_sign_extended = true,
                _ => {}
            },
            Some(Decoration::LinkageAttributes) => {
                let kind =
                    literal_string(parameters).and_then(|(_, rest)| LinkageType::from_u32(*rest.first()?));
                let name = string(parameters);
                decorations.linkage = kind.map(|kind| (name.as_str().into(), kind));
                self.external_names.push(name);
            }
            _ => {}
        }
    }

    pub fn of(&self, id: Id) -> &Decorations {
        self.decorations.get(&id).unwrap_or(&self.none)
    }

    /// The words of the OpName, which are empty if there is none.
    pub fn name(&self, id: Id) -> &'m [u32] {
        self.names.get(&id).copied().unwrap_or_default()
    }

    pub fn member_name(&self, ty: Id, index: u32) -> &'m [u32] {
        self.member_names.get(&(ty, index)).copied().unwrap_or_default()
    }

    pub fn member_offset(&self, ty: Id, index: u32) -> Option<u32> {
        self.member_offsets.get(&(ty, index)).copied()
    }
}
