//! Access chains and the distance between pointers.

use ir::{List, Opcode, Type, TypeKind, Value};
use module::spirv::Op;
use module::{Diagnostic, Id, Instruction};

use crate::Result;
use crate::checks::{has_members, mismatch, require};
use crate::lifter::Lifter;
use crate::types::no_typed_pointer;

/// What sets the eight access chains apart.
#[derive(Clone, Copy)]
struct Chain {
    is_untyped: bool,
    is_in_bounds: bool,
    /// The first index steps over whole pointees.
    has_element: bool,
}

#[inline]
fn chain(op: Op) -> Option<Chain> {
    let (is_untyped, is_in_bounds, has_element) = match op {
        Op::AccessChain => (false, false, false),
        Op::PtrAccessChain => (false, false, true),
        Op::InBoundsAccessChain => (false, true, false),
        Op::InBoundsPtrAccessChain => (false, true, true),
        Op::UntypedAccessChainKHR => (true, false, false),
        Op::UntypedPtrAccessChainKHR => (true, false, true),
        Op::UntypedInBoundsAccessChainKHR => (true, true, false),
        Op::UntypedInBoundsPtrAccessChainKHR => (true, true, true),
        _ => return None,
    };
    Some(Chain { is_untyped, is_in_bounds, has_element })
}

impl<'a> Lifter<'a> {
    #[inline]
    pub(super) fn address(&mut self, instruction: Instruction<'a>, op: Op) -> Result<Option<Value<'a>>> {
        match chain(op) {
            Some(chain) => self.access_chain(instruction, chain).map(Some),
            None if op == Op::PtrDiff => self.pointer_difference(instruction).map(Some),
            None => Ok(None),
        }
    }

    /// What the pointer `id` points to: by its type, or else by the variable or access chain that it comes from.
    pub(crate) fn infer_pointee(&self, mut id: Id) -> Option<Id> {
        const MOST_CASTS: usize = 8;
        for _ in 0..MOST_CASTS {
            let definition = self.survey.definition(id);
            if let Some(pointee) = self.types.pointee(definition.result_type) {
                return Some(pointee);
            }
            match definition.op()? {
                Op::UntypedVariableKHR => return self.types.contents(definition).ok(),
                Op::Bitcast | Op::CopyObject | Op::PtrCastToGeneric | Op::GenericCastToPtr => {
                    id = definition.operands[0]
                }
                _ => return self.chain_end(definition).map(|end| end.0),
            }
        }
        None
    }

    /// The id of the type that a chain starts from, its base, and its indices.
    fn chain_operands(&self, instruction: Instruction<'a>, chain: Chain) -> Result<(Id, Id, &'a [Id])> {
        match (chain.is_untyped, instruction.operands) {
            (true, &[source, base, ref indices @ ..]) => Ok((source, base, indices)),
            (_, operands) => {
                let source = self
                    .types
                    .pointee(self.types.type_id(operands[0]))
                    .ok_or_else(|| no_typed_pointer(operands[0]))?;
                Ok((source, operands[0], &operands[1..]))
            }
        }
    }

    fn access_chain(&mut self, instruction: Instruction<'a>, chain: Chain) -> Result<Value<'a>> {
        let (source, base_id, ids) = self.chain_operands(instruction, chain)?;
        let (source, base) = (self.types.sized(source)?, self.value(base_id)?);
        let mut indices = List::new();
        if !chain.has_element {
            indices.push(self.build.i32(0));
        }
        let mut reached = source;
        for &id in ids {
            let mut index = self.value(id)?;
            if !indices.is_empty() {
                let member = match reached.kind() {
                    TypeKind::Struct => index.as_uint().filter(|&member| member < reached.length()),
                    _ => has_members(reached).then_some(0),
                };
                let member = member
                    .ok_or_else(|| Diagnostic::invalid(format!("%{id} picks no member of {reached}")))?;
                if reached.kind() == TypeKind::Struct {
                    index = self.build.i32(member as u32);
                } else if reached.is_vector() {
                    self.expect_addressable_lanes(reached)?;
                }
                reached = reached.member(member);
            }
            indices.push(index);
        }
        self.build.llvm().try_gep(source, base, &indices, chain.is_in_bounds).ok_or_else(|| {
            mismatch(&[base].iter().chain(&indices).take(8).map(|operand| operand.ty()).collect::<Vec<_>>())
        })
    }

    /// LLVM packs a vector's lanes bit by bit, but `getelementptr` steps over each as if it were padded.
    fn expect_addressable_lanes(&self, vector: Type<'a>) -> Result<()> {
        if !vector.is_int() || u64::from(vector.bits()) == 8 * self.output.layout().size(vector.scalar()) {
            return Ok(());
        }
        Err(Diagnostic::unsupported(format!("LLVM IR has no address for a lane of {vector}"))
            .with_help("load the whole vector, and extract or insert the lane"))
    }

    /// For an access chain, the id of the type that it ends at, and the struct member if its last step picks one.
    pub(crate) fn chain_end(&self, instruction: Instruction<'a>) -> Option<(Id, Option<(Id, u32)>)> {
        let chain = chain(instruction.op()?)?;
        let (source, _, indices) = self.chain_operands(instruction, chain).ok()?;
        indices[chain.has_element.into()..].iter().try_fold((source, None), |(outer, _), &index| {
            let declaration = self.survey.definition(outer);
            match declaration.op()? {
                Op::TypeStruct => {
                    let member = self.values.anywhere(index)?.as_uint()? as u32;
                    Some((self.survey.member_type(declaration, member)?, Some((outer, member))))
                }
                Op::TypeArray | Op::TypeRuntimeArray | Op::TypeVector | Op::TypeMatrix => {
                    Some((declaration.operands[0], None))
                }
                _ => None,
            }
        })
    }

    /// In elements, or for untyped pointers in bytes.
    fn pointer_difference(&mut self, instruction: Instruction<'a>) -> Result<Value<'a>> {
        let ([first, second], layout) = (self.operands(instruction)?, self.output.layout());
        require(first.ty().is_pointer() && first.ty() == second.ty(), &[first.ty(), second.ty()])?;
        let stride = match self.types.pointee(self.types.type_id(instruction.operands[0])) {
            Some(element) => layout.size(self.types.sized(element)?).max(1),
            None => 1,
        };
        let address = |pointer| self.build.cast(Opcode::PtrToInt, pointer, layout.size_type());
        let bytes = self.build.binary(Opcode::Sub, address(first)?, address(second)?)?;
        let elements = self.build.binary(Opcode::SDiv, bytes, layout.size_type().uint(stride))?;
        self.build.resize(elements, self.types.get(instruction.result_type)?, true)
    }
}
