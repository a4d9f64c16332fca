//! SPIR-V's types as a mangled name has them.
//!
//! Kernels have integers without a sign, so each instruction says how it reads them. Where it makes no
//! difference they are spelled as signed.

use builtins::handles::{ACCESSES, HANDLES};
use builtins::{Number, Type as Spelling, space};
use ir::{Type, TypeKind};
use module::spirv::{Dim, Op};
use module::{Id, Instruction};

use super::Types;
use crate::Result;
use crate::checks::mismatch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub(crate) fn unsigned_if(is_unsigned: bool) -> Self {
        if is_unsigned { Self::Unsigned } else { Self::Signed }
    }

    /// The scalar of a number or a vector.
    pub(crate) fn number(self, ty: Type<'_>) -> Option<Number> {
        Some(match ty.scalar().kind() {
            TypeKind::Int if ty.bits() == 1 => Number::Bool,
            TypeKind::Int if self == Self::Signed => Number::Signed(ty.bits()),
            TypeKind::Int => Number::Unsigned(ty.bits()),
            TypeKind::BFloat => Number::BFloat,
            _ if ty.is_float() => Number::Float(ty.bits()),
            _ => return None,
        })
    }

    pub(crate) fn spell(self, ty: Type<'_>) -> Result<Spelling> {
        let number = self.number(ty).ok_or_else(|| mismatch(&[ty]))?;
        Ok(if ty.is_vector() { Spelling::Vector(number, ty.lanes()) } else { Spelling::Scalar(number) })
    }

    /// Such as `uchar4`.
    pub(crate) fn type_name(self, ty: Type<'_>) -> Option<String> {
        let scalar = self.number(ty)?.name()?;
        Some(if ty.is_vector() { format!("{scalar}{}", ty.lanes()) } else { scalar.into() })
    }
}

/// Whether OpenCL C has this scalar or vector of numbers.
pub(crate) fn is_opencl(ty: Type<'_>) -> bool {
    let has_scalar =
        matches!(Sign::Signed.number(ty), Some(Number::Signed(8 | 16 | 32 | 64) | Number::Float(_)));
    has_scalar && (!ty.is_vector() || matches!(ty.lanes(), 2 | 3 | 4 | 8 | 16))
}

/// The shape of an image, from its OpTypeImage.
#[derive(Clone, Copy)]
pub(crate) struct ImageShape {
    pub(crate) dimensions: u32,
    pub(crate) is_depth: bool,
    pub(crate) is_array: bool,
    pub(crate) is_multisampled: bool,
    is_buffer: bool,
    access: u32,
}

impl ImageShape {
    /// `None` unless OpenCL C has this type.
    pub(crate) fn of(declaration: Instruction<'_>) -> Option<Self> {
        let (Some(Op::TypeImage), &[_, dim, depth, array, multisampled, _, _, ref access @ ..]) =
            (declaration.op(), declaration.operands)
        else {
            return None;
        };
        let (is_depth, is_array, is_multisampled) = (depth == 1, array == 1, multisampled == 1);
        let dimensions = match Dim::from_u32(dim)? {
            Dim::Dim2D => 2,
            _ if is_depth || is_multisampled => return None,
            Dim::Dim1D => 1,
            Dim::DimBuffer if !is_array => 1,
            Dim::Dim3D if !is_array => 3,
            _ => return None,
        };
        let (is_buffer, access) = (dim == Dim::DimBuffer as u32, access.first().copied().unwrap_or(0));
        Some(Self { dimensions, is_depth, is_array, is_multisampled, is_buffer, access })
    }

    /// Such as `image2d_array`.
    fn stem(self) -> String {
        let endings = [
            (self.is_buffer, "_buffer"),
            (self.is_array, "_array"),
            (self.is_multisampled, "_msaa"),
            (self.is_depth, "_depth"),
        ];
        endings
            .iter()
            .filter(|row| row.0)
            .fold(format!("image{}d", self.dimensions), |stem, row| stem + row.1)
    }

