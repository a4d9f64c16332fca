//! Access chains, casts of pointers, and pointers as numbers.

use builtins::opencl::memory::{FUNCTIONS, Function};
use builtins::space;
use module::spirv::{MemorySemantics, Op};
use module::{Id, Instruction};

use super::barriers::FENCES;
use super::{Body, Value, matched, mismatch};
use crate::program::{Chain, Path, Step};
use crate::types::{Kind, Num, Pointer, Space, Ty, grouped, primary};
use crate::{Result, inexpressible};

impl Body<'_, '_> {
    pub(super) fn access_chain(&mut self, instruction: Instruction<'_>, chain: &Chain<'_>) -> Result<()> {
        let (program, types) = (self.program, &self.program.types);
        let (from, base) = self.pointer(chain.base)?;
        let result = self.derived_pointer(chain.base, from, self.result_pointer(instruction)?);
        matched(result.space == from.space, "the base and the result differ in their storage class")?;
        let path = program.walk(chain, base.ty)?;
        let offset = path.constant_offset(program);
        let is_inside = offset.is_some_and(|offset| {
            offset == 0
                || base.text.starts_with('&')
                    && self.size_of_pointee(from).is_some_and(|size| size > offset as u64)
        });
        let text = match chain.is_in_bounds || is_inside {
            true => self.typed_address(&base, from, &path, result)?,
            false => self.wrapping_address(&base, &path, result)?,
        };
        let mut origin = base.origin;
        origin.may_be_unaligned |= path.enters_packed_struct;
        origin.target = origin
            .target
            .zip(offset)
            .map(|((variable, start), offset)| (variable, start.wrapping_add(offset)));
        self.declare(instruction.result, Ty::Pointer(result), &text, origin)?;
        if let (Ty::Pointer(element), Some(_)) = (path.start, path.steps.first()) {
            types.rely_on_pointer_width(element.space);
        }
        Ok(())
    }

    fn size_of_pointee(&self, pointer: Pointer) -> Option<u64> {
        let types = &self.program.types;
        types.layout(types.pointee(pointer)).ok().map(|layout| layout.size)
    }

    /// The address by C's own indexing, which promises to stay inside the object.
    fn typed_address(&self, base: &Value, from: Pointer, path: &Path, result: Pointer) -> Result<String> {
        let types = &self.program.types;
        let start = types.stored(path.start);
        let mut address = match path.steps.is_empty() || start == types.pointee(from) {
            true => base.text.to_string(),
            false => format!("({}){}", types.spell_pointer(from.space, start)?, base.text),
        };
        let mut steps = path.steps.iter().peekable();
        let index = |step: &Step| match *step {
            Step::Element { index, .. } | Step::Array { index, .. } | Step::Lane { index, .. } => {
                self.signed_integer(index)
            }
            Step::Member(_) => Ok(String::new()),
        };
        let is_selector = |step: &&Step| matches!(step, Step::Array { .. } | Step::Member(_));
        let element = steps.next_if(|step| matches!(step, Step::Element { .. })).map(index).transpose()?;
        let mut selectors = String::new();
        while let Some(step) = steps.next_if(is_selector) {
            selectors += &if let Step::Member(part) = step {
                part.selector.clone()
            } else {
                format!(".e[{}]", index(step)?)
            };
        }
        address = match (element, address.strip_prefix('&')) {
            (None, _) if selectors.is_empty() => address,
            (Some(element), _) if selectors.is_empty() => format!("{address} + {element}"),
            (Some(element), _) => format!("&{}[{element}]{selectors}", primary(&address)),
            (None, Some(variable)) => format!("&{variable}{selectors}"),
            (None, None) => format!("&{}->{}", primary(&address), &selectors[1..]),
        };
        let reached = if path.steps.is_empty() { types.pointee(from) } else { types.stored(path.end) };
        // A lane has no address of its own in OpenCL C.
        if let Some(lane) = steps.next() {
            address = format!(
                "({}){} + {}",
                types.spell_pointer(from.space, reached)?,
                grouped(&address),
                index(lane)?
            );
        }
        Ok(match reached == types.pointee(result) {
            true => address,
            false => format!("({}){}", types.spell(Ty::Pointer(result))?, grouped(&address)),
        })
    }

