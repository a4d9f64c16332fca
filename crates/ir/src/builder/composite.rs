//! Vectors, arrays and structs.

use llvm_sys::core::*;

use super::{Builder, UNNAMED};
use crate::{Opcode, Type, TypeKind, Value, shim};

/// How far back [`Builder::member`] looks for the insertion of what it is asked for.
const LOOK_BACK: usize = 64;

impl<'c> Builder<'c> {
    /// Member `index` of a struct, an array or a vector.
    pub fn member(&self, mut whole: Value<'c>, index: u32) -> Value<'c> {
        assert!(u64::from(index) < whole.ty().length());
        for _ in 0..LOOK_BACK {
            let inserted = match whole.as_instruction().map(|source| (source, source.opcode())) {
                Some((source, Opcode::InsertValue)) if source.indices().len() == 1 => {
                    Some(source.indices()[0].into())
                }
                Some((source, Opcode::InsertElement)) => source.operand(2).as_uint(),
                _ => None,
            };
            match inserted {
                Some(position) if position == u64::from(index) => return whole.operand(1),
                Some(_) => whole = whole.operand(0),
                None => break,
            }
        }
        match whole.ty().is_vector() {
            true => self.extract_element(whole, self.index(index)),
            false => self.value(llvm!(LLVMBuildExtractValue(self.raw, whole.raw(), index, UNNAMED))),
        }
    }

    /// `whole` with another member `index`.
    pub fn with_member(&self, whole: Value<'c>, index: u32, member: Value<'c>) -> Value<'c> {
        assert!(u64::from(index) < whole.ty().length());
        assert_eq!(member.ty(), whole.ty().member(index.into()));
        if whole.is_constant() && member.is_constant() {
            // Folding copies every member, at a fraction of an instruction's cost.
            self.spend(whole.ty().length() / 16);
        }
        match whole.ty().is_vector() {
            true => self.insert_element(whole, member, self.index(index)),
            false => {
                self.value(llvm!(LLVMBuildInsertValue(self.raw, whole.raw(), member.raw(), index, UNNAMED)))
            }
        }
    }

    /// The member that a path of indices leads to.
    pub fn nested_member(&self, whole: Value<'c>, path: &[u32]) -> Value<'c> {
        path.iter().fold(whole, |outer, &index| self.member(outer, index))
    }

    pub fn with_nested_member(&self, whole: Value<'c>, path: &[u32], member: Value<'c>) -> Value<'c> {
        match *path {
            [] => member,
            [index] => self.with_member(whole, index, member),
            [index, ref rest @ ..] => self.with_member(
                whole,
                index,
                self.with_nested_member(self.member(whole, index), rest, member),
            ),
        }
    }

    /// One `extractvalue` for a whole path.
    pub fn extract_value(&self, whole: Value<'c>, path: &[u32]) -> Value<'c> {
        type_at(whole.ty(), path);
        *self.insert(llvm!(shim::SpvExtractMember(whole.raw(), path.as_ptr(), path.len())))
    }

    /// One `insertvalue` for a whole path.
    pub fn insert_value(&self, whole: Value<'c>, path: &[u32], member: Value<'c>) -> Value<'c> {
        assert_eq!(member.ty(), type_at(whole.ty(), path));
        *self.insert(llvm!(shim::SpvInsertMember(whole.raw(), member.raw(), path.as_ptr(), path.len())))
    }

    pub fn members(&self, whole: Value<'c>) -> Vec<Value<'c>> {
        self.expect_to_spend(whole.ty().length());
        (0..whole.ty().length() as u32).map(|index| self.member(whole, index)).collect()
    }

    /// A struct, an array or a vector from all its members.
    pub fn compose(&self, ty: Type<'c>, members: &[Value<'c>]) -> Value<'c> {
        let is_plain = |member: &Value<'c>| {
            member.is_constant() && member.as_global().is_none() && !member.is_computed()
        };
        let plain: Vec<_> = members
            .iter()
            .map(|member| if is_plain(member) { *member } else { member.ty().poison() })
            .collect();
        let others = (0..).zip(members).filter(|(_, member)| !is_plain(member));
        others.fold(ty.composite(&plain), |whole, (index, &member)| self.with_member(whole, index, member))
    }

    /// The lanes of a vector; a scalar is its own lane.
    pub fn lanes(&self, value: Value<'c>) -> Vec<Value<'c>> {
        if value.ty().is_vector() { self.members(value) } else { vec![value] }
    }

    /// The reverse of [`Self::lanes`].
    pub fn join_lanes(&self, ty: Type<'c>, lanes: &[Value<'c>]) -> Value<'c> {
        if ty.is_vector() { self.compose(ty, lanes) } else { lanes[0] }
    }

    /// A scalar in every lane of a vector shaped like `like`. Vectors, and scalars like scalars, stay.
    pub fn splat(&self, value: Value<'c>, like: Type<'c>) -> Value<'c> {
        if value.ty().is_vector() || !like.is_vector() {
            return value;
        }
        let first = self.with_member(like.with_scalar(value.ty()).poison(), 0, value);
        self.swizzle(first, std::iter::repeat_n(0, like.lanes() as usize))
    }

    pub fn extract_element(&self, vector: Value<'c>, index: Value<'c>) -> Value<'c> {
        assert!(vector.ty().is_vector() && index.ty().kind() == TypeKind::Int);
        self.value(llvm!(LLVMBuildExtractElement(self.raw, vector.raw(), index.raw(), UNNAMED)))
    }

    pub fn insert_element(&self, vector: Value<'c>, element: Value<'c>, index: Value<'c>) -> Value<'c> {
        assert!(
            vector.ty().is_vector()
                && vector.ty().element() == element.ty()
                && index.ty().kind() == TypeKind::Int
        );
        self.value(llvm!(LLVMBuildInsertElement(self.raw, vector.raw(), element.raw(), index.raw(), UNNAMED)))
    }

    /// Picks lanes from `first` followed by `second`; `None` is poison.
    pub fn shuffle(&self, first: Value<'c>, second: Value<'c>, mask: &[Option<u32>]) -> Value<'c> {
        let (lanes, int) = (first.ty().lanes(), self.module.context.int(32));
        assert!(
            first.ty().is_vector()
                && first.ty() == second.ty()
                && mask.iter().flatten().all(|&lane| lane < 2 * lanes)
        );
        if mask.iter().copied().eq((0..lanes).map(Some)) {
            return first;
        }
        let picks: Vec<_> =
            mask.iter().map(|lane| lane.map_or(int.poison(), |lane| self.index(lane))).collect();
        let mask = int.vector(picks.len() as u32).composite(&picks);
        self.value(llvm!(LLVMBuildShuffleVector(self.raw, first.raw(), second.raw(), mask.raw(), UNNAMED)))
    }

    /// Picks lanes from one vector.
    pub fn swizzle(&self, vector: Value<'c>, lanes: impl IntoIterator<Item = u32>) -> Value<'c> {
        self.shuffle(vector, vector.ty().poison(), &lanes.into_iter().map(Some).collect::<Vec<_>>())
    }

    fn index(&self, index: u32) -> Value<'c> {
        self.module.context.int(32).uint(index.into())
    }
}

/// Asserts that `path` leads into an aggregate.
fn type_at<'c>(aggregate: Type<'c>, path: &[u32]) -> Type<'c> {
    assert!(!path.is_empty());
    path.iter().fold(aggregate, |outer, &index| {
        assert!(outer.is_aggregate() && u64::from(index) < outer.length());
        outer.member(index.into())
    })
}
