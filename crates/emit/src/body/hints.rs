//! What an instruction's flags and metadata add to it: decorations, memory operands and branch weights.

use builtins::friendly::Friendly;
use builtins::hints::spellings::{ALIASING, FAST_MATH};
use builtins::hints::{Decorated, MAX_ERROR};
use ir::{FastMath, Instruction, List, Metadata, Opcode, Slot, TypeKind};
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{Decoration, FPFastMathMode, MemoryAccess, Op};
use module::table::Class;
use module::{Id, Operand, Quirk, Section, Version};
use passes::analysis::Callee;
use passes::decorations;
use passes::is_division_or_root;

use super::Body;
use crate::hints::{FastMathBits, suitable, without_fast};

impl<'c> Body<'_, 'c> {
    /// Decorates `id`, which has just been written for `instruction`.
    #[inline]
    pub(super) fn decorate_result(&mut self, id: Id, instruction: Instruction<'c>, opcode: Opcode) {
        let hints = &self.emitter.hints;
        let (has_stated, has_max_error, has_aliasing) =
            (hints.has_stated_decorations, hints.has_max_error, hints.has_aliasing);
        if opcode.is_float_binary() || matches!(opcode, Opcode::FNeg | Opcode::FCmp | Opcode::Call) {
            self.fast_math(id, instruction, opcode);
        }
        if has_aliasing && opcode == Opcode::Call {
            self.call_aliasing(id, instruction);
        }
        if has_max_error || has_stated && instruction.has_attachments() {
            let stated = suitable(*instruction, decorations::of(*instruction));
            let mut wanted: Vec<_> = stated.filter(|stated| self.can_have(instruction, stated)).collect();
            let ulps = has_max_error.then(|| max_error(instruction)).flatten();
            wanted.extend(
                ulps.map(|ulps| Decorated::new(Decoration::FPMaxErrorDecorationINTEL, &[ulps.to_bits()])),
            );
            self.emitter.decorate_all(id, wanted);
        }
    }

    /// A conversion that is a call has its rounding and saturation in its name.
    fn can_have(&self, instruction: Instruction<'c>, stated: &Decorated) -> bool {
        let is_cast = instruction.opcode().is_cast() && instruction.opcode() != Opcode::BitCast;
        match Decoration::from_u32(stated.kind) {
            Some(Decoration::SaturatedConversion) => is_cast && instruction.ty().is_int(),
            Some(Decoration::FPRoundingMode) if is_cast => {
                instruction.ty().is_float() || instruction.operand(0).ty().is_float()
            }
            Some(Decoration::FPRoundingMode) => {
                is_division_or_root(self.emitter.analyses.callees.called_by(instruction), instruction)
            }
            _ => true,
        }
    }

    fn fast_math(&mut self, id: Id, instruction: Instruction<'c>, opcode: Opcode) {
        let (flags, emitter) = (instruction.fast_math(), &mut *self.emitter);
        let bits = emitter.hints.fast_math;
        // Mesa takes an operation that says nothing to allow all, and keeps to one that allows nothing.
        let must_say =
            emitter.hints.has_fast_math_default || emitter.target.has_quirk(Quirk::LosesSignedZeros);
        if flags == FastMath::default() && !must_say {
            return;
        }
        // Before SPIR-V 1.6, only the binary operations can have flags.
        let is_possible = match opcode {
            _ if opcode.is_float_binary() => true,
            _ if emitter.target.version < Version::V1_6 && bits != FastMathBits::FloatControls2 => false,
            Opcode::Call => {
                let callee = emitter.analyses.callees.called_by(instruction);
                instruction.ty().is_float()
                    && matches!(callee, Some(Callee::Friendly(Friendly::Extended(_), _)))
            }
            _ => true,
        };
        let asked: FPFastMathMode =
            FAST_MATH.iter().filter(|row| flags.contains(FastMath::named(row.0))).map(|row| row.1).collect();
        let newer = FPFastMathMode::ALLOW_CONTRACT | FPFastMathMode::ALLOW_REASSOC;
        let mode = match bits {
            FastMathBits::FloatControls2 => without_fast(asked),
            FastMathBits::Intel if !asked.contains(FPFastMathMode::FAST) => asked,
            _ => asked - newer,
        };
        if is_possible && (!mode.is_empty() || must_say) {
            emitter.decorate(id, Decoration::FPFastMathMode, &[mode.into()]);
        }
    }

    /// Calls and atomics have their scopes as decorations. A built-in that has memory operands says its own.
    fn call_aliasing(&mut self, id: Id, call: Instruction<'c>) {
        let emitter = &mut *self.emitter;
        let is_suitable = || match emitter.analyses.callees.called_by(call) {
            Some(Callee::Friendly(Friendly::Core { form, .. }, _)) => form.row.class == Class::Atomic,
            callee => matches!(callee, Some(Callee::Ordinary)),
        };
        if !call.has_attachments() || emitter.target.max_version < Version::V1_2 || !is_suitable() {
            return;
        }
        for (kind, _, decoration) in ALIASING {
            if let Some(list) = call.metadata(kind).and_then(|list| emitter.alias_scopes(list)) {
                emitter.out.push(
                    Section::Annotations,
                    Op::DecorateId,
                    &[IdRef(id), decoration.into(), IdRef(list)],
                );
            }
        }
    }

    /// The memory operands of a load or a store: the mask and the alignment, then any lists of alias scopes.
    #[inline]
    pub(super) fn memory_operands(&mut self, access: Instruction<'c>) -> ([u32; 2], Vec<Operand>) {
        let volatility = if access.is_volatile() { MemoryAccess::VOLATILE } else { MemoryAccess::NONE };
        let (mut mask, mut scopes) = ((MemoryAccess::ALIGNED | volatility).bits(), Vec::new());
        if access.has_attachments() {
            let is_on = |node: Metadata<'_>| node.operand(0).and_then(Metadata::uint) != Some(0);
            if access.metadata("nontemporal").is_some_and(is_on) {
                mask |= MemoryAccess::NONTEMPORAL.bits();
            }
            for (kind, bit, _) in ALIASING {
                let stated = self.emitter.hints.has_aliasing.then(|| access.metadata(kind)).flatten();
                if let Some(list) = stated.and_then(|list| self.emitter.alias_scopes(list)) {
                    mask |= bit;
                    scopes.push(IdRef(list));
                }
            }
        }
        ([mask, access.alignment()], scopes)
    }
}

