//! Types.

use builtins::space;
use ir::{Type, TypeKind};
use module::Operand::{IdRef, LiteralBit32};
use module::grammar::{self, Enumerant, Form, OperandKind, OperandQuantifier};
use module::limits::MAX_MEMBERS;
use module::spirv::{Capability, FPEncoding, Op, StorageClass};
use module::{Diagnostic, ErrorKind, Id, extension};

use crate::{Emitter, Result};

/// What an untyped pointer points to.
pub(crate) const NO_POINTEE: Id = 0;

impl<'c> Emitter<'c> {
    /// A pointer, also inside an aggregate, points to bytes here. So no type refers to itself.
    #[inline]
    pub(crate) fn ty(&mut self, ty: Type<'c>) -> Result<Id> {
        if let Some(&id) = self.types.get(&ty) {
            return Ok(id);
        }
        let id = self.declare_type(ty)?;
        self.types.insert(ty, id);
        if ty.is_int() || ty.is_float() {
            self.number_types.insert(id, (ty.bits(), ty.lanes()));
        }
        Ok(id)
    }

    fn declare_type(&mut self, ty: Type<'c>) -> Result<Id> {
        // Without Float16, `vload_half` still has a pointer to half.
        if ty.kind() != TypeKind::Half
            && self
                .analyses
                .types
                .of(ty)
                .intersects(passes::analysis::Facts::NO_VALUE | passes::analysis::Facts::REFUSED)
        {
            return Err(Diagnostic::unsupported(format!("SPIR-V has no type for {ty} here")));
        }
        let (op, operands) = match ty.kind() {
            TypeKind::Void => (Op::TypeVoid, vec![]),
            TypeKind::Int if ty.bits() == 1 => (Op::TypeBool, vec![]),
            TypeKind::Int => (Op::TypeInt, vec![LiteralBit32(ty.bits()), LiteralBit32(0)]),
            TypeKind::Half | TypeKind::Float | TypeKind::Double => {
                (Op::TypeFloat, vec![LiteralBit32(ty.bits())])
            }
            TypeKind::BFloat => (Op::TypeFloat, vec![LiteralBit32(16), FPEncoding::BFloat16KHR.into()]),
            TypeKind::Vector => {
                return self.ty(ty.element()).map(|lane| self.vector_type(lane, ty.lanes()));
            }
            TypeKind::Token => return Ok(self.out.intern(grammar::preview::opcode::TYPE_TOKEN, None, &[])),
            TypeKind::Array => {
                let length_type =
                    self.module.context().int(if ty.length() > i32::MAX as u64 { 64 } else { 32 });
                (
                    Op::TypeArray,
                    vec![
                        IdRef(self.ty(ty.element())?),
                        IdRef(self.constant(length_type.uint(ty.length()))?.id),
                    ],
                )
            }
            // Without that capability, a pointer is the integer of its address.
            TypeKind::Pointer if !self.target.can(Capability::Addresses) => {
                return self.ty(self.layout.size_type());
            }
            TypeKind::Pointer => {
                let byte = if self.is_untyped { NO_POINTEE } else { self.ty(self.module.context().int(8))? };
                return Ok(self.pointer_type(ty.space(), byte));
            }
            TypeKind::Struct => return self.structure(ty),
            TypeKind::TargetExtension => return self.handle_type(ty),
            _ => return Err(Diagnostic::unsupported(format!("SPIR-V has no type for {ty}"))),
        };
        Ok(self.out.intern(op, None, &operands))
    }

    pub(crate) fn vector_type(&mut self, lane: Id, lanes: u32) -> Id {
        self.out.intern(Op::TypeVector, None, &[IdRef(lane), LiteralBit32(lanes)])
    }

    /// Each struct is a type of its own, since it may have a name or be packed.
    fn structure(&mut self, ty: Type<'c>) -> Result<Id> {
        if ty.length() > MAX_MEMBERS && !self.target.prefers(extension::LONG_COMPOSITES) {
            return Err(Diagnostic::error(
                ErrorKind::Limit,
                format!("a struct value is past SPIR-V's limit of {MAX_MEMBERS} members"),
            ));
        }
        let members =
            ty.parts().into_iter().map(|member| self.ty(member).map(IdRef)).collect::<Result<Vec<_>>>()?;
        let id = self
            .continued(Op::TypeStruct, None, &members)
            .unwrap_or_else(|| self.out.define(Op::TypeStruct, None, &members));
        self.name(id, &ty.name());
        if ty.is_packed() && self.target.can(Capability::Kernel) {
            self.decorate(id, module::spirv::Decoration::CPacked, &[]);
        }
        Ok(id)
    }

