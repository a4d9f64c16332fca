//! Atomic instructions. Those that OpenCL C lacks, on floats and narrow types, are compare-and-swap loops.

use module::spirv::Op;
use module::{Id, Instruction};

use super::atomic_access::Word;
use super::barriers::{Order, Reach};
use crate::constants::number_literal;
use crate::function::{Body, Value, matched, mismatch};
use crate::types::{Kind, Num, Space, Ty};
use crate::{Result, ensure};

/// What an atomic instruction does to the bits in memory.
struct Update {
    op: Op,
    bits: Num,
    operand: String,
    comparand: String,
}

impl Update {
    /// The bits that replace `old`.
    fn apply(&self, old: &str) -> String {
        let Self { op, bits, operand, comparand } = self;
        let signed = |name| format!("{name}({}, {})", bits.as_signed(old), bits.as_signed(operand));
        let float = bits.with_kind(Kind::Float);
        let floats = |open, between| {
            let (old, operand) = (bits.reinterpret(old, float), bits.reinterpret(operand, float));
            float.reinterpret(&format!("{open}{old}{between}{operand})"), *bits)
        };
        match op {
            Op::AtomicCompareExchange => format!("{old} == {comparand} ? {operand} : {old}"),
            Op::AtomicIAdd => format!("{old} + {operand}"),
            Op::AtomicISub => format!("{old} - {operand}"),
            Op::AtomicAnd => format!("{old} & {operand}"),
            Op::AtomicOr => format!("{old} | {operand}"),
            Op::AtomicXor => format!("{old} ^ {operand}"),
            Op::AtomicUMin => format!("min({old}, {operand})"),
            Op::AtomicUMax => format!("max({old}, {operand})"),
            Op::AtomicSMin => signed("min"),
            Op::AtomicSMax => signed("max"),
            Op::AtomicFAddEXT => floats(format!("({float})("), " + "),
            Op::AtomicFMinEXT => floats("fmin(".into(), ", "),
            Op::AtomicFMaxEXT => floats("fmax(".into(), ", "),
            _ => operand.clone(),
        }
    }

