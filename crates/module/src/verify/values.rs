//! The type of each value and each type's declaration, as far as the walk has come.

use super::{Checked, broken};
use crate::spirv::{Op, Scope, StorageClass};
use crate::table::{Class, Kind, Lanes, Shape, Type};
use crate::{Id, Instruction, Module};

/// Marks the entry of an id that is itself the type.
const IS_TYPE: u32 = 1 << 31;
/// Past the end of any list of types, with or without the mark.
const UNDEFINED: u32 = IS_TYPE - 1;

pub struct Values<'m> {
    pub(super) module: &'m Module,
    pub(super) pointer_bits: u32,
    pub(super) has_work_group_matrix: bool,
    /// By id, a position in `types`.
    entries: Vec<u32>,
    types: Vec<Type>,
}

impl<'m> Values<'m> {
    pub(super) fn new(module: &'m Module, pointer_bits: u32) -> Self {
        Self {
            module,
            pointer_bits,
            has_work_group_matrix: false,
            entries: vec![UNDEFINED; module.id_bound()],
            types: Vec::new(),
        }
    }

    /// Those of a whole module.
    pub fn of(module: &'m Module, pointer_bits: u32) -> Self {
        let mut values = Self::new(module, pointer_bits);
        module.instructions().for_each(|instruction| values.define(instruction));
        values
    }

    /// The type that `id` declares.
    pub fn get(&self, id: Id) -> Option<&Type> {
        self.types.get((self.entry(id) ^ IS_TYPE) as usize)
    }

    /// Equal for values of one type.
    #[inline]
    pub(super) fn entry(&self, id: Id) -> u32 {
        self.entries.get(id as usize).copied().unwrap_or(UNDEFINED)
    }

    #[inline]
    pub(super) fn declared(&self, id: Id) -> Checked<&Type> {
        self.get(id).ok_or_else(|| broken(format_args!("%{id} is no type that was declared before")))
    }

    #[inline]
    pub(super) fn type_of(&self, id: Id) -> Checked<&Type> {
        let ty = self.types.get(self.entry(id) as usize);
        ty.ok_or_else(|| broken(format_args!("%{id} is no value that was defined before")))
    }

    pub(super) fn is_of_kind(&self, id: Id, kind: Kind) -> bool {
        self.types.get(self.entry(id) as usize).is_some_and(|ty| ty.shape.kind == kind)
    }

    /// The operands of the declaration of a type.
    pub(super) fn parameters(&self, ty: &Shape) -> &'m [u32] {
        self.module.definition(ty.identity).map_or(&[], |declaration| declaration.operands)
    }

    pub(super) fn is_constant(&self, id: Id) -> bool {
        self.module.definition(id).is_some_and(|source| source.form.row.class == Class::Constant)
    }

    /// The value of an integer constant that cannot be specialized, up to its first 64 bits.
    pub(super) fn number(&self, id: Id) -> Option<u64> {
        let source = self.module.definition(id)?;
        match (source.op()?, source.operands) {
            (Op::ConstantNull, _) => Some(0),
            (Op::Constant, &[low]) => Some(low.into()),
            (Op::Constant, &[low, high, ..]) => Some(u64::from(high) << 32 | u64::from(low)),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn define(&mut self, instruction: Instruction<'m>) {
        if instruction.form.has_type && instruction.opcode() != Op::Function {
            self.define_value(instruction.result, instruction.result_type);
        } else if instruction.form.has_result && instruction.form.row.class == Class::Type {
            if let (Some(Op::TypeCooperativeMatrixKHR), &[_, scope, ..]) =
                (instruction.op(), instruction.operands)
            {
                self.has_work_group_matrix |= self.number(scope) == Some(Scope::Workgroup as u64);
            }
            self.types.push(self.read_type(instruction));
            self.set(instruction.result, (self.types.len() - 1) as u32 | IS_TYPE);
        }
    }

    #[inline]
    pub(super) fn define_value(&mut self, id: Id, ty: Id) {
        self.set(id, self.entry(ty) & !IS_TYPE);
    }

    #[inline]
    fn set(&mut self, id: Id, entry: u32) {
        if let Some(slot) = self.entries.get_mut(id as usize) {
            *slot = entry;
        }
    }

    fn read_type(&self, declaration: Instruction<'_>) -> Type {
        let kind = Kind::declared_by(declaration.op());
        let shape = Shape { identity: declaration.result, kind, bits: 0, lanes: Lanes::Scalar };
        let of_components = |component: Id, lanes| {
            let component = *self.get(component).unwrap_or(&Type::VOID);
            Type { shape: Shape { identity: declaration.result, lanes, ..component.shape }, ..component }
        };
        match (declaration.op(), declaration.operands) {
            (Some(Op::TypeFloat), &[bits, _]) => Type::plain(Shape { bits, kind: Kind::Encoded, ..shape }),
            (Some(Op::TypeInt | Op::TypeFloat), &[bits, ..]) => Type::plain(Shape { bits, ..shape }),
            (Some(Op::TypeVector), &[component, count]) => of_components(component, Lanes::Vector(count)),
            (Some(Op::TypeCooperativeMatrixKHR), &[component, ..]) => of_components(component, Lanes::Matrix),
            (_, &[storage, ref pointee @ ..]) if kind == Kind::Pointer => Type {
                shape,
                storage: StorageClass::from_u32(storage),
                pointee: pointee.first().and_then(|&pointee| self.get(pointee)).map(|pointee| pointee.shape),
            },
            _ => Type::plain(shape),
        }
    }

    /// How many members a composite has. `None` if only the device or a specialization knows.
    pub(super) fn length(&self, composite: &Shape) -> Option<u64> {
        match (composite.lanes, composite.kind) {
            (Lanes::Vector(count), _) => Some(count.into()),
            (Lanes::Matrix, _) => None,
            (_, Kind::Array) => self.number(*self.parameters(composite).get(1)?),
            (_, Kind::Struct) => Some(self.member_lists(composite).map(|list| list.len() as u64).sum()),
            _ => Some(0),
        }
    }

    /// The type of a member. Only a struct needs its `index`.
    pub(super) fn member(&self, composite: &Shape, index: Option<u64>) -> Checked<&Type> {
        let member = match (composite.lanes, composite.kind) {
            (Lanes::Scalar, Kind::Struct) => {
                index.and_then(|index| self.member_lists(composite).flatten().nth(index as usize))
            }
            (Lanes::Vector(_) | Lanes::Matrix, _) | (_, Kind::Array) => self.parameters(composite).first(),
            _ => None,
        };
        self.declared(*member.ok_or_else(|| broken("an index chooses no member"))?)
    }

    /// A long struct goes on in the instructions of SPV_INTEL_long_composites.
    pub(super) fn member_lists(&self, structure: &Shape) -> impl Iterator<Item = &'m [u32]> {
        let first = self.module.definition(structure.identity);
        first.into_iter().flat_map(|first| self.continued(first, Op::TypeStructContinuedINTEL))
    }

    /// The operands of `first`, and of each `continuation` that follows it.
    pub(super) fn continued(
        &self,
        first: Instruction<'m>,
        continuation: Op,
    ) -> impl Iterator<Item = &'m [u32]> {
        let rest =
            self.module.instructions_from(first.end()).take_while(move |next| next.opcode() == continuation);
        std::iter::once(first.operands).chain(rest.map(|next| next.operands))
    }
}
