//! LLVM's instructions, with an error for operands whose types do not fit.

mod composites;
mod conversions;
mod matrices;

use ir::{Builder, Context, FloatPredicate, Function, IntPredicate, List, Opcode, Type, Value};

use crate::Result;
use crate::checks::{mismatch, require};
use crate::limits::Budget;

/// Builds instructions, where the code has got to or at the start of its function.
pub(crate) struct Build<'a> {
    context: &'a Context,
    output: ir::Module<'a>,
    budget: &'a Budget,
    code: Builder<'a>,
    /// With the stand-in at which the prologue ends. `None` outside functions.
    prologue: Option<(Builder<'a>, ir::Instruction<'a>)>,
    is_in_prologue: bool,
}

impl<'a> Build<'a> {
    pub(crate) fn new(output: ir::Module<'a>, budget: &'a Budget) -> Self {
        let (context, code) = (output.context(), Builder::new(output));
        Self { context, output, budget, code, prologue: None, is_in_prologue: false }
    }

    /// LLVM's own builder, which checks nothing.
    #[inline]
    pub(crate) fn llvm(&self) -> &Builder<'a> {
        if self.is_in_prologue { self.prologue() } else { &self.code }
    }

    fn prologue(&self) -> &Builder<'a> {
        self.prologue.as_ref().map_or(&self.code, |prologue| &prologue.0)
    }

    /// `function` must have its blocks.
    pub(crate) fn begin_function(&mut self, function: Function<'a>) {
        let prologue = Builder::new(self.output);
        prologue.position_at_end(function.entry());
        let end = prologue.alloca(self.context.int(8), None, 1);
        prologue.position_before(end);
        self.prologue = Some((prologue, end));
    }

    pub(crate) fn end_function(&mut self) {
        self.prologue.take().inspect(|prologue| self.output.erase(prologue.1));
    }

    /// Chooses whether to build at the start of the function, and returns the choice before.
    pub(crate) fn use_prologue(&mut self, is_used: bool) -> bool {
        std::mem::replace(&mut self.is_in_prologue, is_used)
    }

    pub(crate) fn i32(&self, value: u32) -> Value<'a> {
        self.context.int(32).uint(value.into())
    }

    #[inline]
    pub(crate) fn binary(&self, opcode: Opcode, left: Value<'a>, right: Value<'a>) -> Result<Value<'a>> {
        self.llvm().try_binary(opcode, left, right).ok_or_else(|| mismatch(&[left.ty(), right.ty()]))
    }

    pub(crate) fn icmp(
        &self,
        predicate: IntPredicate,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Result<Value<'a>> {
        self.llvm().try_icmp(predicate, left, right).ok_or_else(|| mismatch(&[left.ty(), right.ty()]))
    }

    pub(crate) fn fcmp(
        &self,
        predicate: FloatPredicate,
        left: Value<'a>,
        right: Value<'a>,
    ) -> Result<Value<'a>> {
        self.llvm().try_fcmp(predicate, left, right).ok_or_else(|| mismatch(&[left.ty(), right.ty()]))
    }

    pub(crate) fn is_not_zero(&self, integer: Value<'a>) -> Result<Value<'a>> {
        require(integer.ty().is_int(), &[integer.ty()])?;
        self.icmp(IntPredicate::Ne, integer, integer.ty().zero())
    }

    pub(crate) fn select(&self, condition: Value<'a>, yes: Value<'a>, no: Value<'a>) -> Result<Value<'a>> {
        self.llvm()
            .try_select(condition, yes, no)
            .ok_or_else(|| mismatch(&[condition.ty(), yes.ty(), no.ty()]))
    }

    /// Calls an intrinsic that is overloaded on the one type that all its float arguments have.
    pub(crate) fn float_intrinsic(&self, name: &str, arguments: &[Value<'a>]) -> Result<Value<'a>> {
        let types: List<_> = arguments.iter().map(|argument| argument.ty()).collect();
        require(types.iter().all(|&ty| ty.is_float() && ty == types[0]), &types)?;
        Ok(self.llvm().intrinsic(name, &types[..1], arguments))
    }

    /// Stores `value` in a variable of its own, and returns the address.
    pub(crate) fn spill(&self, value: Value<'a>) -> Result<Value<'a>> {
        let variable = self.temporary(value.ty())?;
        self.llvm().store(value, *variable, variable.alignment());
        Ok(*variable)
    }

    /// An `alloca` at the start of the function.
    pub(crate) fn temporary(&self, ty: Type<'a>) -> Result<ir::Instruction<'a>> {
        require(ty.is_sized(), &[ty])?;
        Ok(self.prologue().alloca(ty, None, self.output.layout().alignment(ty)))
    }

    /// Loads from a [`Self::temporary`].
    pub(crate) fn reload(&self, ty: Type<'a>, variable: Value<'a>) -> Value<'a> {
        *self.llvm().load(ty, variable, self.output.layout().alignment(ty))
    }
}
