//! Rewrites the accesses of one class as accesses to the elements of its array.

use builtins::space::LOCAL;
use builtins::vulkan::{Array, Call};
use ir::{Function, Instruction, Opcode, Slot, Type, Value};
use rustc_hash::FxHashMap;

use super::layout::Start;
use crate::analysis::accessing::accessed_type;
use crate::session::Session;
use crate::support::addresses::{alignment_at, steps};
use crate::vulkan::accesses::store_among_neighbours;

/// An index is computed anew from so many `getelementptr`s, which keeps it in 32 bits and mostly needs no division.
const MOST_STEPS: usize = 8;

/// By the instruction that gives a variable's address.
type Starts<'a, 'c> = FxHashMap<Value<'c>, &'a Start>;

pub(super) fn rewrite<'c>(
    session: &Session<'c>,
    shape: &Array,
    starts: &Starts<'_, 'c>,
    space: u32,
    accesses: &[Instruction<'c>],
) {
    if accesses.is_empty() {
        return;
    }
    let signature = session.context.pointer(space).function(&[session.int(32)], false);
    let (array, bytes) =
        (session.module.add_function(&Call::Element.symbol(), signature), shape.element_bytes);
    array.set_kernel(false);
    array.set_string_attribute(Slot::Function, Array::ATTRIBUTE, &shape.to_string());
    let elements =
        Elements { session, starts, array, bytes, word: session.int(8 * bytes), is_shared: space == LOCAL };
    for &access in accesses {
        session.position_before(access);
        match access.opcode() {
            Opcode::Load => {
                access.replace_uses(elements.load(access));
                session.module.erase(access);
            }
            Opcode::Store => {
                elements.store(access);
                session.module.erase(access);
            }
            _ => {
                let place = elements.locate(access.operand(0), bytes);
                let mut operands: Vec<_> = access.operands().collect();
                operands[0] = elements.reach(&place, 0).0;
                let new = *session.copy_with(access, &operands, access.ty());
                session.replace(access, new);
            }
        }
    }
}

/// The offset of an access in the array is `whole` elements and `rest` bytes.
struct Place<'c> {
    whole: Value<'c>,
    rest: Value<'c>,
    alignment: u32,
}

struct Elements<'a, 'c> {
    session: &'a Session<'c>,
    starts: &'a Starts<'a, 'c>,
    array: Function<'c>,
    /// The size and the type of an element.
    bytes: u32,
    word: Type<'c>,
    is_shared: bool,
}

