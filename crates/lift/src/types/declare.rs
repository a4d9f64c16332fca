//! The instructions that declare types.

use builtins::small_floats::ENCODINGS;
use builtins::space;
use ir::{List, Type, TypeKind};
use module::grammar;
use module::spirv::{Decoration, FPEncoding, Op};
use module::{Diagnostic, Id, Instruction};

use super::{TypeFacts, Types};
use crate::checks::unsupported;
use crate::values::Values;
use crate::words::text;
use crate::{Result, limits};

impl<'a> Types<'a> {
    pub(crate) fn declare(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
        values: &Values<'a>,
    ) -> Result<()> {
        let (context, operands) = (self.context, instruction.operands);
        let facts = match op {
            _ if instruction.opcode() == grammar::preview::opcode::TYPE_TOKEN => {
                TypeFacts::plain(context.token())
            }
            Op::TypeVoid => TypeFacts::plain(context.void()),
            Op::TypeBool => TypeFacts::plain(context.int(1)),
            Op::TypeInt if operands[0] == 0 => return Err(Diagnostic::invalid("an integer has no bits")),
            Op::TypeInt => {
                limits::INTEGER_BITS.check(operands[0].into())?;
                TypeFacts::plain(context.int(operands[0]))
            }
            Op::TypeFloat => self.float_type(operands[0], operands.get(1).copied())?,
            Op::TypeVector => self.vector_type(operands[0], operands[1].into())?,
            Op::TypeVectorIdEXT => {
                let lanes = values.literal(operands[1])?;
                self.vector_type(operands[0], lanes)?
            }
            Op::TypeArray => {
                let length = values.literal(operands[1])?;
                self.array_type(operands[0], length)?
            }
            Op::TypeRuntimeArray => self.array_type(operands[0], 0)?,
            Op::TypeMatrix => self.array_type(operands[0], operands[1].into())?,
            Op::TypeStruct => self.struct_type(instruction)?,
            Op::TypeOpaque => TypeFacts::plain(context.named_structure(&text(operands), None)),
            Op::TypeForwardPointer => return self.forward_pointer(operands[0], operands[1]),
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                operands.get(1).map(|&pointee| self.get(pointee)).transpose()?;
                TypeFacts::plain(context.pointer(self.address_space(operands[0])?))
            }
            Op::TypeFunction => self.function_type(operands[0], &operands[1..])?,
            Op::TypePipeStorage => TypeFacts::plain(context.pointer(space::GLOBAL)),
            _ => self.handle_type(instruction, op, values)?,
        };
        limits::TYPE_DEPTH.check(facts.depth.into())?;
        self.expect_natural_layout(instruction.result, facts.ty)?;
        self.by_id.insert(instruction.result, facts);
        Ok(())
    }

    fn expect_natural_layout(&self, id: Id, ty: Type<'a>) -> Result<()> {
        let (survey, layout) = (self.survey, self.output.layout());
        let is_misplaced = |member: u64| {
            let mut decorations = survey.member_decorations(id, member as u32).iter();
            let stated = decorations.find(|applied| applied.is(Decoration::Offset));
            stated.is_some_and(|stated| u64::from(stated.parameters[0]) != layout.offset(ty, member))
        };
        let differs = match ty.kind() {
            TypeKind::Array => survey
                .literal(id, Decoration::ArrayStride)
                .is_some_and(|stride| u64::from(stride) != layout.size(ty.element())),
            TypeKind::Struct => {
                survey.has_member_decorations() && ty.is_sized() && (0..ty.length()).any(is_misplaced)
            }
            _ => false,
        };
        if differs {
            return Err(Diagnostic::unsupported(
                "an Offset or an ArrayStride differs from OpenCL C's layout",
            ));
        }
        Ok(())
    }

    fn float_type(&self, bits: u32, encoding: Option<u32>) -> Result<TypeFacts<'a>> {
        const BFLOAT: u32 = FPEncoding::BFloat16KHR as u32;
        let small =
            |encoding| TypeFacts { small_float: Some(encoding), ..TypeFacts::plain(self.context.int(bits)) };
        let is_misstated = |encoding| ENCODINGS.iter().any(|row| row.1 == encoding && row.0.bits() != bits);
        Ok(match (bits, encoding) {
            (16 | 32 | 64, None) => TypeFacts::plain(self.context.float(bits)),
            (16, Some(BFLOAT)) => TypeFacts::plain(self.context.bfloat()),
            (4 | 6 | 8, Some(encoding)) if encoding != BFLOAT && !is_misstated(encoding) => small(encoding),
            (4, None) => small(grammar::preview::encoding::E2M1_INTEL),
            _ => return Err(Diagnostic::unsupported(format!("there is no such float of {bits} bits"))),
        })
    }

    fn vector_type(&self, lane: Id, lanes: u64) -> Result<TypeFacts<'a>> {
        let &TypeFacts { ty, small_float, .. } = self.facts(lane)?;
        if lanes == 0 || ty.is_vector() || !(ty.is_int() || ty.is_float() || ty.is_pointer()) {
            return Err(Diagnostic::invalid(format!("there is no vector of {lanes} times {ty}")));
        }
        limits::VECTOR_LANES.check(lanes)?;
        Ok(TypeFacts { small_float, widest: lanes, ..TypeFacts::plain(ty.vector(lanes as u32)) })
    }

    fn array_type(&self, element: Id, length: u64) -> Result<TypeFacts<'a>> {
        let (ty, inner) = (self.sized(element)?, self.facts(element)?);
        limits::TYPE_BYTES.check(self.output.layout().size(ty).max(1).saturating_mul(length))?;
        Ok(TypeFacts {
            ty: ty.array(length),
            shape: inner.shape.array(length),
            small_float: None,
            has_null: inner.has_null,
            widest: inner.widest.max(length),
            depth: inner.depth + 1,
        })
    }

    fn struct_type(&self, instruction: Instruction<'a>) -> Result<TypeFacts<'a>> {
        let (mut types, mut shapes, mut bytes) = (Vec::new(), Vec::new(), 0u64);
        let members = self.survey.members(instruction);
        let (mut has_null, mut widest, mut depth) = (true, members.len() as u64, 1);
        for &member in members.iter() {
            let (ty, inner) = (self.sized(member)?, self.facts(member)?);
            bytes = bytes.saturating_add(self.output.layout().size(ty));
            types.push(ty);
            shapes.push(inner.shape);
            has_null &= inner.has_null;
            (widest, depth) = (widest.max(inner.widest), depth.max(inner.depth + 1));
        }
        limits::TYPE_BYTES.check(bytes)?;
        let is_packed = self.survey.has(instruction.result, Decoration::CPacked);
        let name = self.survey.name(instruction.result).unwrap_or_else(|| "structtype".into());
        let ty = self.context.named_structure(&name, Some((&types, is_packed)));
        let shape = self.context.structure(&shapes, is_packed);
        Ok(TypeFacts { ty, shape, small_float: None, has_null, widest, depth })
    }

    fn forward_pointer(&mut self, id: Id, class: u32) -> Result<()> {
        let pointer = self.survey.definition(id);
        if !matches!(pointer.op(), Some(Op::TypePointer | Op::TypeUntypedPointerKHR))
            || pointer.operands[0] != class
        {
            return Err(Diagnostic::invalid(format!("%{id} is no pointer of this storage class")));
        }
        self.by_id.insert(id, TypeFacts::plain(self.context.pointer(self.address_space(class)?)));
        Ok(())
    }

    fn function_type(&self, result: Id, parameters: &[Id]) -> Result<TypeFacts<'a>> {
        let passed =
            |id: Id| if self.get(id)? == self.context.token() { self.get(id) } else { self.sized(id) };
        let result = if self.get(result)?.is_void() { self.get(result)? } else { passed(result)? };
        let parameters =
            parameters.iter().map(|&parameter| passed(parameter)).collect::<Result<List<_>>>()?;
        Ok(TypeFacts::plain(result.function(&parameters, false)))
    }

    /// Images, events and the like, which are target extension types.
    fn handle_type(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
        values: &Values<'a>,
    ) -> Result<TypeFacts<'a>> {
        let operands = instruction.operands;
        let (lane, integers) = match op {
            Op::TypeImage | Op::TypeSampledImage | Op::TypeVmeImageINTEL => {
                let image = self.image_declaration(instruction)?;
                (Some(image.operands[0]), image.operands[1..].to_vec())
            }
            Op::TypeCooperativeMatrixKHR => {
                self.has_cooperative_matrices = true;
                (
                    Some(operands[0]),
                    operands[1..].iter().map(|&id| values.small_literal(id)).collect::<Result<_>>()?,
                )
            }
            _ if instruction.form.operands.iter().any(|operand| grammar::is_id(operand.kind)) => {
                return Err(unsupported(instruction));
            }
            _ => (None, operands.to_vec()),
        };
        let lane = lane.map(|lane| self.facts(lane)).transpose()?;
        let types: List<_> = lane.iter().map(|lane| lane.ty).collect();
        if types.iter().any(|ty| ty.is_vector() || !(ty.is_void() || ty.is_int() || ty.is_float())) {
            return Err(Diagnostic::invalid(format!("the component type {} is no scalar", types[0])));
        }
        let name = format!("spirv.{}", &instruction.form.name["Type".len()..]).replace("ALTERA", "INTEL");
        let ty = self.context.target_extension(&name, &types, &integers);
        let small_float = lane.and_then(|lane| lane.small_float);
        Ok(TypeFacts { small_float, has_null: op != Op::TypeImage, ..TypeFacts::plain(ty) })
    }
}
