//! Computes the instructions of extensions that are off, where core SPIR-V can do exactly the same.
//!
//! ```text
//! __spirv_SubgroupShuffleINTEL(%x, %id)        →  __spirv_GroupNonUniformShuffle(Subgroup, %x, %id)
//! __spirv_PredicatedLoadINTEL(%p, %c, %else)   →  a load under a branch
//! __spirv_SubgroupBlockPrefetchINTEL(%p, 4)    →  nothing
//! ```
//!
//! Any other such instruction is refused by the emitter, with its extension's name.

use builtins::friendly::Friendly;
use builtins::variables::Variable;
use ir::{Instruction, IntPredicate, Opcode, Type, TypeKind, Value};
use module::grammar::{Form, OperandQuantifier};
use module::requirements::Requirements;
use module::spirv::{BuiltIn, MemoryAccess, Op, Scope};

use crate::analysis::Callee;
use crate::config::Config;
use crate::pass::{Body, Pass, Phase, Trigger};
use crate::session::{Outcome, Rewrite, Session};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Instructions of extensions that are off, where core SPIR-V can do exactly the same",
    triggers: &[Trigger::Core(|site, form| applies(site.config, form, site.instruction))],
    ..Pass::new("spirv-emulated-builtins", Phase::Calls, Body::Each(rewrite))
};

/// `None` if the types are not those of the instruction.
type Emulation = for<'c> fn(&Session<'c>, Instruction<'c>) -> Option<Rewrite<'c>>;

const EMULATIONS: [(&str, Emulation); 22] = [
    ("AssumeTrueKHR", |_, _| Some(Rewrite::Erase)),
    ("SubgroupBlockPrefetchINTEL", |_, _| Some(Rewrite::Erase)),
    ("Subgroup2DBlockPrefetchINTEL", |_, _| Some(Rewrite::Erase)),
    ("CooperativeMatrixPrefetchINTEL", |_, _| Some(Rewrite::Erase)),
    ("UntypedPrefetchKHR", |_, _| Some(Rewrite::Erase)),
    ("ExpectKHR", |_, call| like_result(call, 1).map(|values| values[0].into())),
    ("FPGARegALTERA", |_, call| like_result(call, 1).map(|values| values[0].into())),
    ("ArithmeticFenceEXT", |session, call| {
        like_result(call, 1).map(|values| session.hide_origin(values[0]).into())
    }),
    ("FmaKHR", |session, call| {
        like_result(call, 3)
            .filter(|_| call.ty().is_float())
            .map(|values| session.llvm("fma", &values).into())
    }),
    ("ConvertFToBF16INTEL", convert_bfloat),
    ("ConvertBF16ToFINTEL", convert_bfloat),
    ("BitwiseFunctionINTEL", look_up_bits),
    ("PredicatedLoadINTEL", predicated_access),
    ("PredicatedStoreINTEL", predicated_access),
    ("ControlBarrierArriveINTEL", |session, call| {
        Some(session.spirv(Op::MemoryBarrier, call.ty(), &call.arguments()[1..]).into())
    }),
    ("ControlBarrierWaitINTEL", |session, call| {
        Some(session.spirv(Op::ControlBarrier, call.ty(), &call.arguments()).into())
    }),
    ("SubgroupShuffleINTEL", |session, call| shuffle_by(session, call, Op::GroupNonUniformShuffle)),
    ("SubgroupShuffleXorINTEL", |session, call| shuffle_by(session, call, Op::GroupNonUniformShuffleXor)),
    ("SubgroupShuffleDownINTEL", |session, call| shuffle_across(session, call, true)),
    ("SubgroupShuffleUpINTEL", |session, call| shuffle_across(session, call, false)),
    ("SubgroupBlockReadINTEL", block_access),
    ("SubgroupBlockWriteINTEL", block_access),
];

fn emulation(form: &Form) -> Option<Emulation> {
    EMULATIONS.iter().find(|row| row.0 == form.name).map(|row| row.1)
}

fn applies(config: &Config, form: &'static Form, call: Instruction<'_>) -> bool {
    let needed = form.operands.iter().filter(|operand| operand.quantifier == OperandQuantifier::One);
    form.gate.versions.is_none()
        && emulation(form).is_some()
        && call.ty().kind() != TypeKind::TargetExtension
        && call.ty().is_void() != form.has_type
        && call.arguments().len() >= needed.count()
        && Requirements::check_form(form, &config.target).is_err()
}

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Friendly(Friendly::Core { form, .. }, _)) = session.analyses.callees.called_by(call)
    else {
        return Ok(Rewrite::Keep);
    };
    emulation(form).and_then(|emulate| emulate(session, call)).ok_or_else(|| {
        module::Diagnostic::invalid(format!("Op{} is not defined for these types", form.name))
            .with_help("make the declaration match the instruction")
    })
}

