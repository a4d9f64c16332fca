//! Instructions, and the fields that particular ones have.

use std::ops::Deref;

use llvm_sys::core::*;

use crate::value::ByClass;
use crate::{
    AtomicOp, Block, FastMath, FloatPredicate, Function, IntPredicate, List, Opcode, Ordering, Type, Value,
    shim, versions,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction<'c>(pub(crate) Value<'c>);

impl<'c> Deref for Instruction<'c> {
    type Target = Value<'c>;

    fn deref(&self) -> &Value<'c> {
        &self.0
    }
}

impl<'c> Instruction<'c> {
    #[inline]
    pub fn opcode(self) -> Opcode {
        static OPCODES: ByClass<Opcode> = ByClass::new();
        OPCODES.of(self.0, || Opcode::numbered(llvm!(versions::LLVMGetInstructionOpcode(self.raw()))))
    }

    #[inline]
    #[track_caller]
    fn expect(self, opcodes: &[Opcode]) -> llvm_sys::prelude::LLVMValueRef {
        assert!(opcodes.contains(&self.opcode()), "expected one of {opcodes:?}");
        self.raw()
    }

    pub fn is_erased(self) -> bool {
        llvm!(LLVMGetInstructionParent(self.raw())).is_null()
    }

    pub fn block(self) -> Block<'c> {
        Block::new(llvm!(LLVMGetInstructionParent(self.raw())))
    }

    pub fn function(self) -> Function<'c> {
        self.block().function()
    }

    pub fn next(self) -> Option<Self> {
        assert!(!self.is_erased());
        Value::optional(llvm!(crate::debug::SpvNextInstruction(self.raw()))).map(Self)
    }

    pub fn is_terminator(self) -> bool {
        !llvm!(LLVMIsATerminatorInst(self.raw())).is_null()
    }

    pub fn has_side_effects(self) -> bool {
        llvm!(shim::SpvHasSideEffects(self.raw()))
    }

    pub fn set_operand(self, index: u32, value: Value<'c>) {
        assert!(index < self.operand_count());
        llvm!(LLVMSetOperand(self.raw(), index, value.raw()));
    }

    /// The types of the first and the last operand, if there are one or two, and each is an instruction, an argument
    /// or a number. That is most instructions, and one call instead of several.
    #[inline]
    pub fn plain_operand_types(self) -> Option<(Type<'c>, Type<'c>)> {
        let shim::TypePair(first, last) = llvm!(shim::SpvPlainOperandTypes(self.raw()));
        (!first.is_null()).then(|| (Type::new(first), Type::new(last)))
    }

    /// Whether an operand is a constant expression, or an aggregate or a vector of other constants.
    #[inline]
    pub fn has_compound_constant(self) -> bool {
        llvm!(shim::SpvHasCompoundConstant(self.raw()))
    }
}

/// Arithmetic.
impl Instruction<'_> {
    pub fn int_predicate(self) -> IntPredicate {
        IntPredicate::from_number(llvm!(versions::LLVMGetICmpPredicate(self.expect(&[Opcode::ICmp]))))
            .expect("a known predicate")
    }

    pub fn float_predicate(self) -> FloatPredicate {
        FloatPredicate::from_number(llvm!(versions::LLVMGetFCmpPredicate(self.expect(&[Opcode::FCmp]))))
            .expect("a known predicate")
    }

    /// The `nsw` and `nuw` flags of an `add`, `sub`, `mul` or `shl`.
    pub fn no_wrap(self) -> (bool, bool) {
        let raw = self.expect(&[Opcode::Add, Opcode::Sub, Opcode::Mul, Opcode::Shl]);
        (llvm!(LLVMGetNSW(raw)) != 0, llvm!(LLVMGetNUW(raw)) != 0)
    }

    pub fn set_no_wrap(self, signed: bool, unsigned: bool) {
        let raw = self.expect(&[Opcode::Add, Opcode::Sub, Opcode::Mul, Opcode::Shl]);
        llvm!(LLVMSetNSW(raw, signed.into()));
        llvm!(LLVMSetNUW(raw, unsigned.into()));
    }

    /// Empty for an instruction that can have no such flags.
    pub fn fast_math(self) -> FastMath {
        let can_have = llvm!(LLVMCanValueUseFastMathFlags(self.raw())) != 0;
        FastMath(if can_have { llvm!(LLVMGetFastMathFlags(self.raw())) } else { 0 })
    }

    /// Does nothing to an instruction that can have no such flags.
    pub fn add_fast_math(self, flags: FastMath) {
        if llvm!(LLVMCanValueUseFastMathFlags(self.raw())) != 0 {
            llvm!(LLVMSetFastMathFlags(self.raw(), flags.0));
        }
    }

    /// Removes `nsw`, `inbounds`, `nnan` and the other flags that can make the result poison.
    pub fn drop_poison_flags(self) {
        llvm!(shim::SpvDropPoisonFlags(self.raw()));
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub fn indices(self) -> List<u32> {
        let raw = self.expect(&[Opcode::ExtractValue, Opcode::InsertValue]);
        llvm!(std::slice::from_raw_parts(LLVMGetIndices(raw), LLVMGetNumIndices(raw) as usize)).into()
    }

    /// The lanes that a `shufflevector` picks; `None` is poison.
    pub fn shuffle_mask(self) -> Vec<Option<u32>> {
        let raw = self.expect(&[Opcode::ShuffleVector]);
        (0..llvm!(LLVMGetNumMaskElements(raw)))
            .map(|lane| u32::try_from(llvm!(LLVMGetMaskValue(raw, lane))).ok())
            .collect()
    }
}

