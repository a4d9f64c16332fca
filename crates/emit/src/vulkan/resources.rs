//! The variables and specialization constants of a shader, each declared when it is first needed.

use std::collections::BTreeMap;

use builtins::space::LOCAL;
use builtins::vulkan::{Array, CHANNEL_ORDER};
use interface::{Descriptor, Passing};
use ir::{Function, Slot};
use module::Operand::{IdRef, LiteralBit32};
use module::spirv::{BuiltIn, Decoration, Op, StorageClass};
use module::{Diagnostic, Id, Section};
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::{Emitter, Result};

/// A variable, or a member of one, and the type that it holds.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub(crate) variable: Id,
    pub(crate) class: StorageClass,
    pub(crate) member: Option<u32>,
    pub(crate) ty: Id,
}

/// What the host pushes for all kernels. An entry point may use only one block of push constants, its own. So each
/// copies these to private variables, where all functions find them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Launched {
    pub(crate) offset: u32,
    pub(crate) bits: u32,
}

pub(crate) struct Resources<'c> {
    pub(crate) plan: Plan<'c>,
    /// Whether the module has Vulkan's memory model.
    pub(crate) synchronizes: bool,
    /// By function, the most conditions and loops that a call of it stands in.
    pub(crate) depths: FxHashMap<Function<'c>, u32>,
    /// By array in local memory, the bytes that do not depend on the launch.
    pub(crate) local_bytes: FxHashMap<Id, u64>,
    arrays: FxHashMap<Function<'c>, Cell>,
    launched: FxHashMap<Launched, Cell>,
    inputs: FxHashMap<BuiltIn, Cell>,
    descriptors: FxHashMap<(Descriptor, Id), Cell>,
    specialized: FxHashMap<u32, Id>,
    work_group_size: Option<[Id; 3]>,
}

impl Emitter<'_> {
    pub(crate) fn word_type(&mut self, bits: u32) -> Result<Id> {
        self.ty(self.module.context().int(bits))
    }

    pub(crate) fn word(&mut self, number: u32) -> Result<Id> {
        Ok(self.constant(self.module.context().int(32).uint(number.into()))?.id)
    }

    pub(crate) fn pointer_in(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.out.intern(Op::TypePointer, None, &[class.into(), IdRef(pointee)])
    }

    fn cell(&mut self, class: StorageClass, ty: Id) -> Cell {
        let pointer = self.pointer_in(class, ty);
        Cell {
            variable: self.out.define(Op::Variable, Some(pointer), &[class.into()]),
            class,
            member: None,
            ty,
        }
    }

    fn bind(&mut self, variable: Id, descriptor: Descriptor) {
        self.decorate(variable, Decoration::DescriptorSet, &[LiteralBit32(descriptor.set)]);
        self.decorate(variable, Decoration::Binding, &[LiteralBit32(descriptor.binding)]);
    }

    /// A block with an integer of the given bits at each offset. It is a uniform buffer if it has a descriptor.
    fn block(
        &mut self,
        members: &BTreeMap<u32, u32>,
        descriptor: Option<Descriptor>,
    ) -> Result<FxHashMap<u32, Cell>> {
        if members.is_empty() {
            return Ok(FxHashMap::default());
        }
        let types = members.values().map(|&bits| self.word_type(bits)).collect::<Result<Vec<_>>>()?;
        let block =
            self.out.define(Op::TypeStruct, None, &types.iter().map(|&ty| IdRef(ty)).collect::<Vec<_>>());
        self.decorate(block, Decoration::Block, &[]);
        let whole =
            self.cell(descriptor.map_or(StorageClass::PushConstant, |_| StorageClass::Uniform), block);
        descriptor.inspect(|&descriptor| self.bind(whole.variable, descriptor));
        let member = |((member, &offset), ty)| {
            let operands =
                [IdRef(block), LiteralBit32(member), Decoration::Offset.into(), LiteralBit32(offset)];
            self.out.push(Section::Annotations, Op::MemberDecorate, &operands);
            (offset, Cell { member: Some(member), ty, ..whole })
        };
        Ok((0..).zip(members.keys()).zip(types).map(member).collect())
    }
}

