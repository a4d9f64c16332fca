//! Types that have no members.

use ir::Metadata;
use ir::debug::{Fields, Kind as Class, Node};
use module::Id;
use module::debug::dwarf::{self, encoding, flag, llvm_flag, tag};
use module::debug::{Field, Kind};
use module::spirv::StorageClass;

use super::operands::{Debug, string_node};
use super::{Built, Reader};

fn is_type(kind: Kind) -> bool {
    use Kind::*;
    const TYPES: [Kind; 13] = [
        TypeBasic,
        TypePointer,
        TypeQualifier,
        TypeArray,
        TypeVector,
        Typedef,
        TypeFunction,
        TypeEnum,
        TypeComposite,
        TypePtrToMember,
        TypeArrayDynamic,
        TypeString,
        TypeMatrix,
    ];
    TYPES.contains(&kind)
}

impl<'a> Reader<'a> {
    pub(super) fn need_type(&mut self, id: Option<Id>) -> Option<Built<'a>> {
        self.need(id).filter(|built| is_type(built.kind))
    }

    /// The type of something that must have one, and cannot be a function.
    pub(super) fn object_type(&mut self, id: Option<Id>) -> Option<Built<'a>> {
        self.need_type(id).filter(|ty| ty.kind != Kind::TypeFunction).or_else(|| {
            let name = string_node(self.context, "<unknown>");
            self.make(
                Kind::TypeBasic,
                &Fields { kind: Class::BasicType, tag: tag::UNSPECIFIED, name, ..Fields::default() },
            )
        })
    }

    pub(super) fn basic_type(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let encoding = dwarf::ENCODINGS.to_dwarf(self.number(debug, Field::Tag));
        let fields = Fields {
            kind: Class::BasicType,
            tag: if encoding.is_some() { tag::BASE } else { tag::UNSPECIFIED },
            name: self.text(debug, Field::Name),
            size: self.size(debug, Field::Size),
            number: encoding.unwrap_or(0),
            ..Fields::default()
        };
        let is_unsigned =
            matches!(fields.number, encoding::UNSIGNED | encoding::UNSIGNED_CHAR | encoding::BOOLEAN);
        Some(Built { is_unsigned, ..self.make(debug.kind, &fields)? })
    }

    pub(super) fn pointer(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let flags = self.number(debug, Field::Flags);
        let space = StorageClass::from_u32(self.number(debug, Field::Tag)).and_then(builtins::space::of);
        let fields = Fields {
            kind: Class::DerivedType,
            tag: match flags {
                _ if flags & flag::LVALUE_REFERENCE != 0 => tag::REFERENCE,
                _ if flags & flag::RVALUE_REFERENCE != 0 => tag::RVALUE_REFERENCE,
                _ => tag::POINTER,
            },
            ty: self.need_type(debug.get(Field::Type)).map(|pointee| pointee.node),
            size: self.pointer_bits,
            flags: dwarf::llvm_flags(flags & !(flag::LVALUE_REFERENCE | flag::RVALUE_REFERENCE)),
            number: space.unwrap_or(0),
            is_marked: space.is_some(),
            ..Fields::default()
        };
        self.make(debug.kind, &fields)
    }

    /// A typedef or a qualified type.
    pub(super) fn alias(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let base = self.need_type(debug.get(Field::Type));
        let tag = match debug.kind {
            Kind::Typedef => tag::TYPEDEF,
            _ => match dwarf::QUALIFIERS.to_dwarf(self.number(debug, Field::Tag)) {
                Some(qualifier) => qualifier,
                None => return base,
            },
        };
        let (parent, declared) = self.declared(debug);
        let fields = Fields { kind: Class::DerivedType, tag, ty: base.map(|base| base.node), ..declared };
        let (size, is_unsigned) = base.map_or((0, false), |base| (base.size, base.is_unsigned));
        Some(Built { size, is_unsigned, ..self.make_in(parent, debug.kind, &fields)? })
    }

    pub(super) fn pointer_to_member(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let (member, class) =
            (self.need_type(debug.get(Field::Type)), self.object_type(debug.get(Field::Parent)));
        // In the Itanium ABI a method comes with an adjustment of `this`.
        let words = if member.is_some_and(|member| member.kind == Kind::TypeFunction) { 2 } else { 1 };
        let fields = Fields {
            kind: Class::DerivedType,
            tag: tag::POINTER_TO_MEMBER,
            ty: member.map(|member| member.node),
            value: Some(class?.node),
            size: words * self.pointer_bits,
            ..Fields::default()
        };
        self.make(debug.kind, &fields)
    }

    pub(super) fn function_type(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let parts: Vec<_> =
            debug.rest().iter().map(|&id| self.need_type(Some(id)).map(|part| part.node)).collect();
        self.count_between(1);
        self.depth_of_next()?;
        let (elements, flags) =
            (Some(self.context.debug_list(&parts)), dwarf::llvm_flags(self.number(debug, Field::Flags)));
        self.make(debug.kind, &Fields { kind: Class::FunctionType, elements, flags, ..Fields::default() })
    }

    pub(super) fn string_type(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let (length, location) =
            (self.bound(debug.get(Field::Length)), self.bound(debug.get(Field::DataLocation)));
        let fields = Fields {
            kind: Class::StringType,
            name: self.text(debug, Field::Name),
            size: self.size(debug, Field::Size),
            extra: [length, length, location, None],
            ..Fields::default()
        };
        self.make(debug.kind, &fields)
    }

    /// A number, a variable or an expression.
    fn bound(&mut self, id: Option<Id>) -> Option<Node<'a>> {
        if let Some(number) = self.signed(id) {
            return Some(self.number_node(number));
        }
        let built = self.need(id)?;
        matches!(built.kind, Kind::LocalVariable | Kind::GlobalVariable | Kind::Expression)
            .then_some(built.node)
    }

    fn number_node(&self, number: i64) -> Node<'a> {
        Node::of(Metadata::of(self.context.int(64).uint(number as u64)))
    }

    /// Its size is the count, if that is constant.
    fn dimension(&mut self, [count, lower, upper, stride]: [Option<Id>; 4]) -> Option<Built<'a>> {
        const UNKNOWN: i64 = -1;
        let length = self
            .signed(count)
            .or_else(|| self.signed(upper)?.checked_sub(self.signed(lower)?)?.checked_add(1));
        let count = self.bound(count).filter(|_| length.is_none_or(|length| length >= 0));
        // LLVM wants exactly one of count and upper bound.
        let upper = self.bound(upper).filter(|_| count.is_none());
        let count = count.or_else(|| upper.is_none().then(|| self.number_node(UNKNOWN)));
        let extra = [count, self.bound(lower), upper, self.bound(stride)];
        let built =
            self.make(Kind::TypeSubrange, &Fields { kind: Class::Subrange, extra, ..Fields::default() })?;
        Some(Built { size: length.map_or(0, |length| length.max(0) as u64), ..built })
    }

    pub(super) fn subrange(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        self.dimension(
            [Field::Count, Field::LowerBound, Field::UpperBound, Field::Stride].map(|field| debug.get(field)),
        )
    }

    pub(super) fn array(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let is_subrange = |id: &Id| self.debug(*id).is_some_and(|operand| operand.kind == Kind::TypeSubrange);
        let operands = debug.rest();
        let mut dimensions = Vec::new();
        if operands.iter().any(is_subrange) {
            let needed = operands.iter().filter_map(|&id| self.need(Some(id)));
            dimensions.extend(needed.filter(|built| built.kind == Kind::TypeSubrange));
        } else {
            // llvm-spirv follows the counts with as many lower bounds.
            let has_bounds = self.is_translators(debug.set) && operands.len().is_multiple_of(2);
            let (counts, bounds) =
                operands.split_at(if has_bounds { operands.len() / 2 } else { operands.len() });
            for position in 0..counts.len().max(1) {
                dimensions.extend(self.dimension([
                    counts.get(position).copied(),
                    bounds.get(position).copied(),
                    None,
                    None,
                ]));
            }
        }
        let properties = [Field::DataLocation, Field::Associated, Field::Allocated, Field::Rank];
        let extra = properties.map(|field| self.bound(debug.get(field)));
        let count = dimensions.iter().try_fold(1_u64, |count, dimension| count.checked_mul(dimension.size));
        let elements = self.list(dimensions.iter().map(|dimension| dimension.node));
        self.array_of(debug, count.unwrap_or(0), Fields { elements, extra, ..Fields::default() })
    }

    /// A matrix is an array of vectors.
    pub(super) fn vector(&mut self, debug: Debug<'a>) -> Option<Built<'a>> {
        let (count, is_vector) = (self.number(debug, Field::Number), debug.kind == Kind::TypeVector);
        let extra = [Some(self.number_node(count.into())), None, None, None];
        let subrange = self.context.debug_node(&Fields { kind: Class::Subrange, extra, ..Fields::default() });
        let (elements, flags) = (self.list(subrange), if is_vector { llvm_flag::VECTOR } else { 0 });
        let room = if is_vector { u64::from(count).next_power_of_two() } else { count.into() };
        self.array_of(debug, room, Fields { elements, flags, ..Fields::default() })
    }

    fn array_of(&mut self, debug: Debug<'a>, count: u64, fields: Fields<'a>) -> Option<Built<'a>> {
        let element = self.object_type(debug.get(Field::Type))?;
        // The list, and the subrange in it.
        self.count_between(2);
        let size = element.size.checked_mul(count).unwrap_or(0);
        self.make(
            debug.kind,
            &Fields { kind: Class::CompositeType, tag: tag::ARRAY, ty: Some(element.node), size, ..fields },
        )
    }
}
