//! Reading, writing and measuring images.

use builtins::Number;
use builtins::opencl::images::{FUNCTIONS, Function};
use module::spirv::{AccessQualifier, Dim, ImageOperands, Op};
use module::{Id, Instruction};

use crate::dialect::{MIPMAP_WRITES, MIPMAPS};
use crate::function::{Body, matched, mismatch};
use crate::types::{Image, Kind, Num, Ty};
use crate::{Result, ensure, inexpressible};

/// What the image operands of an access come to.
#[derive(Default)]
struct Extras {
    /// The arguments after the coordinate.
    arguments: String,
    is_signed: Option<bool>,
}

fn name_of(function: Function) -> &'static str {
    FUNCTIONS.iter().find(|row| row.1 == function).map_or("", |row| row.0)
}

/// The texel types that an access of `ty` may need, each with the test for it.
///
/// SPIR-V lets the image's format decide whether integers are signed, and OpenCL C has a function for each.
fn variants(ty: Num, extras: &Extras, image: &str) -> Vec<(String, Number, Num)> {
    let signed = |test| (test, Number::Signed(32), Num::INT.with_lanes(ty.lanes));
    let unsigned = (String::new(), Number::Unsigned(32), Num::UINT.with_lanes(ty.lanes));
    match (ty.kind, extras.is_signed) {
        (Kind::Float, _) => vec![(String::new(), Number::Float(ty.bits.into()), ty)],
        (_, Some(true)) => vec![signed(String::new())],
        (_, Some(false)) => vec![unsigned],
        // The signed formats of 8, 16 and 32 bits have consecutive numbers.
        (_, None) => vec![
            signed(format!("(uint)(get_image_channel_data_type({image}) - CLK_SIGNED_INT8) < 3 ? ")),
            unsigned,
        ],
    }
}

/// `value` with as many lanes as `lanes`: the first of its own, then zeros.
fn resized(ty: Num, value: &str, lanes: u8) -> String {
    match ty.lanes == lanes {
        true => value.into(),
        false => {
            let lane =
                |index| if index < ty.lanes { ty.component(value, index) } else { ty.lane().splat("0") };
            ty.with_lanes(lanes).gather((0..lanes).map(lane))
        }
    }
}

impl Body<'_, '_> {
    fn image(&self, id: Id) -> Result<Image> {
        match self.program.types.of_value(id) {
            Some(Ty::Image(image)) => Ok(image),
            _ => Err(mismatch(format_args!("%{id} is not an image"))),
        }
    }

    fn coordinate(&self, id: Id, image: Image, may_be_float: bool) -> Result<String> {
        let value = self.value(id)?;
        let needed = image.dimensions() + u8::from(image.is_arrayed);
        let fits = |ty: &Num| {
            ty.lanes >= needed && (ty.kind == Kind::Integer || ty.kind == Kind::Float && may_be_float)
        };
        let ty = value
            .ty
            .number()
            .filter(fits)
            .ok_or_else(|| mismatch("the coordinate does not fit the image"))?;
        let lanes = needed.next_power_of_two();
        let (text, ty) = (resized(ty, &value.text, lanes), ty.with_lanes(lanes));
        Ok(match ty.kind {
            Kind::Float => ty.convert(&text, Num::FLOAT.with_lanes(lanes)),
            _ => ty.signed().convert(&ty.as_signed(&text), Num::INT.with_lanes(lanes)),
        })
    }

    fn extras(&self, words: &[u32], image: Image, op: Op) -> Result<Extras> {
        let (mut extras, Some((&mask, ids))) = (Extras::default(), words.split_first()) else {
            return Ok(Extras::default());
        };
        let (flags, dialect) = (ImageOperands::from_bits_truncate(mask), &self.program.dialect);
        let signs = ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND;
        extras.is_signed = flags.intersects(signs).then_some(flags.contains(ImageOperands::SIGN_EXTEND));
        let is_zero =
            |&id: &Id| self.program.constants.get(id).is_some_and(|constant| constant.bits() == Some(0));
        let is_sampled = op == Op::ImageSampleExplicitLod;
        extras.arguments = match (flags - signs - ImageOperands::NONTEMPORAL, ids) {
            (ImageOperands::NONE, _) => return Ok(extras),
            (ImageOperands::LOD, [level]) if is_zero(level) => return Ok(extras),
            (ImageOperands::SAMPLE, &[sample]) if image.is_multisampled => {
                extras.arguments = format!(", (int){}", self.integer(sample)?);
                return Ok(extras);
            }
            (ImageOperands::LOD, &[level]) if is_sampled => format!(", {}", self.typed(level, Num::FLOAT)?),
            (ImageOperands::LOD, &[level]) if op == Op::ImageWrite => {
                dialect.need_extension(MIPMAP_WRITES);
                format!(", (int){}", self.integer(level)?)
            }
            (ImageOperands::GRAD, &[x, y]) if is_sampled => {
                let gradient = |id| self.coordinate(id, Image { is_arrayed: false, ..image }, true);
                format!(", {}, {}", gradient(x)?, gradient(y)?)
            }
            _ => return Err(inexpressible("these image operands")),
        };
        dialect.need_extension(MIPMAPS);
        dialect.need_2_0("mipmaps").map(|()| extras)
    }

