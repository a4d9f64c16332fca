//! Types that have no members or dimensions.

use builtins::space;
use ir::debug::{Fields, Kind as Class, Node};
use module::Id;
use module::debug::dwarf::{self, encoding, flag, tag};
use module::debug::{Field, Kind, Set};
use module::spirv::StorageClass;

use super::operands::HEAD_WORDS;
use super::{Entry, Writer};

/// Whether an instruction may stand where a type is wanted.
fn is_type(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, TypeBasic | TypePointer | TypeQualifier | TypeArray | TypeVector | Typedef | TypeFunction)
        || matches!(kind, TypeEnum | TypeComposite | TypePtrToMember | TypeArrayDynamic | TypeString)
}

impl<'c> Writer<'_, 'c> {
    pub(super) fn need_type(&mut self, ty: Option<Node<'c>>) -> Option<Entry> {
        self.need(ty).filter(|entry| is_type(entry.kind))
    }

    /// DebugInfoNone stands for `void`.
    pub(super) fn type_or_none(&mut self, ty: Option<Node<'c>>) -> Id {
        let entry = self.need_type(ty);
        self.or_none(entry)
    }

    /// For what must have a type.
    pub(super) fn some_type(&mut self, ty: Option<Node<'c>>) -> Id {
        let entry = self.need_type(ty).or_else(|| self.is_ready().then(|| self.unspecified_type(None, 0))?);
        self.or_none(entry)
    }

    pub(super) fn unspecified_type(&mut self, name: Option<Node<'c>>, size: u64) -> Option<Entry> {
        let name = if name.is_some() { self.text(name) } else { self.string("<unknown>") };
        self.encoded_type(name, size, 0)
    }

    fn encoded_type(&mut self, name: Id, size: u64, encoding: u32) -> Option<Entry> {
        let operands = [
            (Field::Name, name),
            (Field::Size, self.integer(size)),
            (Field::Tag, encoding),
            (Field::Flags, 0),
        ];
        self.share(self.set, Kind::TypeBasic, &operands, &[])
    }

    pub(super) fn basic_type(&mut self, ty: &Fields<'c>) -> Option<Entry> {
        let is_known = ty.number != encoding::COMPLEX || self.set == Set::Shader200;
        let (name, encoding) =
            (self.text(ty.name), dwarf::ENCODINGS.to_spirv(ty.number).filter(|_| is_known));
        self.encoded_type(name, ty.size, encoding.unwrap_or(0))
    }

    /// A class of type that is newer than the sets keeps its name and size.
    pub(super) fn other_type(&mut self, ty: &Fields<'c>) -> Option<Entry> {
        self.unspecified_type(Some(ty.name?), ty.size)
    }

    pub(super) fn string_type(&mut self, ty: &Fields<'c>) -> Option<Entry> {
        if self.set != Set::Shader200 {
            return self.unspecified_type(ty.name, ty.size);
        }
        let [length, length_expression, location, _] = ty.extra;
        let operands = [
            (Field::Name, self.text(ty.name)),
            (Field::DataLocation, self.bound(location)),
            (Field::Size, self.integer(ty.size)),
            (Field::Length, self.bound(length.or(length_expression))),
        ];
        self.write(Kind::TypeString, &operands, &[])
    }

    pub(super) fn derived_type(&mut self, node: Node<'c>, ty: &Fields<'c>) -> Option<Entry> {
        match ty.tag {
            tag::MEMBER | tag::VARIABLE | tag::INHERITANCE => self.member(node, ty),
            tag::POINTER => self.pointer(ty, 0),
            tag::REFERENCE => self.pointer(ty, flag::LVALUE_REFERENCE),
            tag::RVALUE_REFERENCE => self.pointer(ty, flag::RVALUE_REFERENCE),
            tag::TYPEDEF => self.typedef(ty),
            tag::POINTER_TO_MEMBER => {
                let operands =
                    [(Field::Type, self.some_type(ty.ty)), (Field::Parent, self.some_type(ty.value))];
                self.write(Kind::TypePtrToMember, &operands, &[])
            }
            other => match dwarf::QUALIFIERS.to_spirv(other) {
                Some(qualifier) => {
                    let operands = [(Field::Type, self.type_or_none(ty.ty)), (Field::Tag, qualifier)];
                    self.share(self.set, Kind::TypeQualifier, &operands, &[])
                }
                None => self.need_type(ty.ty),
            },
        }
    }

    fn pointer(&mut self, ty: &Fields<'c>, reference: u32) -> Option<Entry> {
        use StorageClass::*;
        let class = match ty.number {
            space::GLOBAL | space::DEVICE_ONLY | space::HOST_ONLY => CrossWorkgroup,
            space::CONSTANT => UniformConstant,
            space::LOCAL => Workgroup,
            space::GENERIC => Generic,
            _ => Function,
        };
        // As a literal it needs a capability, which the module has only if its code has such pointers too.
        let is_provisional = class == Generic && !self.set.is_non_semantic();
        let operands = [
            (Field::Type, self.type_or_none(ty.ty)),
            (Field::Tag, if is_provisional { Function } else { class } as u32),
            (Field::Flags, dwarf::spirv_flags(ty.flags) | reference),
        ];
        let class_position = self.code.position() + HEAD_WORDS + 1;
        let entry = self.write(Kind::TypePointer, &operands, &[])?;
        self.pool.generic_gaps.extend(is_provisional.then_some(class_position));
        Some(entry)
    }

    /// `spirv-val` takes only a typedef of a basic type. Any other is looked through, and lends its name to a struct
    /// or enum that has none.
    fn typedef(&mut self, ty: &Fields<'c>) -> Option<Entry> {
        if let (Some(base), Some(name), true) = (ty.ty, ty.name, self.is_validated()) {
            self.composites.suggest_name(base, name);
        }
        let mut base = self.need_type(ty.ty);
        if self.is_validated() {
            base = match base? {
                basic @ Entry { kind: Kind::TypeBasic, .. } => Some(basic),
                Entry { kind: Kind::Typedef, id } => self.composites.basic_types.get(&id).copied(),
                other => return Some(other),
            };
        }
        let operands = [(Field::Name, self.text(ty.name)), (Field::Type, self.or_none(base))];
        let operands = [&operands[..], &self.place(ty)].concat();
        let entry = self.write(Kind::Typedef, &operands, &[])?;
        self.composites.basic_types.extend(base.map(|base| (entry.id, base)));
        Some(entry)
    }

    pub(super) fn function_type(&mut self, ty: &Fields<'c>) -> Option<Entry> {
        let mut parts = ty.elements.into_iter().flat_map(Node::items);
        let result = self.need_type(parts.next().flatten()).map(|result| result.id);
        let mut list = vec![result.unwrap_or_else(|| self.void())];
        list.extend(parts.map(|parameter| self.type_or_none(parameter)));
        self.share(self.set, Kind::TypeFunction, &[(Field::Flags, dwarf::spirv_flags(ty.flags))], &list)
    }

    /// Whether `ty` is written as an unsigned basic type of 32 or 64 bits.
    pub(super) fn is_unsigned_word(ty: Option<Node<'c>>) -> bool {
        ty.map(Node::fields).is_some_and(|ty| {
            ty.kind == Class::BasicType && ty.number == encoding::UNSIGNED && matches!(ty.size, 32 | 64)
        })
    }
}
