//! Image reads, writes and queries.
//!
//! OpenCL C has no sampled images, so an OpSampledImage is postponed and its users take the two parts.

use builtins::opencl::images::{FUNCTIONS, Function};
use ir::{IntPredicate, Opcode, Type, Value};
use module::spirv::{ImageChannelDataType, ImageOperands, Op};
use module::{Id, Instruction};
use rustc_hash::FxHashMap;

use super::{Argument, Effect, name_in};
use crate::Result;
use crate::checks::require;
use crate::lifter::Lifter;
use crate::types::{ImageShape, Sign, is_opencl};

/// The image operands that add no argument to a call.
const WITHOUT_ARGUMENTS: ImageOperands =
    ImageOperands::SIGN_EXTEND.union(ImageOperands::ZERO_EXTEND).union(ImageOperands::NONTEMPORAL);

/// The mask of a read's or a write's image operands, and their values.
pub(super) fn image_operands(instruction: Instruction<'_>, op: Op) -> (ImageOperands, &[Id]) {
    match &instruction.operands[if op == Op::ImageWrite { 3 } else { 2 }..] {
        [mask, ids @ ..] => (ImageOperands::from_bits_retain(*mask), ids),
        none => (ImageOperands::NONE, none),
    }
}

/// Each OpSampledImage of a function, by the id of its result and of each copy of that.
#[derive(Default)]
pub(crate) struct SampledImages<'a>(FxHashMap<Id, Instruction<'a>>);