const ACCESSES: [Opcode; 4] = [Opcode::Load, Opcode::Store, Opcode::AtomicRmw, Opcode::CmpXchg];
const ALIGNED: [Opcode; 5] =
    [Opcode::Load, Opcode::Store, Opcode::Alloca, Opcode::AtomicRmw, Opcode::CmpXchg];

/// Memory.
impl<'c> Instruction<'c> {
    pub fn allocated_type(self) -> Type<'c> {
        Type::new(llvm!(LLVMGetAllocatedType(self.expect(&[Opcode::Alloca]))))
    }

    #[inline]
    pub fn alignment(self) -> u32 {
        // The C API wraps LLVM's largest, 2^32, to zero. Every smaller one holds too.
        Some(llvm!(LLVMGetAlignment(self.expect(&ALIGNED)))).filter(|&bytes| bytes != 0).unwrap_or(1 << 30)
    }

    pub fn set_alignment(self, bytes: u32) {
        assert!(bytes.is_power_of_two());
        llvm!(LLVMSetAlignment(self.expect(&ALIGNED), bytes));
    }

    #[inline]
    pub fn is_volatile(self) -> bool {
        llvm!(LLVMGetVolatile(self.expect(&ACCESSES))) != 0
    }

    pub fn set_volatile(self, is_volatile: bool) {
        llvm!(LLVMSetVolatile(self.expect(&ACCESSES), is_volatile.into()));
    }

    /// Moves a pointer result to another address space. The caller mends the operands and the uses.
    pub fn set_pointer_type(self, ty: Type<'c>) {
        assert!(self.ty().is_pointer() && ty.is_pointer());
        llvm!(shim::SpvSetType(self.raw(), ty.raw()));
    }

    /// The address of a load, a store or an atomic operation.
    pub fn address(self) -> Value<'c> {
        self.expect(&ACCESSES);
        self.operand((self.opcode() == Opcode::Store).into())
    }

    /// For a `cmpxchg`, the ordering on success.
    #[inline]
    pub fn ordering(self) -> Ordering {
        let number = match self.opcode() {
            Opcode::CmpXchg => llvm!(versions::LLVMGetCmpXchgSuccessOrdering(self.raw())),
            Opcode::Load | Opcode::Store | Opcode::AtomicRmw | Opcode::Fence => {
                llvm!(versions::LLVMGetOrdering(self.raw()))
            }
            _ => return Ordering::NotAtomic,
        };
        Ordering::from_number(number).expect("a known ordering")
    }

    pub fn failure_ordering(self) -> Ordering {
        Ordering::from_number(llvm!(versions::LLVMGetCmpXchgFailureOrdering(self.expect(&[Opcode::CmpXchg]))))
            .expect("a known ordering")
    }

    pub fn atomic_op(self) -> AtomicOp {
        let position = llvm!(versions::SpvAtomicOperation(self.expect(&[Opcode::AtomicRmw])));
        *crate::operations::ATOMIC_OPERATIONS.get(position as usize).expect("a known atomic operation")
    }

    /// Empty for the whole system.
    pub fn sync_scope(self) -> String {
        assert_ne!(self.ordering(), Ordering::NotAtomic);
        llvm!(shim::SpvSyncScopeName(self.raw())).string().into_owned()
    }
}

