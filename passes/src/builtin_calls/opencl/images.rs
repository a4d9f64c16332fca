//! Reading, writing and querying images.

use builtins::Number;
use builtins::opencl::images::Function;
use ir::{TypeKind, Value};
use module::spirv::{Dim, ImageOperands, Op};

use super::Call;
use crate::builtin_calls::texel_signs;

/// The parameters of an image's type that decide how it is queried.
struct Image<'c> {
    value: Value<'c>,
    dimensions: u32,
    is_arrayed: bool,
    is_multisampled: bool,
    has_levels: bool,
}

impl<'c> Image<'c> {
    fn of(value: Value<'c>) -> Self {
        let parameters = value.ty().integer_parameters();
        let (dim, is_multisampled) = (Dim::from_u32(parameters[0]), parameters[3] != 0);
        let dimensions = match dim {
            Some(Dim::Dim2D) => 2,
            Some(Dim::Dim3D) => 3,
            _ => 1,
        };
        Self {
            value,
            dimensions,
            is_arrayed: parameters[2] != 0,
            is_multisampled,
            has_levels: dim != Some(Dim::DimBuffer) && !is_multisampled,
        }
    }

    /// The extent in each dimension, then the number of layers.
    fn sizes(&self, call: &Call<'_, 'c>) -> Vec<Value<'c>> {
        let ty = call.int(32).vector_or_scalar(self.dimensions + u32::from(self.is_arrayed));
        call.lanes(match self.has_levels {
            true => {
                call.spirv_as(Op::ImageQuerySizeLod, Number::Signed(32), "", ty, &[self.value, call.i32(0)])
            }
            false => call.spirv_as(Op::ImageQuerySize, Number::Signed(32), "", ty, &[self.value]),
        })
    }
}

pub(super) fn rewrite<'c>(call: &Call<'_, 'c>, function: Function) -> Value<'c> {
    let (image, arguments) = (Image::of(call.arguments[0]), &call.arguments);
    let size = |sizes: &[Value<'c>], index: u32| {
        call.zext_or_trunc(*sizes.get(index as usize).unwrap_or(&call.i32(1)), call.ty.scalar())
    };
    match function {
        Function::Read(texel) if arguments[1].ty().kind() == TypeKind::TargetExtension => sample(call, texel),
        Function::Read(texel) => {
            let extra = if image.is_multisampled { ImageOperands::SAMPLE } else { ImageOperands::LOD };
            call.spirv_as(
                Op::ImageRead,
                texel,
                "",
                call.ty,
                &[&arguments[..2], &operands(call, texel, extra, &arguments[2..])].concat(),
            )
        }
        Function::Write(texel) => {
            let (level, value) = arguments[2..].split_at(arguments.len() - 3);
            call.spirv(
                Op::ImageWrite,
                call.ty,
                &[&arguments[..2], value, &operands(call, texel, ImageOperands::LOD, level)].concat(),
            )
        }
        Function::Extent(dimension) => size(&image.sizes(call), dimension),
        Function::ArraySize => size(&image.sizes(call), image.dimensions),
        Function::Dimensions => {
            let sizes = image.sizes(call);
            let lane =
                |lane| if lane < image.dimensions { size(&sizes, lane) } else { call.ty.scalar().zero() };
            call.join_lanes(call.ty, &(0..call.ty.lanes()).map(lane).collect::<Vec<_>>())
        }
        Function::Query { op, bias } => {
            call.add(call.spirv(op, call.ty, &[image.value]), call.ty.uint(bias.into()))
        }
    }
}

/// The optional image operands: `extra` if there are `values` for it, and from SPIR-V 1.4 on the texel's sign.
fn operands<'c>(
    call: &Call<'_, 'c>,
    texel: Number,
    extra: ImageOperands,
    values: &[Value<'c>],
) -> Vec<Value<'c>> {
    let mask = texel_signs::operand(call.config, texel)
        | if values.is_empty() { ImageOperands::NONE } else { extra };
    (!mask.is_empty()).then(|| call.i32(mask.bits())).into_iter().chain(values.iter().copied()).collect()
}

fn sample<'c>(call: &Call<'_, 'c>, texel: Number) -> Value<'c> {
    let (image, arguments) = (call.arguments[0].ty(), &call.arguments);
    let ty = call.context.target_extension("spirv.SampledImage", &image.parts(), &image.integer_parameters());
    let sampled = call.spirv(Op::SampledImage, ty, &arguments[..2]);
    let level = match &arguments[3..] {
        [] => operands(call, texel, ImageOperands::LOD, &[call.context.float(32).zero()]),
        level @ [_] => operands(call, texel, ImageOperands::LOD, level),
        gradients => {
            // OpenCL C pads a 3D gradient to four lanes.
            let unpadded = |&gradient: &Value<'c>| {
                if gradient.ty().lanes() == 4 { call.swizzle(gradient, 0..3) } else { gradient }
            };
            operands(call, texel, ImageOperands::GRAD, &gradients.iter().map(unpadded).collect::<Vec<_>>())
        }
    };
    // The instruction always gives four channels, even from a depth image.
    let channels = call.ty.scalar().vector(4);
    let read = call.spirv_as(
        Op::ImageSampleExplicitLod,
        texel,
        "",
        channels,
        &[&[sampled, arguments[2]], &level[..]].concat(),
    );
    if call.ty.is_vector() { read } else { call.member(read, 0) }
}
