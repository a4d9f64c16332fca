//! Calls and returns whose values have other types than the function wants, as registers would carry them.

use ir::{Function, Instruction, Opcode, Type, TypeKind, Value};

use crate::session::Session;

impl<'c> Session<'c> {
    /// The low bytes of `value` as a `to`. Those that it lacks are zero.
    pub(crate) fn reinterpret(&self, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        let from = value.ty();
        let is_scalar = |ty: Type<'c>| !ty.is_vector() && (ty.is_int() || ty.is_float() || ty.is_pointer());
        if from == to {
            value
        } else if !from.is_sized() || from.kind() == TypeKind::TargetExtension {
            to.zero()
        } else if from.is_pointer() && to.is_pointer() {
            self.cast(Opcode::AddrSpaceCast, value, to)
        } else if is_scalar(from) && is_scalar(to) {
            let bits = if to.is_pointer() { self.layout.size_type() } else { to.as_int() };
            self.bits_as(self.zext_or_trunc(self.to_bits(value), bits), to)
        } else {
            let larger = if self.layout.size(from) < self.layout.size(to) { to } else { from };
            let (variable, alignment) = self.temporary(larger);
            self.store(larger.zero(), variable, alignment);
            self.store(value, variable, alignment);
            *self.load(to, variable, alignment)
        }
    }

    /// Calls `callee` with the arguments that it has parameters for, and zero for those that are missing.
    pub(crate) fn call_converting(&self, callee: Function<'c>, arguments: &[Value<'c>]) -> Instruction<'c> {
        let parameters = callee.signature().parameters();
        let fixed = parameters.iter().enumerate().map(|(position, &ty)| match arguments.get(position) {
            Some(&given) => self.reinterpret(given, ty),
            None => ty.zero(),
        });
        let rest = arguments.iter().skip(parameters.len()).filter(|_| callee.signature().is_variadic());
        self.call_passing_by_value(callee, &fixed.chain(rest.copied()).collect::<Vec<_>>())
    }

    /// Returns from a function whose result is a `ty`.
    pub(crate) fn return_as(&self, value: Value<'c>, ty: Type<'c>) {
        self.ret((!ty.is_void()).then(|| self.reinterpret(value, ty)));
    }
}
