//! Arrays and vectors.
//!
//! The Khronos reader takes half of an array's counts for lower bounds, so each dimension is an array of its own.

use ir::debug::{Fields, Kind as Class, Node};
use module::Id;
use module::debug::dwarf::{FORTRAN, llvm_flag};
use module::debug::{Field, Kind, Set};

use super::{Entry, Writer, listed, signed};

/// `spirv-val` takes no longer vector, so those are written as arrays.
const MOST_LANES: u32 = 4;

/// `None` if it is unknown, not constant, or zero.
fn count_of(subrange: &Fields<'_>, first_index: i64) -> Option<u32> {
    let [count, lower, upper, _] = subrange.extra;
    let lower = if lower.is_some() { signed(lower) } else { Some(first_index) };
    let count = signed(count).or_else(|| signed(upper)?.checked_sub(lower?)?.checked_add(1))?;
    u32::try_from(count).ok().filter(|&count| count > 0)
}

/// Whether a count says all about this dimension.
fn is_plain(subrange: &Fields<'_>) -> bool {
    let [_, lower, upper, stride] = subrange.extra;
    (lower.is_none() || signed(lower) == Some(0)) && upper.or(stride).is_none()
}

impl<'c> Writer<'_, 'c> {
    pub(super) fn array(&mut self, ty: &Fields<'c>) -> Option<Entry> {
        let mut dimensions: Vec<_> = listed(ty.elements).map(Node::fields).collect();
        let is_fortran = FORTRAN.contains(&self.unit.fields().number);
        let is_dynamic = ty.extra.iter().any(Option::is_some);
        if self.set == Set::Shader200 && (is_dynamic || is_fortran || !dimensions.iter().all(is_plain)) {
            // The Khronos reader takes a count that is no constant only in a dynamic array.
            let is_variable =
                |subrange: &Fields<'_>| subrange.extra[0].is_some_and(|count| count.constant().is_none());
            return self.array_of_subranges(ty, is_dynamic || dimensions.iter().any(is_variable));
        }
        if is_dynamic {
            return self.unspecified_type(ty.name, ty.size);
        }
        if let ([only], true) = (&dimensions[..], ty.flags & llvm_flag::VECTOR != 0)
            && let Some(vector) = self.vector(ty, count_of(only, 0))
        {
            return Some(vector);
        }
        if !is_fortran {
            dimensions.reverse();
        }
        // `spirv-val` wants counts in version 200 too, where the Khronos reader wants subranges.
        let set = if self.set == Set::Shader200 { Set::Shader100 } else { self.set };
        let counts: Vec<_> =
            dimensions.iter().map(|dimension| self.count(dimension, is_fortran.into())).collect();
        let mut element = self.some_type(ty.ty);
        for count in counts.iter().chain(counts.is_empty().then_some(&None)) {
            element = self.share(set, Kind::TypeArray, &[(Field::Type, element)], count.as_slice())?.id;
        }
        Some(Entry { id: element, kind: Kind::TypeArray })
    }

    fn count(&mut self, subrange: &Fields<'c>, first_index: i64) -> Option<Id> {
        if let Some(count) = count_of(subrange, first_index) {
            return Some(self.word(count));
        }
        let variable = subrange.extra[0].filter(|_| !self.set.is_non_semantic())?;
        let fields = variable.fields();
        let is_allowed = fields.kind == Class::LocalVariable && Self::is_unsigned_word(fields.ty);
        Some(self.need(is_allowed.then_some(variable))?.id)
    }

    fn vector(&mut self, ty: &Fields<'c>, lanes: Option<u32>) -> Option<Entry> {
        let lanes = lanes.filter(|&lanes| lanes <= MOST_LANES || !self.is_validated())?;
        let lane = self.need_type(ty.ty)?;
        let lane = self.composites.basic_types.get(&lane.id).copied().unwrap_or(lane);
        let operands = [(Field::Type, lane.id), (Field::Number, lanes)];
        (lane.kind == Kind::TypeBasic).then(|| self.share(self.set, Kind::TypeVector, &operands, &[]))?
    }

    fn array_of_subranges(&mut self, ty: &Fields<'c>, is_dynamic: bool) -> Option<Entry> {
        let subranges: Vec<_> =
            listed(ty.elements).filter_map(|subrange| Some(self.need(Some(subrange))?.id)).collect();
        let mut operands = vec![(Field::Type, self.some_type(ty.ty))];
        let properties = [Field::DataLocation, Field::Associated, Field::Allocated, Field::Rank];
        operands.extend(properties.into_iter().zip(ty.extra).map(|(field, node)| (field, self.bound(node))));
        self.write(if is_dynamic { Kind::TypeArrayDynamic } else { Kind::TypeArray }, &operands, &subranges)
    }

    pub(super) fn subrange(&mut self, subrange: &Fields<'c>) -> Option<Entry> {
        let fields = [Field::Count, Field::LowerBound, Field::UpperBound, Field::Stride];
        let operands: Vec<_> =
            fields.into_iter().zip(subrange.extra).map(|(field, node)| (field, self.bound(node))).collect();
        self.write(Kind::TypeSubrange, &operands, &[])
    }

    /// A constant, an expression, a variable, or DebugInfoNone.
    pub(super) fn bound(&mut self, node: Option<Node<'c>>) -> Id {
        let id = match (signed(node), node) {
            (Some(number), _) => Some(self.integer(number as u64)),
            (_, Some(node)) if node.fields().kind == Class::Expression => self.expression(node),
            _ => self.need(node).map(|variable| variable.id),
        };
        id.unwrap_or_else(|| self.none())
    }
}
