//! Calls of `__spirv_` built-ins and of intrinsics.

use builtins::friendly::{self, Friendly};
use builtins::variables::{Shape, Variable};
use builtins::{Number, Signature};
use ir::{Attribute, FastMath, Function, Instruction, List, Slot, Type, TypeKind, Value};
use module::spirv::{Op, OpenclStd100Op as Std, StorageClass};

use crate::analysis::Callee;
use crate::session::Session;

impl<'c> Session<'c> {
    /// A core instruction whose pointers, if any, point to bytes.
    pub(crate) fn spirv(&self, op: Op, result: Type<'c>, operands: &[Value<'c>]) -> Value<'c> {
        self.spirv_on(op, self.int(8), result, operands)
    }

    /// A core instruction whose pointers point to `pointee`.
    pub(crate) fn spirv_on(
        &self,
        op: Op,
        pointee: Type<'c>,
        result: Type<'c>,
        operands: &[Value<'c>],
    ) -> Value<'c> {
        self.builtin(format!("{}{op:?}", friendly::PREFIX), pointee, result, operands)
    }

    /// A core instruction whose name says that its result holds `number`s, and then has `ending`.
    pub(crate) fn spirv_as(
        &self,
        op: Op,
        number: Number,
        ending: &str,
        result: Type<'c>,
        operands: &[Value<'c>],
    ) -> Value<'c> {
        let name =
            format!("{}{op:?}{}{ending}", friendly::PREFIX, friendly::result_suffix(number, result.lanes()));
        self.builtin(name, self.int(8), result, operands)
    }

    /// An OpenCL.std instruction whose result has the type of its first operand.
    pub(crate) fn extended(&self, instruction: Std, operands: &[Value<'c>]) -> Value<'c> {
        let types: List<_> = operands.iter().map(|operand| operand.ty()).collect();
        let key = (instruction, types[0].function(&types, false));
        let known = self.extended_functions.borrow().get(&key).copied();
        let callee = known.filter(|callee| !callee.is_erased()).unwrap_or_else(|| {
            let callee = self.declare_builtin(friendly::extended_name(instruction), self.int(8), key.1);
            self.extended_functions.borrow_mut().insert(key, callee);
            callee
        });
        *self.call(callee, operands)
    }

    /// A built-in variable, or one dimension of it.
    pub(crate) fn read_variable(&self, variable: &Variable, dimension: Option<Value<'c>>) -> Value<'c> {
        let lane = self.int(variable.shape.lane_bits(self.config.target.pointer_bits));
        let ty = if dimension.is_some() { lane } else { lane.vector_or_scalar(variable.shape.lanes()) };
        self.builtin(variable.friendly_name(), self.int(8), ty, dimension.as_slice())
    }

    /// A condition that is false, which no driver can know. Mesa sees through volatile variables.
    pub(crate) fn never(&self) -> Value<'c> {
        let groups = Variable::of(module::spirv::BuiltIn::NumWorkgroups).expect("a built-in");
        self.is_zero(self.read_variable(groups, Some(self.i32(0))))
    }

    /// Like [`Self::read_variable`], but a dimension past the third gives what OpenCL C says.
    pub(crate) fn read_any_dimension(&self, variable: &Variable, dimension: Option<Value<'c>>) -> Value<'c> {
        let (Shape::PerDimension { beyond }, Some(dimension)) = (variable.shape, dimension) else {
            return self.read_variable(variable, None);
        };
        let dimension = self.zext_or_trunc(dimension, self.int(32));
        let exists = self.icmp(ir::IntPredicate::Ult, dimension, self.i32(3));
        if exists.is_zero() {
            return self.size(beyond);
        }
        self.select(
            exists,
            self.read_variable(variable, Some(self.select(exists, dimension, self.i32(0)))),
            self.size(beyond),
        )
    }

    /// A generic pointer in the address space of `to`, or null if it points elsewhere.
    pub(crate) fn cast_from_generic(&self, pointer: Value<'c>, to: Type<'c>) -> Value<'c> {
        let (ending, class) = match to.space() {
            builtins::space::GLOBAL => ("Global", StorageClass::CrossWorkgroup),
            builtins::space::LOCAL => ("Local", StorageClass::Workgroup),
            _ => ("Private", StorageClass::Function),
        };
        let name = format!("{}{:?}_To{ending}", friendly::PREFIX, Op::GenericCastToPtrExplicit);
        self.builtin(name, self.int(8), to, &[pointer, self.i32(class as u32)])
    }

    pub(crate) fn builtin(
        &self,
        name: String,
        pointee: Type<'c>,
        result: Type<'c>,
        operands: &[Value<'c>],
    ) -> Value<'c> {
        let types: List<_> = operands.iter().map(|operand| operand.ty()).collect();
        *self.call(self.declare_builtin(name, pointee, result.function(&types, false)), operands)
    }

    fn declare_builtin(&self, name: String, pointee: Type<'c>, signature: Type<'c>) -> Function<'c> {
        let parameters = signature.parameters().into_iter().map(|ty| mangled_type(ty, pointee)).collect();
        self.declare(Signature { name, parameters }.mangle(), signature)
    }

    pub(crate) fn declare(&self, symbol: String, signature: Type<'c>) -> Function<'c> {
        let mut declared = self.declared.borrow_mut();
        let key = (symbol, signature);
        if let Some(&function) = declared.get(&key).filter(|function| !function.is_erased()) {
            return function;
        }
        let existing =
            self.module.function(&key.0).filter(|old| old.is_declaration() && old.signature() == signature);
        let function = existing.unwrap_or_else(|| {
            let function = self.module.add_function(&key.0, signature);
            function.set_kernel(false);
            function.set_attribute(Slot::Function, "nounwind", Attribute::FLAG);
            if ["Barrier", "Group"].iter().any(|word| key.0.contains(word)) {
                function.set_attribute(Slot::Function, "convergent", Attribute::FLAG);
            }
            function
        });
        declared.insert(key, function);
        function
    }

    /// An intrinsic that is overloaded on the type of its first argument alone.
    pub(crate) fn llvm(&self, name: &str, arguments: &[Value<'c>]) -> Value<'c> {
        self.intrinsic(name, &[arguments[0].ty()], arguments)
    }

    /// A lane-wise intrinsic, whatever it is overloaded on.
    pub(crate) fn intrinsic_with_flags(
        &self,
        name: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
        flags: FastMath,
    ) -> Value<'c> {
        let call = match name {
            "lrint" | "llrint" | "lround" | "llround" => {
                self.intrinsic(name, &[result, arguments[0].ty()], arguments)
            }
            "ldexp" | "powi" => self.intrinsic(name, &[result, arguments[1].ty()], arguments),
            _ => self.llvm(name, arguments),
        };
        call.as_instruction().inspect(|call| call.add_fast_math(flags));
        call
    }

    pub(crate) fn leading_zeros(&self, value: Value<'c>) -> Value<'c> {
        self.llvm("ctlz", &[value, self.int(1).zero()])
    }

    /// `old` again with `operands`, among which are pointers in other address spaces. It may be any access to memory.
    pub(crate) fn with_pointers(&self, old: Instruction<'c>, operands: &[Value<'c>]) -> Value<'c> {
        match self.analyses.callees.called_by(old) {
            None => *self.copy_with(old, operands, old.ty()),
            Some(Callee::Friendly(_, signature)) => {
                self.builtin_like(&signature, old.ty(), &operands[..operands.len() - 1])
            }
            Some(_) => *super::copies::copy(self, old, [operands[0], operands[1]], operands[2]),
        }
    }

    /// The built-in that `signature` names, with another result type and other operands.
    pub(crate) fn builtin_like(
        &self,
        signature: &Signature,
        result: Type<'c>,
        operands: &[Value<'c>],
    ) -> Value<'c> {
        let pointee =
            signature.parameters.iter().find_map(|parameter| llvm_type(self.context, parameter.pointee()?));
        self.builtin(signature.name.clone(), pointee.unwrap_or(self.int(8)), result, operands)
    }

    /// The intrinsic that `old` calls, at the types of other `arguments`. `None` if it has no such overload.
    pub(crate) fn intrinsic_like(
        &self,
        old: Instruction<'c>,
        name: &str,
        result: Type<'c>,
        arguments: &[Value<'c>],
    ) -> Option<Value<'c>> {
        let types: List<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let callee =
            self.module.matching_intrinsic(&format!("llvm.{name}"), result.function(&types, false))?;
        Some(*self.call_like(old, callee, arguments))
    }

    /// Calls `callee` in the place of `old`, with the attributes of that call.
    pub(crate) fn call_like(
        &self,
        old: Instruction<'c>,
        callee: Function<'c>,
        arguments: &[Value<'c>],
    ) -> Instruction<'c> {
        let new = self.call(callee, arguments);
        new.copy_call_site(old);
        new.add_fast_math(old.fast_math());
        new
    }
}

/// Whether this calls `__spirv_SampledImage`.
pub(crate) fn is_pairing(call: Instruction<'_>) -> bool {
    let Some(symbol) = call.callee().map(|callee| callee.name()) else { return false };
    let name = builtins::demangle(&symbol).map_or(symbol, |signature| signature.name);
    let meaning = name.split('.').next().and_then(Friendly::parse);
    matches!(meaning, Some(Friendly::Core { form, .. }) if form.opcode == Op::SampledImage)
}

/// The `align` of a pointer argument.
pub(crate) fn argument_alignment(call: Instruction<'_>, position: u32) -> u32 {
    call.argument_alignment(position).map_or(1, |bytes| bytes.min(1 << 30) as u32)
}

/// The scalar of an LLVM type, taking integers as signed.
pub(crate) fn number_of(ty: Type<'_>) -> Number {
    match ty.scalar().kind() {
        TypeKind::Int if ty.bits() == 1 => Number::Bool,
        TypeKind::Int => Number::Signed(ty.bits()),
        TypeKind::BFloat => Number::BFloat,
        _ => Number::Float(ty.bits()),
    }
}

/// The LLVM type of a mangled scalar or vector.
pub fn llvm_type<'c>(context: &'c ir::Context, mangled: &builtins::Type) -> Option<Type<'c>> {
    let (number, lanes) = match *mangled {
        builtins::Type::Scalar(number) => (number, 1),
        builtins::Type::Vector(number, lanes @ 1..) => (number, lanes),
        _ => return None,
    };
    let scalar = match number {
        Number::Signed(bits @ 1..=64) | Number::Unsigned(bits @ 1..=64) => context.int(bits),
        Number::Float(bits) => context.float(bits),
        Number::BFloat => context.bfloat(),
        _ => return None,
    };
    Some(scalar.vector_or_scalar(lanes))
}

pub(crate) fn mangled_type(ty: Type<'_>, pointee: Type<'_>) -> builtins::Type {
    match ty.kind() {
        TypeKind::Pointer if pointee.is_pointer() => {
            builtins::Type::pointer(builtins::Type::Void, ty.space())
        }
        TypeKind::Pointer => builtins::Type::pointer(mangled_type(pointee, pointee), ty.space()),
        _ if ty.is_int() || ty.is_float() => builtins::Type::numbers(number_of(ty), ty.lanes()),
        TypeKind::TargetExtension => {
            let mut name = ty.name().replace("spirv.", friendly::PREFIX);
            let parameters = ty.parts().into_iter().map(|part| part.to_string());
            for (position, parameter) in
                parameters.chain(ty.integer_parameters().iter().map(u32::to_string)).enumerate()
            {
                name += &format!("{}{parameter}", if position == 0 { "__" } else { "_" });
            }
            builtins::Type::pointer(builtins::Type::Named(name), builtins::space::GLOBAL)
        }
        _ => builtins::Type::Named("aggregate".into()),
    }
}