/// Where a kernel finds what the host has passed.
#[derive(Default)]
pub(crate) struct Passed {
    /// By ordinal and offset.
    pub(crate) arguments: FxHashMap<(u32, u32), Cell>,
    /// From the push constants to the private variables.
    pub(crate) copies: Vec<(Cell, Cell)>,
}

impl<'c> Resources<'c> {
    pub(crate) fn new(plan: Plan<'c>, synchronizes: bool) -> Self {
        let (depths, local_bytes, arrays, launched, inputs, descriptors, specialized) = Default::default();
        Self {
            plan,
            synchronizes,
            depths,
            local_bytes,
            arrays,
            launched,
            inputs,
            descriptors,
            specialized,
            work_group_size: None,
        }
    }

    pub(crate) fn passed_to(&mut self, emitter: &mut Emitter<'c>, function: Function<'c>) -> Result<Passed> {
        let Some(&position) = self.plan.positions.get(&function) else { return Ok(Passed::default()) };
        let (interface, reads) =
            (&self.plan.interface, self.plan.reads.remove(&function).unwrap_or_default());
        let kernel = &interface.kernels[position];
        let addresses = interface
            .buffers
            .iter()
            .map(|buffer| buffer.offset)
            .chain(interface.printing.as_ref().map(|it| it.offset));
        let words = interface.global_offset.into_iter().flat_map(|first| [first, first + 4, first + 8]);
        let launched: Vec<_> = (addresses.map(|offset| Launched { offset, bits: 64 }))
            .chain(words.map(|offset| Launched { offset, bits: 32 }))
            .collect();
        let mut members = [launched.iter().map(|own| (own.offset, own.bits)).collect(), BTreeMap::new()];
        let mut places = Vec::new();
        for ((ordinal, within), bits) in reads {
            let (is_buffered, offset) =
                match kernel.arguments.get(ordinal as usize).map(|argument| argument.passing) {
                    Some(Passing::Address { offset } | Passing::Value { offset, .. }) => {
                        (kernel.argument_buffer.is_some(), Some(offset + within))
                    }
                    Some(Passing::Image { channel_order_offset, .. }) if within == CHANNEL_ORDER => {
                        (false, channel_order_offset)
                    }
                    Some(Passing::Image { channel_type_offset, .. }) => (false, channel_type_offset),
                    Some(Passing::Sampler { flags_offset, .. }) => (false, flags_offset),
                    _ => (false, None),
                };
            let offset = offset
                .ok_or_else(|| Diagnostic::invalid("the kernel reads an argument that it does not have"))?;
            members[usize::from(is_buffered)].insert(offset, bits);
            places.push(((ordinal, within), usize::from(is_buffered), offset));
        }
        let buffer = kernel.argument_buffer.map(|buffer| buffer.descriptor);
        let blocks = [emitter.block(&members[0], None)?, emitter.block(&members[1], buffer)?];
        let copies = launched
            .into_iter()
            .map(|own| Ok((blocks[0][&own.offset], self.launched(emitter, own)?)))
            .collect::<Result<_>>()?;
        Ok(Passed {
            arguments: places.into_iter().map(|(key, block, offset)| (key, blocks[block][&offset])).collect(),
            copies,
        })
    }

    pub(crate) fn launched(&mut self, emitter: &mut Emitter<'c>, which: Launched) -> Result<Cell> {
        let ty = emitter.word_type(which.bits)?;
        Ok(*self.launched.entry(which).or_insert_with(|| emitter.cell(StorageClass::Private, ty)))
    }

    /// One lane of a built-in variable.
    pub(crate) fn input(&mut self, emitter: &mut Emitter<'c>, built_in: BuiltIn, lane: u32) -> Result<Cell> {
        let lanes = builtins::variables::Variable::of(built_in).map_or(1, |variable| variable.shape.lanes());
        let (word, ty) =
            (emitter.word_type(32)?, emitter.ty(emitter.module.context().int(32).vector_or_scalar(lanes))?);
        let whole = *self.inputs.entry(built_in).or_insert_with(|| {
            let cell = emitter.cell(StorageClass::Input, ty);
            emitter.decorate(cell.variable, Decoration::BuiltIn, &[built_in.into()]);
            cell
        });
        Ok(Cell { member: (lanes > 1).then_some(lane), ty: word, ..whole })
    }

