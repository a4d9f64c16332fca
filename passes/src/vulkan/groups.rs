//! Rewrites the group instructions that only kernels have.
//!
//! ```text
//! __spirv_GroupIAdd(Subgroup, Reduce, %x)    →   __spirv_GroupNonUniformIAdd(Subgroup, Reduce, %x)
//! __spirv_GroupIAdd(Workgroup, Reduce, %x)   →   a scan in local memory, with a slot for each work-item
//! __spirv_GroupAsyncCopy(…)                  →   a loop in which the work-items take turns
//! __spirv_GroupWaitEvents(…)                 →   a barrier
//! ```
//!
//! The scan does not use sub-groups, since Vulkan does not say which work-items those hold.

use builtins::friendly::Friendly;
use builtins::opencl::groups::OPERATORS;
use builtins::opencl::memory::SHARED_MEMORY;
use builtins::space::LOCAL;
use ir::{Instruction, IntPredicate, Linkage, Type, Value};
use module::Diagnostic;
use module::grammar::Form;
use module::spirv::{BuiltIn, GroupOperation, MemorySemantics, Op, OpenclStd100Op as Std, Scope};
use module::table::Class;

use crate::analysis::{Callee, Facts};
use crate::pass::{Body, Emulates, Pass, Phase, Site, Trigger};
use crate::session::{Outcome, Rewrite, Session};
use crate::support::calls::llvm_type;

pub(crate) const PASS: Pass = Pass {
    rewrites: "For Vulkan: operations on work-groups and asynchronous copies, to local memory and barriers",
    triggers: &[Trigger::Core(applies)],
    emulates: Emulates::Some(|_, call| {
        (call.operand(0).as_uint() == Some(Scope::Workgroup as u64))
            .then_some("a work-group function, with barriers")
    }),
    ..super::pass("spirv-vulkan-groups", Phase::Values, Body::Each(rewrite))
};

/// The attribute of a variable in local memory that is an array of its type, with an element for each work-item.
pub(super) const PER_ITEM: &str = "spirv.per-item";

fn applies(site: &Site<'_, '_>, form: &'static Form) -> bool {
    form.row.class == Class::Group || form.row.exchange.is_some() && site.held.contains(Facts::ODD_VECTOR)
}

fn rewrite<'c>(session: &Session<'c>, call: Instruction<'c>) -> Outcome<'c> {
    let Some(Callee::Friendly(Friendly::Core { form, .. }, signature)) =
        session.analyses.callees.called_by(call)
    else {
        return Ok(Rewrite::Keep);
    };
    let unfit =
        || Diagnostic::unsupported(format!("Vulkan cannot express Op{} with these operands", form.name));
    let (op, given) = (form.op.ok_or_else(unfit)?, call.arguments());
    if form.row.class != Class::Group {
        return Ok(lane_by_lane(session, op, call).into());
    }
    let scope = given.first().and_then(|scope| Scope::from_u32(scope.as_uint()? as u32));
    let group = Group {
        session,
        call,
        scope: scope.filter(|it| matches!(it, Scope::Subgroup | Scope::Workgroup)).ok_or_else(unfit)?,
    };
    Ok(match (op, &given[1..]) {
        (Op::GroupWaitEvents, _) => {
            group.wait(SHARED_MEMORY);
            return Ok(Rewrite::Erase);
        }
        (Op::GroupAsyncCopy, &[to, from, count, stride, event]) => {
            let pointee =
                signature.parameters.get(1).and_then(|to| llvm_type(session.context, to.pointee()?));
            group.copy(pointee.unwrap_or(session.int(8)), [to, from], count, stride);
            event
        }
        _ if group.scope == Scope::Subgroup => {
            session.spirv(non_uniform(op).ok_or_else(unfit)?, call.ty(), &given)
        }
        (Op::GroupBroadcast, &[value, source]) => {
            session.by_lanes(call.ty(), &[value], |own| group.broadcast(own[0], source))
        }
        (Op::GroupAll, &[holds]) => group.scan(Op::GroupLogicalAndKHR, GroupOperation::Reduce, holds),
        (Op::GroupAny, &[holds]) => group.scan(Op::GroupLogicalOrKHR, GroupOperation::Reduce, holds),
        (_, &[operation, value]) if non_uniform(op).is_some() => {
            let operation = operation
                .as_uint()
                .and_then(|number| GroupOperation::from_u32(number as u32))
                .ok_or_else(unfit)?;
            session.by_lanes(call.ty(), &[value], |own| group.scan(op, operation, own[0]))
        }
        _ => return Err(unfit()),
    }
    .into())
}

