//! Casts and comparisons of pointers, and pointers as numbers.

use builtins::opencl::memory::{FUNCTIONS, Function};
use builtins::space;
use module::spirv::Op;
use module::{Id, Instruction};

use crate::function::work_items::barriers::{Fence, GLOBAL_FENCE, LOCAL_FENCE};
use crate::function::{Body, Value, mismatch};
use crate::types::{Kind, Num, Pointer, Space, Ty};
use crate::{Result, inexpressible};

impl Body<'_, '_> {
    pub fn size_of_pointee(&self, pointer: Pointer) -> Option<u64> {
        let types = &self.program.types;
        types.layout(types.pointee(pointer)).ok().map(|layout| layout.size)
    }

    /// The type of a pointer that is computed from `base`. It differs from `declared` where a variable lives
    /// in another address space than the module says: a built-in, or a global that is only read.
    pub fn derived_pointer(&self, base: Id, actual: Pointer, declared: Pointer) -> Pointer {
        let types = &self.program.types;
        let base_space = types.of_value(base).and_then(Ty::pointer).map(|pointer| pointer.space);
        match base_space == Some(declared.space) {
            true => types.pointer_to(actual.space, types.pointee(declared)).pointer().unwrap_or(declared),
            false => declared,
        }
    }

    pub fn cast_space(&self, pointer: &str, from: Space, to: Pointer) -> Result<String> {
        let spaces = [from, to.space];
        if from != to.space && (!spaces.contains(&Space::Generic) || spaces.contains(&Space::Constant)) {
            return Err(inexpressible(format_args!(
                "a cast from {} to {} memory",
                from.keyword(),
                to.space.keyword()
            )));
        }
        if from != to.space {
            self.program.types.disguise_address(from);
        }
        Ok(format!("({}){pointer}", self.program.types.spell(Ty::Pointer(to))?))
    }

    /// Notes that an address would not survive the module's integers on a device with wider pointers.
    fn rely_on_address_width(&self, pointer: Ty) {
        let types = &self.program.types;
        if let Some(pointer) = pointer.pointer().filter(|_| types.pointer_bits < 64) {
            types.rely_on_pointer_width(pointer.space);
        }
    }

    /// Notes that memory which is read as a pointer and as something else has room only for the module's.
    pub fn rely_on_width_if_punned(&self, first: Ty, second: Ty) {
        if first.pointer().is_some() != second.pointer().is_some() {
            self.rely_on_address_width(first);
            self.rely_on_address_width(second);
        }
    }

    pub fn address_as(&self, pointer: &Value, integer: Num) -> String {
        self.rely_on_address_width(pointer.ty);
        if let Some(pointer) = pointer.ty.pointer() {
            self.program.types.disguise_address(pointer.space);
        }
        format!("({integer})(uintptr_t){}", pointer.text)
    }

    pub fn pointer_from(&self, integer: &str, pointer: Ty) -> Result<String> {
        self.rely_on_address_width(pointer);
        Ok(format!("({})(uintptr_t){integer}", self.program.types.spell(pointer)?))
    }

    pub fn pointer_operation(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
        let (types, operands) = (&self.program.types, instruction.operands);
        if op == Op::ConvertUToPtr {
            return self
                .pointer_from(&self.integer(operands[0])?, Ty::Pointer(self.result_pointer(instruction)?));
        }
        let (pointer, value) = self.pointer(operands[0])?;
        let text = &value.text;
        if op == Op::GenericCastToPtrExplicit {
            let result = self.result_pointer(instruction)?;
            let found = self.to_space(result.space, operands[0])?;
            return Ok(format!("({}){found}", types.spell(Ty::Pointer(result))?));
        }
        let is_test = matches!(op, Op::PtrEqual | Op::PtrNotEqual);
        let result = self.result_scalar(instruction, if is_test { Kind::Bool } else { Kind::Integer })?;
        Ok(match op {
            Op::ConvertPtrToU => self.address_as(&value, result),
            Op::PtrEqual => format!("{text} == {}", self.typed(operands[1], value.ty)?),
            Op::PtrNotEqual => format!("{text} != {}", self.typed(operands[1], value.ty)?),
            Op::SizeOf => types.layout(types.pointee(pointer))?.size.to_string(),
            Op::PtrDiff => {
                let stride = self.size_of_pointee(pointer).unwrap_or(1).max(1);
                format!(
                    "(intptr_t)((uintptr_t){text} - (uintptr_t){}) / {stride}",
                    self.typed(operands[1], value.ty)?
                )
            }
            _ => self.memory_semantics_of(operands[0])?,
        })
    }

    /// The bit of the memory semantics for the space that the generic pointer `id` points into.
    fn memory_semantics_of(&mut self, id: Id) -> Result<String> {
        self.program.dialect.need_2_0("generic pointers")?;
        let flags = format!("get_fence({})", self.generic_pointer(id, "void")?);
        let flags = self.temporary("cl_mem_fence_flags", &flags);
        let bit = |(bit, flag): Fence| format!("({flags} & {flag} ? {} : 0)", bit.bits());
        Ok([LOCAL_FENCE, GLOBAL_FENCE].map(bit).join(" | "))
    }

    /// The generic pointer `id` as one into `space`, or null.
    fn to_space(&self, space: Space, id: Id) -> Result<String> {
        self.program.dialect.need_2_0("generic pointers")?;
        let number =
            [(Space::Global, space::GLOBAL), (Space::Local, space::LOCAL), (Space::Private, space::PRIVATE)];
        let function = number.iter().find(|row| row.0 == space).map(|row| Function::ToSpace(row.1));
        let found = FUNCTIONS.iter().find(|row| Some(row.1) == function);
        let (name, _) = found.ok_or_else(|| mismatch("a generic pointer cannot point there"))?;
        Ok(format!("{name}({})", self.generic_pointer(id, "void")?))
    }
}
