//! One of OpenCL's image instructions, as Vulkan's.

use builtins::opencl::images::{FUNCTIONS, Function as ImageFunction, Sampler};
use builtins::vulkan::{CHANNEL_ORDER, CHANNEL_TYPE, Call, LITERAL_SAMPLER};
use ir::{Function, Instruction, List, Opcode, Type, Value};
use module::Diagnostic;
use module::spirv::{
    AccessQualifier, Dim, GlslStd450Op as Glsl, ImageOperands, Op, SamplerAddressingMode, SamplerFilterMode,
};

use crate::session::Session;

/// The parameters of `target("spirv.Image", …)` that matter here.
#[derive(Clone, Copy)]
struct Image {
    dim: Dim,
    is_arrayed: bool,
    is_multisampled: bool,
    is_storage: bool,
}

impl Image {
    fn of(ty: Type<'_>) -> Option<Self> {
        let &[dim, _, arrayed, multisampled, _, _, ref access @ ..] = &ty.integer_parameters()[..] else {
            return None;
        };
        let is_storage = access.first().is_some_and(|&access| access != AccessQualifier::ReadOnly as u32);
        Some(Self {
            dim: Dim::from_u32(dim)?,
            is_arrayed: arrayed != 0,
            is_multisampled: multisampled != 0,
            is_storage,
        })
    }

    fn dimensions(self) -> u32 {
        match self.dim {
            Dim::Dim2D => 2,
            Dim::Dim3D => 3,
            _ => 1,
        }
    }

    fn has_levels(self) -> bool {
        !self.is_storage && !self.is_multisampled && self.dim != Dim::DimBuffer
    }

    /// VUID-vkCmdDispatch-None-08609.
    fn needs_normalized_coordinates(self) -> bool {
        self.is_arrayed || self.dim == Dim::Dim3D
    }
}

/// How the host binds the samplers that a kernel takes as arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Samplers {
    AsGiven,
    /// They take normalized coordinates, and the kernel reads the flags that the user asked for.
    Normalized,
}

impl Samplers {
    pub(super) fn of<'c>(session: &Session<'c>, kernel: Function<'c>) -> Self {
        let is_demanding = |call: Instruction<'c>| {
            super::image_op(session, call) == Some(Op::ImageSampleExplicitLod)
                && Image::of(call.operand(0).ty()).is_some_and(Image::needs_normalized_coordinates)
        };
        if kernel.instructions().any(is_demanding) { Self::Normalized } else { Self::AsGiven }
    }
}

pub(super) struct Access<'a, 'c> {
    session: &'a Session<'c>,
    op: Op,
    ty: Type<'c>,
    image: Image,
    samplers: Samplers,
    /// What follows the image.
    operands: &'a [Value<'c>],
}

