//! Splits vectors whose length or element SPIR-V lacks into legal vectors and scalars.
//!
//! ```text
//! add <21 x i8> %a, %b     →  adds on <16 x i8>, <4 x i8> and i8
//! <1 x float>              →  float
//! <2 x ptr>, <2 x i128>    →  two scalars each
//! ```
//!
//! The pieces of one value travel together as a struct, which disappears where they are used directly.

use builtins::friendly::Friendly;
use builtins::opencl::math;
use ir::{Instruction, IntPredicate, Opcode, Type, Value, ValueKind};
use module::Error;
use module::spirv::Op;

use crate::analysis::types::is_standard_length;
use crate::analysis::{Callee, Facts};
use crate::pass::{Body, Emulates, Pass, Phase, Trigger};
use crate::session::Session;
use crate::support::pieces::Access;
use crate::support::retype::{Retyped, Retyping, retype};

pub(crate) const PASS: Pass = Pass {
    rewrites: "Vectors of other lengths, of pointers and of wide integers, to legal pieces",
    triggers: &[Trigger::Type(Facts::ODD_VECTOR)],
    emulates: Emulates::Type(Facts::ODD_VECTOR, "vectors of odd lengths or lanes, as legal pieces"),
    ..Pass::new("spirv-vectors", Phase::Values, Body::Module(run))
};

fn run<'c>(session: &Session<'c>, work: &[Instruction<'c>]) -> Result<(), Error> {
    retype(session, &Split(session), work)
}

/// A run of lanes: its first lane and its length.
pub(super) type Run = (u32, u32);
/// Where a lane is: in which piece, and in which lane of it. `None` for poison.
type Lane<'c> = Option<(Value<'c>, u32)>;

fn needs_scalars(ty: Type<'_>) -> bool {
    ty.is_vector() && (ty.element().is_pointer() || ty.bits() > 64)
}

/// Runs of at most `most` lanes.
pub(super) fn cut(lanes: u32, most: u32) -> Vec<Run> {
    let (mut runs, mut start) = (Vec::new(), 0);
    while start < lanes {
        let length = match lanes - start {
            left if start == 0 && left <= most && is_standard_length(left) => left,
            left => (1 << left.ilog2()).min(most),
        };
        runs.push((start, length));
        start += length;
    }
    runs
}

struct Split<'a, 'c>(&'a Session<'c>);

impl<'c> Retyping<'c> for Split<'_, 'c> {
    fn leaf_type(&self, ty: Type<'c>) -> Option<Type<'c>> {
        self.is_split(ty).then(|| {
            match &self.runs_of(ty).iter().map(|run| ty.scalar().vector_or_scalar(run.1)).collect::<Vec<_>>()
                [..]
            {
                &[only] => only,
                pieces => self.0.context.structure(pieces, false),
            }
        })
    }

    fn leaf_constant(&self, constant: Value<'c>, _: Type<'c>) -> Value<'c> {
        self.assemble(
            constant.ty(),
            &(0..constant.ty().lanes()).map(|lane| Some((constant, lane))).collect::<Vec<_>>(),
        )
    }

    fn operation(&self, old: Instruction<'c>, operands: &[Value<'c>], _: Type<'c>) -> Retyped<'c> {
        let session = self.0;
        let ty = if old.opcode() == Opcode::ShuffleVector || old.ty().is_vector() {
            old.ty()
        } else {
            old.operand(0).ty()
        };
        let lane_bytes = || session.layout.store_size(ty.scalar());
        Ok(Some(match old.opcode() {
            Opcode::Load => {
                let access = Access::of(session, old);
                let load = |&(start, length): &Run| {
                    access.load(ty.scalar().vector_or_scalar(length), u64::from(start) * lane_bytes())
                };
                self.join(ty, &self.runs_of(ty).iter().map(load).collect::<Vec<_>>())
            }
            Opcode::Store => {
                let access = Access::of(session, old);
                let pieces = self.pieces(operands[0], ty).into_iter().zip(self.runs_of(ty));
                pieces
                    .fold(*old, |_, (piece, (start, _))| access.store(piece, u64::from(start) * lane_bytes()))
            }
            Opcode::ShuffleVector => {
                let sources = [0, 1].map(|side| self.lanes(operands[side], old.operand(0).ty())).concat();
                self.assemble(
                    ty,
                    &old.shuffle_mask().into_iter().map(|lane| sources[lane? as usize]).collect::<Vec<_>>(),
                )
            }
            Opcode::ExtractElement => self.extract(operands[0], ty, operands[1]),
            Opcode::InsertElement => self.insert(operands[0], ty, operands[1], operands[2]),
            Opcode::Call if !self.is_lanewise(old) => return Ok(None),
            _ => self.piecewise(old, operands),
        }))
    }
}

