//! Work-group and sub-group operations. They go lane by lane and on at least 32 bits, which every device has.

use builtins::opencl::groups::{BALLOT_COUNTS, OPERATIONS, OPERATORS, PLAIN, SCOPES, booleans};
use module::spirv::{GroupOperation, Op, Scope};
use module::table::Class;
use module::{Id, Instruction};

use crate::function::{Body, matched, mismatch, no_equivalent};
use crate::types::{Kind, Num};
use crate::{Result, inexpressible};

const UNIFORM_ARITHMETIC: &str = "cl_khr_work_group_uniform_arithmetic";
const NON_UNIFORM_ARITHMETIC: &str = "cl_khr_subgroup_non_uniform_arithmetic";
const BALLOT: Num = Num { lanes: 4, ..Num::UINT };

/// An OpenCL C function, and the operands of the instruction that it takes.
struct Call<'m> {
    name: String,
    /// The kind of number that its name depends on.
    kind: Option<Kind>,
    operands: &'m [Id],
}

/// What the names of the functions of a work-group or a sub-group start with.
pub fn scope_prefix(scope: Scope) -> &'static str {
    SCOPES.iter().find(|row| row.1 == scope).map_or("", |row| row.0)
}

fn extension(op: Op, operation: Option<GroupOperation>) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        _ if operation == Some(GroupOperation::ClusteredReduce) => "cl_khr_subgroup_clustered_reduce",
        _ if (GroupNonUniformElect..=GroupNonUniformAllEqual).contains(&op) => {
            "cl_khr_subgroup_non_uniform_vote"
        }
        _ if (GroupNonUniformBroadcast..=GroupNonUniformBallotFindMSB).contains(&op) => {
            "cl_khr_subgroup_ballot"
        }
        GroupNonUniformShuffle | GroupNonUniformShuffleXor => "cl_khr_subgroup_shuffle",
        GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => "cl_khr_subgroup_shuffle_relative",
        _ if (GroupNonUniformIAdd..=GroupNonUniformLogicalXor).contains(&op) => NON_UNIFORM_ARITHMETIC,
        GroupNonUniformRotateKHR => "cl_khr_subgroup_rotate",
        _ if (GroupIMulKHR..=GroupLogicalXorKHR).contains(&op) => UNIFORM_ARITHMETIC,
        _ => return None,
    })
}

/// The name after the scope's prefix, for an instruction whose operands after the scope are `operands`.
fn find(op: Op, operands: &[Id]) -> Option<(Call<'_>, Option<GroupOperation>)> {
    let mut plain = PLAIN.iter().filter(|row| row.1 == op).map(|row| row.0);
    let is_clustered = op == Op::GroupNonUniformRotateKHR && operands.len() == 3;
    if let Some(name) = plain.nth(is_clustered.into()) {
        return Some((Call { name: name.into(), kind: None, operands }, None));
    }
    let (operation, operands) = (GroupOperation::from_u32(*operands.first()?)?, &operands[1..]);
    let (name, kind) = if op == Op::GroupNonUniformBallotBitCount {
        (BALLOT_COUNTS.iter().find(|row| row.1 == operation)?.0.into(), None)
    } else {
        let &(operator, uniform, other) =
            OPERATORS.iter().find(|row| row.1.contains(op) || row.2.contains(op))?;
        let is_uniform = uniform.contains(op);
        let ops = if is_uniform { uniform } else { other };
        let (prefix, ..) = OPERATIONS.iter().find(|row| row.1 == operation && row.2 == is_uniform)?;
        let kind = match (op == ops.signed, op == ops.unsigned) {
            _ if booleans(op).0 => Kind::Bool,
            (_, true) => Kind::Integer,
            (true, false) => Kind::Signed,
            (false, false) => Kind::Float,
        };
        (format!("{prefix}{operator}"), Some(kind))
    };
    Some((Call { name, kind, operands }, Some(operation)))
}

