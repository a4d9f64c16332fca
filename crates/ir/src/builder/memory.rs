//! Variables, addresses, loads and stores.

use llvm_sys::core::*;

use super::{Builder, UNNAMED};
use crate::{Function, Instruction, Type, TypeKind, Value};

impl<'c> Builder<'c> {
    /// An `alloca` of `count` elements, here.
    pub fn alloca(&self, ty: Type<'c>, count: Option<Value<'c>>, alignment: u32) -> Instruction<'c> {
        assert!(ty.is_sized() && count.is_none_or(|count| count.ty().kind() == TypeKind::Int));
        self.block();
        let count = count.map_or(std::ptr::null_mut(), Value::raw);
        let alloca = self.instruction(llvm!(LLVMBuildArrayAlloca(self.raw, ty.raw(), count, UNNAMED)));
        alloca.set_alignment(alignment);
        alloca
    }

    /// An `alloca` at the start of `function`, wherever the builder is.
    pub fn variable(&self, function: Function<'c>, ty: Type<'c>, alignment: u32) -> Value<'c> {
        let at_entry = Self::new(self.module);
        match function.entry().instructions().next() {
            Some(first) => at_entry.position_before(first),
            None => at_entry.position_at_end(function.entry()),
        }
        let alloca = at_entry.alloca(ty, None, alignment);
        self.record(alloca);
        *alloca
    }

    /// Makes an `alloca` of a fixed size the first instruction of its function.
    pub fn move_to_start(&self, alloca: Instruction<'c>) {
        assert!(alloca.opcode() == crate::Opcode::Alloca && alloca.operand(0).is_constant());
        let first = alloca.function().entry().instructions().next().filter(|&first| first != alloca);
        first.inspect(|first| llvm!(crate::shim::SpvMoveBefore(alloca.raw(), first.raw())));
    }

    pub fn load(&self, ty: Type<'c>, address: Value<'c>, alignment: u32) -> Instruction<'c> {
        assert!(ty.is_sized() && address.ty().is_pointer());
        self.block();
        let load = self.instruction(llvm!(LLVMBuildLoad2(self.raw, ty.raw(), address.raw(), UNNAMED)));
        load.set_alignment(alignment);
        load
    }

    pub fn store(&self, value: Value<'c>, address: Value<'c>, alignment: u32) -> Instruction<'c> {
        assert!(value.ty().is_sized() && address.ty().is_pointer());
        self.block();
        let store = self.instruction(llvm!(LLVMBuildStore(self.raw, value.raw(), address.raw())));
        store.set_alignment(alignment);
        store
    }

    pub fn gep(
        &self,
        source: Type<'c>,
        base: Value<'c>,
        indices: &[Value<'c>],
        is_in_bounds: bool,
    ) -> Value<'c> {
        assert!(
            source.is_sized()
                && base.ty().scalar().is_pointer()
                && indices.iter().all(|index| index.ty().is_int())
        );
        // `member` asserts that each step exists.
        indices.iter().skip(1).fold(source, |outer, index| match outer.kind() {
            TypeKind::Struct => {
                outer.member(index.member(0).unwrap_or(*index).as_uint().expect("a constant member"))
            }
            _ => outer.element(),
        });
        let build = if is_in_bounds { LLVMBuildInBoundsGEP2 } else { LLVMBuildGEP2 };
        self.value(llvm!(build(
            self.raw,
            source.raw(),
            base.raw(),
            Value::raw_list(indices),
            indices.len() as u32,
            UNNAMED
        )))
    }

    /// The address `bytes` bytes after `base`.
    pub fn offset(&self, base: Value<'c>, bytes: Value<'c>) -> Value<'c> {
        if bytes.is_zero() && !bytes.ty().is_vector() {
            base
        } else {
            self.gep(self.module.context.int(8), base, &[bytes], false)
        }
    }

    pub fn offset_by(&self, base: Value<'c>, bytes: u64) -> Value<'c> {
        self.offset(base, self.module.layout().size_type().uint(bytes))
    }

    /// A new instruction that gives the address `pointer`, even if that is a constant.
    pub fn same_address(&self, pointer: Value<'c>) -> Instruction<'c> {
        let (byte, zero) = (self.module.context.int(8), self.module.context.int(32).zero());
        // A `getelementptr` of a constant would fold, so it starts out on a stand-in.
        let stand_in = self.load(pointer.ty(), pointer, 1);
        let address = self.gep(byte, *stand_in, &[zero], false).as_instruction().expect("an instruction");
        address.set_operand(0, pointer);
        self.module.erase(stand_in);
        address
    }

    /// A masked intrinsic on `data`, with the arguments that LLVM 22 has. Argument `pointer` has this alignment.
    pub fn masked_access(
        &self,
        name: &str,
        data: Type<'c>,
        arguments: &[Value<'c>],
        pointer: u32,
        alignment: u32,
    ) -> Value<'c> {
        let (overloads, mut native) = ([data, arguments[pointer as usize].ty()], arguments.to_vec());
        if crate::llvm_version() < 22 {
            native.insert(pointer as usize + 1, self.module.context().int(32).uint(alignment.into()));
            return self.intrinsic(name, &overloads, &native);
        }
        let call = self.intrinsic(name, &overloads, &native);
        call.set_attribute(
            crate::Slot::Parameter(pointer),
            "align",
            crate::Attribute::Number(alignment.into()),
        );
        call
    }

    /// `llvm.memcpy`, with each pointer's alignment.
    pub fn memcpy(&self, to: (Value<'c>, u32), from: (Value<'c>, u32), bytes: Value<'c>) -> Instruction<'c> {
        assert!(to.0.ty().is_pointer() && from.0.ty().is_pointer() && bytes.ty().kind() == TypeKind::Int);
        assert!(to.1.is_power_of_two() && from.1.is_power_of_two());
        self.block();
        self.instruction(llvm!(LLVMBuildMemCpy(
            self.raw,
            to.0.raw(),
            to.1,
            from.0.raw(),
            from.1,
            bytes.raw()
        )))
    }
}
