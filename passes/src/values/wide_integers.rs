//! Splits integers of 128, 192 and more bits into 64-bit words, lowest first.
//!
//! ```text
//! add i128 %a, %b   →  %low = add %a0, %b0
//!                      %high = add (add %a1, %b1), zext (icmp ult %low, %a0)
//! ```
//!
//! The words of one value travel together as an array. `odd_integers` has rounded the widths up to whole
//! words, and `wide_arithmetic` has replaced division and float conversions.

use ir::{Instruction, IntPredicate, Opcode, Type, TypeKind, Value};
use module::Error;
use module::spirv::OpenclStd100Op as Std;

use crate::analysis::Facts;
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::pieces::Access;
use crate::support::retype::{Retyped, Retyping, retype};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Integers past 64 bits, to words",
    triggers: &[Trigger::Type(Facts::WIDE_INT)],
    emulates: Emulates::Type(Facts::WIDE_INT, "integers past 64 bits, as 64-bit words"),
    ..Pass::new("spirv-wide-integers", Phase::Values, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    retype(session, &Words { session, word: session.int(64) }, work)
}

struct Words<'a, 'c> {
    session: &'a Session<'c>,
    word: Type<'c>,
}

impl<'c> Retyping<'c> for Words<'_, 'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        (ty.kind() == TypeKind::Int && self.session.analyses.types.of(ty).contains(Facts::WIDE_INT))
            .then(|| self.word.array(ty.bits().div_ceil(64).into()))
    }

    fn leaf_constant(&self, constant: Value<'c>, to: Type<'c>) -> Value<'c> {
        to.composite(
            &constant
                .words()
                .unwrap_or_default()
                .iter()
                .map(|&word| self.word.uint(word))
                .collect::<Vec<_>>(),
        )
    }

    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], to: Type<'c>) -> Retyped<'c> {
        use Opcode::*;
        let (session, opcode) = (self.session, old.opcode());
        let words = |position: usize| self.words(operands[position], opcode == SExt);
        let pairs = |left, right| words(left).into_iter().zip(words(right));
        let result: Vec<_> = match opcode {
            And | Or | Xor => pairs(0, 1).map(|(left, right)| session.binary(opcode, left, right)).collect(),
            Select => pairs(1, 2).map(|(yes, no)| session.select(operands[0], yes, no)).collect(),
            Add | Sub => self.add_or_subtract(opcode, &words(0), &words(1)),
            Mul => self.multiply(&words(0), &words(1)),
            Shl | LShr | AShr => self.shift(opcode, words(0), words(1)[0]),
            Trunc if !to.is_aggregate() => return Ok(Some(session.zext_or_trunc(words(0)[0], to))),
            Trunc | ZExt | SExt | PtrToInt | PtrToAddr => {
                let mut words = words(0);
                let fill = if opcode == SExt {
                    session.ashr_by(words[words.len() - 1], 63)
                } else {
                    self.word.zero()
                };
                words.resize(to.length() as usize, fill);
                words
            }
            IntToPtr => return Ok(Some(session.bits_as(words(0)[0], to))),
            ICmp => return Ok(Some(self.compare(old.int_predicate(), &words(0), &words(1)))),
            Switch => return Ok(Some(self.switch(old, &words(0)))),
            Load => {
                (0..to.length()).map(|index| Access::of(session, old).load(self.word, 8 * index)).collect()
            }
            Store => {
                return Ok((0..)
                    .zip(words(0))
                    .map(|(index, word)| Access::of(session, old).store(word, 8 * index))
                    .last());
            }
            _ => return Ok(None),
        };
        Ok(Some(session.compose(to, &result)))
    }
}

