//! Operations on operands that nobody has checked.
//!
//! Each gives `None` where LLVM has no such instruction. None of them folds or simplifies, so the result is
//! always a new instruction, and a huge constant is never spelled out.

use std::ffi::{c_int, c_uint};

use llvm_sys::LLVMOpcode;
use llvm_sys::core::{LLVMBuildFence, LLVMSetOrdering};
use llvm_sys::prelude::*;

use super::{Builder, UNNAMED};
use crate::{FloatPredicate, IntPredicate, Opcode, Ordering, Type, Value};

type Raw = LLVMValueRef;

unsafe extern "C" {
    fn SpvTryBinary(opcode: LLVMOpcode, is_float: bool, left: Raw, right: Raw) -> Raw;
    fn SpvTryNegate(number: Raw) -> Raw;
    fn SpvTryCompare(predicate: c_uint, left: Raw, right: Raw) -> Raw;
    fn SpvTryCast(opcode: LLVMOpcode, from: Raw, to: LLVMTypeRef) -> Raw;
    fn SpvTrySelect(condition: Raw, yes: Raw, no: Raw) -> Raw;
    fn SpvTryAddress(source: LLVMTypeRef, base: Raw, list: *mut Raw, count: usize, is_in_bounds: bool)
    -> Raw;
    fn SpvTryExtractValue(whole: Raw, path: *const c_uint, count: usize) -> Raw;
    fn SpvTryInsertValue(whole: Raw, member: Raw, path: *const c_uint, count: usize) -> Raw;
    fn SpvTryExtractElement(vector: Raw, index: Raw) -> Raw;
    fn SpvTryInsertElement(vector: Raw, lane: Raw, index: Raw) -> Raw;
    fn SpvTryShuffle(first: Raw, second: Raw, mask: *const c_int, count: usize) -> Raw;
}

impl<'c> Builder<'c> {
    #[inline]
    fn insert_valid(&self, unlinked: Raw) -> Option<Value<'c>> {
        (!unlinked.is_null()).then(|| *self.insert(unlinked))
    }

    pub fn try_binary(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryBinary(
            opcode.raw(),
            opcode.is_float_binary(),
            left.raw(),
            right.raw()
        )))
    }

    pub fn try_fneg(&self, number: Value<'c>) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryNegate(number.raw())))
    }

    pub fn try_icmp(&self, predicate: IntPredicate, left: Value<'c>, right: Value<'c>) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryCompare(predicate as c_uint, left.raw(), right.raw())))
    }

    pub fn try_fcmp(
        &self,
        predicate: FloatPredicate,
        left: Value<'c>,
        right: Value<'c>,
    ) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryCompare(predicate as c_uint, left.raw(), right.raw())))
    }

    pub fn try_cast(&self, opcode: Opcode, value: Value<'c>, to: Type<'c>) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryCast(opcode.raw(), value.raw(), to.raw())))
    }

    pub fn try_select(&self, condition: Value<'c>, yes: Value<'c>, no: Value<'c>) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTrySelect(condition.raw(), yes.raw(), no.raw())))
    }

    pub fn try_gep(
        &self,
        source: Type<'c>,
        base: Value<'c>,
        indices: &[Value<'c>],
        is_in_bounds: bool,
    ) -> Option<Value<'c>> {
        let list = Value::raw_list(indices);
        self.insert_valid(llvm!(SpvTryAddress(source.raw(), base.raw(), list, indices.len(), is_in_bounds)))
    }

    pub fn try_extract_value(&self, whole: Value<'c>, path: &[u32]) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryExtractValue(whole.raw(), path.as_ptr(), path.len())))
    }

    pub fn try_insert_value(&self, whole: Value<'c>, member: Value<'c>, path: &[u32]) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryInsertValue(whole.raw(), member.raw(), path.as_ptr(), path.len())))
    }

    pub fn try_extract_element(&self, vector: Value<'c>, index: Value<'c>) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryExtractElement(vector.raw(), index.raw())))
    }

    pub fn try_insert_element(
        &self,
        vector: Value<'c>,
        lane: Value<'c>,
        index: Value<'c>,
    ) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryInsertElement(vector.raw(), lane.raw(), index.raw())))
    }

    /// `u32::MAX` in `mask` picks poison.
    pub fn try_shuffle(&self, first: Value<'c>, second: Value<'c>, mask: &[u32]) -> Option<Value<'c>> {
        self.insert_valid(llvm!(SpvTryShuffle(first.raw(), second.raw(), mask.as_ptr().cast(), mask.len())))
    }

    /// An atomic load that orders nothing else.
    pub fn relaxed_load(&self, ty: Type<'c>, address: Value<'c>, alignment: u32) -> crate::Instruction<'c> {
        let load = self.load(ty, address, alignment);
        llvm!(LLVMSetOrdering(load.raw(), Ordering::Monotonic.raw()));
        load
    }

    /// A sequentially consistent `fence` for the whole system.
    pub fn full_fence(&self) -> Value<'c> {
        self.block();
        *self.instruction(llvm!(LLVMBuildFence(self.raw, Ordering::SequentiallyConsistent.raw(), 0, UNNAMED)))
    }
}
