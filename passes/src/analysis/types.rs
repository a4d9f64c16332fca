//! What keeps a type from being a SPIR-V type.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use builtins::space;
use ir::{Layout, Type, TypeKind, Value, ValueKind};
use module::Quirk;
use module::limits::MAX_MEMBERS;
use module::spirv::Capability;
use module::{Target, extension};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::extent::{Extent, INTEGER_BITS};

pub(crate) const MAX_INT_BITS: u32 = INTEGER_BITS.most as u32;
const RECENT_TYPES: usize = 64;

bitflags::bitflags! {
    /// What a type is or contains.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Facts: u32 {
        const BOOL = 1;
        /// An integer whose width is not 1, 8, 16, 32 or a multiple of 64.
        const ODD_INT = 1 << 1;
        /// An integer wider than 64 bits.
        const WIDE_INT = 1 << 2;
        /// A vector whose length is not 2, 3, 4, 8 or 16, or that holds pointers or wide integers.
        const ODD_VECTOR = 1 << 3;
        const BFLOAT = 1 << 4;
        /// A bfloat that the target has no type for.
        const ABSENT_BFLOAT = 1 << 5;
        const EMPTY_ARRAY = 1 << 6;
        /// SPIR-V would lay it out otherwise than the data layout does, or not at all.
        const MISLAID = 1 << 7;
        /// An image, a sampler, an event or the like.
        const HANDLE = 1 << 8;
        /// No kernel can have it.
        const FOREIGN = 1 << 9;
        const PAST_LIMIT = 1 << 10;
        /// A half where Float16 is avoided.
        const ABSENT_HALF = 1 << 15;
        /// An integer or a vector that only an extension has. Its layout is the consumer's secret.
        const UNUSUAL = 1 << 11;

        /// A pointer in address space 0.
        const PRIVATE_POINTER = 1 << 12;
        const GENERIC_POINTER = 1 << 13;
        /// A generic pointer that becomes a tagged integer, because the target has none.
        const TAGGED_POINTER = 1 << 14;
        /// A pointer whose null must be written as the integer 0.
        const OWN_NULL = 1 << 16;
        /// An array, an empty struct or one with a generic pointer or a byte, where the target takes none in a signature.
        const UNPASSABLE = 1 << 17;
        /// An aggregate with an `i8` member, where a driver cannot pass one.
        const BYTE_MEMBER = 1 << 18;
        /// No SPIR-V value has such a type.
        const NO_VALUE = Self::ODD_INT.bits() | Self::WIDE_INT.bits() | Self::ODD_VECTOR.bits()
            | Self::ABSENT_BFLOAT.bits() | Self::ABSENT_HALF.bits() | Self::EMPTY_ARRAY.bits();
        const REFUSED = Self::FOREIGN.bits() | Self::PAST_LIMIT.bits();
    }
}

#[derive(Clone, Copy)]
struct Entry {
    facts: Facts,
    /// The alignment that OpenCL gives the type.
    alignment: u64,
    extent: Extent,
}