impl<'c> Words<'_, 'c> {
    /// The words of a split integer; a narrower integer or a pointer gives one.
    fn words(&self, value: Value<'c>, is_signed: bool) -> Vec<Value<'c>> {
        match value.ty().is_aggregate() {
            true => self.session.members(value),
            false => vec![self.session.resize(self.session.to_bits(value), self.word, is_signed)],
        }
    }

    /// The sum or difference of two words, and the carry or borrow as a word.
    fn with_carry(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> (Value<'c>, Value<'c>) {
        let session = self.session;
        let result = session.binary(opcode, left, right);
        let carried = match opcode {
            _ if right.is_zero() || opcode == Opcode::Add && left.is_zero() => {
                return (result, self.word.zero());
            }
            Opcode::Add => session.icmp(IntPredicate::Ult, result, left),
            _ => session.icmp(IntPredicate::Ult, left, right),
        };
        (result, session.zext_or_trunc(carried, self.word))
    }

    fn add_or_subtract(&self, opcode: Opcode, left: &[Value<'c>], right: &[Value<'c>]) -> Vec<Value<'c>> {
        let mut carry = self.word.zero();
        let step = |(&left, &right)| {
            let (partial, first) = self.with_carry(opcode, left, right);
            let (result, second) = self.with_carry(opcode, partial, carry);
            carry = self.session.or(first, second);
            result
        };
        left.iter().zip(right).map(step).collect()
    }

    fn multiply(&self, left: &[Value<'c>], right: &[Value<'c>]) -> Vec<Value<'c>> {
        let session = self.session;
        let mut product = vec![self.word.zero(); left.len()];
        for (row, &factor) in left.iter().enumerate().filter(|(_, factor)| !factor.is_zero()) {
            let mut carry = self.word.zero();
            for (column, &other) in (row..left.len()).zip(right) {
                let (partial, first) =
                    self.with_carry(Opcode::Add, product[column], session.mul(factor, other));
                let (sum, second) = self.with_carry(Opcode::Add, partial, carry);
                product[column] = sum;
                // A word times a word, plus two words, fits in two words, so this cannot wrap.
                carry = session.add(first, second);
                if column + 1 < left.len() && !other.is_zero() {
                    carry = session.add(carry, session.extended(Std::u_mul_hi, &[factor, other]));
                }
            }
        }
        product
    }

    /// Moves whole words by each power of two in turn, then the remaining bits.
    fn shift(&self, opcode: Opcode, mut words: Vec<Value<'c>>, amount: Value<'c>) -> Vec<Value<'c>> {
        let (session, word) = (self.session, self.word);
        let fill =
            if opcode == Opcode::AShr { session.ashr_by(words[words.len() - 1], 63) } else { word.zero() };
        // Mirrored, a left shift takes its words from higher positions as a right shift does.
        let (toward, away) =
            if opcode == Opcode::Shl { (Opcode::Shl, Opcode::LShr) } else { (Opcode::LShr, Opcode::Shl) };
        let mirror = |words: &mut [Value<'c>]| (opcode == Opcode::Shl).then(|| words.reverse());
        mirror(&mut words);
        let count = words.len();
        for step in (0..).map(|power| 1usize << power).take_while(|&step| step < count) {
            let moves = session.is_not_zero(session.and(amount, word.uint(64 * step as u64)));
            words = (0..count)
                .map(|index| session.select(moves, *words.get(index + step).unwrap_or(&fill), words[index]))
                .collect();
        }
        let bits = session.and(amount, word.uint(63));
        let funnel = |index: usize| {
            let next = *words.get(index + 1).unwrap_or(&fill);
            // In two steps, since a shift by 64 would be poison.
            let carried = match bits.as_uint() {
                Some(0) => word.zero(),
                Some(bits) => session.binary(away, next, word.uint(64 - bits)),
                None => session.binary(
                    away,
                    session.binary(away, next, word.uint(1)),
                    session.xor(bits, word.uint(63)),
                ),
            };
            session.or(session.binary(toward, words[index], bits), carried)
        };
        let mut shifted: Vec<_> = (0..count).map(funnel).collect();
        mirror(&mut shifted);
        shifted
    }

    /// The highest pair of words that differ decides. Only the top word has a sign.
    fn compare(&self, predicate: IntPredicate, left: &[Value<'c>], right: &[Value<'c>]) -> Value<'c> {
        let session = self.session;
        if predicate.is_equality() {
            let differences = left.iter().zip(right).map(|(&left, &right)| session.xor(left, right));
            return session.icmp(
                predicate,
                differences.fold(self.word.zero(), |any, next| session.or(any, next)),
                self.word.zero(),
            );
        }
        (1..left.len()).fold(session.icmp(predicate.unsigned(), left[0], right[0]), |lower, index| {
            let here = if index + 1 == left.len() { predicate } else { predicate.unsigned() };
            session.select(
                session.icmp(IntPredicate::Eq, left[index], right[index]),
                lower,
                session.icmp(here, left[index], right[index]),
            )
        })
    }

    /// Switches on the number of the matching case.
    fn switch(&self, old: Instruction<'c>, selector: &[Value<'c>]) -> Value<'c> {
        let session = self.session;
        let (mut matching, mut cases) = (session.i32(0), Vec::new());
        for (number, (value, target)) in (1..).zip(old.cases()) {
            let words = session.members(self.leaf_constant(value, self.word.array(selector.len() as u64)));
            matching = session.select(
                self.compare(IntPredicate::Eq, selector, &words),
                session.i32(number),
                matching,
            );
            cases.push((session.i32(number), target));
        }
        *session.switch(matching, old.successors().next().expect("a default"), &cases)
    }
}
