//! The parts and the natural alignment of each type.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::spirv::{AddressingModel, Op};
use crate::{Id, Module};

pub(super) struct Shapes<'m> {
    pub(super) module: &'m Module,
    /// Each aggregate in the order of declaration, with the members of a struct or the element of an array.
    aggregates: Vec<(Id, &'m [Id])>,
    /// The members of each struct, with those of the instructions that continue it.
    structs: FxHashMap<Id, Vec<Id>>,
    pointer_bytes: u64,
}

impl<'m> Shapes<'m> {
    pub(super) fn of(module: &'m Module) -> Self {
        let mut shapes =
            Self { module, aggregates: Vec::new(), structs: FxHashMap::default(), pointer_bytes: 8 };
        let mut structure = 0;
        for instruction in module.instructions().take_while(|next| next.opcode() != Op::Function) {
            match (instruction.op(), instruction.operands) {
                (Some(Op::MemoryModel), &[model, _]) if model == AddressingModel::Physical32 as u32 => {
                    shapes.pointer_bytes = 4
                }
                (Some(op @ (Op::TypeStruct | Op::TypeStructContinuedINTEL)), members) => {
                    structure = if op == Op::TypeStruct { instruction.result } else { structure };
                    shapes.structs.entry(structure).or_default().extend(members);
                    shapes.aggregates.push((structure, members));
                }
                (Some(Op::TypeArray | Op::TypeRuntimeArray | Op::TypeMatrix), operands) => {
                    shapes.aggregates.push((instruction.result, &operands[..1]))
                }
                _ => {}
            }
        }
        shapes
    }

    /// `types`, and the aggregates that hold one of them at any depth.
    pub(super) fn holders(&self, mut types: FxHashSet<Id>) -> FxHashSet<Id> {
        for &(aggregate, parts) in &self.aggregates {
            if parts.iter().any(|part| types.contains(part)) {
                types.insert(aggregate);
            }
        }
        types
    }

    /// Gives the alignment that OpenCL C has for a type.
    pub(super) fn alignments(&self, packed: &FxHashSet<Id>) -> impl Fn(Id) -> u64 {
        let mut known = FxHashMap::<Id, u64>::default();
        for &(aggregate, parts) in &self.aggregates {
            let of_part = |part: &Id| known.get(part).copied().unwrap_or_else(|| self.plain_alignment(*part));
            let widest = parts.iter().filter(|_| !packed.contains(&aggregate)).map(of_part).max();
            let alignment = known.entry(aggregate).or_insert(1);
            *alignment = widest.unwrap_or(1).max(*alignment);
        }
        move |ty| known.get(&ty).copied().unwrap_or_else(|| self.plain_alignment(ty))
    }

    /// What is no aggregate is aligned to its size, and three lanes take the room of four.
    fn plain_alignment(&self, ty: Id) -> u64 {
        let bytes = |ty: Id| match self.module.definition(ty).map(|ty| (ty.op(), ty.operands)) {
            Some((Some(Op::TypeInt | Op::TypeFloat), &[bits, ..])) => u64::from(bits.div_ceil(8)),
            Some((Some(Op::TypeBool | Op::TypeVoid | Op::TypeOpaque | Op::TypeFunction), _)) => 1,
            _ => self.pointer_bytes,
        };
        let size = match self.module.definition(ty).map(|ty| (ty.op(), ty.operands)) {
            Some((Some(Op::TypeVector), &[lane, lanes])) => bytes(lane) * u64::from(lanes),
            Some((Some(Op::TypeVectorIdEXT), &[lane, lanes])) => {
                bytes(lane) * u64::from(self.constant(lanes).unwrap_or(u32::MAX))
            }
            _ => bytes(ty),
        };
        size.next_power_of_two()
    }

    /// One step of an access chain: the member that it picks, if `outer` is a struct, and the type that it reaches.
    pub(super) fn step(&self, outer: Id, index: Id) -> (Option<u32>, Option<Id>) {
        let first_operand = |id| self.module.definition(id)?.operands.first().copied();
        let Some(members) = self.structs.get(&outer) else { return (None, first_operand(outer)) };
        // OpConstantNull has no operand.
        let member = first_operand(index).unwrap_or(0);
        (Some(member), members.get(member as usize).copied())
    }

    /// What `pointer` points to, if its type or its variable says.
    pub(super) fn pointee(&self, pointer: Id) -> Option<Id> {
        let definition = self.module.definition(pointer)?;
        let ty = self.module.definition(definition.result_type)?;
        match definition.op() {
            _ if ty.opcode() == Op::TypePointer => ty.operands.get(1),
            Some(Op::UntypedVariableKHR) => definition.operands.get(1),
            Some(Op::UntypedVariableLengthArrayINTEL) => definition.operands.first(),
            _ => None,
        }
        .copied()
    }

    /// The low word of `id`, if it is a constant that cannot be specialized.
    pub(super) fn constant(&self, id: Id) -> Option<u32> {
        self.module.definition(id).filter(|found| found.opcode() == Op::Constant)?.operands.first().copied()
    }
}