impl<'c> Split<'_, 'c> {
    fn is_split(&self, ty: Type<'c>) -> bool {
        ty.is_vector() && self.0.analyses.types.of(ty).contains(Facts::ODD_VECTOR)
    }

    fn most_lanes(&self, types: &[Type<'c>]) -> u32 {
        if types.iter().any(|&ty| needs_scalars(ty)) { 1 } else { self.0.analyses.types.most_lanes }
    }

    fn runs_of(&self, ty: Type<'c>) -> Vec<Run> {
        if self.is_split(ty) { cut(ty.lanes(), self.most_lanes(&[ty])) } else { vec![(0, ty.lanes())] }
    }

    /// The pieces of `value`, which stands for a vector of type `ty`.
    fn pieces(&self, value: Value<'c>, ty: Type<'c>) -> Vec<Value<'c>> {
        if self.runs_of(ty).len() == 1 { vec![value] } else { self.0.members(value) }
    }

    fn join(&self, ty: Type<'c>, pieces: &[Value<'c>]) -> Value<'c> {
        match *pieces {
            [only] if only.ty() == ty.scalar() && !self.is_split(ty) => self.0.join_lanes(ty, pieces),
            [only] => only,
            _ => self.0.compose(self.leaf_type(ty).unwrap_or(ty), pieces),
        }
    }

    fn lanes(&self, value: Value<'c>, ty: Type<'c>) -> Vec<Lane<'c>> {
        let lanes_of = |piece: Value<'c>| {
            (0..piece.ty().lanes())
                .map(move |lane| (piece.kind() != ValueKind::Undefined).then_some((piece, lane)))
        };
        self.pieces(value, ty).into_iter().flat_map(lanes_of).collect()
    }

    /// What stands for a vector of type `ty` with these lanes.
    fn assemble(&self, ty: Type<'c>, lanes: &[Lane<'c>]) -> Value<'c> {
        let gather =
            |&(start, length): &Run| self.gather(ty.scalar(), &lanes[start as usize..][..length as usize]);
        self.join(ty, &self.runs_of(ty).iter().map(gather).collect::<Vec<_>>())
    }

    /// One legal vector or scalar, by a single shuffle where its lanes come from one or two like vectors.
    fn gather(&self, scalar: Type<'c>, lanes: &[Lane<'c>]) -> Value<'c> {
        let (session, ty) = (self.0, scalar.vector_or_scalar(lanes.len() as u32));
        let sources = || lanes.iter().flatten().map(|lane| lane.0);
        let Some(first) = sources().next() else { return ty.undef() };
        let second = sources().find(|&source| source != first).unwrap_or(first.ty().poison());
        let is_pair =
            first.ty() == second.ty() && sources().all(|source| source == first || source == second);
        if is_pair && ty.is_vector() && first.ty().is_vector() {
            let position = |(source, lane): (Value<'c>, u32)| {
                if source == first { lane } else { first.ty().lanes() + lane }
            };
            return session.shuffle(
                first,
                second,
                &lanes.iter().map(|lane| lane.map(position)).collect::<Vec<_>>(),
            );
        }
        let value = |(source, lane): (Value<'c>, u32)| {
            if source.ty().is_vector() { session.member(source, lane) } else { source }
        };
        session
            .join_lanes(ty, &lanes.iter().map(|lane| lane.map_or(scalar.undef(), value)).collect::<Vec<_>>())
    }

    /// For each piece: the piece, whether `index` falls in it, and a lane of it that is right if so.
    fn locate(
        &self,
        value: Value<'c>,
        ty: Type<'c>,
        index: Value<'c>,
    ) -> Vec<(Value<'c>, Value<'c>, Value<'c>)> {
        let session = self.0;
        let index = session.zext_or_trunc(index, session.int(32));
        let located =
            self.pieces(value, ty).into_iter().zip(self.runs_of(ty)).map(|(piece, (start, length))| {
                let lane = session.sub(index, session.i32(start));
                (
                    piece,
                    session.icmp(IntPredicate::Ult, lane, session.i32(length)),
                    session.and(lane, session.i32(length - 1)),
                )
            });
        located.collect()
    }

    /// For a constant index into a vector of several pieces: the position of its piece, that piece, and its lane there.
    fn locate_fixed(
        &self,
        value: Value<'c>,
        ty: Type<'c>,
        index: Value<'c>,
    ) -> Option<(u32, Value<'c>, Value<'c>)> {
        let lane =
            index.as_uint().filter(|&lane| lane < u64::from(ty.lanes()) && value.ty().is_aggregate())? as u32;
        let runs = self.runs_of(ty);
        let position = runs.partition_point(|run| run.0 <= lane) - 1;
        Some((position as u32, self.0.member(value, position as u32), self.0.i32(lane - runs[position].0)))
    }

    fn extract(&self, value: Value<'c>, ty: Type<'c>, index: Value<'c>) -> Value<'c> {
        if let Some((_, piece, lane)) = self.locate_fixed(value, ty, index) {
            return if piece.ty().is_vector() { self.0.extract_element(piece, lane) } else { piece };
        }
        let located = self.locate(value, ty, index).into_iter().filter(|(_, is_here, _)| !is_here.is_zero());
        let found = located.fold(None, |earlier, (piece, is_here, lane)| {
            let element = if piece.ty().is_vector() { self.0.extract_element(piece, lane) } else { piece };
            Some(earlier.map_or(element, |earlier| self.0.select(is_here, element, earlier)))
        });
        found.unwrap_or(ty.scalar().undef())
    }

    fn insert(&self, value: Value<'c>, ty: Type<'c>, element: Value<'c>, index: Value<'c>) -> Value<'c> {
        if let Some((position, piece, lane)) = self.locate_fixed(value, ty, index) {
            let piece =
                if piece.ty().is_vector() { self.0.insert_element(piece, element, lane) } else { element };
            return self.0.with_member(value, position, piece);
        }
        let pieces = self.locate(value, ty, index).into_iter().map(|(piece, is_here, lane)| {
            match piece.ty().is_vector() {
                _ if is_here.is_zero() => piece,
                true => self.0.select(is_here, self.0.insert_element(piece, element, lane), piece),
                false => self.0.select(is_here, element, piece),
            }
        });
        self.join(ty, &pieces.collect::<Vec<_>>())
    }

    fn is_lanewise(&self, call: Instruction<'c>) -> bool {
        let Some(Callee::Friendly(meaning, _)) = self.0.analyses.callees.called_by(call) else {
            return false;
        };
        call.ty().is_vector()
            && match meaning {
                Friendly::Extended(instruction) => math::is_lanewise(instruction),
                Friendly::Core { form, .. } => {
                    form.opcode == Op::BitCount
                        || form.opcode.op().is_some_and(|op| (Op::ConvertFToU..=Op::FConvert).contains(&op))
                        || math::BIT_FIELDS.iter().any(|row| form.opcode == row.1)
                }
                Friendly::Variable(_) => false,
            }
    }

    /// Repeats an operation that works lane by lane on each run of its operands.
    fn piecewise(&self, old: Instruction<'c>, operands: &[Value<'c>]) -> Value<'c> {
        let (session, ty) = (self.0, old.ty());
        let count = if old.opcode() == Opcode::Call { old.arguments().len() } else { operands.len() };
        let types: Vec<_> = old.operands().take(count).map(Value::ty).collect();
        let lanes: Vec<_> = types
            .iter()
            .zip(operands)
            .map(|(&ty, &value)| ty.is_vector().then(|| self.lanes(value, ty)))
            .collect();
        let mut results = Vec::new();
        for (start, length) in cut(ty.lanes(), self.most_lanes(&types).min(self.most_lanes(&[ty]))) {
            let slice = |position: usize| match &lanes[position] {
                Some(lanes) => {
                    self.gather(types[position].scalar(), &lanes[start as usize..][..length as usize])
                }
                None => operands[position],
            };
            let (inputs, to): (Vec<_>, _) =
                ((0..count).map(slice).collect(), ty.scalar().vector_or_scalar(length));
            let piece = match session.analyses.callees.called_by(old) {
                Some(Callee::Friendly(_, signature)) => {
                    session.builtin(signature.name.clone(), to, to, &inputs)
                }
                _ => session.repeat(old, &inputs, to).unwrap_or_else(|| *session.copy_with(old, &inputs, to)),
            };
            crate::session::carry::to_lanes(old, piece);
            results.extend((0..length).map(|lane| Some((piece, lane))));
        }
        self.assemble(ty, &results)
    }
}
