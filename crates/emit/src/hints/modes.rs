//! A kernel's execution modes.

use builtins::hints::float_controls::{self, Control};
use builtins::hints::{allows, spellings};
use ir::{Function, Metadata, Slot, Type, TypeKind};
use module::Operand::{IdRef, LiteralBit32};
use module::grammar::preview::mode::NAMED_SUBGROUP_SIZE;
use module::grammar::{self, Enumerant, OperandKind};
use module::requirements::Requirements;
use module::spirv::{ExecutionMode as M, FPFastMathMode, Op};
use module::{Diagnostic, Id, Section, Version};
use passes::place_of_global;

use super::attributes::{float_control, spelled};
use crate::{Emitter, Result};
use options::Contraction;

/// The named metadata whose nodes are `!{ptr @kernel, i32 mode, operands…}`.
pub(super) const STATED: &str = "spirv.ExecutionMode";
pub(super) const REGISTER_MODE: &str = "RegisterAllocMode";

/// Of each group, a kernel can have only one.
const RIVALS: [&[u32]; 5] = [
    &[M::LocalSize as u32, M::LocalSizeId as u32],
    &[M::LocalSizeHint as u32, M::LocalSizeHintId as u32],
    &[M::SubgroupSize as u32, NAMED_SUBGROUP_SIZE],
    &[M::SubgroupsPerWorkgroup as u32, M::SubgroupsPerWorkgroupId as u32],
    &REGISTER_LIMITS,
];
const REGISTER_LIMITS: [u32; 3] = [
    M::MaximumRegistersINTEL as u32,
    M::MaximumRegistersIdINTEL as u32,
    M::NamedMaximumRegistersINTEL as u32,
];

/// An execution mode. Where it takes ids, `words` are the values of those constants.
struct Mode<'c> {
    number: u32,
    /// The first operand of FPFastMathDefault.
    ty: Option<Type<'c>>,
    words: Vec<u32>,
}

impl<'c> Mode<'c> {
    fn new(number: u32, words: Vec<u32>) -> Self {
        Self { number, ty: None, words }
    }

    fn is(&self, mode: M) -> bool {
        self.number == mode as u32
    }

    fn is_for_a_width(&self) -> bool {
        Control::of_mode(self.number).is_some() || self.is(M::SignedZeroInfNanPreserve)
    }

    /// Whether the kernel computes the same without it.
    fn is_hint(&self) -> bool {
        let is_vendor = |row: &spellings::Row| row.0 == self.number && row.0 > M::LocalSizeHintId as u32;
        spellings::MODES.iter().any(is_vendor)
            || REGISTER_LIMITS.contains(&self.number)
            || self.is(M::FPFastMathDefault)
    }

    /// What two modes have in common if they settle the same thing.
    fn subject(&self) -> (u32, Option<u32>, Option<Type<'c>>) {
        let family =
            RIVALS.iter().find(|group| group.contains(&self.number)).map_or(self.number, |group| group[0]);
        (family, self.words.first().copied().filter(|_| self.is_for_a_width()), self.ty)
    }
}

impl<'c> Emitter<'c> {
    /// By kernel, its nodes of `!spirv.ExecutionMode`.
    pub(crate) fn stated_modes(&self) -> rustc_hash::FxHashMap<Option<ir::Value<'c>>, Vec<Metadata<'c>>> {
        let mut stated = rustc_hash::FxHashMap::<_, Vec<_>>::default();
        for node in self.module.named_metadata(STATED).unwrap_or_default() {
            stated.entry(node.operand(0).and_then(Metadata::value)).or_default().push(node);
        }
        stated
    }

