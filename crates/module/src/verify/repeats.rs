//! Skips an instruction that differs from one that has passed only in which values of the same types it names.
//!
//! Most of a large module is a few hundred such patterns, so this is what keeps the verifier within its share of a
//! compile. It works on the bare words.

use super::Values;
use crate::Instruction;
use crate::grammar::Form;
use crate::spirv::{Op, OpenclStd100Op as Std};
use crate::table::{self, Class, Kind, Role};

/// The words of an instruction, with zero for its result and each value's type for the value.
type Pattern = [u32; 8];

const PATTERN_BITS: u32 = 10;
/// The common instructions have opcodes below this.
const OPCODES: usize = 256;

/// Which words of an instruction are what.
#[derive(Clone, Copy)]
struct Layout {
    has_result: bool,
    /// Bit n is set if word n names a value of which only the type matters.
    values: u8,
}

impl Layout {
    /// `None` if the verdict depends on more than the pattern: on a constant's value, or on where the instruction stands.
    fn of(form: &Form) -> Option<Self> {
        use Class::*;
        let first = if form.has_result { 3 } else { 1 };
        let values = match form.op? {
            // After the set and the number.
            Op::ExtInst => u8::MAX << (first + 2),
            Op::CopyMemorySized | Op::CompositeConstruct => return None,
            _ if matches!(form.row.class, Memory | Composite | Conversion | Arithmetic | Logic | Bits) => {
                let count = form.row.operands.iter().take_while(|rule| rule.role == Role::Value).count();
                ((1 << count) - 1) << first
            }
            _ => return None,
        };
        Some(Self { has_result: form.has_result, values })
    }
}

pub(super) struct Repeats {
    /// Known for the opcodes of which an instruction has passed.
    layouts: [Option<Layout>; OPCODES],
    /// By hash. A new one takes the place of an old one.
    passed: Box<[Pattern; 1 << PATTERN_BITS]>,
}

impl Repeats {
    pub(super) fn new() -> Self {
        Self { layouts: [None; OPCODES], passed: Box::new([Pattern::default(); 1 << PATTERN_BITS]) }
    }

    /// The pattern of the instruction at the start of `words`, its place in `passed`, and its layout.
    #[inline(always)]
    fn pattern(&self, values: &Values<'_>, words: &[u32]) -> Option<(Pattern, usize, Layout)> {
        let first = *words.first()?;
        let layout = (*self.layouts.get(usize::from(first as u16))?)?;
        let (mut pattern, mut hash) = (Pattern::default(), first);
        let words = words.get(..(first >> 16) as usize).filter(|words| words.len() <= pattern.len())?;
        pattern[0] = first;
        for (position, &word) in words.iter().enumerate().skip(1) {
            if position != 2 || !layout.has_result {
                pattern[position] =
                    if layout.values >> position & 1 != 0 { values.entry(word) } else { word };
                hash = hash.rotate_left(7) ^ pattern[position];
            }
        }
        Some((pattern, (hash.wrapping_mul(0x9E37_79B9) >> (u32::BITS - PATTERN_BITS)) as usize, layout))
    }

    /// Defines the results of the repeats from `offset` on, and returns the offset of the first instruction that is none.
    pub(super) fn skip(&self, values: &mut Values<'_>, mut offset: usize) -> usize {
        let words = values.module.words();
        while let Some(rest) = words.get(offset..)
            && let Some((pattern, place, layout)) = self.pattern(values, rest)
            && self.passed[place] == pattern
        {
            if let (true, &[_, ty, result, ..]) = (layout.has_result, rest) {
                values.define_value(result, ty);
            }
            offset += (pattern[0] >> 16) as usize;
        }
        offset
    }

    /// Notes an instruction that has passed.
    pub(super) fn add(&mut self, values: &Values<'_>, instruction: Instruction<'_>) {
        if let Some(unknown @ None) = self.layouts.get_mut(usize::from(instruction.opcode().0)) {
            *unknown = Layout::of(instruction.form);
        }
        let Some((pattern, place, _)) = self.pattern(values, &values.module.words()[instruction.offset..])
        else {
            return;
        };
        // A literal of an extended instruction would be taken for a value.
        let has_only_values = |number: u32, given: usize| {
            let rules = Std::from_u32(number).map_or(&[][..], |function| table::extended(function).operands);
            rules.len() == given && rules.iter().all(|rule| rule.role != Role::NoValue)
        };
        let is_general = match (instruction.op(), instruction.operands) {
            (Some(Op::ExtInst), [_, number, given @ ..]) => has_only_values(*number, given.len()),
            // Where a sampled image was made matters.
            (_, operands) => !operands.iter().any(|&id| values.is_of_kind(id, Kind::SampledImage)),
        };
        if is_general {
            self.passed[place] = pattern;
        }
    }
}
