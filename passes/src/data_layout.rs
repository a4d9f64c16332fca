//! The data layout that a module is compiled with: its own, as far as a device can have it.
//!
//! A device is little-endian, and all its pointers have one width. Only those items of a layout change. Code that
//! leaves sizes to types takes that in its stride, but a front end or an optimizer may have turned them into
//! numbers, and such a module is refused.

use std::cell::RefCell;

use ir::{Instruction, Module, Opcode, Type, TypeKind, Value};
use module::{Diagnostic, Error};
use rustc_hash::FxHashMap;

use crate::places::{MOST_FAULTS, name_kernels, place_of, place_of_global};

/// Clang's, for a module that has none.
const LAYOUT_64: &str =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1";
const LAYOUT_32: &str = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1";

/// What LLVM takes where a layout is silent.
const DEFAULT_POINTER_BITS: u32 = 64;

/// The address space and the width in an item such as `p3:32:32`.
fn pointer_item(item: &str) -> Option<(u32, u32)> {
    let mut fields = item.strip_prefix('p')?.split(':');
    // Letters for a pointer's properties may stand before the number.
    let space = fields.next()?.trim_start_matches(char::is_alphabetic);
    Some((space.parse().unwrap_or(0), fields.next()?.parse().ok()?))
}

fn stated_width(layout: &str, space: u32) -> u32 {
    let own = |space| layout.rsplit('-').filter_map(pointer_item).find(|item| item.0 == space);
    own(space).or_else(|| own(0)).map_or(DEFAULT_POINTER_BITS, |item| item.1)
}

/// `given`, made little-endian and with pointers of `pointer_bits` bits.
pub fn fitted(given: &str, pointer_bits: u32) -> String {
    if given.is_empty() {
        return if pointer_bits == 32 { LAYOUT_32 } else { LAYOUT_64 }.into();
    }
    let fits = |item: &&str| {
        pointer_item(item)
            .is_none_or(|(space, bits)| bits == pointer_bits || builtins::storage_class(space).is_none())
    };
    let kept: Vec<_> =
        given.split('-').filter(fits).map(|item| if item == "E" { "e" } else { item }).collect();
    match kept.join("-") {
        kept if kept.is_empty() => format!("p:{pointer_bits}:{pointer_bits}"),
        kept if stated_width(&kept, 0) == pointer_bits => kept,
        kept => format!("{kept}-p:{pointer_bits}:{pointer_bits}"),
    }
}

/// Gives a verified module the layout that stands for `given`, which its front end had. Fails on what that would
/// make a kernel misread.
pub fn settle(module: Module<'_>, given: &str, pointer_bits: u32) -> Result<(), Error> {
    let layout = fitted(given, pointer_bits);
    if layout != module.layout_string() {
        module.set_layout_string(&layout);
    }
    if given.is_empty() || given == layout {
        return Ok(());
    }
    let is_big_endian = given.split('-').any(|item| item == "E");
    let change = Change { given, pointer_bits, is_big_endian, known: RefCell::default() };
    let in_variables = module.variables().into_iter().filter_map(|variable| {
        Some(change.fault(change.in_constant(variable.initializer()?)?).at(place_of_global(variable)))
    });
    let in_functions = module.functions().into_iter().filter_map(|function| {
        function.instructions().find_map(|it| Some(change.fault(change.in_instruction(it)?).at(place_of(it))))
    });
    let mut faults: Vec<_> = in_variables.chain(in_functions).take(MOST_FAULTS).collect();
    name_kernels(module, faults.iter_mut().map(|fault| &mut *fault.place));
    Error::from_all(faults)
}