fn non_uniform(op: Op) -> Option<Op> {
    let plain = [
        (Op::GroupAll, Op::GroupNonUniformAll),
        (Op::GroupAny, Op::GroupNonUniformAny),
        (Op::GroupBroadcast, Op::GroupNonUniformBroadcast),
    ];
    let combining = OPERATORS.iter().flat_map(|(_, all, some)| {
        [(all.signed, some.signed), (all.unsigned, some.unsigned), (all.float, some.float)]
    });
    plain.into_iter().chain(combining).find(|pair| pair.0 == op).map(|pair| pair.1)
}

/// For a vector of more than four lanes.
fn lane_by_lane<'c>(session: &Session<'c>, op: Op, call: Instruction<'c>) -> Value<'c> {
    let (given, ty) = (call.arguments(), call.ty());
    let lanes = given.iter().map(|operand| operand.ty().lanes()).max().unwrap_or(1);
    let one = |lane| {
        let operands =
            given.iter().map(|&own| if own.ty().lanes() == lanes { session.lanes(own)[lane] } else { own });
        session.spirv(op, ty.scalar(), &operands.collect::<Vec<_>>())
    };
    let results: Vec<_> = (0..lanes as usize).map(one).collect();
    match op {
        Op::GroupNonUniformAllEqual => {
            results.into_iter().fold(ty.uint(1), |all, next| session.and(all, next))
        }
        _ => session.join_lanes(ty, &results),
    }
}

struct Group<'a, 'c> {
    session: &'a Session<'c>,
    call: Instruction<'c>,
    scope: Scope,
}

