//! Work-group and sub-group functions, and the clocks.

use builtins::opencl::groups::{BALLOT_COUNTS, OPERATIONS, OPERATORS, PLAIN, SCOPES, booleans};
use ir::{Type, Value};
use module::grammar::OperandKind;
use module::spirv::{GroupOperation, Op, Scope};
use module::table::Class;
use module::{Id, Instruction};

use super::{Argument, Effect, name_in};
use crate::Result;
use crate::lifter::Lifter;
use crate::types::{Sign, is_opencl};

/// Whether the value is a mask with a bit for each work-item of the sub-group.
fn reads_ballot(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        GroupNonUniformInverseBallot
            | GroupNonUniformBallotBitExtract
            | GroupNonUniformBallotBitCount
            | GroupNonUniformBallotFindLSB
            | GroupNonUniformBallotFindMSB
    )
}

/// The name after the scope's prefix, and how the function reads its value.
fn function(op: Op, operation: Option<GroupOperation>, operand_count: usize) -> Option<(String, Sign)> {
    use Op::*;
    let Some(operation) = operation else {
        let mut names = PLAIN.iter().filter(|row| row.1 == op);
        let has_cluster = op == GroupNonUniformRotateKHR && operand_count == 3;
        return Some((names.nth(has_cluster.into())?.0.into(), Sign::unsigned_if(reads_ballot(op))));
    };
    if op == GroupNonUniformBallotBitCount {
        return Some((name_in(&BALLOT_COUNTS, |row| row == operation)?.into(), Sign::Unsigned));
    }
    let &(operator, uniform, non_uniform) =
        OPERATORS.iter().find(|row| row.1.contains(op) || row.2.contains(op))?;
    let (is_uniform, has_cluster) = (uniform.contains(op), operation == GroupOperation::ClusteredReduce);
    let prefix = OPERATIONS.iter().find(|row| (row.1, row.2) == (operation, is_uniform))?.0;
    let ops = if is_uniform { uniform } else { non_uniform };
    let sign = Sign::unsigned_if(op == ops.unsigned && op != ops.signed);
    (operand_count == 1 + usize::from(has_cluster)).then(|| (format!("{prefix}{operator}"), sign))
}

/// Whether OpenCL C has the function of `op` at this scope for a value of this type.
fn has_overload(op: Op, scope: Scope, ty: Type<'_>) -> bool {
    use Op::*;
    let takes_vectors = matches!(op, GroupBroadcast | GroupNonUniformBroadcast) || reads_ballot(op);
    match scope {
        _ if !is_opencl(ty) => false,
        Scope::Workgroup => !ty.is_vector() && (ty.is_float() || ty.bits() >= 32),
        _ => !ty.is_vector() || takes_vectors,
    }
}

impl<'a> Lifter<'a> {
    pub(super) fn group_function(
        &mut self,
        instruction: Instruction<'a>,
        op: Op,
    ) -> Result<Option<Value<'a>>> {
        if op == Op::ReadClockKHR {
            return self.clock(instruction);
        }
        let (form, operands) = (instruction.form, instruction.operands);
        if !matches!(form.row.class, Class::Group | Class::NonUniform)
            || form.operands.first().is_none_or(|first| first.kind != OperandKind::IdScope)
        {
            return Ok(None);
        }
        let has_operation =
            form.operands.get(1).is_some_and(|second| second.kind == OperandKind::GroupOperation);
        let operation = has_operation.then(|| GroupOperation::from_u32(operands[1])).flatten();
        let ids = &operands[1 + usize::from(has_operation)..];
        let scope = self.constant_scope(operands[0])?;
        let prefix = name_in(&SCOPES, |row| Some(row) == scope);
        let (Some(scope), Some(prefix), Some((name, sign))) =
            (scope, prefix, function(op, operation, ids.len()))
        else {
            return Ok(None);
        };
        let name = format!("{prefix}{name}");
        if builtins::opencl::groups::named(&name).is_none() {
            return Ok(None);
        }
        let Some(arguments) = self.group_arguments(op, scope, sign, ids)? else { return Ok(None) };
        let ((_, gives_bool), int) = (booleans(op), self.context.int(32));
        let ty = self.types.result_type(instruction)?;
        let counts_bits = reads_ballot(op) && !gives_bool;
        let returned = if gives_bool || counts_bits { int } else { ty };
        let call = self.call_mangled(&name, returned, arguments, Effect::Convergent)?;
        match (gives_bool, counts_bits) {
            (true, _) => self.build.is_not_zero(call).map(Some),
            (_, true) => self.build.resize(call, ty, false).map(Some),
            _ => Ok(Some(call)),
        }
    }

    /// `ids` are the value, if there is one, and then ids of work-items or sizes. `None` if OpenCL C has no
    /// function for that value.
    fn group_arguments(
        &mut self,
        op: Op,
        scope: Scope,
        sign: Sign,
        ids: &[Id],
    ) -> Result<Option<Vec<Argument<'a>>>> {
        let Some((&id, places)) = ids.split_first() else { return Ok(Some(Vec::new())) };
        let (mut value, (reads_bool, _)) = (self.value(id)?, booleans(op));
        if reads_bool && value.ty() == self.context.int(1) {
            value = self.build.resize(value, self.context.int(32), false)?;
        }
        if !has_overload(op, scope, value.ty()) {
            return Ok(None);
        }
        let mut arguments = vec![self.number_argument(value, sign)?];
        for (position, &id) in places.iter().enumerate() {
            if scope == Scope::Subgroup {
                let is_delta = op == Op::GroupNonUniformRotateKHR && position == 0;
                arguments.push(self.integer_argument(id, 32, Sign::unsigned_if(!is_delta))?);
                continue;
            }
            let (local_id, size_type) = (self.value(id)?, self.output.layout().size_type());
            for lane in self.build.lanes(local_id)? {
                arguments
                    .push(self.number_argument(self.build.resize(lane, size_type, false)?, Sign::Unsigned)?);
            }
        }
        Ok(Some(arguments))
    }

    fn clock(&mut self, instruction: Instruction<'a>) -> Result<Option<Value<'a>>> {
        let ty = self.types.result_type(instruction)?;
        let form = match ty {
            _ if ty == self.context.int(64) => "",
            _ if ty == self.context.int(32).vector(2) => "hilo_",
            _ => return Ok(None),
        };
        let scope = match self.constant_scope(instruction.operands[0])? {
            Some(Scope::Device) => "device",
            Some(Scope::Workgroup) => "work_group",
            Some(Scope::Subgroup) => "sub_group",
            _ => return Ok(None),
        };
        self.call_mangled(&format!("clock_read_{form}{scope}"), ty, Vec::new(), Effect::Memory).map(Some)
    }
}