    /// Images of several types can share a descriptor.
    pub(crate) fn descriptor(&mut self, emitter: &mut Emitter<'c>, descriptor: Descriptor, ty: Id) -> Cell {
        *self.descriptors.entry((descriptor, ty)).or_insert_with(|| {
            let cell = emitter.cell(StorageClass::UniformConstant, ty);
            emitter.bind(cell.variable, descriptor);
            cell
        })
    }

    /// One that the host sets. Until then it is 1.
    pub(crate) fn specialized(&mut self, emitter: &mut Emitter<'c>, key: u32) -> Result<Id> {
        let ty = emitter.word_type(32)?;
        Ok(*self.specialized.entry(key).or_insert_with(|| {
            let id = emitter.out.define(Op::SpecConstant, Some(ty), &[LiteralBit32(1)]);
            emitter.decorate(id, Decoration::SpecId, &[LiteralBit32(key)]);
            id
        }))
    }

    pub(crate) fn work_group_size(&mut self, emitter: &mut Emitter<'c>) -> Result<[Id; 3]> {
        if let Some(known) = self.work_group_size {
            return Ok(known);
        }
        let size = match self.plan.interface.work_group_size_ids {
            Some([x, y, z]) => {
                let size = [
                    self.specialized(emitter, x)?,
                    self.specialized(emitter, y)?,
                    self.specialized(emitter, z)?,
                ];
                let ty = emitter.ty(emitter.module.context().int(32).vector(3))?;
                let whole = emitter.out.define(Op::SpecConstantComposite, Some(ty), &size.map(IdRef));
                emitter.decorate(whole, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.into()]);
                size
            }
            None => {
                let [x, y, z] = self.plan.interface.kernels[0].required_work_group_size.unwrap_or([1; 3]);
                [emitter.word(x)?, emitter.word(y)?, emitter.word(z)?]
            }
        };
        Ok(*self.work_group_size.insert(size))
    }

    /// The array that `declaration` stands for, with the type of its elements.
    pub(crate) fn array(&mut self, emitter: &mut Emitter<'c>, declaration: Function<'c>) -> Result<Cell> {
        if let Some(&known) = self.arrays.get(&declaration) {
            return Ok(known);
        }
        let stated =
            declaration.string_attribute(Slot::Function, Array::ATTRIBUTE).as_deref().and_then(Array::parse);
        let array = stated
            .ok_or_else(|| Diagnostic::invalid(format!("{} describes no array", declaration.name())))?;
        let (element, length) = (emitter.word_type(8 * array.element_bytes)?, self.length(emitter, &array)?);
        let ty = emitter.out.intern(Op::TypeArray, None, &[IdRef(element), IdRef(length)]);
        let is_local = declaration.signature().result().space() == LOCAL;
        let cell = Cell {
            ty: element,
            ..emitter.cell(if is_local { StorageClass::Workgroup } else { StorageClass::Private }, ty)
        };
        self.local_bytes.extend(is_local.then_some((cell.variable, array.fixed_bytes.into())));
        self.arrays.insert(declaration, cell);
        Ok(cell)
    }

    fn length(&mut self, emitter: &mut Emitter<'c>, array: &Array) -> Result<Id> {
        let (word, mut parts) = (emitter.word_type(32)?, Vec::new());
        let apply =
            |emitter: &mut Emitter<'c>, op, left, right| emitter.operation(op, word, &[left, right]).id;
        if array.bytes_per_item != 0 {
            let (size, each) = (self.work_group_size(emitter)?, emitter.word(array.bytes_per_item)?);
            parts.push(size.into_iter().fold(each, |bytes, extent| apply(emitter, Op::IMul, bytes, extent)));
        }
        for &position in &array.arguments {
            parts.push(self.specialized(emitter, self.plan.local_size_id(position))?);
        }
        let fixed = emitter.word(array.fixed_bytes / array.element_bytes)?;
        parts.into_iter().try_fold(fixed, |length, bytes| {
            let steps = [
                (Op::IAdd, array.granule - 1),
                (Op::UDiv, array.granule),
                (Op::IMul, array.granule / array.element_bytes),
            ];
            let elements = steps.into_iter().try_fold(bytes, |value, (op, number)| {
                emitter.word(number).map(|it| apply(emitter, op, value, it))
            })?;
            Ok(apply(emitter, Op::IAdd, length, elements))
        })
    }
}