pub struct TypeFacts<'c> {
    layout: Layout<'c>,
    has_bfloat: bool,
    has_half: bool,
    target: Target,
    /// A 32-bit address has no room for a tag.
    pub(crate) tags_pointers: bool,
    /// The most lanes of a vector that needs no extension.
    pub(crate) most_lanes: u32,
    has_any_width: bool,
    has_int4: bool,
    /// The fewest lanes of a vector whose length may be any.
    any_length_from: u32,
    pub(crate) has_long_composites: bool,
    known: RefCell<FxHashMap<Type<'c>, Entry>>,
    /// By hash, a copy of some of those. The survey asks about three types for each instruction.
    recent: [Cell<Option<(Type<'c>, Entry)>>; RECENT_TYPES],
}

/// Whether the null pointer of type `ty` must be written as the integer 0. `pointers::nulls` says why.
pub fn has_own_null(target: &Target, ty: Type<'_>) -> bool {
    ty.is_pointer()
        && matches!(ty.space(), space::PRIVATE | space::LOCAL)
        && target.has_quirk(Quirk::NullIsNotZero)
}

pub(crate) fn is_standard_width(bits: u32) -> bool {
    matches!(bits, 8 | 16 | 32 | 64)
}

pub(crate) fn is_standard_length(lanes: u32) -> bool {
    matches!(lanes, 2 | 3 | 4 | 8 | 16)
}

impl<'c> TypeFacts<'c> {
    pub(super) fn new(layout: Layout<'c>, target: &Target) -> Self {
        let any_length_from = match () {
            () if target.prefers(extension::LONG_VECTOR) => 1,
            () if target.prefers(extension::VECTOR_COMPUTE) => 2,
            () => u32::MAX,
        };
        Self {
            layout,
            has_bfloat: target.has(extension::BFLOAT16),
            has_half: target.can(Capability::Float16),
            target: target.clone(),
            tags_pointers: !target.can(Capability::GenericPointer) && target.pointer_bits == 64,
            most_lanes: if target.environment == module::Environment::Vulkan { 4 } else { 16 },
            has_any_width: target.prefers(extension::ARBITRARY_INTEGERS),
            has_int4: target.prefers(extension::INT4),
            any_length_from,
            has_long_composites: target.prefers(extension::LONG_COMPOSITES),
            known: RefCell::default(),
            recent: [const { Cell::new(None) }; RECENT_TYPES],
        }
    }

    #[inline]
    pub fn of(&self, ty: Type<'c>) -> Facts {
        self.look_up(ty).facts
    }

    #[inline(always)]
    fn look_up(&self, ty: Type<'c>) -> Entry {
        let place = &self.recent[FxBuildHasher.hash_one(ty) as usize % RECENT_TYPES];
        match place.get() {
            Some((held, entry)) if held == ty => entry,
            _ => {
                let entry = self.learn(ty);
                place.set(Some((ty, entry)));
                entry
            }
        }
    }

    /// Whether memory can be declared or indexed as `ty`.
    pub fn is_laid_out(&self, ty: Type<'c>) -> bool {
        !self.of(ty).intersects(Facts::MISLAID | Facts::REFUSED)
    }

    /// Whether `constant` is such a null pointer, or an aggregate with one among its members.
    pub(crate) fn holds_own_null(&self, constant: Value<'c>) -> bool {
        let ty = constant.ty();
        let members = match ty.kind() {
            _ if !self.of(ty).contains(Facts::OWN_NULL) || constant.kind() == ValueKind::Undefined => 0,
            TypeKind::Pointer => return constant.is_zero(),
            TypeKind::Array if constant.is_zero() => ty.length().min(1),
            TypeKind::Array | TypeKind::Struct => ty.length(),
            _ => 0,
        };
        (0..members).filter_map(|index| constant.member(index)).any(|member| self.holds_own_null(member))
    }

    pub(crate) fn extent(&self, ty: Type<'c>) -> Extent {
        self.look_up(ty).extent
    }

    /// Works from the innermost types outward, since the input decides how deep they nest.
    #[cold]
    fn learn(&self, root: Type<'c>) -> Entry {
        let mut known = self.known.borrow_mut();
        if let Some(&entry) = known.get(&root) {
            return entry;
        }
        let mut pending = vec![root];
        while let Some(&ty) = pending.last() {
            let parts = ty.parts();
            let waiting = pending.len();
            pending.extend(parts.iter().filter(|part| !known.contains_key(part)));
            if pending.len() == waiting {
                let entry = self.entry(ty, &parts.iter().map(|part| known[part]).collect::<Vec<_>>());
                known.insert(ty, entry);
                pending.pop();
            }
        }
        known[&root]
    }

    fn entry(&self, ty: Type<'c>, parts: &[Entry]) -> Entry {
        let extent = Extent::new(ty, parts.iter().map(|part| part.extent));
        // A handle does not hold its parameters.
        let parts = if ty.kind() == TypeKind::TargetExtension { &[] } else { parts };
        let mut facts = parts.iter().fold(self.own_facts(ty), |facts, part| facts | part.facts);
        if ty.kind() == TypeKind::Struct
            && facts.contains(Facts::GENERIC_POINTER)
            && self.target.has_quirk(Quirk::NoPointersInPassedStructs)
        {
            facts |= Facts::UNPASSABLE;
        }
        if ty.is_aggregate()
            && self.target.has_quirk(Quirk::NoBytesInCopiedStructs)
            && ty.parts().iter().any(|part| part.kind() == TypeKind::Int && part.bits() == 8)
        {
            facts |= Facts::UNPASSABLE | Facts::BYTE_MEMBER;
        }
        facts.set(Facts::PAST_LIMIT, extent.check().is_err());
        let has_layout = !facts
            .intersects(Facts::NO_VALUE | Facts::BOOL | Facts::UNUSUAL | Facts::REFUSED | Facts::MISLAID)
            && !facts.contains(Facts::TAGGED_POINTER)
            && ty.is_sized();
        let alignment = has_layout.then(|| self.opencl_alignment(ty, parts)).flatten();
        facts.set(Facts::MISLAID, alignment.is_none());
        Entry { facts, alignment: alignment.unwrap_or(1), extent }
    }

    fn own_facts(&self, ty: Type<'c>) -> Facts {
        let mut facts = Facts::empty();
        match ty.kind() {
            TypeKind::Int => {
                let bits = ty.bits();
                facts.set(Facts::BOOL, bits == 1);
                facts.set(Facts::ODD_INT, bits != 1 && !is_standard_width(bits) && !bits.is_multiple_of(64));
                facts.set(Facts::WIDE_INT, bits > 64);
                if facts.intersects(Facts::NO_VALUE) && (self.has_any_width || self.has_int4 && bits == 4) {
                    facts = Facts::UNUSUAL;
                }
            }
            TypeKind::Vector => {
                let holds_words = ty.element().is_pointer() || ty.is_int() && ty.bits() > 64;
                let is_usual = is_standard_length(ty.lanes()) && ty.lanes() <= self.most_lanes;
                facts.set(Facts::ODD_VECTOR, holds_words || !is_usual && ty.lanes() < self.any_length_from);
                facts.set(Facts::UNUSUAL, !is_usual && !facts.contains(Facts::ODD_VECTOR));
            }
            TypeKind::Half => facts.set(Facts::ABSENT_HALF, !self.has_half),
            TypeKind::BFloat if self.has_bfloat => facts = Facts::BFLOAT,
            TypeKind::BFloat => facts = Facts::BFLOAT | Facts::ABSENT_BFLOAT,
            TypeKind::Array => {
                facts.set(Facts::EMPTY_ARRAY, ty.length() == 0);
                facts.set(Facts::UNPASSABLE, self.target.has_quirk(Quirk::NoArraysInSignatures));
            }
            TypeKind::Struct if ty.length() == 0 => {
                facts.set(Facts::UNPASSABLE, self.target.has_quirk(Quirk::NoEmptyParameters))
            }
            TypeKind::Pointer => {
                facts.set(Facts::FOREIGN, builtins::storage_class(ty.space()).is_none());
                facts.set(Facts::PRIVATE_POINTER, ty.space() == space::PRIVATE);
                facts.set(Facts::GENERIC_POINTER, ty.space() == space::GENERIC);
                facts.set(Facts::TAGGED_POINTER, ty.space() == space::GENERIC && self.tags_pointers);
                facts.set(Facts::OWN_NULL, has_own_null(&self.target, ty));
            }
            TypeKind::TargetExtension if ty.name().starts_with("spirv.") => facts = Facts::HANDLE,
            TypeKind::TargetExtension | TypeKind::Foreign => facts = Facts::FOREIGN,
            _ => {}
        }
        facts
    }

    /// The alignment by OpenCL's rules, if they give the size and offsets that the data layout does.
    fn opencl_alignment(&self, ty: Type<'c>, parts: &[Entry]) -> Option<u64> {
        let (size, alignment) = match ty.kind() {
            TypeKind::Array => (self.layout.size(ty), parts[0].alignment),
            TypeKind::Struct => {
                let (mut end, mut alignment) = (0u64, 1);
                for (index, part) in (0..).zip(parts) {
                    let step = if ty.is_packed() { 1 } else { part.alignment };
                    let offset =
                        Some(end.next_multiple_of(step)).filter(|&at| at == self.layout.offset(ty, index))?;
                    end = offset.checked_add(self.layout.size(ty.member(index)))?;
                    alignment = alignment.max(step);
                }
                (ty.length() <= MAX_MEMBERS || self.has_long_composites)
                    .then_some((end.next_multiple_of(alignment), alignment))?
            }
            _ => {
                let size = self.layout.store_size(ty).next_power_of_two();
                (size, size)
            }
        };
        (size != 0 && size == self.layout.size(ty)).then_some(alignment)
    }
}