    /// The type of a texel in the module, which has at most four lanes of floats, halves or integers.
    fn texel(&self, ty: Ty) -> Result<Num> {
        let fits =
            |ty: &Num| ty.lanes <= 4 && (ty.kind == Kind::Integer || ty.kind == Kind::Float && ty.bits < 64);
        ty.number().filter(fits).ok_or_else(|| mismatch("the texel has the wrong type"))
    }

    pub fn read_image(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        let (operands, is_sampled) = (instruction.operands, op == Op::ImageSampleExplicitLod);
        let handles = match self.handles.sampled.get(&operands[0]) {
            Some(&(image, sampler)) if is_sampled => {
                matched(
                    self.program.types.of_value(sampler) == Some(Ty::Sampler),
                    "the sampler has another type",
                )?;
                vec![image, sampler]
            }
            _ if is_sampled => return Err(inexpressible("a sampled image that is passed or stored")),
            _ => vec![operands[0]],
        };
        let (image, result) = (self.image(handles[0])?, self.texel(self.result_type(instruction)?)?);
        ensure(image.access != AccessQualifier::WriteOnly, "the image is write-only")?;
        if is_sampled
            && (image.access == AccessQualifier::ReadWrite
                || image.is_multisampled
                || image.dim == Dim::DimBuffer)
        {
            return Err(inexpressible("a sampler on an image of this type"));
        }
        let (coordinate, extras) =
            (self.coordinate(operands[1], image, is_sampled)?, self.extras(&operands[2..], image, op)?);
        let lanes = if image.is_depth { 1 } else { 4 };
        // A call must not be repeated for each lane.
        let narrowed = |read: String, ty: Num| match result.lanes {
            wanted if wanted == lanes => read,
            _ if lanes == 1 => resized(ty, &read, result.lanes),
            wanted => format!("{read}.{}", &"xyzw"[..wanted.into()]),
        };
        self.with_handles(Some(instruction), &handles, |names| {
            let reads = variants(result, &extras, names[0]).into_iter().map(|(test, number, ty)| {
                let read = format!(
                    "{}({}, {coordinate}{})",
                    name_of(Function::Read(number)),
                    names.join(", "),
                    extras.arguments
                );
                test + &ty.convert(&narrowed(read, ty.with_lanes(lanes)), result)
            });
            reads.collect::<Vec<_>>().join(" : ")
        })
    }

    pub fn write_image(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let operands = instruction.operands;
        let (image, value) = (self.image(operands[0])?, self.value(operands[2])?);
        ensure(
            image.access != AccessQualifier::ReadOnly && !image.is_multisampled,
            "the image is read-only",
        )?;
        let (coordinate, extras) = (
            self.coordinate(operands[1], image, false)?,
            self.extras(&operands[3..], image, Op::ImageWrite)?,
        );
        let (given, lanes) = (self.texel(value.ty)?, if image.is_depth { 1 } else { 4 });
        let (texel, given) = (resized(given, &value.text, lanes), given.with_lanes(lanes));
        self.with_handles(None, &operands[..1], |names| {
            let writes = variants(given, &extras, names[0]).into_iter().map(|(test, number, ty)| {
                let own = given.with_kind(ty.kind);
                let texel = own.convert(&given.reinterpret(&texel, own), ty);
                format!(
                    "{test}{}({}, {coordinate}{}, {texel})",
                    name_of(Function::Write(number)),
                    names[0],
                    extras.arguments
                )
            });
            writes.collect::<Vec<_>>().join(" : ")
        })
    }

    pub fn query_image(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        let (operands, result) = (instruction.operands, self.result_number(instruction, Kind::Integer)?);
        let (image, lane) = (self.image(operands[0])?, result.lane());
        let query = FUNCTIONS.iter().find_map(|&(name, function)| match function {
            Function::Query { op: known, bias } if known == op => Some((name, bias)),
            _ => None,
        });
        if let Some((name, bias)) = query {
            matched(!result.is_vector(), "the result is a vector")?;
            if op == Op::ImageQueryLevels {
                self.program.dialect.need_extension(MIPMAPS);
                self.program.dialect.need_2_0("mipmaps")?;
            }
            let bias = if bias == 0 { String::new() } else { format!(" - {bias:#x}") };
            return self.with_handles(Some(instruction), &operands[..1], |names| {
                format!("{name}({}){bias}", names[0])
            });
        }
        let level = operands.get(1).filter(|&&level| self.program.constants.known(level) != Some(0));
        let level = level.map(|&level| self.integer(level)).transpose()?;
        self.with_handles(Some(instruction), &operands[..1], |names| {
            result.gather((0..result.lanes).map(|index| {
                let extent = format!("{}({})", name_of(Function::Extent(index.into())), names[0]);
                match &level {
                    _ if index == image.dimensions() && image.is_arrayed => {
                        format!("({lane}){}({})", name_of(Function::ArraySize), names[0])
                    }
                    _ if index >= image.dimensions() => lane.splat("0"),
                    Some(level) => format!("({lane})max({extent} >> {level}, 1)"),
                    None => format!("({lane}){extent}"),
                }
            }))
        })
    }
}