/// A type by which `part` declares or indexes memory, and whose size or offsets would change in `whole`.
pub fn laid_out_otherwise<'c>(part: Module<'c>, whole: Module<'c>) -> Option<Type<'c>> {
    if part.layout_string() == whole.layout_string() {
        return None;
    }
    let in_memory = |user: Instruction<'c>| match user.opcode() {
        Opcode::Alloca => Some(user.allocated_type()),
        Opcode::GetElementPtr => Some(user.source_type()),
        Opcode::Load => Some(user.ty()),
        Opcode::Store => Some(user.operand(0).ty()),
        _ => None,
    };
    let in_code = part.functions().into_iter().flat_map(ir::Function::instructions).filter_map(in_memory);
    let used: Vec<_> = part.variables().into_iter().map(ir::Global::value_type).chain(in_code).collect();
    let (old, new) = (part.layout(), whole.layout());
    let differs = |&ty: &Type<'c>| {
        let members = if ty.kind() == TypeKind::Struct { ty.length() } else { 0 };
        old.size(ty) != new.size(ty) || (0..members).any(|at| old.offset(ty, at) != new.offset(ty, at))
    };
    let types = crate::analysis::dependencies::post_order(&used, |ty| ty.parts().to_vec());
    types.into_iter().filter(|ty| ty.is_sized() && ty.kind() != TypeKind::Foreign).find(differs)
}

/// Why a type's bytes are not those that the front end had in mind.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    ByteOrder,
    /// Of a pointer into this address space.
    Width(u32),
}

struct Change<'a, 'c> {
    given: &'a str,
    pointer_bits: u32,
    is_big_endian: bool,
    known: RefCell<FxHashMap<Type<'c>, Option<Cause>>>,
}

impl<'c> Change<'_, 'c> {
    fn of_type(&self, ty: Type<'c>) -> Option<Cause> {
        if let Some(&known) = self.known.borrow().get(&ty) {
            return known;
        }
        // Before LLVM 20 a struct can hold itself.
        self.known.borrow_mut().insert(ty, None);
        let cause = match ty.kind() {
            TypeKind::Pointer if stated_width(self.given, ty.space()) != self.pointer_bits => {
                builtins::storage_class(ty.space()).map(|_| Cause::Width(ty.space()))
            }
            _ if ty.is_vector() || ty.is_aggregate() => {
                ty.parts().into_iter().find_map(|part| self.of_type(part))
            }
            _ => {
                let has_bytes = ty.is_pointer() || (ty.is_int() || ty.is_float()) && ty.bits() > 8;
                (self.is_big_endian && has_bytes).then_some(Cause::ByteOrder)
            }
        };
        self.known.borrow_mut().insert(ty, cause);
        cause
    }

    /// Whether memory that others may know has changed too. With another triple, the host's pointers change as well.
    fn is_foreign(&self, cause: Cause) -> bool {
        cause == Cause::ByteOrder || stated_width(self.given, 0) == self.pointer_bits
    }

    fn in_instruction(&self, instruction: Instruction<'c>) -> Option<Cause> {
        let (ty, first) = (instruction.ty(), || instruction.operand(0));
        let own = match instruction.opcode() {
            Opcode::Load => self.in_access(first(), ty),
            Opcode::Store => {
                self.in_access(instruction.address(), first().ty()).or_else(|| self.in_escape(first()))
            }
            Opcode::AtomicRmw | Opcode::CmpXchg => self.in_access(first(), instruction.operand(1).ty()),
            Opcode::GetElementPtr => self.in_address(*instruction),
            Opcode::BitCast if self.is_big_endian && ty.lanes() != first().ty().lanes() => {
                Some(Cause::ByteOrder)
            }
            Opcode::IntToPtr if first().ty().bits() < self.pointer_bits && !first().is_constant() => {
                self.of_type(ty).filter(|&cause| cause != Cause::ByteOrder)
            }
            Opcode::Call => match instruction.callee().and_then(ir::Function::intrinsic_name) {
                // Their length is a number of bytes.
                Some(name) if name.starts_with("mem") => {
                    instruction.arguments().into_iter().find_map(|pointer| self.of_type(pointee(pointer)?))
                }
                Some(_) => None,
                None => instruction.arguments().into_iter().find_map(|argument| self.in_escape(argument)),
            },
            _ => None,
        };
        own.or_else(|| instruction.operands().find_map(|operand| self.in_constant(operand)))
    }

    fn in_constant(&self, value: Value<'c>) -> Option<Cause> {
        let (mut pending, mut seen) = (vec![value], rustc_hash::FxHashSet::default());
        while let Some(next) = pending.pop() {
            if next.is_constant() && next.as_global().is_none() && seen.insert(next) {
                let is_address = next.operation() == Some(Opcode::GetElementPtr);
                if let Some(cause) = is_address.then(|| self.in_address(next)).flatten() {
                    return Some(cause);
                }
                pending.extend(next.operands());
            }
        }
        None
    }

    fn in_address(&self, address: Value<'c>) -> Option<Cause> {
        let (base, steps) = (address.operand(0), address.source_type());
        let cause = match steps.is_int() && !steps.is_vector() && steps.bits() == 8 {
            true => self.of_type(pointee(base)?),
            false => self.in_access(base, steps),
        };
        cause.filter(|&cause| cause != Cause::ByteOrder)
    }

    /// Memory is read rightly as the type that it was declared with, or as what that starts with.
    fn in_access(&self, pointer: Value<'c>, ty: Type<'c>) -> Option<Cause> {
        let Some(declared) = pointee(pointer).filter(|_| !self.is_big_endian || is_private(pointer)) else {
            return self.of_type(ty).filter(|&cause| self.is_foreign(cause));
        };
        let first = |outer: &Type<'c>| outer.parts().first().copied().filter(|_| outer.is_aggregate());
        let is_as_declared =
            std::iter::successors(Some(declared), first).take(DEEPEST).any(|start| start == ty);
        self.of_type(ty).or_else(|| self.of_type(declared)).filter(|_| !is_as_declared)
    }

    /// Whoever gets the address of an aggregate may count its bytes.
    fn in_escape(&self, pointer: Value<'c>) -> Option<Cause> {
        self.of_type(pointee(pointer).filter(|ty| ty.is_aggregate())?).filter(|&cause| self.is_foreign(cause))
    }

    fn fault(&self, cause: Cause) -> Diagnostic {
        let difference = match cause {
            Cause::ByteOrder => {
                "the module's data layout is big-endian, and devices are little-endian".into()
            }
            Cause::Width(space) => format!(
                "a pointer into address space {space} has {} bits in the module's data layout, and {} on the target",
                stated_width(self.given, space),
                self.pointer_bits
            ),
        };
        Diagnostic::unsupported(format!("this would be misread, since {difference}")).with_help(format!(
            "have the front end use the data layout {}",
            fitted(self.given, self.pointer_bits)
        ))
    }
}