impl<'a, 'c> Access<'a, 'c> {
    pub(super) fn new(
        session: &'a Session<'c>,
        old: Instruction<'c>,
        op: Op,
        operands: &'a [Value<'c>],
        samplers: Samplers,
    ) -> Result<Self, Diagnostic> {
        let unfit =
            || Diagnostic::unsupported(format!("Vulkan has no Op{op:?} for this image and these operands"));
        let image = Image::of(old.operand(0).ty()).ok_or_else(unfit)?;
        let lanes = image.dimensions() + u32::from(image.is_arrayed);
        let has_place = operands.first().is_some_and(|place| place.ty().lanes() >= lanes);
        let has_level = |at: usize| {
            operands
                .get(at)
                .and_then(|mask| mask.as_uint())
                .is_some_and(|mask| mask as u32 & ImageOperands::LOD.bits() != 0)
        };
        let fits = match op {
            Op::ImageSampleExplicitLod => has_place && operands.len() > 2 && image.has_levels(),
            Op::ImageRead => has_place && (image.has_levels() || !has_level(1)),
            Op::ImageWrite => has_place && operands.len() > 1 && image.is_storage && !has_level(2),
            Op::ImageQueryLevels => image.has_levels(),
            _ => true,
        };
        fits.then_some(Self { session, op, ty: old.ty(), image, samplers, operands }).ok_or_else(unfit)
    }

    /// For the image with this ordinal.
    pub(super) fn build(&self, image: u32, sampler: u32) -> Value<'c> {
        let (session, given) = (self.session, self.operands);
        let call = |op: Op, sampler, result, operands: &[Value<'c>]| {
            session.vulkan(Call::Image, result, &[op as u32, image, sampler], operands)
        };
        let texel =
            |ty: Type<'c>| if ty.is_float() { session.context.float(32) } else { session.int(32) }.vector(4);
        match self.op {
            Op::ImageQueryOrder | Op::ImageQueryFormat => {
                let offset = if self.op == Op::ImageQueryOrder { CHANNEL_ORDER } else { CHANNEL_TYPE };
                let bias = FUNCTIONS.iter().find_map(|row| match row.1 {
                    ImageFunction::Query { op, bias } if op == self.op => Some(bias),
                    _ => None,
                });
                let number = session.vulkan(Call::Argument, session.int(32), &[image, offset], &[]);
                session.zext_or_trunc(session.sub(number, session.i32(bias.unwrap_or(0))), self.ty)
            }
            Op::ImageQuerySize | Op::ImageQuerySizeLod => session
                .zext_or_trunc(self.size(image, given.first().copied().unwrap_or(session.i32(0))), self.ty),
            Op::ImageWrite => {
                let value = self.converted(given[1], texel(given[1].ty()));
                call(self.op, 0, self.ty, &[&[self.place()], &[value], &given[2..]].concat())
            }
            Op::ImageRead => {
                let op = if self.image.is_storage { Op::ImageRead } else { Op::ImageFetch };
                let mask = given.get(1).and_then(|mask| mask.as_uint()).unwrap_or(0) as u32;
                let mut rest = List::from_iter(given.iter().skip(2).copied());
                let adds_level = self.image.has_levels() && mask & ImageOperands::LOD.bits() == 0;
                if adds_level {
                    rest.insert(0, session.i32(0));
                }
                let mask = session.i32(mask | if adds_level { ImageOperands::LOD.bits() } else { 0 });
                self.converted(
                    call(op, 0, texel(self.ty), &[&[self.place(), mask], &rest[..]].concat()),
                    self.ty,
                )
            }
            Op::ImageSampleExplicitLod => {
                let (place, sampler) = self.sampled_place(image, sampler);
                self.converted(
                    call(self.op, sampler, texel(self.ty), &[&[place], &given[1..]].concat()),
                    self.ty,
                )
            }
            _ => session.zext_or_trunc(call(self.op, 0, session.int(32), &[]), self.ty),
        }
    }

    fn lanes(&self) -> u32 {
        self.image.dimensions() + u32::from(self.image.is_arrayed)
    }

    fn size(&self, image: u32, level: Value<'c>) -> Value<'c> {
        let op = if self.image.has_levels() { Op::ImageQuerySizeLod } else { Op::ImageQuerySize };
        let (ty, level) =
            (self.session.int(32).vector_or_scalar(self.lanes()), self.image.has_levels().then_some(level));
        self.session.vulkan(Call::Image, ty, &[op as u32, image, 0], level.as_slice())
    }

    /// OpenCL pads three coordinates to four.
    fn place(&self) -> Value<'c> {
        let (given, lanes) = (self.operands[0], self.lanes());
        if given.ty().lanes() == lanes {
            return given;
        }
        self.session.join_lanes(
            given.ty().scalar().vector_or_scalar(lanes),
            &self.session.lanes(given)[..lanes as usize],
        )
    }

    /// Vulkan's texels have four channels of 32 bits, also for half and for depth.
    fn converted(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        let (session, from) = (self.session, value.ty());
        let shaped = match from.lanes() == to.lanes() {
            true => value,
            false => {
                let lanes = session.lanes(value).into_iter().cycle().take(to.lanes() as usize);
                session.join_lanes(to.with_scalar(from.scalar()), &lanes.collect::<Vec<_>>())
            }
        };
        match (to.is_float(), to.bits() < from.bits()) {
            _ if shaped.ty() == to => shaped,
            (true, true) => session.cast(Opcode::FPTrunc, shaped, to),
            (true, false) => session.cast(Opcode::FPExt, shaped, to),
            (false, _) => session.zext_or_trunc(shaped, to),
        }
    }

    /// The coordinates as floats, and the sampler that takes them.
    fn sampled_place(&self, image: u32, sampler: u32) -> (Value<'c>, u32) {
        let (session, given, float) = (self.session, self.place(), self.session.context.float(32));
        let ty = given.ty().with_scalar(float);
        let mut lanes = session.lanes(if given.ty().is_float() {
            given
        } else {
            session.cast(Opcode::SIToFP, given, ty)
        });
        let flag = |is_normalized, filter| {
            Sampler { addressing: SamplerAddressingMode::None, is_normalized, filter }.flags()
        };
        let nearest = flag(false, SamplerFilterMode::Nearest);
        let normalized = flag(true, SamplerFilterMode::Nearest) ^ nearest;
        let is_literal = sampler & LITERAL_SAMPLER != 0;
        let (flags, sampler) = match self.samplers {
            _ if is_literal && self.image.needs_normalized_coordinates() && sampler & normalized == 0 => {
                (session.i32(sampler), sampler | normalized)
            }
            Samplers::Normalized if !is_literal => {
                (session.vulkan(Call::Argument, session.int(32), &[sampler, 0], &[]), sampler)
            }
            _ => return (session.join_lanes(ty, &lanes), sampler),
        };
        let has = |flag| session.is_not_zero(session.and(flags, session.i32(flag)));
        let sizes = session.lanes(self.size(image, session.i32(0)));
        for (lane, size) in lanes.iter_mut().zip(sizes).take(self.image.dimensions() as usize) {
            // From the middle of a texel, the error of the division cannot lead to its neighbour.
            let middle = session.fadd(session.glsl(Glsl::Floor, &[*lane]), float.real(0.5));
            let scaled = session
                .fdiv(session.select(has(nearest), middle, *lane), session.cast(Opcode::UIToFP, size, float));
            scaled.as_instruction().inspect(|division| division.add_fast_math(ir::FastMath::RECIPROCAL));
            *lane = session.select(has(normalized), *lane, scaled);
        }
        (session.join_lanes(ty, &lanes), sampler)
    }
}
