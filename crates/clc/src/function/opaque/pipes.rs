//! Pipes. SPIR-V gives the size of a packet at each use, and OpenCL C in the type of the pipe.

use std::collections::BTreeMap;
use std::fmt::Write;

use module::spirv::{AccessQualifier, Op};
use module::{Id, Instruction};
use rustc_hash::FxHashMap;

use super::handles;
use crate::function::work_items::groups::scope_prefix;
use crate::function::{Body, matched, mismatch};
use crate::program::Program;
use crate::sets::Sets;
use crate::types::{Kind, Token, Ty};
use crate::{Result, ensure, inexpressible};

const RESERVATION: Ty = Ty::Token(Token::ReserveId);

/// The operands from the pipe on, if `instruction` uses one. The last two are the packet's size and alignment.
fn pipe_operands(instruction: Instruction<'_>) -> Option<&[Id]> {
    let op = instruction.op()?;
    let uses_pipe = (Op::ReadPipe..=Op::GroupCommitWritePipe).contains(&op) && op != Op::IsValidReserveId;
    uses_pipe.then(|| &instruction.operands[usize::from(instruction.form.row.is_convergent())..])
}

/// An instruction that uses a pipe, with its [`pipe_operands`].
type Use<'m> = (Instruction<'m>, &'m [Id]);

/// The sets of ids that can be the same pipe, and the uses of all pipes.
fn survey<'m>(program: &Program<'m>) -> Result<(Sets, Vec<Use<'m>>)> {
    let (mut sets, mut uses) = (Sets::default(), Vec::new());
    let is_pipe = |id| matches!(program.types.of_value(id), Some(Ty::Pipe(_)));
    let functions = program.order.iter().map(|id| &program.functions[id]);
    for function in
        functions.filter(|function| function.parameters.iter().any(|parameter| is_pipe(parameter.id)))
    {
        for instruction in program.body(function) {
            let moves = handles::moves(program, instruction)
                .map_err(|fault| fault.at(program.module.place(instruction)))?;
            moves.into_iter().for_each(|(target, source)| sets.join(target, source));
            uses.extend(pipe_operands(instruction).map(|operands| (instruction, operands)));
            if let (Some(Op::FunctionCall), [callee, arguments @ ..]) =
                (instruction.op(), instruction.operands)
            {
                let pairs = arguments
                    .iter()
                    .zip(&program.function(*callee)?.parameters)
                    .filter(|pair| is_pipe(*pair.0));
                pairs.for_each(|(&argument, parameter)| sets.join(argument, parameter.id));
            }
        }
    }
    Ok((sets, uses))
}

/// The name of the packet type of each pipe that has a use, and the definitions of those types.
pub fn packet_types(program: &Program<'_>) -> Result<(FxHashMap<Id, String>, String)> {
    let (mut sets, uses) = survey(program)?;
    let (mut shapes, mut names) = (FxHashMap::default(), BTreeMap::new());
    for (instruction, operands) in uses {
        let mut note = || {
            let [size, alignment] =
                [2, 1].map(|back| program.constants.literal_integer(operands[operands.len() - back]));
            let shape @ (size, alignment) = (size?, alignment?);
            ensure(
                size > 0 && alignment.is_power_of_two() && size % alignment == 0,
                "the packet has no such layout",
            )?;
            names.insert(shape, program.names.unclaimed(format!("packet{size}_align{alignment}")));
            let is_agreed = *shapes.entry(sets.find(operands[0])).or_insert(shape) == shape;
            if is_agreed { Ok(()) } else { Err(inexpressible("a pipe with packets of two layouts")) }
        };
        note().map_err(|fault| fault.at(program.module.place(instruction)))?;
    }
    let mut definitions = String::new();
    for ((size, alignment), name) in &names {
        let _ = writeln!(
            definitions,
            "typedef struct {{ uchar e[{size}]; }} __attribute__((aligned({alignment}))) {name};"
        );
    }
    let typed =
        sets.into_leaders().into_iter().filter_map(|(id, set)| Some((id, names[shapes.get(&set)?].clone())));
    Ok((typed.collect(), definitions))
}

impl Body<'_, '_> {
    pub fn pipe(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        use Op::*;
        let Some(operands) = pipe_operands(instruction) else {
            self.result_scalar(instruction, Kind::Bool)?;
            let reservation = self.typed(instruction.operands[0], RESERVATION)?;
            return self.define(instruction, &format!("is_valid_reserve_id({reservation})")).map(drop);
        };
        let Some(Ty::Pipe(access)) = self.program.types.of_value(operands[0]) else {
            return Err(mismatch("the operand is not a pipe"));
        };
        let is_readable = access == AccessQualifier::ReadOnly;
        let way = if is_readable { "read" } else { "write" };
        let fits = module::table::pipe_access(instruction.op())
            .is_none_or(|needed| (needed == AccessQualifier::ReadOnly) == is_readable);
        ensure(fits, "the pipe goes the other way")?;
        let mut prefix = "";
        if operands.len() < instruction.operands.len() {
            prefix = scope_prefix(self.execution_scope(instruction.operands[0])?);
        }
        let packet = |position: usize| {
            self.generic_pointer(
                operands[position],
                self.packets.get(&operands[0]).map_or("uchar", |name| name),
            )
        };
        let (name, arguments) = match op {
            ReadPipe | WritePipe => (format!("{way}_pipe"), format!(", {}", packet(1)?)),
            ReservedReadPipe | ReservedWritePipe => {
                let (reservation, index) =
                    (self.typed(operands[1], RESERVATION)?, self.integer(operands[2])?);
                (format!("{way}_pipe"), format!(", {reservation}, {index}, {}", packet(3)?))
            }
            GetNumPipePackets => ("get_pipe_num_packets".into(), "".into()),
            GetMaxPipePackets => ("get_pipe_max_packets".into(), "".into()),
            _ if instruction.form.has_result => {
                (format!("{prefix}reserve_{way}_pipe"), format!(", {}", self.integer(operands[1])?))
            }
            _ => {
                (format!("{prefix}commit_{way}_pipe"), format!(", {}", self.typed(operands[1], RESERVATION)?))
            }
        };
        if name.contains("reserve_") {
            matched(self.result_type(instruction)? == RESERVATION, "the result is not a reservation")?;
        } else if instruction.form.has_result {
            self.result_scalar(instruction, Kind::Integer)?;
        }
        let defined = instruction.form.has_result.then_some(instruction);
        self.with_handles(defined, &operands[..1], |pipe| format!("{name}({}{arguments})", pipe[0]))
    }
}