    pub(crate) fn spelling(self) -> Spelling {
        Spelling::Named(format!("ocl_{}_{}", self.stem(), access_suffix(self.access)))
    }
}

pub(crate) fn access_suffix(access: u32) -> &'static str {
    ACCESSES.iter().find(|row| row.0 as u32 == access).unwrap_or(&ACCESSES[0]).1
}

/// The name in OpenCL C source of an image or another opaque type.
pub(crate) fn handle_name(declaration: Instruction<'_>) -> Option<String> {
    let other = || HANDLES.iter().find(|row| declaration.opcode() == row.0).map(|row| row.1.into());
    ImageShape::of(declaration).map(|image| image.stem() + "_t").or_else(other)
}

/// The opaque type that `op` declares, in the name of an OpenCL C function.
pub(crate) fn opencl_handle(op: Op) -> Spelling {
    Spelling::Named(HANDLES.iter().find(|row| row.0 == op).map_or("", |row| row.2).into())
}

pub(crate) const CHAR: Spelling = Spelling::Scalar(Number::Signed(8));

impl<'a> Types<'a> {
    /// The type `id` in a `__spirv_` name. An array is spelled as a pointer to its element, as in C.
    pub(crate) fn friendly_spelling(&self, mut id: Id, sign: Sign) -> Result<Spelling> {
        // Pointers can form a cycle, and nothing tells overloads apart this deep.
        const MOST_LEVELS: usize = 8;
        let mut spaces = Vec::new();
        let innermost = loop {
            let (ty, declaration) = (self.get(id)?, self.survey.definition(id));
            let inner = match ty.kind() {
                _ if spaces.len() == MOST_LEVELS => break CHAR,
                TypeKind::Pointer if declaration.opcode() == Op::TypePipeStorage => {
                    break Spelling::pointer(Spelling::Named("__spirv_PipeStorage".into()), space::GLOBAL);
                }
                TypeKind::Pointer => (ty.space(), self.pointee(id)),
                TypeKind::Array => (space::PRIVATE, Some(declaration.operands[0])),
                TypeKind::TargetExtension => {
                    let space = HANDLES
                        .iter()
                        .find(|row| declaration.opcode() == row.0)
                        .map_or(space::GLOBAL, |row| row.3);
                    break Spelling::pointer(Spelling::Named(self.friendly_handle_name(id)?), space);
                }
                TypeKind::Struct => break Spelling::Named(identifier(&ty.name())),
                _ => break sign.spell(ty).unwrap_or(Spelling::Void),
            };
            spaces.push(inner.0);
            let Some(inner) = inner.1 else { break CHAR };
            id = inner;
        };
        Ok(spaces.into_iter().rev().fold(innermost, Spelling::pointer))
    }

    /// Such as `__spirv_Image__void_1_0_0_0_0_0_0`.
    pub(crate) fn friendly_handle_name(&self, id: Id) -> Result<String> {
        let (ty, declaration) = (self.get(id)?, self.survey.definition(id));
        let lane = match self.image_declaration(declaration) {
            Ok(image) => Some(image.operands[0]),
            Err(_) => self.is_cooperative(id).then(|| declaration.operands[0]),
        };
        let lane = lane.map(|lane| self.get(lane)).transpose()?;
        let lane = lane.map(|lane| Sign::Signed.type_name(lane).unwrap_or_else(|| lane.to_string()));
        let parameters: String = lane
            .into_iter()
            .chain(ty.integer_parameters().iter().map(u32::to_string))
            .flat_map(|word| ["_".into(), word])
            .collect();
        let separator = if parameters.is_empty() { "" } else { "_" };
        Ok(format!("__{}{separator}{parameters}", ty.name().replace('.', "_")))
    }
}

/// A struct's name as a C identifier, which cannot run into the length before it.
fn identifier(name: &str) -> String {
    let bare =
        ["struct.", "class.", "union."].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let text: String =
        bare.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
    if text.starts_with(|first: char| !first.is_ascii_digit()) { text } else { format!("_{text}") }
}
