//! The table from ids to types.

mod declare;
mod spelling;

use builtins::space;
use ir::{Context, Type};
use module::grammar::{Enumerant, OperandKind};
use module::spirv::{Op, StorageClass};
use module::{Diagnostic, Id, Instruction};
use rustc_hash::FxHashMap;

pub(crate) use spelling::{CHAR, ImageShape, Sign, access_suffix, handle_name, is_opencl, opencl_handle};

use crate::Result;
use crate::survey::Survey;
use options::{BuiltinFormat, Reading};

#[derive(Clone, Copy)]
pub(crate) struct TypeFacts<'a> {
    pub(crate) ty: Type<'a>,
    /// The same with no struct named. Types of one shape have one layout.
    pub(crate) shape: Type<'a>,
    /// For the small floats that LLVM holds as integers, and vectors and matrices of them: their FPEncoding.
    pub(crate) small_float: Option<u32>,
    /// False for what holds an image, of which LLVM has no null.
    pub(crate) has_null: bool,
    /// The most members that one array or struct in this has.
    pub(crate) widest: u64,
    depth: u32,
}

impl<'a> TypeFacts<'a> {
    fn plain(ty: Type<'a>) -> Self {
        Self { ty, shape: ty, small_float: None, has_null: ty.is_sized(), widest: 0, depth: 0 }
    }
}

pub(crate) struct Types<'a> {
    survey: &'a Survey<'a>,
    settings: &'a Reading,
    context: &'a Context,
    output: ir::Module<'a>,
    by_id: FxHashMap<Id, TypeFacts<'a>>,
    has_cooperative_matrices: bool,
}

impl<'a> Types<'a> {
    pub(crate) fn new(survey: &'a Survey<'a>, settings: &'a Reading, output: ir::Module<'a>) -> Self {
        let (context, by_id) = (output.context(), FxHashMap::default());
        Self { survey, settings, context, output, by_id, has_cooperative_matrices: false }
    }

    /// Whether `id` is a type that has been declared.
    pub(crate) fn has(&self, id: Id) -> bool {
        self.by_id.contains_key(&id)
    }

    #[inline]
    pub(crate) fn has_cooperative_matrices(&self) -> bool {
        self.has_cooperative_matrices
    }

    #[inline]
    pub(crate) fn facts(&self, id: Id) -> Result<&TypeFacts<'a>> {
        self.by_id
            .get(&id)
            .ok_or_else(|| Diagnostic::invalid(format!("%{id} is no type that is declared earlier")))
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> Result<Type<'a>> {
        Ok(self.facts(id)?.ty)
    }

    /// A type that values in memory can have.
    #[inline]
    pub(crate) fn sized(&self, id: Id) -> Result<Type<'a>> {
        let ty = self.get(id)?;
        if ty.is_sized() {
            Ok(ty)
        } else {
            Err(Diagnostic::invalid(format!("the type %{id} ({ty}) has no size")))
        }
    }

    /// The id of the type of the value `id`.
    pub(crate) fn type_id(&self, id: Id) -> Id {
        self.survey.definition(id).result_type
    }

    /// What the pointer type `id` points to, unless it is untyped.
    pub(crate) fn pointee(&self, id: Id) -> Option<Id> {
        let declaration = self.survey.input.definition(id)?;
        match declaration.op()? {
            Op::TypePointer => Some(declaration.operands[1]),
            Op::TypeVector => {
                let lane = self.survey.definition(declaration.operands[0]);
                (lane.opcode() == Op::TypePointer).then(|| lane.operands[1])
            }
            _ => None,
        }
    }

    /// The type that the typed pointer `id` points to.
    pub(crate) fn pointee_of(&self, id: Id) -> Result<Type<'a>> {
        self.sized(self.pointee(self.type_id(id)).ok_or_else(|| no_typed_pointer(id))?)
    }

    /// The id of the type that a variable holds.
    pub(crate) fn contents(&self, variable: Instruction<'a>) -> Result<Id> {
        let contents = match variable.opcode() == Op::Variable {
            true => self.pointee(variable.result_type),
            false => variable.operands.get(1).copied(),
        };
        contents.ok_or_else(|| Diagnostic::invalid("the variable does not say what it holds"))
    }

    /// What a call for `instruction` returns: a type with a size, or void.
    pub(crate) fn result_type(&self, instruction: Instruction<'a>) -> Result<Type<'a>> {
        match instruction.form.has_type && !self.get(instruction.result_type)?.is_void() {
            true => self.sized(instruction.result_type),
            false => Ok(self.context.void()),
        }
    }

    pub(crate) fn is_cooperative(&self, ty: Id) -> bool {
        self.has_cooperative_matrices
            && self.survey.input.definition(ty).is_some_and(|ty| ty.opcode() == Op::TypeCooperativeMatrixKHR)
    }

    /// The OpTypeImage that `declaration` is, or wraps.
    pub(crate) fn image_declaration(&self, declaration: Instruction<'a>) -> Result<Instruction<'a>> {
        let image = match declaration.op() {
            Some(Op::TypeSampledImage | Op::TypeVmeImageINTEL) => {
                self.survey.definition(declaration.operands[0])
            }
            _ => declaration,
        };
        if image.opcode() == Op::TypeImage {
            return Ok(image);
        }
        Err(Diagnostic::invalid(format!("mismatched types: %{} is no image type", image.result)))
    }

    pub(crate) fn address_space(&self, class: u32) -> Result<u32> {
        match StorageClass::from_u32(class) {
            // A function that needs the address of a built-in variable has its own copy.
            Some(StorageClass::Input) if self.settings.builtin_format == BuiltinFormat::Function => {
                Ok(space::PRIVATE)
            }
            Some(StorageClass::CodeSectionINTEL) if self.settings.has_code_space => Ok(space::CODE),
            Some(StorageClass::CodeSectionINTEL | StorageClass::Private) => Ok(space::PRIVATE),
            known => known.and_then(space::of).ok_or_else(|| {
                let name = Enumerant::find(OperandKind::StorageClass, class).map_or("?", Enumerant::name);
                Diagnostic::unsupported(format!("kernels have no storage class {name}"))
            }),
        }
    }
}

pub(crate) fn no_typed_pointer(id: Id) -> Diagnostic {
    Diagnostic::invalid(format!("mismatched types: %{id} is no typed pointer"))
}