    /// `may_fuse` is whether the kernel's instructions allow contraction.
    pub(crate) fn execution_modes(
        &mut self,
        id: Id,
        kernel: Function<'c>,
        stated: &[Metadata<'c>],
        may_fuse: bool,
    ) -> Result<()> {
        let mut modes = self.attribute_modes(kernel);
        for &node in stated {
            modes.push(stated_mode(node).ok_or_else(|| {
                Diagnostic::unsupported(
                    "!spirv.ExecutionMode has a mode that is unknown, or whose operands do not suit it",
                )
            })?);
        }
        // The reader gives both, and only the list can leave a width unsaid.
        if let Some(bits) = float_control(kernel).filter(|_| !modes.iter().any(Mode::is_for_a_width)) {
            let is_needed =
                |control: &Control| !control.is_default() || self.allows_mode(control.mode as u32);
            let chosen = float_controls::chosen(bits).filter(|(control, _)| is_needed(control));
            modes.extend(chosen.map(|(control, width)| Mode::new(control.mode as u32, vec![width])));
        }
        modes.retain(|mode| !mode.is_hint() || self.allows_mode(mode.number));
        self.settle_contraction(&mut modes, may_fuse);
        // Without it, what OpFreezeKHR is there to tame would be undefined behaviour.
        if self.target.prefers(module::extension::POISON_FREEZE) {
            modes.push(Mode::new(module::grammar::preview::mode::ARITHMETIC_POISON, Vec::new()));
        }
        let mut settled = rustc_hash::FxHashSet::default();
        modes
            .into_iter()
            .filter(|mode| settled.insert(mode.subject()))
            .try_for_each(|mode| self.write_mode(id, mode))
    }

    fn allows_mode(&self, number: u32) -> bool {
        allows(self.target, OperandKind::ExecutionMode, number)
    }

    /// FPFastMathDefault cannot stand beside the modes that it replaces. Under it, each operation speaks for itself.
    fn settle_contraction(&self, modes: &mut Vec<Mode<'c>>, may_fuse: bool) {
        let choice = self.hints.choices.contraction;
        let has_older =
            modes.iter().any(|mode| mode.is(M::ContractionOff) || mode.is(M::SignedZeroInfNanPreserve));
        if has_older || choice == Contraction::Never || !self.hints.has_fast_math_default {
            modes.retain(|mode| !mode.is(M::FPFastMathDefault));
        }
        let is_off = match choice {
            Contraction::Never => true,
            Contraction::Always => false,
            _ => !may_fuse && !modes.iter().any(|mode| mode.is(M::FPFastMathDefault)),
        };
        modes.extend(is_off.then(|| Mode::new(M::ContractionOff as u32, Vec::new())));
    }

    fn write_mode(&mut self, kernel: Id, mut mode: Mode<'c>) -> Result<()> {
        if let Some(row) = spellings::LITERAL_MODES
            .iter()
            .find(|row| mode.is(row.0) && self.target.max_version < Version::V1_2)
        {
            mode.number = row.1 as u32;
        }
        if (mode.is(M::LocalSize) || mode.is(M::LocalSizeId)) && mode.words.contains(&0) {
            return Err(Diagnostic::invalid("a required work-group size is zero"));
        }
        if mode.is(M::LocalSize) || mode.is(M::LocalSizeId) {
            self.check_work_group(&mode.words)?;
        }
        let row = Enumerant::find(OperandKind::ExecutionMode, mode.number);
        if let Some(row) = row {
            Requirements::check(&row.gate, self.target, &format!("the execution mode {}", row.name()))?;
        }
        let takes_ids =
            row.is_some_and(|row| row.parameters.iter().any(|parameter| grammar::is_id(parameter.kind)));
        let mut operands = vec![IdRef(kernel), LiteralBit32(mode.number)];
        if let Some(ty) = mode.ty {
            operands.push(IdRef(self.ty(ty)?));
        }
        let int = self.module.context().int(32);
        for word in mode.words {
            operands.push(match word {
                _ if !takes_ids => LiteralBit32(word),
                0 => IdRef(self.literal_zero(int)?),
                _ => IdRef(self.constant(int.uint(word.into()))?.id),
            });
        }
        self.out.push(
            Section::ExecutionModes,
            if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode },
            &operands,
        );
        Ok(())
    }

