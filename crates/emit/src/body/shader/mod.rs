//! The instructions of a function for Vulkan, as far as they differ from a kernel's.
//!
//! Pointers are integers, and control flow is structured. All that only computes is left to [`Body`].

mod calls;
mod flow;
mod images;
mod memory;
mod ordering;

use ir::{FastMath, FloatPredicate, Function, Instruction, Opcode};
use module::Operand::IdRef;
use module::spirv::{Decoration, GlslStd450Op as Glsl, Op};
use module::{Code, Diagnostic};
use options::Contraction;
use passes::place_of;

use super::{Body, NOTHING, debug};
use crate::pointees::Pointees;
use crate::signatures::Summary;
use crate::vulkan::{Passed, Resources};
use crate::{Emitter, Result, Typed};

struct Shader<'e, 'c> {
    body: Body<'e, 'c>,
    resources: &'e mut Resources<'c>,
    passed: Passed,
    variables: flow::Variables<'c>,
    /// How many conditions and loops are around the code that is being written, in all callers too.
    depth: u32,
}

/// Appends the blocks of `function`.
pub(crate) fn write<'c>(
    emitter: &mut Emitter<'c>,
    resources: &mut Resources<'c>,
    code: &mut Code,
    function: Function<'c>,
    parameters: ir::ValueMap<'c, Typed>,
) -> Result<Summary<'c>> {
    let (blocks, depth) =
        (function.reverse_post_order(), resources.depths.get(&function).copied().unwrap_or(0));
    let steps = passes::analysis::structure::arrange(&blocks, depth)?;
    let (passed, marks) = (resources.passed_to(emitter, function)?, debug::Marks::of(emitter, &blocks));
    let (result_type, pointees) = (emitter.functions[&function].types[0], &Pointees::default());
    let (flow, loops, entry_casts, block_casts, summary) = Default::default();
    let body = Body {
        emitter,
        code,
        pointees,
        result_type,
        values: parameters,
        flow,
        loops,
        entry_casts,
        block_casts,
        summary,
        marks,
    };
    let mut shader = Shader { body, resources, passed, variables: flow::Variables::default(), depth };
    shader.function(function, &steps)?;
    Ok(shader.body.summary)
}

impl<'c> Shader<'_, 'c> {
    fn instruction(&mut self, instruction: Instruction<'c>) -> Result<()> {
        if self.body.marks.is_some() {
            self.body.describe(instruction);
        }
        self.body.emitter.note_origin(*instruction, self.body.code.position());
        let result = self.compute(instruction).map_err(|fault| fault.at(place_of(instruction)))?;
        if result != NOTHING {
            self.body.values.insert(*instruction, result);
            self.keep(*instruction, result);
        }
        Ok(())
    }

    fn compute(&mut self, instruction: Instruction<'c>) -> Result<Typed> {
        use Opcode::*;
        let opcode = instruction.opcode();
        if opcode == Phi {
            return self.phi(instruction);
        }
        instruction.operands().for_each(|operand| self.fetch(operand));
        let body = &mut self.body;
        match opcode {
            Load | Store => self.access(instruction),
            GetElementPtr => self.address(instruction),
            PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast => self.pointer_cast(instruction),
            Call => self.call(instruction),
            ICmp if instruction.operand(0).ty().is_pointer() => {
                body.push_like(super::arithmetic::comparison(instruction), instruction)
            }
            ICmp => body.compare_integers(instruction),
            FCmp => self.compare_floats(instruction),
            Select => body.select(instruction),
            ExtractElement | InsertElement => body.lane(instruction),
            ExtractValue | InsertValue => body.member(instruction),
            ShuffleVector => body.shuffle(instruction),
            _ if opcode.is_int_binary() => body.integer_arithmetic(instruction, opcode),
            FNeg => body.float_arithmetic(instruction, opcode),
            _ if opcode.is_float_binary() => self.float_arithmetic(instruction, opcode),
            FPTrunc | FPExt | FPToSI | FPToUI | SIToFP | UIToFP => {
                // Otherwise Mesa takes a conversion and its inverse to cancel, or to be a Trunc.
                let result = body.cast(instruction, opcode)?;
                body.emitter.decorate(result.id, Decoration::NoContraction, &[]);
                Ok(result)
            }
            _ if opcode.is_cast() => body.cast(instruction, opcode),
            _ => Err(Diagnostic::internal("an instruction that is not legal has reached the emitter")),
        }
    }

    /// OpOrdered and OpUnordered are for kernels.
    fn compare_floats(&mut self, comparison: Instruction<'c>) -> Result<Typed> {
        let (body, predicate) = (&mut self.body, comparison.float_predicate());
        if !matches!(predicate, FloatPredicate::Ord | FloatPredicate::Uno) {
            return body.compare_floats(comparison);
        }
        let ty = body.emitter.ty(comparison.ty())?;
        let mut is_nan = |at| {
            body.operand(comparison.operand(at)).map(|value| IdRef(body.push(Op::IsNan, ty, &[value]).id))
        };
        let either = [is_nan(0)?, is_nan(1)?];
        let unordered = body.push(Op::LogicalOr, ty, &either);
        Ok(if predicate == FloatPredicate::Uno {
            unordered
        } else {
            body.push(Op::LogicalNot, ty, &[IdRef(unordered.id)])
        })
    }

    /// Without NoContraction a driver may also reassociate. That would spoil the exact sums of our own
    /// routines and of libclc, so what may be fused is fused here.
    fn float_arithmetic(&mut self, operation: Instruction<'c>, opcode: Opcode) -> Result<Typed> {
        let contraction = self.body.emitter.hints.choices.contraction;
        let may_fuse = |step: Instruction<'c>| match contraction {
            Contraction::AsStated => step.fast_math().contains(FastMath::CONTRACT),
            _ => contraction == Contraction::Always,
        };
        let product = |at: u32| {
            let own = operation.operand(at).as_instruction()?;
            (own.opcode() == Opcode::FMul && own.block() == operation.block() && may_fuse(own))
                .then_some((own, at))
        };
        let fused = (matches!(opcode, Opcode::FAdd | Opcode::FSub) && may_fuse(operation))
            .then(|| product(0).or(product(1)))
            .flatten();
        let Some((product, at)) = fused else {
            let result = self.body.float_arithmetic(operation, opcode)?;
            self.body.emitter.decorate(result.id, Decoration::NoContraction, &[]);
            return Ok(result);
        };
        let (body, ty) = (&mut self.body, operation.ty());
        let mut operands = [
            body.operand(product.operand(0))?,
            body.operand(product.operand(1))?,
            body.operand(operation.operand(1 - at))?,
        ];
        let ty = body.emitter.ty(ty)?;
        if opcode == Opcode::FSub {
            let subtracted = &mut operands[if at == 0 { 2 } else { 0 }];
            *subtracted = IdRef(body.push(Op::FNegate, ty, std::slice::from_ref(subtracted)).id);
        }
        Ok(self.glsl(Glsl::Fma as u32, ty, &operands))
    }
}