impl Body<'_, '_> {
    pub fn group(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        use Op::*;
        let is_quad = matches!(op, GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap);
        let written_as = if is_quad { GroupNonUniformShuffle } else { op };
        let found = instruction.operands.get(1..).and_then(|operands| find(written_as, operands));
        let (mut call, operation) = found.ok_or_else(|| no_equivalent(instruction))?;
        let (dialect, scope) = (&self.program.dialect, self.execution_scope(instruction.operands[0])?);
        dialect.need_2_0("work-group functions")?;
        let mut extension = extension(written_as, operation);
        if instruction.form.row.class == Class::NonUniform && scope != Scope::Subgroup {
            return Err(inexpressible("a non-uniform operation on a whole work-group"));
        } else if extension == Some(UNIFORM_ARITHMETIC) && scope == Scope::Subgroup {
            // Sub-groups have these operators only among their non-uniform functions.
            call.name.insert_str(0, "non_uniform_");
            extension = Some(NON_UNIFORM_ARITHMETIC);
        }
        if let Some(extension) = extension {
            dialect.need_extension(extension);
        }
        call.name.insert_str(0, scope_prefix(scope));

        let result = self.result_type(instruction)?;
        self.program.types.layout(result)?;
        let result =
            result.number().ok_or_else(|| inexpressible("a group operation on what is not a number"))?;
        let Some((&value, others)) = call.operands.split_first() else {
            matched(result == Num::BOOL, "the result is not a bool")?;
            return self.define(instruction, &format!("{}()", call.name)).map(drop);
        };
        let others = self.further_arguments(op, scope, others)?;
        let text = match op {
            GroupNonUniformBallot => {
                matched(result == BALLOT, "the result is not a ballot")?;
                format!("{}({})", call.name, self.typed(value, Num::BOOL)?)
            }
            _ if (GroupNonUniformInverseBallot..=GroupNonUniformBallotFindMSB).contains(&op) => {
                self.result_scalar(instruction, if booleans(op).1 { Kind::Bool } else { Kind::Integer })?;
                format!("{}({}{others})", call.name, self.typed(value, BALLOT)?)
            }
            _ => self.lane_by_lane(&call, op, value, &others, result)?,
        };
        self.define(instruction, &text).map(drop)
    }

    /// The arguments after the value, each with a comma before it.
    fn further_arguments(&self, op: Op, scope: Scope, operands: &[Id]) -> Result<String> {
        use Op::*;
        Ok(match (op, operands) {
            (GroupNonUniformQuadBroadcast, &[lane]) => {
                format!(", (get_sub_group_local_id() & ~3u) + (uint){}", self.integer(lane)?)
            }
            (GroupNonUniformQuadSwap, &[way]) => {
                format!(", get_sub_group_local_id() ^ ((uint){} + 1)", self.integer(way)?)
            }
            (GroupBroadcast, &[index]) if scope == Scope::Workgroup => {
                let (ty, index) = self.number(index, Kind::Integer)?;
                matched(ty.lanes <= 3, "a local id has at most three dimensions")?;
                (0..ty.lanes).map(|lane| format!(", (size_t){}", ty.component(&index, lane))).collect()
            }
            _ => operands
                .iter()
                .map(|&id| Ok(format!(", (uint){}", self.integer(id)?)))
                .collect::<Result<_>>()?,
        })
    }

    fn lane_by_lane(&self, call: &Call<'_>, op: Op, value: Id, others: &str, result: Num) -> Result<String> {
        let operand = self.value(value)?;
        let ty = operand.ty.number().ok_or_else(|| mismatch("the value is not a number"))?;
        let kind = call.kind.unwrap_or(if booleans(op).0 { Kind::Bool } else { ty.kind });
        let is_vote = op == Op::GroupNonUniformAllEqual;
        matched(
            ty.kind == if kind == Kind::Signed { Kind::Integer } else { kind },
            "the value is of the wrong kind",
        )?;
        matched(result == if is_vote { Num::BOOL } else { ty }, "the result has the wrong type")?;
        let lane = ty.lane().with_kind(kind);
        let wide = match kind {
            Kind::Bool => Num::INT,
            Kind::Float => lane,
            _ => lane.with_bits(lane.bits.max(32)),
        };
        let is_extreme = call.name.ends_with("min") || call.name.ends_with("max");
        let answers = (0..ty.lanes).map(|index| {
            let own = ty.lane().reinterpret(&ty.component(&operand.text, index), lane);
            let own =
                if kind == Kind::Bool { format!("(int)({own} != 0)") } else { lane.convert(&own, wide) };
            let answer = format!("{}({own}{others})", call.name);
            match kind {
                _ if is_vote => answer,
                Kind::Bool => ty.lane_from_scalar(&format!("{answer} != 0")),
                // An exclusive scan starts from the extreme of the wide type.
                _ if is_extreme && wide != lane => format!("({})convert_{lane}_sat({answer})", ty.lane()),
                _ => wide.convert(&answer, ty.lane()),
            }
        });
        // Every work-item must make every call.
        Ok(if is_vote {
            answers.map(|vote| format!("({vote} != 0)")).collect::<Vec<_>>().join(" & ")
        } else {
            result.gather(answers)
        })
    }
}
