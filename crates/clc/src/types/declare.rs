//! Reads the instructions that declare types.

use module::spirv::{AccessQualifier, Dim, Op};
use module::{Diagnostic, ErrorKind, Id, Instruction, Severity};

use super::{Image, Kind, Member, Num, Parts, Space, Token, Ty, Types};
use crate::annotations::Annotations;
use crate::{Result, ensure, inexpressible, limits};

impl Types<'_> {
    /// `length` is that of an array.
    pub fn declare(
        &mut self,
        instruction: Instruction<'_>,
        annotations: &Annotations<'_>,
        length: Result<u64>,
    ) -> Result<()> {
        let id = instruction.result;
        let access = |word| AccessQualifier::from_u32(word).unwrap_or(AccessQualifier::ReadOnly);
        let ty = match (instruction.op().unwrap_or(Op::Nop), instruction.operands) {
            (Op::TypeForwardPointer, &[pointer, _]) => return self.declare_forward(pointer, annotations),
            (Op::TypeVoid, _) => Ty::Void,
            (Op::TypeBool, _) => Num::BOOL.into(),
            (Op::TypeInt, &[bits @ (8 | 16 | 32 | 64), _]) => Num::integer(bits as u8).into(),
            (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => {
                Num::integer(bits as u8).with_kind(Kind::Float).into()
            }
            (Op::TypeVector, &[lane, lanes @ (2 | 3 | 4 | 8 | 16)]) => match self.get(lane)? {
                Ty::Number(lane) if !lane.is_vector() => lane.with_lanes(lanes as u8).into(),
                _ => Ty::Inexpressible(id),
            },
            (Op::TypePointer, &[class, pointee]) => self.pointer(id, class, self.get(pointee)?)?,
            (Op::TypeUntypedPointerKHR, &[class]) => self.pointer(id, class, Ty::Void)?,
            (Op::TypeArray, &[element, _]) => self.array(id, element, length?, annotations)?,
            (Op::TypeMatrix, &[column, count]) => self.array(id, column, count.into(), annotations)?,
            (Op::TypeStruct, members) => self.structure(id, members, annotations)?,
            (Op::TypeOpaque, name) => Ty::Aggregate(self.reserved(id, name, "opaque")),
            (Op::TypeImage, &[_, dim, depth, arrayed, multisampled, _, _, ref qualifier @ ..]) => {
                let image = Dim::from_u32(dim).map(|dim| Image {
                    dim,
                    access: access(qualifier.first().copied().unwrap_or(0)),
                    is_arrayed: arrayed == 1,
                    is_depth: depth == 1,
                    is_multisampled: multisampled == 1,
                });
                image.filter(|image| image.exists()).map_or(Ty::Inexpressible(id), Ty::Image)
            }
            (Op::TypeSampledImage, &[image]) => match self.get(image)? {
                Ty::Image(image) => Ty::SampledImage(image),
                _ => Ty::Inexpressible(id),
            },
            (Op::TypeSampler, _) => Ty::Sampler,
            (Op::TypePipe, &[qualifier]) if access(qualifier) != AccessQualifier::ReadWrite => {
                Ty::Pipe(access(qualifier))
            }
            (Op::TypeEvent, _) => Ty::Token(Token::Event),
            (Op::TypeDeviceEvent, _) => Ty::Token(Token::DeviceEvent),
            (Op::TypeQueue, _) => Ty::Token(Token::Queue),
            (Op::TypeReserveId, _) => Ty::Token(Token::ReserveId),
            _ => Ty::Inexpressible(id),
        };
        self.has_handles |= ty.is_handle();
        self.by_id.insert(id, ty);
        Ok(())
    }

    fn pointer(&self, id: Id, class: u32, pointee: Ty) -> Result<Ty> {
        if self.pointer_depth(pointee) >= limits::TYPE_DEPTH {
            return Err(limits::exceeded("the nesting of a type", limits::TYPE_DEPTH));
        }
        Ok(Space::of(class).map_or(Ty::Inexpressible(id), |space| self.pointer_to(space, pointee)))
    }

    /// C needs only the tag of the aggregate, so the pointer is complete at once.
    fn declare_forward(&mut self, id: Id, annotations: &Annotations<'_>) -> Result<()> {
        let definition = self.module.definition(id).filter(|pointer| pointer.opcode() == Op::TypePointer);
        let Some(&[class, pointee]) = definition.map(|pointer| pointer.operands) else {
            return Err(Diagnostic::invalid(format!("%{id} is not a pointer type")));
        };
        if !self.by_id.contains_key(&pointee) {
            let op = self.module.definition(pointee).and_then(|pointee| pointee.op());
            ensure(
                matches!(op, Some(Op::TypeStruct | Op::TypeArray | Op::TypeOpaque)),
                "a forward pointer must point to a struct",
            )?;
            self.reserved(pointee, annotations.name(pointee), "s");
        }
        self.by_id.insert(id, self.pointer(id, class, self.get(pointee)?)?);
        Ok(())
    }

    fn reserved(&mut self, id: Id, name: &[u32], fallback: &str) -> u32 {
        if let Some(&Ty::Aggregate(index)) = self.by_id.get(&id) {
            return index;
        }
        let index = self.reserve(self.names.numbered(name, fallback, id));
        self.by_id.insert(id, Ty::Aggregate(index));
        index
    }

    fn array(&mut self, id: Id, element: Id, count: u64, annotations: &Annotations<'_>) -> Result<Ty> {
        let element = self.get(element)?;
        ensure(count > 0, "an array needs at least one element")?;
        let index = self.reserved(id, annotations.name(id), "array");
        let stride = annotations.of(id).array_stride.map(u64::from);
        let is_natural = stride.is_none() || stride == self.layout(element).ok().map(|layout| layout.size);
        let completed = self.complete(index, Parts::Elements { element, count });
        self.conclude(index, completed, is_natural)
    }

    fn structure(&mut self, id: Id, types: &[Id], annotations: &Annotations<'_>) -> Result<Ty> {
        let member = |(position, &ty)| {
            let name = self.names.numbered(annotations.member_name(id, position), "m", position);
            Ok(Member { name, ty: self.get(ty)?, offset: 0 })
        };
        let members = (0..).zip(types).map(member).collect::<Result<_>>()?;
        let index = self.reserved(id, annotations.name(id), "s");
        let completed =
            self.complete(index, Parts::Members { members, is_packed: annotations.of(id).is_packed });
        let is_natural = (0..types.len() as u32).all(|position| {
            let actual = || self.part(Ty::Aggregate(index), position.into()).ok().map(|part| part.offset);
            annotations.member_offset(id, position).is_none_or(|offset| Some(offset.into()) == actual())
        });
        self.conclude(index, completed, is_natural)
    }

    /// An aggregate that C cannot define may still be pointed to, so that fault waits for a use.
    fn conclude(&self, index: u32, completed: Result<()>, is_natural: bool) -> Result<Ty> {
        let fault = match completed {
            Err(fault) if fault.severity != Severity::Error(ErrorKind::Unsupported) => return Err(fault),
            Err(fault) => fault,
            Ok(()) if is_natural => return Ok(Ty::Aggregate(index)),
            Ok(()) => inexpressible("an aggregate whose Offset or ArrayStride differs from the natural one"),
        };
        self.aggregates.borrow_mut()[index as usize].body = Err(fault);
        Ok(Ty::Aggregate(index))
    }
}