    /// The modes that the kernel's own metadata and attributes ask for.
    fn attribute_modes(&mut self, kernel: Function<'c>) -> Vec<Mode<'c>> {
        let mut modes = Vec::new();
        for &(number, spelling) in spellings::MODES {
            let Some(words) = spelled(*kernel, Slot::Function, spelling) else { continue };
            let mode = Mode::new(number, words);
            if mode.is(M::SubgroupSize) && mode.words == [spellings::PRIMARY_SUB_GROUP_SIZE] {
                modes.push(Mode::new(NAMED_SUBGROUP_SIZE, vec![0]));
            } else if mode.is(M::SubgroupSize) && self.target.max_version < Version::V1_1 {
                let warning = Diagnostic::warning(
                    "the required sub-group size is left out, since SPIR-V 1.0 cannot state it",
                );
                self.warnings
                    .push(warning.with_help("choose SPIR-V 1.1 or later").at(place_of_global(*kernel)));
            } else {
                modes.push(mode);
            }
        }
        let hinted =
            kernel.metadata("vec_type_hint").and_then(|node| vector_hint(node.operand(0)?.value()?.ty()));
        modes.extend(hinted.map(|hint| Mode::new(M::VecTypeHint as u32, vec![hint])));
        modes.extend(kernel.metadata(REGISTER_MODE).and_then(|node| register_limit(node.operand(0)?)));
        modes
    }
}

/// A number, a number in a node of its own, or a name.
fn register_limit(limit: Metadata<'_>) -> Option<Mode<'_>> {
    let (mode, word) = match (limit.string(), limit.uint()) {
        (Some(name), _) => {
            (name == spellings::AUTOMATIC_REGISTERS).then_some((M::NamedMaximumRegistersINTEL, 0))?
        }
        (_, Some(count)) => (M::MaximumRegistersINTEL, count),
        _ => (M::MaximumRegistersIdINTEL, limit.operand(0)?.uint()?),
    };
    Some(Mode::new(mode as u32, vec![word as u32]))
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

fn stated_mode(node: Metadata<'_>) -> Option<Mode<'_>> {
    let number = node.operand(1)?.uint()? as u32;
    let word = |operand: Metadata<'_>| operand.uint().map(|word| word as u32);
    if REGISTER_LIMITS.contains(&number) && word(node.operand(2)?).is_none() {
        return register_limit(node.operand(2)?);
    }
    if number == M::FPFastMathDefault as u32 {
        let ty = Some(node.operand(2)?.value()?.ty());
        let ty = ty.filter(|ty| matches!(ty.kind(), TypeKind::Half | TypeKind::Float | TypeKind::Double))?;
        let flags = without_fast(FPFastMathMode::from_bits(word(node.operand(3)?)?)?);
        return Some(Mode { number, ty: Some(ty), words: vec![flags.bits()] });
    }
    let words: Vec<_> = node.operands().skip(2).map(word).collect::<Option<_>>()?;
    let parameters = Enumerant::find(OperandKind::ExecutionMode, number)?.parameters;
    let is_known = |(parameter, &word): (&grammar::LogicalOperand, &u32)| {
        !grammar::is_enumerant(parameter.kind) || Enumerant::find(parameter.kind, word).is_some()
    };
    (parameters.len() == words.len() && parameters.iter().zip(&words).all(is_known))
        .then(|| Mode::new(number, words))
}

/// SPV_KHR_float_controls2 spells Fast as all the other bits, and wants two more with AllowTransform.
pub(crate) fn without_fast(flags: FPFastMathMode) -> FPFastMathMode {
    match flags {
        _ if flags.contains(FPFastMathMode::FAST) => FPFastMathMode::all() - FPFastMathMode::FAST,
        _ if flags.contains(FPFastMathMode::ALLOW_TRANSFORM) => {
            flags | FPFastMathMode::ALLOW_CONTRACT | FPFastMathMode::ALLOW_REASSOC
        }
        _ => flags,
    }
}