/// Calls.
impl<'c> Instruction<'c> {
    pub fn called_value(self) -> Value<'c> {
        Value::new(llvm!(LLVMGetCalledValue(self.expect(&[Opcode::Call]))))
    }

    pub fn called_type(self) -> Type<'c> {
        Type::new(llvm!(LLVMGetCalledFunctionType(self.expect(&[Opcode::Call]))))
    }

    /// The function that this calls directly, if it is a call.
    pub fn callee(self) -> Option<Function<'c>> {
        (self.opcode() == Opcode::Call).then(|| self.called_value().as_function())?
    }

    pub fn arguments(self) -> List<Value<'c>> {
        self.operands().take(llvm!(LLVMGetNumArgOperands(self.expect(&[Opcode::Call]))) as usize).collect()
    }

    /// Puts a call and a branch after this `invoke` and gives them its uses. It must be erased next.
    pub fn stop_unwinding(self) {
        llvm!(shim::SpvStopUnwinding(self.expect(&[Opcode::Invoke])));
    }

    pub fn is_must_tail(self) -> bool {
        assert_eq!(self.opcode(), Opcode::Call);
        llvm!(LLVMGetTailCallKind(self.raw())) == llvm_sys::LLVMTailCallKind::LLVMTailCallKindMustTail
    }

    /// Takes `tail` or `musttail` off a call.
    pub fn clear_tail_call(self) {
        assert_eq!(self.opcode(), Opcode::Call);
        llvm!(LLVMSetTailCall(self.raw(), 0));
    }

    /// Takes the calling convention of another call, and its attributes where the types agree.
    pub fn copy_call_site(self, from: Self) {
        llvm!(shim::SpvCopyCallSite(self.expect(&[Opcode::Call]), from.expect(&[Opcode::Call])));
    }
}

/// Control flow.
impl<'c> Instruction<'c> {
    /// For a `br`, true before false; for a `switch`, the default first.
    pub fn successors(self) -> impl ExactSizeIterator<Item = Block<'c>> + DoubleEndedIterator {
        let count = if self.is_terminator() { llvm!(LLVMGetNumSuccessors(self.raw())) } else { 0 };
        (0..count).map(move |index| Block::new(llvm!(LLVMGetSuccessor(self.raw(), index))))
    }

    /// The caller mends the phis of both targets.
    pub fn set_successor(self, index: u32, target: Block<'c>) {
        assert!((index as usize) < self.successors().len());
        llvm!(LLVMSetSuccessor(self.raw(), index, target.raw()));
    }

    /// The values and targets of a `switch`, without the default.
    pub fn cases(self) -> Vec<(Value<'c>, Block<'c>)> {
        let raw = self.expect(&[Opcode::Switch]);
        let targets = (0..).zip(self.successors()).skip(1);
        targets
            .map(|(index, target)| (Value::new(llvm!(versions::SpvCaseValue(raw, index))), target))
            .collect()
    }

    /// The value and predecessor of each entry of a `phi`.
    pub fn incoming(self) -> impl ExactSizeIterator<Item = (Value<'c>, Block<'c>)> + DoubleEndedIterator {
        let raw = self.expect(&[Opcode::Phi]);
        (0..llvm!(LLVMCountIncoming(raw))).map(move |index| {
            (
                Value::new(llvm!(LLVMGetIncomingValue(raw, index))),
                Block::new(llvm!(LLVMGetIncomingBlock(raw, index))),
            )
        })
    }

    pub fn incoming_block(self, index: u32) -> Block<'c> {
        assert!(index < self.operand_count());
        Block::new(llvm!(LLVMGetIncomingBlock(self.expect(&[Opcode::Phi]), index)))
    }

    pub fn add_incoming(self, value: Value<'c>, from: Block<'c>) {
        assert_eq!(value.ty(), self.ty());
        llvm!(LLVMAddIncoming(self.expect(&[Opcode::Phi]), &mut value.raw(), &mut from.raw(), 1));
    }

    /// Removes the entries of a `phi` for which `is_gone` holds.
    pub fn remove_incoming(self, is_gone: impl Fn(Block<'c>) -> bool) {
        let gone: Vec<_> = self.incoming().enumerate().filter(|(_, (_, from))| is_gone(*from)).collect();
        for (index, _) in gone.into_iter().rev() {
            llvm!(shim::SpvRemoveIncoming(self.raw(), index as u32));
        }
    }
}
