//! Structs, unions, classes and enums, their members, and template parameters. `lists` puts the members in.

use ir::debug::{Fields, Kind as Class, Node};
use module::Id;
use module::debug::dwarf::{self, flag, llvm_flag, tag};
use module::debug::{Field, Kind};

use super::operands::Debug;
use super::survey::identity;
use super::{Built, Reader};

impl<'a> Reader<'a> {
    pub(super) fn composite(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let flags = self.number(debug, Field::Flags);
        let is_definition = flags & flag::FORWARD == 0;
        // Where an instruction may not mention a later one, a type refers to itself by a forward declaration.
        if let Some(&definition) = self.found.definitions.get(&identity(debug)).filter(|_| !is_definition) {
            return self.need(Some(definition));
        }
        let (parent, declared) = self.declared(debug);
        let fields = Fields {
            kind: Class::CompositeType,
            tag: dwarf::COMPOSITES.to_dwarf(self.number(debug, Field::Tag)).unwrap_or(tag::STRUCTURE),
            size: self.size(debug, Field::Size),
            flags: dwarf::llvm_flags(flags),
            is_definition,
            ..declared
        };
        self.make_in(parent, debug.kind, &fields)
    }

    pub(super) fn member(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let owner = self.need(self.found.owners.get(&debug.id).copied().or(debug.get(Field::Parent)));
        let (ty, flags) = (self.object_type(debug.get(Field::Type))?, self.number(debug, Field::Flags));
        let mut fields = Fields {
            kind: Class::DerivedType,
            tag: tag::MEMBER,
            name: self.text(debug, Field::Name),
            file: self.file_of(debug),
            line: self.number(debug, Field::Line),
            scope: owner.filter(|owner| owner.kind == Kind::TypeComposite).map(|owner| owner.node),
            ty: Some(ty.node),
            size: self.size(debug, Field::Size),
            offset: self.size(debug, Field::Offset),
            flags: dwarf::llvm_flags(flags),
            ..Fields::default()
        };
        let is_nameless_class =
            fields.name.is_none() && fields.line == 0 && fields.size == 0 && ty.kind == Kind::TypeComposite;
        if debug.kind == Kind::TypeInheritance || is_nameless_class {
            fields.tag = tag::INHERITANCE;
        } else if fields.flags & llvm_flag::STATIC_MEMBER != 0 {
            fields.value = self.constant(debug.get(Field::Value));
        } else if ty.size > 0
            && (flags & flag::BIT_FIELD != 0 || (1..ty.size).contains(&fields.size) && is_number(ty))
        {
            let storage = self.context.int(64).uint(fields.offset - fields.offset % ty.size);
            fields.flags |= llvm_flag::BIT_FIELD;
            fields.value = Some(Node::of(ir::Metadata::of(storage)));
        }
        self.make_in(owner, debug.kind, &fields)
    }

    pub(super) fn enumeration(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let ((parent, declared), base) = (self.declared(debug), self.need_type(debug.get(Field::Type)));
        // The list, and an enumerator in it.
        self.count_between(2);
        self.depth_of_next()?;
        let (size, is_unsigned) = (self.size(debug, Field::Size), base.is_some_and(|base| base.is_unsigned));
        let mut enumerators = Vec::new();
        for &[value, name] in debug.rest().as_chunks().0 {
            let Some((bits, _)) = self.integer(Some(value)) else { continue };
            let extended = self.signed(Some(value)).filter(|_| !is_unsigned && size <= 32);
            let (offset, name) = (extended.map_or(bits, i64::cast_unsigned), self.string(Some(name)));
            let fields =
                Fields { kind: Class::Enumerator, name, offset, is_marked: is_unsigned, ..Fields::default() };
            enumerators.extend(self.context.debug_node(&fields));
        }
        let fields = Fields {
            kind: Class::CompositeType,
            tag: tag::ENUMERATION,
            ty: base.map(|base| base.node),
            size,
            flags: dwarf::llvm_flags(self.number(debug, Field::Flags)),
            elements: self.list(enumerators),
            ..declared
        };
        Some(Built { is_unsigned, ..self.make_in(parent, debug.kind, &fields)? })
    }

    pub(super) fn template_parameter(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let (tag, value) = match debug.kind {
            Kind::TypeTemplateTemplateParameter => (tag::TEMPLATE_TEMPLATE, self.text(debug, Field::Text)),
            Kind::TypeTemplateParameterPack => {
                let packed = self.need_parameters(debug.rest());
                self.count_between(1);
                (tag::TEMPLATE_PACK, self.list(packed))
            }
            _ => (tag::TEMPLATE_VALUE, self.constant(debug.get(Field::Value))),
        };
        let fields = Fields {
            kind: if value.is_some() { Class::ValueParameter } else { Class::TypeParameter },
            tag,
            name: self.text(debug, Field::Name),
            ty: self.need_type(debug.get(Field::Type)).map(|ty| ty.node),
            value,
            ..Fields::default()
        };
        self.make(Kind::TypeTemplateParameter, &fields)
    }

    fn need_parameters(&mut self, ids: &[Id]) -> Vec<Node<'a>> {
        let needed = ids.iter().filter_map(|&id| self.need(Some(id)));
        needed.filter(|built| built.kind == Kind::TypeTemplateParameter).map(|built| built.node).collect()
    }
}

/// Whether a bit-field may have this type.
fn is_number(ty: Built<'_>) -> bool {
    ty.size <= 128
        && matches!(ty.kind, Kind::TypeBasic | Kind::Typedef | Kind::TypeQualifier | Kind::TypeEnum)
}
