//! Checks a finished module against the [table](crate::table), and against the rules of its environment.
//!
//! It takes one walk, and keeps one word for each id. Only a fault allocates. Capabilities, extensions and the version
//! need no check, since `requirements` derives them from the same instructions. Dominance is LLVM's to keep.

mod composites;
mod declarations;
mod environment;
mod functions;
mod images;
mod matrices;
mod memory;
mod numbers;
mod repeats;
mod scopes;
mod values;

use self::functions::Body;
use self::repeats::Repeats;
pub use self::values::Values;
use crate::decode::HEADER_WORDS;
use crate::grammar::{Form, OPENCL_STD};
use crate::spirv::{Op, OpenclStd100Op as Std};
use crate::table::{self, Class, Role, Row, Type};
use crate::{Diagnostic, Id, Instruction, Module, Opcode, Target, Version};

/// One more than the most operands that a row has.
const SLOTS: usize = 11;
/// Later faults mostly follow from these.
const MOST_FAULTS: usize = 50;

/// A rule that an instruction breaks.
#[derive(Clone, Debug)]
pub struct Fault<'m> {
    pub instruction: Instruction<'m>,
    pub cause: String,
    /// Whether the input chose what is wrong, whatever IR the instruction was written for.
    pub is_of_input: bool,
}

impl Fault<'_> {
    /// The error for a fault that no input accounts for.
    pub fn as_internal(&self, module: &Module) -> Diagnostic {
        let written = module.place(self.instruction).instruction.unwrap_or_default();
        Diagnostic::internal(format!("the module would be invalid: {}, in {written}", self.cause))
    }
}

/// Why an instruction is wrong.
struct Cause {
    text: String,
    is_of_input: bool,
}

type Checked<T = ()> = Result<T, Box<Cause>>;

#[cold]
fn broken(text: impl ToString) -> Box<Cause> {
    Box::new(Cause { text: text.to_string(), is_of_input: false })
}

#[inline]
fn ensure(holds: bool, rule: &str) -> Checked {
    if holds { Ok(()) } else { Err(broken(rule)) }
}

/// For a rule that legal IR can break without calling a built-in.
#[inline]
fn ensure_of_input(holds: bool, rule: &str) -> Checked {
    ensure(holds, rule).map_err(|cause| Box::new(Cause { is_of_input: true, ..*cause }))
}

/// An instruction whose types suit its row.
#[derive(Clone, Copy)]
struct Typed<'a, 'm> {
    values: &'a Values<'m>,
    version: Version,
    is_shader: bool,
    opcode: Opcode,
    op: Option<Op>,
    row: &'static Row,
    /// The words of the operands that the row describes, and all after them.
    operands: &'m [u32],
    /// By slot.
    types: &'a [&'a Type],
}

impl Typed<'_, '_> {
    fn ty(&self, slot: usize) -> &Type {
        self.types.get(slot).copied().unwrap_or(&Type::VOID)
    }

    /// The words after the first `count` operands.
    fn after(&self, count: usize) -> &[u32] {
        self.operands.get(count..).unwrap_or_default()
    }
}