impl<'c> Elements<'_, 'c> {
    fn locate(&self, mut address: Value<'c>, alignment: u32) -> Place<'c> {
        let (session, int, bytes) = (self.session, self.session.int(32), u64::from(self.bytes));
        let (mut whole, mut rest, mut fixed) = (int.zero(), int.zero(), 0u64);
        let scaled = |index, factor: u64| {
            if factor == 1 { index } else { session.mul(index, session.i32(factor as u32)) }
        };
        for _ in 0..MOST_STEPS {
            if address.operation() != Some(Opcode::GetElementPtr) {
                break;
            }
            for (index, stride) in steps(session.layout, address) {
                match index.map(|index| (index, index.as_int())) {
                    None => fixed = fixed.wrapping_add(stride),
                    Some((_, Some(count))) => fixed = fixed.wrapping_add(stride.wrapping_mul(count as u64)),
                    Some((index, None)) if stride % bytes == 0 => {
                        whole = session.add(whole, scaled(self.narrowed(index), stride / bytes))
                    }
                    Some((index, None)) => rest = session.add(rest, scaled(self.narrowed(index), stride)),
                }
            }
            address = address.operand(0);
        }
        match self.starts.get(&address) {
            Some(start) if start.is_fixed() => fixed = fixed.wrapping_add(start.0.fixed_bytes.into()),
            Some(start) => whole = session.add(whole, session.lshr_by(start.build(session), bytes.ilog2())),
            None => rest = session.add(rest, session.cast(Opcode::PtrToInt, address, int)),
        }
        let alignment =
            if rest.is_zero() { alignment_at(self.bytes, fixed) } else { alignment.min(self.bytes) };
        let rest = session.add(rest, session.i32(fixed as u32));
        match alignment == self.bytes {
            true => Place {
                whole: session.add(whole, session.ashr_by(rest, bytes.ilog2())),
                rest: int.zero(),
                alignment,
            },
            false => Place { whole, rest, alignment },
        }
    }

    /// The low 32 bits of an index, which mostly were widened from as many.
    fn narrowed(&self, index: Value<'c>) -> Value<'c> {
        let is_widened = matches!(index.operation(), Some(Opcode::SExt | Opcode::ZExt))
            && index.operand(0).ty().bits() == 32;
        if is_widened { index.operand(0) } else { self.session.sext_or_trunc(index, self.session.int(32)) }
    }

    /// The address of the element that holds the byte `offset` after `place`, and that byte's lowest bit in it.
    fn reach(&self, place: &Place<'c>, offset: u32) -> (Value<'c>, Value<'c>) {
        let session = self.session;
        let rest = session.add(place.rest, session.i32(offset));
        let index = session.add(place.whole, session.ashr_by(rest, self.bytes.ilog2()));
        let shift = session.shl_by(session.and(rest, session.i32(self.bytes - 1)), 3);
        (*session.call(self.array, &[index]), session.zext_or_trunc(shift, self.word))
    }

    /// How a value is cut up: the type of its parts, each of which is one integer, and the bytes of one piece of those.
    fn cut(&self, ty: Type<'c>, place: &Place<'c>) -> (Type<'c>, u32) {
        let (session, lane) = (self.session, self.session.layout.size(ty.scalar()) as u32);
        let all = lane * ty.lanes();
        let part =
            if all.is_power_of_two() && lane < place.alignment { all.min(place.alignment) } else { lane };
        (session.int(8 * part).vector_or_scalar(all / part), part.min(place.alignment))
    }

    fn read(&self, address: Value<'c>, old: Instruction<'c>) -> Value<'c> {
        let load = self.session.load(self.word, address, self.bytes);
        load.set_volatile(old.is_volatile());
        *load
    }

    fn load(&self, old: Instruction<'c>) -> Value<'c> {
        let (session, place) = (self.session, self.locate(old.address(), old.alignment()));
        let (parts, piece) = self.cut(old.ty(), &place);
        let (int, size) = (parts.scalar(), parts.bits() / 8);
        let part = |start: u32| {
            (0..size).step_by(piece as usize).fold(int.zero(), |earlier, offset| {
                let (address, shift) = self.reach(&place, start + offset);
                let bits = session
                    .zext_or_trunc(session.lshr(self.read(address, old), shift), session.int(8 * piece));
                session.or(earlier, session.shl_by(session.zext_or_trunc(bits, int), 8 * offset))
            })
        };
        let bits =
            session.join_lanes(parts, &(0..parts.lanes()).map(|lane| part(lane * size)).collect::<Vec<_>>());
        if old.ty().is_pointer() { session.bits_as(bits, old.ty()) } else { session.bitcast(bits, old.ty()) }
    }

    fn store(&self, old: Instruction<'c>) {
        let (session, place) = (self.session, self.locate(old.address(), old.alignment()));
        let (parts, piece) = self.cut(accessed_type(old), &place);
        let size = parts.bits() / 8;
        for (lane, part) in (0..).zip(session.lanes(session.bitcast(session.to_bits(old.operand(0)), parts)))
        {
            for offset in (0..size).step_by(piece as usize) {
                let bits = session.zext_or_trunc(session.lshr_by(part, 8 * offset), session.int(8 * piece));
                let (address, shift) = self.reach(&place, lane * size + offset);
                let contents = if piece == self.bytes {
                    bits
                } else if self.is_shared {
                    store_among_neighbours(session, address, shift, bits);
                    continue;
                } else {
                    let others = session.not(session.shl(self.word.mask(0..8 * piece), shift));
                    session.or(
                        session.and(self.read(address, old), others),
                        session.shl(session.zext_or_trunc(bits, self.word), shift),
                    )
                };
                session.store(contents, address, self.bytes).set_volatile(old.is_volatile());
            }
        }
    }
}