impl<'a> Lifter<'a> {
    /// The OpSampledImage that `id` is the result or a copy of.
    pub(crate) fn sampled_image_of(&self, id: Id) -> Option<Instruction<'a>> {
        self.body.sampled_images.0.get(&id).copied()
    }

    /// Notes that the result of `instruction` is that of the OpSampledImage `pair`.
    pub(crate) fn note_sampled_image(
        &mut self,
        instruction: Instruction<'a>,
        pair: Instruction<'a>,
    ) -> Result<Option<Value<'a>>> {
        let [image, sampler] = self.operands(pair)?;
        // Each use builds a postponed operand again, so they must not nest.
        require(self.sampled_image_of(pair.operands[1]).is_none(), &[image.ty(), sampler.ty()])?;
        let declaration = self.survey.definition(instruction.result_type);
        let is_sampled = declaration.opcode() == Op::TypeSampledImage;
        require(is_sampled && self.types.get(declaration.operands[0])? == image.ty(), &[image.ty()])?;
        self.body.sampled_images.0.insert(instruction.result, pair);
        if self.settings.targets_opencl() {
            self.values.postpone(instruction.result);
            return Ok(None);
        }
        let is_copy = instruction.result != pair.result;
        Ok(Some(if is_copy { self.value(pair.result)? } else { self.friendly_call(pair)? }))
    }

    pub(super) fn image_of_pair(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        let pair = (op == Op::Image).then(|| self.sampled_image_of(instruction.operands[0])).flatten();
        pair.map(|pair| self.value(pair.operands[0])).transpose()
    }

    pub(super) fn image_function(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        use Op::*;
        let (image_id, sampler) = match op {
            ImageSampleExplicitLod => match self.sampled_image_of(instruction.operands[0]) {
                Some(pair) => (pair.operands[0], Some(pair.operands[1])),
                None => return Ok(None),
            },
            ImageRead | ImageWrite | ImageQuerySize | ImageQuerySizeLod => (instruction.operands[0], None),
            ImageQueryFormat | ImageQueryOrder | ImageQueryLevels | ImageQuerySamples => {
                (instruction.operands[0], None)
            }
            _ => return Ok(None),
        };
        let value = self.value(image_id)?;
        let Some(shape) = ImageShape::of(self.survey.definition(self.types.type_id(image_id))) else {
            return Ok(None);
        };
        let image = Argument { value, spelling: shape.spelling() };
        match op {
            ImageSampleExplicitLod | ImageRead | ImageWrite => {
                self.texel_access(instruction, op, (image, shape), sampler)
            }
            ImageQuerySizeLod if !self.value(instruction.operands[1])?.is_zero() => Ok(None),
            ImageQuerySize | ImageQuerySizeLod => self.image_size(instruction, image, shape).map(Some),
            _ => {
                let ty = self.types.result_type(instruction)?;
                self.property(op, &image)?.map(|answer| self.build.resize(answer, ty, false)).transpose()
            }
        }
    }

    fn texel_access(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
        (image, shape): (Argument<'a>, ImageShape),
        sampler: Option<Id>,
    ) -> Result<Option<Value<'a>>> {
        let (mask, ids) = image_operands(instruction, op);
        let (coordinate, extras) = (self.value(instruction.operands[1])?, self.values_of(ids)?);
        let written = (op == Op::ImageWrite).then(|| self.value(instruction.operands[2])).transpose()?;
        let texel =
            written.map_or_else(|| self.types.result_type(instruction), |written| Ok(written.ty()))?;
        let is_float_sample = sampler.is_some() && coordinate.ty().is_float();
        let extras = match mask.difference(WITHOUT_ARGUMENTS) {
            ImageOperands::NONE if !shape.is_multisampled => &[][..],
            ImageOperands::LOD if extras[0].is_zero() => &[],
            ImageOperands::LOD if is_float_sample || written.is_some() => &extras,
            ImageOperands::GRAD if is_float_sample => &extras,
            ImageOperands::SAMPLE if shape.is_multisampled => &extras,
            _ => return Ok(None),
        };
        let name = |sign: Sign| {
            let function =
                sign.number(texel).map(if written.is_some() { Function::Write } else { Function::Read });
            name_in(&FUNCTIONS, |row| Some(row) == function)
        };
        let has_coordinate = is_opencl(coordinate.ty()) && coordinate.ty().bits() == 32;
        if !has_coordinate || name(Sign::Signed).is_none() {
            return Ok(None);
        }
        let mut arguments = vec![image];
        if let Some(sampler) = sampler {
            arguments.push(self.handle_argument(sampler, Op::TypeSampler)?);
        }
        let coordinate_lanes = (shape.dimensions + u32::from(shape.is_array)).next_power_of_two();
        arguments
            .push(self.number_argument(self.build.fit_lanes(coordinate, coordinate_lanes)?, Sign::Signed)?);
        for &extra in extras {
            let lanes =
                if mask.contains(ImageOperands::GRAD) { shape.dimensions.next_power_of_two() } else { 1 };
            arguments.push(self.number_argument(self.build.fit_lanes(extra, lanes)?, Sign::Signed)?);
        }
        let texel_lanes = if shape.is_depth { 1 } else { 4 };
        let written = written.map(|written| self.build.fit_lanes(written, texel_lanes)).transpose()?;
        let call = |lifter: &mut Self, is_signed: bool| {
            let (sign, mut arguments) = (Sign::unsigned_if(!is_signed), arguments.clone());
            arguments.extend(written.map(|written| lifter.number_argument(written, sign)).transpose()?);
            let returned = if written.is_some() {
                lifter.context.void()
            } else {
                texel.scalar().vector_or_scalar(texel_lanes)
            };
            lifter.call_mangled(name(sign).unwrap_or_default(), returned, arguments, Effect::Memory)
        };
        // OpenCL C leaves the function of the wrong sign undefined, and without an operand the image's format decides.
        let result =
            if texel.is_int() && !mask.intersects(ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND) {
                let is_signed = self.has_signed_format(&arguments[0])?;
                self.either(is_signed, call)?
            } else {
                call(self, !mask.contains(ImageOperands::ZERO_EXTEND))?
            };
        if written.is_some() {
            Ok(Some(result))
        } else {
            self.build.fit_lanes(result, texel.lanes()).map(Some)
        }
    }

    fn has_signed_format(&mut self, image: &Argument<'a>) -> Result<Value<'a>> {
        const FIRST: u32 = ImageChannelDataType::SignedInt8 as u32;
        const LAST: u32 = ImageChannelDataType::SignedInt32 as u32;
        let format = self.property(Op::ImageQueryFormat, image)?.expect("a query in the table");
        let past_first = self.build.binary(Opcode::Sub, format, self.build.i32(FIRST))?;
        self.build.icmp(IntPredicate::Ule, past_first, self.build.i32(LAST - FIRST))
    }

    fn query(&mut self, function: Function, image: &Argument<'a>, returned: Type<'a>) -> Result<Value<'a>> {
        let name = name_in(&FUNCTIONS, |row| row == function).unwrap_or_default();
        self.call_mangled(name, returned, vec![image.clone()], Effect::None)
    }

    fn image_size(
        &mut self,
        instruction: Instruction<'a>,
        image: Argument<'a>,
        shape: ImageShape,
    ) -> Result<Value<'a>> {
        let ty = self.types.result_type(instruction)?;
        let extents =
            (0..shape.dimensions).map(|dimension| (Function::Extent(dimension), self.context.int(32)));
        let layers = shape.is_array.then(|| (Function::ArraySize, self.output.layout().size_type()));
        let mut lanes = Vec::new();
        for (function, returned) in extents.chain(layers).collect::<Vec<_>>() {
            let size = self.query(function, &image, returned)?;
            lanes.push(self.build.resize(size, ty.scalar(), false)?);
        }
        if ty.is_vector() { self.build.compose(ty, &lanes) } else { Ok(lanes[0]) }
    }

    /// What the query `op` answers, in 32 bits.
    fn property(&mut self, op: Op, image: &Argument<'a>) -> Result<Option<Value<'a>>> {
        let query = FUNCTIONS.iter().find_map(|row| match row.1 {
            Function::Query { op: queried, bias } if queried == op => Some((row.1, bias)),
            _ => None,
        });
        let Some((function, bias)) = query else { return Ok(None) };
        let mut answer = self.query(function, image, self.context.int(32))?;
        if bias != 0 {
            answer = self.build.binary(Opcode::Sub, answer, self.build.i32(bias))?;
        }
        Ok(Some(answer))
    }
}