    fn is_on_floats(&self) -> bool {
        matches!(self.op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
    }
}

impl Body<'_, '_> {
    pub fn atomic(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        let operands = instruction.operands;
        let (pointer, address) = self.pointer(operands[0])?;
        let (ty, update) = self.update(instruction, op)?;
        let pointee = self.program.types.pointee(pointer);
        matched(pointee == ty || pointee == Ty::Void, "the pointer points to another type")?;
        ensure(
            pointer.space != Space::Constant || op == Op::AtomicLoad,
            "constant memory cannot be written",
        )?;
        let is_comparing = update.op == Op::AtomicCompareExchange;
        let failure = if is_comparing { Order::of(self.semantics(operands[3])?) } else { Order::default() };
        let mut order = Order::of(self.semantics(operands[2])?);
        // C wants success to be ordered at least as failure is.
        order.acquires |= failure.acquires;
        order.is_sequential |= failure.is_sequential;
        let reach = if pointer.space == Space::Local { Reach::WorkGroup } else { self.reach(operands[1])? };

        let old = if matches!(pointer.space, Space::Private | Space::Constant) {
            self.update_unshared(operands[0], &update)?
        } else {
            let is_legacy = self.has_legacy_atomics(pointer.space, order, reach)?;
            let address = address.text.to_string();
            let word = Word { ty: update.bits, space: pointer.space, address, order, reach, is_legacy };
            self.update_shared(word, &update, failure, instruction.form.has_result)?
        };
        match op {
            Op::AtomicFlagTestAndSet => {
                self.result_scalar(instruction, Kind::Bool)?;
                self.define(instruction, &format!("{old} != 0")).map(drop)
            }
            _ if instruction.form.has_result => {
                self.define(instruction, &self.bitcast(&Value::new(update.bits.into(), old), ty)?).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Returns the bits from before. No other work-item changes private or constant memory, so plain accesses do.
    fn update_unshared(&mut self, pointer: Id, update: &Update) -> Result<String> {
        let alias = self.program.types.alias(update.bits.into(), update.bits.size())?;
        let place = format!("*{}", self.pointing_to(pointer, alias)?);
        let old = self.temporary(update.bits, &place);
        if update.op != Op::AtomicLoad {
            self.line(format_args!("{place} = {};", update.apply(&old)));
        }
        Ok(old)
    }

    /// Returns the bits from before. If `has_result`, that may be the call itself, to be written once.
    fn update_shared(
        &mut self,
        word: Word,
        update: &Update,
        failure: Order,
        has_result: bool,
    ) -> Result<String> {
        if update.bits.bits < 32 || update.is_on_floats() {
            return self.swap_until_done(word, update);
        }
        if update.op == Op::AtomicCompareExchange {
            let expected = self.temporary(word.ty, &update.comparand);
            self.compare_exchange(&word, &expected, &update.operand, failure);
            return Ok(expected);
        }
        let call = self.atomic_call(&word, update.op, &update.operand)?;
        if !has_result {
            self.line(format_args!("{call};"));
        }
        let is_signed = matches!(update.op, Op::AtomicSMin | Op::AtomicSMax);
        Ok(if is_signed { format!("({}){call}", word.ty) } else { call })
    }

    /// The type in memory, and the instruction in terms of fewer opcodes.
    fn update(&self, instruction: Instruction<'_>, op: Op) -> Result<(Ty, Update)> {
        use Op::*;
        let (types, operands) = (&self.program.types, instruction.operands);
        let ty = match op {
            AtomicFlagTestAndSet | AtomicFlagClear => Num::UINT.into(),
            AtomicStore => self.value(operands[3])?.ty,
            _ => self.result_type(instruction)?,
        };
        types.spell(ty)?;
        let only_moves = matches!(op, AtomicLoad | AtomicStore | AtomicExchange | AtomicCompareExchange);
        let kind = if matches!(op, AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT) {
            Kind::Float
        } else {
            Kind::Integer
        };
        let bits = match ty {
            Ty::Pointer(_) if only_moves => types.size_type(),
            Ty::Number(number @ Num { lanes: 1, .. })
                if number.kind == kind || only_moves && number.kind == Kind::Float =>
            {
                number.unsigned()
            }
            _ => return Err(mismatch("the instruction does not take this type")),
        };
        let operand =
            |position: usize| self.bitcast(&Value::new(ty, self.typed(operands[position], ty)?), bits.into());
        let (literal, none) = (|value| number_literal(bits, &[value]), Default::default);
        let (op, operand, comparand) = match op {
            AtomicLoad => (op, none(), none()),
            AtomicFlagTestAndSet => (AtomicExchange, literal(1), none()),
            AtomicFlagClear => (AtomicStore, literal(0), none()),
            AtomicIIncrement => (AtomicIAdd, literal(1), none()),
            AtomicIDecrement => (AtomicISub, literal(1), none()),
            AtomicCompareExchange | AtomicCompareExchangeWeak => {
                (AtomicCompareExchange, operand(4)?, operand(5)?)
            }
            _ => (op, operand(3)?, none()),
        };
        Ok((ty, Update { op, bits, operand, comparand }))
    }

    /// Returns the bits from before. A narrow value is a field of the aligned word around it.
    fn swap_until_done(&mut self, mut word: Word, update: &Update) -> Result<String> {
        let bits = update.bits;
        let mut shift = None;
        if bits.bits < 32 {
            let offset = self.temporary(Num::UINT, &format!("(uintptr_t){} & 3", word.address));
            word.address = format!("(({} uchar *){} - {offset})", word.space.keyword(), word.address);
            word.ty = Num::UINT;
            shift = Some(self.temporary(Num::UINT, &format!("{offset} * 8")));
        }
        let field = |whole: &str| shift.as_ref().map_or(whole.into(), |shift| format!("{whole} >> {shift}"));
        if update.op == Op::AtomicLoad {
            let whole = self.atomic_call(&word, update.op, "")?;
            return Ok(self.temporary(bits, &field(&whole)));
        }
        let seen = self.temporary(word.ty, &self.peek(&word));
        let (expected, old) = (self.temporary(word.ty, ""), self.temporary(bits, ""));
        self.open("do");
        self.line(format_args!("{expected} = {seen};"));
        self.line(format_args!("{old} = {};", field(&seen)));
        let mut desired = self.temporary(bits, &update.apply(&old));
        if let Some(shift) = &shift {
            desired = format!("{expected} ^ ((uint)({old} ^ {desired}) << {shift})");
        }
        self.compare_exchange(&word, &seen, &desired, Order::default());
        self.close(&format!(" while ({seen} != {expected});"));
        Ok(old)
    }
}
