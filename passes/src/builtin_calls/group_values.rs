//! The part of `friendly` that brings the values of group instructions to types that drivers have them for.
//!
//! ```text
//! { half, ptr } __spirv_GroupNonUniformShuffle(…)  →  a shuffle of the half, and one of the address as an integer
//! i1 __spirv_GroupNonUniformIAdd(…, i1 %b)         →  trunc (i32 __spirv_GroupNonUniformIAdd(…, zext %b))
//! bfloat __spirv_GroupFAdd(…, bfloat %x)           →  fptrunc (float __spirv_GroupFAdd(…, fpext %x))
//! ```

use ir::{Instruction, List, Opcode, Type, TypeKind, Value};
use module::table::{Exchange, Kind, RESULT, Row};

use crate::session::Session;

/// The widest integer that a group instruction takes.
const WIDEST: u32 = 64;

/// The positions of the arguments that hold the work-items' values.
fn positions(row: &Row) -> List<usize> {
    let holds_value = |&position: &usize| match row.exchange {
        Some(Exchange::Compares) => position + 1 == row.operands.len(),
        _ => row.operands[position].same_as == Some(RESULT),
    };
    (0..row.operands.len()).filter(holds_value).collect()
}

fn has_odd_length(ty: Type<'_>) -> bool {
    ty.is_vector() && !matches!(ty.lanes(), 2 | 3 | 4 | 8 | 16)
}

fn is_odd_int(ty: Type<'_>) -> bool {
    ty.is_int() && !matches!(ty.bits(), 8 | 16 | 32 | 64)
}

fn is_bfloat(ty: Type<'_>) -> bool {
    ty.scalar().kind() == TypeKind::BFloat
}

pub(super) fn applies(row: &Row, call: Instruction<'_>) -> bool {
    let Some(exchange) = row.exchange else { return false };
    let (arguments, positions) = (call.arguments(), positions(row));
    let Some(ty) = arguments.get(positions[0]).map(|value| value.ty()) else { return false };
    let is_consistent = positions.iter().all(|&at| arguments.get(at).is_some_and(|value| value.ty() == ty))
        && if exchange == Exchange::Compares { call.ty().kind() == TypeKind::Int } else { call.ty() == ty };
    let is_odd = has_odd_length(ty) || is_odd_int(ty) || is_bfloat(ty);
    is_consistent
        && match exchange {
            Exchange::Moves | Exchange::Compares => is_odd || ty.is_aggregate() || ty.scalar().is_pointer(),
            _ if row.result.takes_only(Kind::Int) => is_odd && ty.is_int() && ty.bits() <= WIDEST,
            _ => is_odd && ty.is_float(),
        }
}

/// Takes one step. `call` calls the same built-in with another result type and other operands.
pub(super) fn rewrite<'c>(
    session: &Session<'c>,
    row: &Row,
    old: Instruction<'c>,
    call: impl Fn(Type<'c>, &[Value<'c>]) -> Value<'c>,
) -> Value<'c> {
    let (arguments, positions) = (old.arguments(), positions(row));
    let (ty, exchange) = (arguments[positions[0]].ty(), row.exchange.unwrap_or(Exchange::Moves));
    let compares = exchange == Exchange::Compares;
    // The instruction on what `change` makes of each value.
    let on = |change: &dyn Fn(Value<'c>) -> Value<'c>| {
        let mut operands = arguments.clone();
        positions.iter().for_each(|&at| operands[at] = change(arguments[at]));
        call(if compares { old.ty() } else { operands[positions[0]].ty() }, &operands)
    };
    let joined = |parts: Vec<Value<'c>>, join: &dyn Fn(&[Value<'c>]) -> Value<'c>| match compares {
        true => parts.into_iter().fold(old.ty().uint(1), |all, equal| session.and(all, equal)),
        false => join(&parts),
    };
    let through = |there: &dyn Fn(Value<'c>) -> Value<'c>, back: &dyn Fn(Value<'c>) -> Value<'c>| {
        if compares { on(there) } else { back(on(there)) }
    };
    if ty.is_aggregate() {
        let members = (0..ty.length() as u32).map(|index| on(&|whole| session.member(whole, index)));
        joined(members.collect(), &|members| session.compose(ty, members))
    } else if has_odd_length(ty) || ty.is_vector() && ty.is_int() && ty.bits() > WIDEST {
        let lanes =
            (0..ty.lanes()).map(|lane| on(&|whole| session.extract_element(whole, session.i32(lane))));
        joined(lanes.collect(), &|lanes| session.join_lanes(ty, lanes))
    } else if ty.scalar().is_pointer() {
        let address = ty.with_scalar(session.layout.size_type());
        through(&|pointer| session.cast(Opcode::PtrToInt, pointer, address), &|bits| {
            session.cast(Opcode::IntToPtr, bits, ty)
        })
    } else if is_bfloat(ty) && exchange == Exchange::Moves {
        through(&|number| session.bitcast(number, ty.as_int()), &|bits| session.bitcast(bits, ty))
    } else if is_bfloat(ty) {
        let float = ty.with_scalar(session.context.float(32));
        through(&|number| session.cast(Opcode::FPExt, number, float), &|wide| {
            session.cast(Opcode::FPTrunc, wide, ty)
        })
    } else if ty.bits() > WIDEST {
        let word =
            |whole, index| session.zext_or_trunc(session.lshr_by(whole, index * WIDEST), session.int(WIDEST));
        let words = (0..ty.bits().div_ceil(WIDEST)).map(|index| on(&|whole| word(whole, index)));
        let place = |(index, word)| session.shl_by(session.zext_or_trunc(word, ty), index * WIDEST);
        joined(words.collect(), &|words| {
            (0..).zip(words.iter().copied()).map(place).fold(ty.zero(), |all, word| session.or(all, word))
        })
    } else {
        // In the top bits a signed number keeps its order, and a scan's identity is that of its own width.
        let wide = ty.with_int(ty.bits().next_power_of_two().max(32));
        let shift = if exchange == Exchange::CombinesSigned { wide.bits() - ty.bits() } else { 0 };
        through(&|narrow| session.shl_by(session.zext_or_trunc(narrow, wide), shift), &|result| {
            session.zext_or_trunc(session.lshr_by(result, shift), ty)
        })
    }
}