/// The error that a float operation may have, in ulps.
fn max_error(instruction: Instruction<'_>) -> Option<f32> {
    let attribute =
        || instruction.callee().and_then(|_| instruction.string_attribute(Slot::Function, MAX_ERROR));
    let text = || attribute().or_else(|| instruction.metadata(MAX_ERROR)?.operand(0)?.string());
    let allowed = || {
        let ulps = instruction
            .metadata("fpmath")?
            .operand(0)?
            .value()
            .filter(|ulps| ulps.ty().kind() == TypeKind::Float)?;
        Some(f32::from_bits(ulps.words()?[0] as u32))
    };
    let ulps =
        instruction.ty().is_float().then(|| text().and_then(|text| text.parse().ok()).or_else(allowed))?;
    ulps.filter(|ulps| ulps.is_finite() && *ulps > 0.0)
}

/// The weights of a conditional branch's two ways, or nothing.
pub(super) fn branch_weights(branch: Instruction<'_>) -> List<Operand> {
    let is_weights =
        |node: &Metadata<'_>| node.operand(0).and_then(Metadata::string).as_deref() == Some("branch_weights");
    let stated = branch.metadata("prof").filter(is_weights).into_iter().flat_map(Metadata::operands);
    let [yes, no] = stated.filter_map(Metadata::uint).collect::<List<_>>()[..] else { return List::new() };
    // Their sum must be more than zero, and fit 32 bits.
    let shift = (64 - yes.saturating_add(no).leading_zeros()).saturating_sub(32);
    [yes, no]
        .into_iter()
        .filter(|_| yes | no != 0)
        .map(|weight| LiteralBit32((weight >> shift) as u32))
        .collect()
}
