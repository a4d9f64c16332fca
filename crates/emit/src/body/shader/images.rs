//! Image instructions on the descriptors of a kernel.

use builtins::vulkan::LITERAL_SAMPLER;
use interface::Passing;
use ir::Instruction;
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{ImageFormat, ImageOperands, Op};

use super::Shader;
use crate::body::NOTHING;
use crate::vulkan::plan::{number, texel_of};
use crate::{Result, Typed};

/// The values of the operand Sampled.
const SAMPLED: u32 = 1;
const STORAGE: u32 = 2;

impl<'c> Shader<'_, 'c> {
    /// `None` if the call names what its kernel does not have.
    pub(super) fn image(&mut self, call: Instruction<'c>) -> Result<Option<Typed>> {
        let (kernel, ordinal, sampler, plan) =
            (call.function(), number(call, 1)?, number(call, 2)?, &self.resources.plan);
        let passing = |ordinal: u32| {
            Some(
                plan.interface.kernels[*plan.positions.get(&kernel)?]
                    .arguments
                    .get(ordinal as usize)?
                    .passing,
            )
        };
        let parameters = kernel.parameters().nth(ordinal as usize).map(|image| image.ty());
        let (
            Some(op),
            Some(Passing::Image { descriptor, is_storage, .. }),
            Some(&[dim, _, arrayed, multisampled, ..]),
        ) = (
            Op::from_u32(number(call, 0)?),
            passing(ordinal),
            parameters.map(ir::Type::integer_parameters).as_deref(),
        )
        else {
            return Ok(None);
        };
        let sampler = match passing(sampler) {
            _ if op != Op::ImageSampleExplicitLod => None,
            Some(Passing::Sampler { descriptor, .. }) => Some(descriptor),
            _ => plan
                .interface
                .samplers
                .iter()
                .find(|own| own.flags == sampler ^ LITERAL_SAMPLER)
                .map(|own| own.descriptor),
        };
        let is_integer =
            texel_of(call).map_or(plan.integer_images.contains(&(kernel, ordinal)), ir::Type::is_int);
        let (emitter, synchronizes) = (&mut *self.body.emitter, self.resources.synchronizes);
        let lane = emitter.ty(if is_integer {
            emitter.module.context().int(32)
        } else {
            emitter.module.context().float(32)
        })?;
        let numbers = [
            dim,
            0,
            arrayed,
            multisampled,
            if is_storage { STORAGE } else { SAMPLED },
            ImageFormat::Unknown as u32,
        ];
        let ty = emitter.out.intern(
            Op::TypeImage,
            None,
            &[&[IdRef(lane)], &numbers.map(LiteralBit32)[..]].concat(),
        );
        let cell = self.resources.descriptor(emitter, descriptor, ty);
        let mut image = self.load_cell(cell)?;
        if let Some(descriptor) = sampler {
            let out = &mut self.body.emitter.out;
            let (plain, paired) = (
                out.intern(Op::TypeSampler, None, &[]),
                out.intern(Op::TypeSampledImage, None, &[IdRef(ty)]),
            );
            let cell = self.resources.descriptor(self.body.emitter, descriptor, plain);
            let sampler = self.load_cell(cell)?;
            image = self.body.push(Op::SampledImage, paired, &[IdRef(image.id), IdRef(sampler.id)]);
        }
        let (given, mut operands) = (call.arguments(), vec![IdRef(image.id)]);
        // A coordinate, and the texel to write, stand before the mask of the other operands.
        let plain = if texel_of(call).is_some() {
            given.len().min(4 + usize::from(op == Op::ImageWrite))
        } else {
            given.len()
        };
        operands.extend(self.operands(&given[3..plain])?);
        let mut mask =
            ImageOperands::from_bits_retain(if plain < given.len() { number(call, plain)? } else { 0 });
        mask.set(
            ImageOperands::NON_PRIVATE_TEXEL,
            synchronizes && matches!(op, Op::ImageRead | Op::ImageWrite),
        );
        operands.extend((!mask.is_empty()).then(|| mask.into()));
        operands.extend(self.operands(given.get(plain + 1..).unwrap_or_default())?);
        if call.ty().is_void() {
            self.body.code.push(op, &[], &operands);
            return Ok(Some(NOTHING));
        }
        self.body.emitter.ty(call.ty()).map(|ty| Some(self.body.push(op, ty, &operands)))
    }
}