/// Unreachable code can define a pointer by itself, so no chain is followed further.
const DEEPEST: usize = 256;

/// `pointer`, and what it was made from by the operations in `through`.
fn origins<'c>(pointer: Value<'c>, through: &[Opcode]) -> impl Iterator<Item = Value<'c>> {
    let source = |made: &Value<'c>| through.contains(&made.operation()?).then(|| made.operand(0));
    std::iter::successors(Some(pointer), source).take(DEEPEST)
}

fn is_private(pointer: Value<'_>) -> bool {
    let root = origins(pointer, &[Opcode::AddrSpaceCast, Opcode::BitCast, Opcode::GetElementPtr]).last();
    root.is_some_and(|root| root.operation() == Some(Opcode::Alloca))
}

/// The type that `pointer` was made to point to, if it comes from a variable or an address computation.
fn pointee(pointer: Value<'_>) -> Option<Type<'_>> {
    let made = origins(pointer, &[Opcode::AddrSpaceCast, Opcode::BitCast]).last()?;
    match made.operation() {
        Some(Opcode::Alloca) => made.as_instruction().map(Instruction::allocated_type),
        Some(Opcode::GetElementPtr) => {
            made.operands().skip(2).try_fold(made.source_type(), |outer, index| {
                let position = if outer.kind() == TypeKind::Struct { index.as_uint()? } else { 0 };
                Some(outer.member(position))
            })
        }
        _ => made.as_global().filter(|_| made.as_function().is_none()).map(ir::Global::value_type),
    }
}