    /// The address by integer arithmetic, since a pointer that leaves its object is undefined in C.
    fn wrapping_address(&self, base: &Value, path: &Path, result: Pointer) -> Result<String> {
        let mut sum = format!("(uintptr_t){}", base.text);
        for step in &path.steps {
            sum += &match *step {
                Step::Member(ref part) => format!(" + {}", part.offset),
                Step::Element { index, stride }
                | Step::Array { index, stride }
                | Step::Lane { index, stride } => {
                    let scale = if stride == 1 { String::new() } else { format!(" * {stride}u") };
                    format!(" + (uintptr_t){}{scale}", self.signed_integer(index)?)
                }
            };
        }
        // The offsets are those of the module, so the output must define, and so check, the layout.
        self.program.types.spell_pointer(result.space, path.start)?;
        Ok(format!("({})({sum})", self.program.types.spell(Ty::Pointer(result))?))
    }

    /// The type of a pointer that is computed from `base`. It differs from `declared` where a variable lives
    /// in another address space than the module says: a built-in, or a global that is only read.
    pub(super) fn derived_pointer(&self, base: Id, actual: Pointer, declared: Pointer) -> Pointer {
        let types = &self.program.types;
        let base_space = types.of_value(base).and_then(Ty::pointer).map(|pointer| pointer.space);
        match base_space == Some(declared.space) {
            true => types.pointer_to(actual.space, types.pointee(declared)).pointer().unwrap_or(declared),
            false => declared,
        }
    }

    pub(super) fn cast_space(&self, pointer: &str, from: Space, to: Pointer) -> Result<String> {
        let spaces = [from, to.space];
        if from != to.space && (!spaces.contains(&Space::Generic) || spaces.contains(&Space::Constant)) {
            return Err(inexpressible(format_args!(
                "a cast from {} to {} memory",
                from.keyword(),
                to.space.keyword()
            )));
        }
        Ok(format!("({}){pointer}", self.program.types.spell(Ty::Pointer(to))?))
    }

    /// Notes that an address would not survive the module's integers on a device with wider pointers.
    fn rely_on_address_width(&self, pointer: Ty) {
        let types = &self.program.types;
        let narrow = pointer.pointer().filter(|_| types.pointer_bits < 64);
        narrow.into_iter().for_each(|pointer| types.rely_on_pointer_width(pointer.space));
    }

    /// Notes that memory which is read as a pointer and as something else has room only for the module's.
    pub(super) fn rely_on_width_if_punned(&self, first: Ty, second: Ty) {
        if first.pointer().is_some() != second.pointer().is_some() {
            self.rely_on_address_width(first);
            self.rely_on_address_width(second);
        }
    }

    pub(super) fn address_as(&self, pointer: &Value, integer: Num) -> String {
        self.rely_on_address_width(pointer.ty);
        format!("({integer})(uintptr_t){}", pointer.text)
    }

    pub(super) fn pointer_from(&self, integer: &str, pointer: Ty) -> Result<String> {
        self.rely_on_address_width(pointer);
        Ok(format!("({})(uintptr_t){integer}", self.program.types.spell(pointer)?))
    }

    pub(super) fn pointer_operation(&mut self, instruction: Instruction<'_>, op: Op) -> Result<String> {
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
            _ => {
                self.program.dialect.need_2_0("generic pointers")?;
                let flags = format!("get_fence({})", self.generic_pointer(operands[0], "void")?);
                let flags = self.temporary("cl_mem_fence_flags", &flags);
                let bit = |(bit, flag): &(MemorySemantics, &str)| {
                    format!("({flags} & {flag} ? {} : 0)", bit.bits())
                };
                FENCES[..2].iter().map(bit).collect::<Vec<_>>().join(" | ")
            }
        })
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