impl<'c> Group<'_, 'c> {
    fn wait(&self, memory: MemorySemantics) {
        let operands =
            [self.scope as u32, Scope::Workgroup as u32, (MemorySemantics::ACQUIRE_RELEASE | memory).bits()];
        self.session.spirv(
            Op::ControlBarrier,
            self.session.context.void(),
            &operands.map(|it| self.session.i32(it)),
        );
    }

    /// The work-item's place in the group, and the group's size.
    fn place(&self) -> [Value<'c>; 2] {
        let session = self.session;
        let read = |built_in| {
            session.read_variable(builtins::variables::Variable::of(built_in).expect("a built-in"), None)
        };
        match self.scope {
            Scope::Subgroup => [BuiltIn::SubgroupLocalInvocationId, BuiltIn::SubgroupSize].map(read),
            _ => [session.input(BuiltIn::LocalInvocationIndex, 0), session.group_items()],
        }
    }

    fn copy(&self, element: Type<'c>, pointers: [Value<'c>; 2], count: Value<'c>, stride: Value<'c>) {
        let session = self.session;
        let [first, step] = self.place().map(|narrow| session.zext_or_trunc(narrow, count.ty()));
        let is_left = |index| session.icmp(IntPredicate::Ult, index, count);
        let copy_all = |before| {
            session.repeat_while(before, [first], |[index]| {
                let [to, from] = pointers.map(|base| {
                    let index = if base.ty().space() == LOCAL { index } else { session.mul(index, stride) };
                    session.gep(element, base, &[index], false)
                });
                // A vector of three is copied as one of four.
                let whole = element.scalar().vector_or_scalar(element.lanes().next_power_of_two());
                let alignment = session.layout.alignment(element);
                session.store(*session.load(whole, from, alignment), to, alignment);
                let next = session.add(index, step);
                ([next], is_left(next))
            });
            None
        };
        session.choose(self.call, is_left(first), copy_all, |_| None);
    }

    /// The address of a work-item's slot, and the integer that it holds.
    fn slot(&self, ty: Type<'c>, item: Value<'c>) -> (Value<'c>, Type<'c>) {
        let (session, word) = (self.session, self.session.int(ty.bits().max(32)));
        let name = format!("spirv.slots.{word}");
        let known =
            session.module.variable_named(&name).filter(|own| own.variable_string(PER_ITEM).is_some());
        let slots = known.unwrap_or_else(|| {
            let slots = session.module.add_variable(&name, word, LOCAL);
            slots.set_initializer(word.undef());
            slots.set_linkage(Linkage::Internal);
            slots.set_variable_string(PER_ITEM, "true");
            slots
        });
        (session.gep(word, *slots, &[item], false), word)
    }

    /// Stores `value` in the work-item's slot, and gives what is then in that of `source`.
    fn exchange(&self, value: Value<'c>, source: Value<'c>) -> Value<'c> {
        let (session, ty) = (self.session, value.ty());
        let ((own, word), (other, _)) = (self.slot(ty, self.place()[0]), self.slot(ty, source));
        session.store(session.zext_or_trunc(session.to_bits(value), word), own, word.bits() / 8);
        self.wait(MemorySemantics::WORKGROUP_MEMORY);
        let found = *session.load(word, other, word.bits() / 8);
        self.wait(MemorySemantics::WORKGROUP_MEMORY);
        session.bits_as(session.zext_or_trunc(found, ty.as_int()), ty)
    }

    fn broadcast(&self, value: Value<'c>, source: Value<'c>) -> Value<'c> {
        let session = self.session;
        let coordinates = session.lanes(session.zext_or_trunc(source, source.ty().with_int(32)));
        let index = coordinates.into_iter().enumerate().rev().fold(session.i32(0), |outer, (lane, own)| {
            session.add(session.mul(outer, session.input(BuiltIn::WorkgroupSize, lane as u32)), own)
        });
        self.exchange(value, index)
    }

    /// In each round a work-item takes in what the one at twice the distance has gathered.
    fn scan(&self, op: Op, operation: GroupOperation, value: Value<'c>) -> Value<'c> {
        let (session, [place, size], one) = (self.session, self.place(), self.session.i32(1));
        let from_before = |gathered, distance| {
            let exists = session.icmp(IntPredicate::Uge, place, distance);
            (exists, self.exchange(gathered, session.select(exists, session.sub(place, distance), place)))
        };
        let [inclusive, _] = session.repeat_while(self.call, [value, one], |[gathered, distance]| {
            let ((exists, earlier), next) = (from_before(gathered, distance), session.shl_by(distance, 1));
            let sum = session.select(exists, combine(session, op, earlier, gathered), gathered);
            ([sum, next], session.icmp(IntPredicate::Ult, next, size))
        });
        match operation {
            GroupOperation::InclusiveScan => inclusive,
            GroupOperation::ExclusiveScan => {
                let (exists, earlier) = from_before(inclusive, one);
                session.select(exists, earlier, identity(op, value.ty()))
            }
            _ => self.exchange(inclusive, session.sub(size, one)),
        }
    }
}

fn combine<'c>(session: &Session<'c>, op: Op, left: Value<'c>, right: Value<'c>) -> Value<'c> {
    let extended = |function| session.extended(function, &[left, right]);
    match op {
        Op::GroupIAdd => session.add(left, right),
        Op::GroupFAdd => session.fadd(left, right),
        Op::GroupIMulKHR => session.mul(left, right),
        Op::GroupFMulKHR => session.fmul(left, right),
        Op::GroupSMin => extended(Std::s_min),
        Op::GroupUMin => extended(Std::u_min),
        Op::GroupFMin => extended(Std::fmin),
        Op::GroupSMax => extended(Std::s_max),
        Op::GroupUMax => extended(Std::u_max),
        Op::GroupFMax => extended(Std::fmax),
        Op::GroupBitwiseAndKHR | Op::GroupLogicalAndKHR => session.and(left, right),
        Op::GroupBitwiseOrKHR | Op::GroupLogicalOrKHR => session.or(left, right),
        _ => session.xor(left, right),
    }
}

fn identity(op: Op, ty: Type<'_>) -> Value<'_> {
    match op {
        Op::GroupIMulKHR => ty.uint(1),
        Op::GroupFMulKHR => ty.real(1.0),
        Op::GroupSMin => ty.mask(0..ty.bits() - 1),
        Op::GroupSMax => ty.mask(ty.bits() - 1..ty.bits()),
        Op::GroupFMin => ty.real(f64::INFINITY),
        Op::GroupFMax => ty.real(f64::NEG_INFINITY),
        Op::GroupUMin | Op::GroupBitwiseAndKHR | Op::GroupLogicalAndKHR => ty.int(-1),
        _ => ty.zero(),
    }
}