/// The instructions that break a rule, in order.
pub fn faults<'m>(module: &'m Module, target: &Target) -> Vec<Fault<'m>> {
    let library = module.extended_sets().find(|set| set.1 == OPENCL_STD).map(|set| set.0);
    let mut verifier = Verifier {
        values: Values::new(module, target.pointer_bits),
        version: target.version,
        is_shader: target.environment == crate::Environment::Vulkan,
        library,
        body: Body::default(),
    };
    let (mut faults, mut kernels) = (Vec::new(), Vec::new());
    let fault = |instruction, cause: Box<Cause>| Fault {
        instruction,
        cause: cause.text,
        is_of_input: cause.is_of_input,
    };
    let (mut repeats, mut offset) = (Repeats::new(), HEADER_WORDS);
    while faults.len() < MOST_FAULTS
        && let Some(instruction) = module.instruction_at(repeats.skip(&mut verifier.values, offset))
    {
        offset = instruction.end();
        match verifier.instruction(instruction) {
            Ok(()) => repeats.add(&verifier.values, instruction),
            Err(cause) => faults.push(fault(instruction, cause)),
        }
        verifier.values.define(instruction);
        if instruction.opcode() == Op::EntryPoint {
            kernels.extend(instruction.operands.get(1).and_then(|&function| module.definition(function)));
        }
    }
    if faults.is_empty() {
        let values = &verifier.values;
        let check = |kernel| {
            let checked = environment::kernel(values, target, kernel)
                .and_then(|()| matrices::has_group_size(values, kernel.result));
            Some(fault(kernel, checked.err()?))
        };
        faults.extend(kernels.into_iter().filter_map(check).take(MOST_FAULTS));
    }
    faults
}

struct Verifier<'m> {
    values: Values<'m>,
    version: Version,
    is_shader: bool,
    /// The id of OpenCL.std.
    library: Option<Id>,
    body: Body,
}

impl<'m> Verifier<'m> {
    #[inline]
    fn instruction(&mut self, instruction: Instruction<'m>) -> Checked {
        let (form, values) = (instruction.form, &self.values);
        ensure(instruction.operands.len() >= form.least_operands, "an operand is missing")?;
        match (form.row.class, instruction.operands) {
            (Class::Preamble, _) => declarations::annotation(instruction),
            (Class::Type, _) => declarations::ty(values, instruction),
            (Class::Foreign, _) => Err(broken("kernels have no such instruction")),
            (Class::Constant, [number, operands @ ..]) if form.opcode == Op::SpecConstantOp => {
                let inner =
                    Opcode(*number as u16).form().ok_or_else(|| broken("the operation is unknown"))?;
                self.operation(instruction, inner, inner.row, operands)
            }
            (Class::Structure, [set, number, operands @ ..]) if form.opcode == Op::ExtInst => {
                if Some(*set) != self.library {
                    return Ok(());
                }
                let function =
                    Std::from_u32(*number).ok_or_else(|| broken("OpenCL.std has no such instruction"))?;
                self.operation(instruction, form, table::extended(function), operands)
            }
            (_, operands) => self.operation(instruction, form, form.row, operands),
        }
    }

    #[inline]
    fn operation(
        &mut self,
        instruction: Instruction<'m>,
        form: &Form,
        row: &'static Row,
        operands: &'m [u32],
    ) -> Checked {
        let values = &self.values;
        let mut types = [&Type::VOID; SLOTS];
        if form.has_type {
            types[0] = values.declared(instruction.result_type)?;
        }
        for ((ty, rule), &id) in types[1..].iter_mut().zip(row.operands).zip(operands) {
            if rule.role != Role::NoValue {
                *ty = values.type_of(id)?;
                if ty.shape.kind == table::Kind::SampledImage {
                    images::use_of_sampled_image(values, self.body.block_offset, row, id)?;
                }
            }
        }
        let types = &types[..=row.operands.len().min(operands.len())];
        row.check(types, values.pointer_bits).map_err(broken)?;
        let typed = Typed {
            values,
            version: self.version,
            is_shader: self.is_shader,
            opcode: form.opcode,
            op: form.op,
            row,
            operands,
            types,
        };
        match row.class {
            Class::Structure | Class::Control => self.body.instruction(instruction, typed),
            Class::Constant => declarations::constant(instruction, typed),
            Class::Composite => composites::check(instruction, typed),
            Class::Memory => memory::check(typed),
            Class::Bits => Ok(()),
            Class::Conversion | Class::Arithmetic | Class::Logic | Class::Library => numbers::check(typed),
            Class::Image => images::check(typed),
            Class::Matrix => scopes::check(typed).and_then(|()| matrices::check(typed)),
            _ => scopes::check(typed),
        }
    }
}
