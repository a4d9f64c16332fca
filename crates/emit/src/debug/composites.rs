//! Structs, unions, classes and enums, their members, and template parameters.
//!
//! A type may lead back to itself through its members. In OpenCL.DebugInfo.100 it names them before they are
//! written. A non-semantic set has them first, and there the way back ends at a forward declaration.

use ir::debug::{Fields, Kind as Class, Node};
use module::Id;
use module::debug::dwarf::{self, flag, llvm_flag, tag};
use module::debug::{Field, Kind, Set};
use rustc_hash::{FxHashMap, FxHashSet};

use super::operands::LONGEST_LIST;
use super::{Entry, Late, Writer, listed};

#[derive(Default)]
pub(super) struct Composites<'c> {
    /// The types that have begun to wait for their members.
    open: FxHashMap<Node<'c>, Open>,
    /// By member, the id that its type has named, and that type's.
    promised: FxHashMap<Node<'c>, (Id, Id)>,
    names: FxHashMap<Node<'c>, Node<'c>>,
    unions: FxHashSet<Id>,
    /// By typedef, the basic type behind it.
    pub(super) basic_types: FxHashMap<Id, Entry>,
}

struct Open {
    /// All but size, flags and members.
    head: Vec<(Field, u32)>,
    declaration: Option<Entry>,
}

impl<'c> Composites<'c> {
    pub(super) fn opened(&self) -> usize {
        self.open.len()
    }

    /// It counts if the type has no name, and has not been written.
    pub(super) fn suggest_name(&mut self, ty: Node<'c>, name: Node<'c>) {
        self.names.entry(ty).or_insert(name);
    }
}

fn is_member(node: &Node<'_>) -> bool {
    let fields = node.fields();
    fields.kind == Class::DerivedType && matches!(fields.tag, tag::MEMBER | tag::VARIABLE | tag::INHERITANCE)
}