    /// `target("spirv.Image", void, 1, …)` is OpTypeImage with those operands, and so on.
    fn handle_type(&mut self, ty: Type<'c>) -> Result<Id> {
        let (context, name, numbers) = (self.module.context(), ty.name(), ty.integer_parameters());
        let kind = name.trim_start_matches("spirv.");
        let unknown = || {
            Diagnostic::unsupported(format!(
                "{ty} is no SPIR-V type that is known, or has the wrong parameters"
            ))
        };
        let form = Form::named(&format!("Type{}", kind.trim_start_matches("Signed"))).ok_or_else(unknown)?;
        if matches!(kind, "SampledImage" | "VmeImageINTEL") {
            let image = self.ty(context.target_extension("spirv.Image", &ty.parts(), &numbers))?;
            return Ok(self.out.intern(form.opcode, None, &[IdRef(image)]));
        }
        let mut operands =
            ty.parts().into_iter().map(|part| self.ty(part).map(IdRef)).collect::<Result<Vec<_>>>()?;
        for number in numbers {
            operands.push(match form.operands.get(operands.len()).map(|operand| operand.kind) {
                Some(kind) if grammar::is_id(kind) => {
                    IdRef(self.constant(context.int(32).uint(number.into()))?.id)
                }
                Some(OperandKind::LiteralInteger) => LiteralBit32(number),
                Some(kind) if Enumerant::find(kind, number).is_some() => LiteralBit32(number),
                _ => return Err(unknown()),
            });
        }
        if form
            .operands
            .get(operands.len())
            .is_some_and(|missing| missing.quantifier == OperandQuantifier::One)
        {
            return Err(unknown());
        }
        Ok(self.out.intern(form.opcode, None, &operands))
    }

    pub(crate) fn storage_class(&self, space: u32) -> StorageClass {
        match space {
            space::DEVICE_ONLY | space::HOST_ONLY if !self.target.has(extension::USM_STORAGE_CLASSES) => {
                StorageClass::CrossWorkgroup
            }
            space::CODE if self.target.has(extension::FUNCTION_POINTERS) => StorageClass::CodeSectionINTEL,
            // Built-in variables have become calls, so what is left in their space is an ordinary address.
            space::INPUT | space::CODE => StorageClass::CrossWorkgroup,
            _ => builtins::storage_class(space).unwrap_or(StorageClass::CrossWorkgroup),
        }
    }

    #[inline]
    pub(crate) fn pointer_type(&mut self, space: u32, pointee: Id) -> Id {
        if !self.is_untyped {
            return self.typed_pointer_type(space, pointee);
        }
        let id = self.out.intern(Op::TypeUntypedPointerKHR, None, &[self.storage_class(space).into()]);
        self.pointee_types.insert(id, NO_POINTEE);
        id
    }

    pub(crate) fn typed_pointer_type(&mut self, space: u32, pointee: Id) -> Id {
        let class = self.storage_class(space);
        *self.pointer_types.entry((class, pointee)).or_insert_with(|| {
            let id = self.out.define(Op::TypePointer, None, &[class.into(), IdRef(pointee)]);
            self.pointee_types.insert(id, pointee);
            id
        })
    }

    pub(crate) fn is_pointer_in(&self, ty: Id, space: u32) -> bool {
        self.pointee_types.get(&ty).is_some_and(|pointee| {
            self.pointer_types.get(&(self.storage_class(space), *pointee)) == Some(&ty)
        })
    }

    /// The instructions that cast between two address spaces, each with the address space that it arrives in.
    pub(crate) fn space_casts(&self, from: u32, to: u32) -> Vec<(Op, u32)> {
        use StorageClass::{
            CrossWorkgroup, DeviceOnlyALTERA as DeviceOnly, Generic, HostOnlyALTERA as HostOnly,
        };
        let op = match (self.storage_class(from), self.storage_class(to)) {
            (from, to) if from == to => return Vec::new(),
            (DeviceOnly | HostOnly, CrossWorkgroup) => Op::PtrCastToCrossWorkgroupALTERA,
            (CrossWorkgroup, DeviceOnly | HostOnly) => Op::CrossWorkgroupCastToPtrALTERA,
            (DeviceOnly | HostOnly, _) | (_, DeviceOnly | HostOnly) => {
                return [self.space_casts(from, space::GLOBAL), self.space_casts(space::GLOBAL, to)].concat();
            }
            (_, Generic) => Op::PtrCastToGeneric,
            _ => Op::GenericCastToPtr,
        };
        vec![(op, to)]
    }
}