/// The first `count` arguments, if they have the result's type.
fn like_result(call: Instruction<'_>, count: usize) -> Option<Vec<Value<'_>>> {
    Some(call.arguments()[..count].to_vec())
        .filter(|values| values.iter().all(|value| value.ty() == call.ty()))
}

fn convert_bfloat<'c>(session: &Session<'c>, call: Instruction<'c>) -> Option<Rewrite<'c>> {
    let (value, to) = (call.operand(0), call.ty());
    let [bits, bfloats, floats] = [session.int(16), session.context.bfloat(), session.context.float(32)]
        .map(|lane| to.with_scalar(lane));
    match (value.ty(), to) {
        types if types == (floats, bits) => {
            Some(session.bitcast(session.cast(Opcode::FPTrunc, value, bfloats), to).into())
        }
        types if types == (bits, floats) => {
            Some(session.cast(Opcode::FPExt, session.bitcast(value, bfloats), to).into())
        }
        _ => None,
    }
}

/// Each bit of the result is the bit of the table that the three operands' bits number, the first lowest.
fn look_up_bits<'c>(session: &Session<'c>, call: Instruction<'c>) -> Option<Rewrite<'c>> {
    let (inputs, table) = (like_result(call, 3).filter(|_| call.ty().is_int())?, call.operand(3).as_uint()?);
    let where_index_is = |index: u32| {
        let matches = (0..)
            .zip(&inputs)
            .map(|(bit, &input)| if index >> bit & 1 == 1 { input } else { session.not(input) });
        matches.reduce(|all, next| session.and(all, next))
    };
    let terms = (0..8).filter(|index| table >> index & 1 == 1).filter_map(where_index_is);
    Some(terms.fold(call.ty().zero(), |any, term| session.or(any, term)).into())
}

fn predicated_access<'c>(session: &Session<'c>, call: Instruction<'c>) -> Option<Rewrite<'c>> {
    let (arguments, is_load) = (call.arguments(), !call.ty().is_void());
    let (address, [predicate, value]) =
        (arguments[0], if is_load { [arguments[1], arguments[2]] } else { [arguments[2], arguments[1]] });
    if !address.ty().is_pointer() || predicate.ty() != session.int(1) || is_load && value.ty() != call.ty() {
        return None;
    }
    let mask =
        MemoryAccess::from_bits_retain(arguments.get(3).and_then(|mask| mask.as_uint()).unwrap_or(0) as u32);
    let stated = arguments
        .get(4)
        .and_then(|bytes| bytes.as_uint())
        .filter(|bytes| mask.contains(MemoryAccess::ALIGNED) && bytes.is_power_of_two());
    let alignment = stated.map_or(session.layout.alignment(value.ty()), |bytes| bytes.min(1 << 30) as u32);
    let access = |_| match is_load {
        true => Some(*session.load(value.ty(), address, alignment)),
        false => Some(*session.store(value, address, alignment)),
    };
    Some(
        session
            .choose(call, predicate, access, |_| is_load.then_some(value))
            .map_or(Rewrite::Erase, Rewrite::Replace),
    )
}

/// The work-item's place in its sub-group, and the size of a full sub-group.
fn place_and_size<'c>(session: &Session<'c>) -> Option<[Value<'c>; 2]> {
    let read = |built_in| Some(session.read_variable(Variable::of(built_in)?, None));
    Some([read(BuiltIn::SubgroupLocalInvocationId)?, read(BuiltIn::SubgroupMaxSize)?])
}

/// OpenCL drivers shuffle only scalars.
pub(super) fn shuffle<'c>(session: &Session<'c>, op: Op, value: Value<'c>, index: Value<'c>) -> Value<'c> {
    let lane =
        |lane: Value<'c>| session.spirv(op, lane.ty(), &[session.i32(Scope::Subgroup as u32), lane, index]);
    session.join_lanes(value.ty(), &session.lanes(value).into_iter().map(lane).collect::<Vec<_>>())
}

fn shuffle_by<'c>(session: &Session<'c>, call: Instruction<'c>, op: Op) -> Option<Rewrite<'c>> {
    Some(shuffle(session, op, like_result(call, 1)?[0], call.operand(1)).into())
}

/// Takes from two values as if their sub-groups stood in a row: forward from the first, or back from the second.
fn shuffle_across<'c>(session: &Session<'c>, call: Instruction<'c>, is_down: bool) -> Option<Rewrite<'c>> {
    let (values, [place, size], delta) = (like_result(call, 2)?, place_and_size(session)?, call.operand(2));
    if delta.ty() != place.ty() {
        return None;
    }
    let index =
        if is_down { session.add(place, delta) } else { session.sub(session.add(place, size), delta) };
    let is_first = session.icmp(IntPredicate::Ult, index, size);
    let source = session.select(is_first, index, session.sub(index, size));
    let [first, second] =
        [0, 1].map(|side| shuffle(session, Op::GroupNonUniformShuffle, values[side], source));
    Some(session.select(is_first, first, second).into())
}

/// A work-item's elements lie a sub-group apart.
fn block_access<'c>(session: &Session<'c>, call: Instruction<'c>) -> Option<Rewrite<'c>> {
    let stored = call.ty().is_void().then(|| call.operand(1));
    let (base, ty): (_, Type<'c>) = (call.operand(0), stored.map_or(call.ty(), Value::ty));
    let [place, size] =
        place_and_size(session).filter(|_| base.ty().is_pointer() && (ty.is_int() || ty.is_float()))?;
    let (element, alignment) = (ty.scalar(), session.layout.alignment(ty.scalar()));
    let addresses = (0..ty.lanes()).map(|lane| {
        let index = session.add(place, session.mul(size, session.i32(lane)));
        session.gep(element, base, &[session.zext_or_trunc(index, session.layout.size_type())], false)
    });
    let Some(stored) = stored else {
        let lanes: Vec<_> = addresses.map(|address| *session.load(element, address, alignment)).collect();
        return Some(session.join_lanes(ty, &lanes).into());
    };
    addresses
        .zip(session.lanes(stored))
        .for_each(|(address, lane)| _ = session.store(lane, address, alignment));
    Some(Rewrite::Erase)
}