impl<'c> Writer<'_, 'c> {
    pub(super) fn composite_type(&mut self, node: Node<'c>, ty: &Fields<'c>) -> Option<Entry> {
        let name = ty.name.or(self.composites.names.get(&node).copied());
        match ty.tag {
            tag::ARRAY => self.array(ty),
            tag::ENUMERATION => self.enumeration(&Fields { name, ..*ty }),
            _ => self.structure(node, &Fields { name, ..*ty }),
        }
    }

    fn structure(&mut self, node: Node<'c>, ty: &Fields<'c>) -> Option<Entry> {
        let mut operands = match self.composites.open.get(&node) {
            Some(open) => open.head.clone(),
            None => self.head_of(ty)?,
        };
        let members: Vec<_> = listed(ty.elements).filter(is_member).take(LONGEST_LIST).collect();
        let mut list = Vec::new();
        if self.set.is_non_semantic() {
            self.composites
                .open
                .entry(node)
                .or_insert_with(|| Open { head: operands.clone(), declaration: None });
            list.extend(members.iter().filter_map(|&member| Some(self.need(Some(member))?.id)));
        }
        let id = self.is_ready().then(|| self.out.id())?;
        if !self.set.is_non_semantic() {
            let (out, promised) = (&mut self.out, &mut self.state.composites.promised);
            list.extend(
                members.iter().map(|&member| promised.entry(member).or_insert_with(|| (out.id(), id)).0),
            );
        }
        operands.extend([(Field::Size, self.integer(ty.size)), (Field::Flags, dwarf::spirv_flags(ty.flags))]);
        self.composites.unions.extend((ty.tag == tag::UNION).then_some(id));
        // A method may not be among the members, but it names its class.
        let methods = listed(ty.elements).filter(|element| element.fields().kind == Class::Subprogram);
        members.into_iter().chain(methods).for_each(|element| self.postpone(Late::Node(element)));
        self.postpone(Late::Template(node, id));
        Some(self.write_as(id, self.set, Kind::TypeComposite, &operands, &list))
    }

    fn head_of(&mut self, ty: &Fields<'c>) -> Option<Vec<(Field, u32)>> {
        let tag = dwarf::COMPOSITES.to_spirv(ty.tag).or(dwarf::COMPOSITES.to_spirv(tag::STRUCTURE))?;
        let own = [
            (Field::Name, self.text(ty.name)),
            (Field::Tag, tag),
            (Field::LinkageName, self.text(ty.linkage)),
        ];
        Some([&own[..], &self.place(ty)].concat()).filter(|_| self.is_ready())
    }

    /// What stands for a type that waits for its members.
    pub(super) fn forward_declaration(&mut self, node: Node<'c>) -> Option<Entry> {
        let open = self.composites.open.get(&node)?;
        if open.declaration.is_some() {
            return open.declaration;
        }
        let mut operands = open.head.clone();
        operands.extend([(Field::Size, self.word(0)), (Field::Flags, flag::FORWARD)]);
        let id = self.out.id();
        let declaration = Some(self.write_as(id, self.set, Kind::TypeComposite, &operands, &[]));
        self.composites.open.get_mut(&node)?.declaration = declaration;
        declaration
    }

    pub(super) fn member(&mut self, node: Node<'c>, member: &Fields<'c>) -> Option<Entry> {
        let mut operands = vec![
            (Field::Name, self.text(member.name)),
            (Field::Type, self.some_type(member.ty)),
            (Field::Source, self.source(member.file)),
            (Field::Line, member.line),
            (Field::Offset, self.integer(member.offset)),
            (Field::Size, self.integer(member.size)),
        ];
        let is_bit_field = member.flags & llvm_flag::BIT_FIELD != 0 && self.set == Set::Shader200;
        let flags = dwarf::spirv_flags(member.flags) | if is_bit_field { flag::BIT_FIELD } else { 0 };
        operands.push((Field::Flags, flags));
        let value =
            member.value.filter(|_| member.flags & llvm_flag::STATIC_MEMBER != 0).and_then(Node::constant);
        operands.extend(value.and_then(|value| self.constant(value)).map(|value| (Field::Value, value)));
        if self.set.is_non_semantic() {
            // `spirv-val` takes no DebugTypeInheritance here, so a base class is a member without a name.
            let entry = self.write(Kind::TypeMember, &operands, &[])?;
            member.scope.inspect(|&owner| self.postpone(Late::Node(owner)));
            return Some(entry);
        }
        if !self.composites.promised.contains_key(&node) {
            self.need(member.scope);
        }
        let base = self.need_type(member.ty);
        let &(id, owner) = self.composites.promised.get(&node).filter(|_| self.is_ready())?;
        let can_inherit = |id| !self.composites.unions.contains(&id);
        let is_base = base.is_some_and(|base| {
            base.kind == Kind::TypeComposite && can_inherit(base.id) && can_inherit(owner)
        });
        let kind =
            if member.tag == tag::INHERITANCE && is_base { Kind::TypeInheritance } else { Kind::TypeMember };
        operands.push((Field::Parent, owner));
        Some(self.write_as(id, self.set, kind, &operands, &[]))
    }

    fn enumeration(&mut self, ty: &Fields<'c>) -> Option<Entry> {
        const SIZE_OF_INT: u32 = 32;
        let mut list = Vec::new();
        for enumerator in
            listed(ty.elements).map(Node::fields).filter(|element| element.kind == Class::Enumerator)
        {
            list.extend([self.integer(enumerator.offset), self.text(enumerator.name)]);
        }
        let own = [
            (Field::Name, self.text(ty.name)),
            (Field::Type, self.type_or_none(ty.ty)),
            (
                Field::Size,
                self.word(u32::try_from(ty.size).ok().filter(|&size| size > 0).unwrap_or(SIZE_OF_INT)),
            ),
            (Field::Flags, dwarf::spirv_flags(ty.flags)),
        ];
        let operands = [&own[..], &self.place(ty)].concat();
        self.write(Kind::TypeEnum, &operands, &list)
    }

    pub(super) fn template(&mut self, node: Node<'c>, target: Id) {
        let mut list = Vec::new();
        for parameter in listed(node.fields().parameters) {
            // `spirv-val` takes no pack, so its parameters stand in its place.
            let fields = parameter.fields();
            let is_spread = fields.tag == tag::TEMPLATE_PACK && self.is_validated();
            let parameters: Vec<_> = if is_spread { listed(fields.value).collect() } else { vec![parameter] };
            let written = parameters.into_iter().filter_map(|parameter| self.entry(parameter));
            list.extend(written.filter(|entry| is_parameter(entry.kind)).map(|entry| entry.id));
        }
        if !list.is_empty() {
            self.write(Kind::TypeTemplate, &[(Field::Type, target)], &list);
        }
    }

    pub(super) fn template_parameter(&mut self, parameter: &Fields<'c>) -> Option<Entry> {
        let mut operands = vec![
            (Field::Name, self.text(parameter.name)),
            (Field::Source, self.source(None)),
            (Field::Line, 0),
            (Field::Column, 0),
        ];
        // The Khronos reader has the numbers of these two the other way round, so only its own set gets them.
        let (kind, swapped, list) = match parameter.tag {
            tag::TEMPLATE_TEMPLATE if self.set == Set::Legacy => {
                operands.push((Field::Text, self.text(parameter.value)));
                (Kind::TypeTemplateTemplateParameter, Kind::TypeTemplateParameterPack, Vec::new())
            }
            tag::TEMPLATE_PACK if self.set == Set::Legacy => {
                let packed = listed(parameter.value).filter_map(|packed| self.need(Some(packed)));
                let list = packed.filter(|entry| is_parameter(entry.kind)).map(|entry| entry.id).collect();
                (Kind::TypeTemplateParameterPack, Kind::TypeTemplateTemplateParameter, list)
            }
            _ => {
                let value = parameter.value.and_then(Node::constant).and_then(|value| self.constant(value));
                operands.push((Field::Type, self.type_or_none(parameter.ty)));
                operands.extend(value.map(|value| (Field::Value, value)));
                return self.write(Kind::TypeTemplateParameter, &operands, &[]);
            }
        };
        let number_position = self.code.position() + super::operands::HEAD_WORDS - 1;
        let entry = self.write(kind, &operands, &list)?;
        self.code.patch(number_position, swapped as u32);
        Some(entry)
    }
}

fn is_parameter(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::TypeTemplateParameter | Kind::TypeTemplateTemplateParameter | Kind::TypeTemplateParameterPack
    )
}
