//! Section 3.3.10, Image Instructions: what depends on the parameters of an image's type.

use super::{Checked, Typed, Values, broken, ensure, ensure_of_input};
use crate::Id;
use crate::spirv::{Dim, ImageOperands, Op};
use crate::table::{Class, Kind, Lanes, RESULT, Row, Shape};

struct Image {
    texel: Shape,
    dim: Dim,
    is_arrayed: bool,
    is_multisampled: bool,
    /// Whether its type says that it is only used with a sampler, or only without one.
    sampler: Option<bool>,
}

impl Image {
    fn of(values: &Values<'_>, ty: &Shape) -> Checked<Self> {
        match *values.parameters(ty) {
            [image] => Self::of(values, &values.declared(image)?.shape),
            [texel, dim, _, arrayed, multisampled, sampled, ..] if let Some(dim) = Dim::from_u32(dim) => {
                Ok(Self {
                    texel: values.declared(texel)?.shape,
                    dim,
                    is_arrayed: arrayed != 0,
                    is_multisampled: multisampled != 0,
                    sampler: (sampled != 0).then_some(sampled == 1),
                })
            }
            _ => Err(broken("the image's type is malformed")),
        }
    }

    /// The numbers in its size. An array's length is one of them.
    fn extents(&self) -> u32 {
        let own = match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D => 3,
            _ => 2,
        };
        own + u32::from(self.is_arrayed)
    }

    fn has_levels(&self) -> bool {
        matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube)
    }
}

/// OpSampledImage: its result may be used only by image instructions, and only in its own block.
pub(super) fn use_of_sampled_image(values: &Values<'_>, block_offset: usize, user: &Row, id: Id) -> Checked {
    let Some(source) = values.module.definition(id).filter(|source| source.opcode() == Op::SampledImage)
    else {
        return Ok(());
    };
    ensure_of_input(
        user.class == Class::Image && source.offset > block_offset,
        "the result of __spirv_SampledImage can only be read from, in the function that makes it",
    )
}

pub(super) fn check(typed: Typed<'_, '_>) -> Checked {
    let (values, result, first) = (typed.values, &typed.ty(RESULT).shape, &typed.ty(1).shape);
    let (Some(op), Kind::Image | Kind::SampledImage) = (typed.op, first.kind) else { return Ok(()) };
    let image = Image::of(values, first)?;
    let has_size =
        || ensure(result.lanes.count() == image.extents(), "the result needs a lane for each dimension");
    match op {
        Op::SampledImage => {
            // Section 2.16.1 lets the two types differ in their depth.
            let (held, given) = (values.parameters(result).first(), values.parameters(first));
            let held = held
                .and_then(|&held| values.get(held))
                .map_or(&[][..], |held| values.parameters(&held.shape));
            let agrees = held.len() == given.len()
                && held.iter().zip(given).enumerate().all(|(at, (a, b))| a == b || at == 2);
            ensure(agrees && image.sampler != Some(false), "the result must be the sampled form of operand 1")
        }
        Op::Image => {
            ensure(values.parameters(first) == [result.identity], "the result must be the image of operand 1")
        }
        Op::ImageSampleExplicitLod => {
            let has_level = typed.operands[2] & (ImageOperands::LOD | ImageOperands::GRAD).bits() != 0;
            ensure(
                has_level && !image.is_multisampled,
                "it needs a level or gradients, and an image of one sample",
            )?;
            texel_access(typed, &image, result)
        }
        Op::ImageRead | Op::ImageWrite => {
            ensure(image.sampler != Some(true), "the image needs a sampler")?;
            texel_access(typed, &image, if op == Op::ImageRead { result } else { &typed.ty(3).shape })
        }
        Op::ImageFetch => {
            ensure(
                typed.is_shader && image.sampler == Some(true),
                "only a shader's sampled image can be fetched from",
            )?;
            texel_access(typed, &image, result)
        }
        Op::ImageQuerySize => has_size(),
        Op::ImageQuerySizeLod => {
            ensure(image.has_levels() && !image.is_multisampled, "the image has no levels")
                .and_then(|()| has_size())
        }
        Op::ImageQueryLevels => ensure(image.has_levels(), "the image has no levels"),
        Op::ImageQuerySamples => {
            ensure(image.dim == Dim::Dim2D && image.is_multisampled, "the image has no samples")
        }
        _ => Ok(()),
    }
}

fn texel_access(typed: Typed<'_, '_>, image: &Image, texel: &Shape) -> Checked {
    let is_sampling = typed.op == Some(Op::ImageSampleExplicitLod);
    let coordinate = &typed.ty(2).shape;
    ensure(
        image.texel.kind == Kind::Void || texel.has_components_of(&image.texel),
        "the texel has another type",
    )?;
    ensure(coordinate.lanes.count() >= image.extents(), "the coordinate needs a lane for each dimension")?;
    let (mask, mut ids) = typed.after(typed.row.operands.len()).split_first().unwrap_or((&0, &[]));
    let mask = ImageOperands::from_bits_retain(*mask);
    ensure(
        mask.contains(ImageOperands::SAMPLE) == image.is_multisampled,
        "only a multisampled image takes a sample, and it must",
    )?;
    // Section 3.2.13, Image Operands.
    let plane = image.extents() - u32::from(image.is_arrayed);
    for flag in mask.iter() {
        let (count, kind, lanes) = match flag {
            ImageOperands::LOD => (1, if is_sampling { Kind::Float } else { Kind::Int }, 1),
            ImageOperands::GRAD if is_sampling && !mask.contains(ImageOperands::LOD) => {
                (2, Kind::Float, plane)
            }
            ImageOperands::CONST_OFFSET | ImageOperands::OFFSET => (1, Kind::Int, plane),
            ImageOperands::SAMPLE => (1, Kind::Int, 1),
            ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND | ImageOperands::NONTEMPORAL => continue,
            ImageOperands::NON_PRIVATE_TEXEL if typed.is_shader => continue,
            _ => return Err(broken(format_args!("it takes no image operand {:#x}", flag.bits()))),
        };
        for &id in ids.split_off(..count).ok_or_else(|| broken("an image operand is missing"))? {
            let given = &typed.values.type_of(id)?.shape;
            let fits = given.kind == kind
                && (kind == Kind::Int || given.bits == 32)
                && given.lanes != Lanes::Matrix
                && given.lanes.count() == lanes;
            ensure(fits, "a level, a gradient, an offset or a sample has the wrong type")?;
        }
    }
    Ok(())
}
