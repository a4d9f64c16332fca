//! Copies from memory to memory, at once or by the work-group.

use module::spirv::{Op, Scope};
use module::{Id, Instruction};

use super::access::Access;
use crate::function::{Body, matched, mismatch};
use crate::types::{Num, Space, Token, Ty};
use crate::{Result, inexpressible};

const LARGEST_VECTOR: Num = Num { lanes: 16, ..Num::ULONG };

/// A scalar or vector of `size` bytes, with the lanes of `like` if it can. Integers need no extension.
fn integers_of_size(size: u64, like: Ty) -> Num {
    let narrowest = size / u64::from(LARGEST_VECTOR.lanes);
    let lane = like.number().unwrap_or(LARGEST_VECTOR).lane().size().max(narrowest).min(size);
    Num::integer(lane as u8 * 8).with_lanes((size / lane) as u8)
}

impl Body<'_, '_> {
    pub fn copy_memory(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        let (types, operands) = (&self.program.types, instruction.operands);
        let (target, source, size) =
            (operands[0], operands[1], (op == Op::CopyMemorySized).then(|| operands[2]));
        let mut rest = &operands[2 + usize::from(size.is_some())..];
        let writing = Access::take(&mut rest)?.unwrap_or_default();
        let reading = Access::take(&mut rest)?.unwrap_or(writing);
        let ty = match size.map(|size| (size, self.program.constants.known(size))) {
            None => {
                let pointees =
                    [types.pointee(self.pointer(target)?.0), types.pointee(self.pointer(source)?.0)];
                matched(
                    pointees[0] == pointees[1] || pointees.contains(&Ty::Void),
                    "the pointers differ in type",
                )?;
                pointees[usize::from(pointees[0] == Ty::Void)]
            }
            Some((_, Some(0))) => return Ok(()),
            Some((_, Some(bytes))) => types.byte_array(bytes)?,
            Some((size, None)) => {
                self.check_writable(target)?;
                let bytes = |pointer, access| {
                    self.pointing_to(
                        pointer,
                        if self.is_volatile(pointer, access) { "volatile uchar" } else { "uchar" },
                    )
                };
                let (to, from) = (bytes(target, writing)?, bytes(source, reading)?);
                self.copy_bytes(&to, &from, &self.integer(size)?);
                return Ok(());
            }
        };
        let mut value = self.read(source, ty, reading)?;
        if ty.number().is_some() {
            value = self.temporary(types.spell(ty)?, &value);
        }
        self.write(target, ty, &value, writing)
    }

    /// `to` and `from` point to bytes.
    pub fn copy_bytes(&mut self, to: &str, from: &str, count: &str) {
        let index = self.open_loop(count);
        self.line(format_args!("({to})[{index}] = ({from})[{index}];"));
        self.close("");
    }

    pub fn async_copy(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        let (program, operands) = (self.program, instruction.operands);
        self.expect_work_group(operands[0])?;
        let ((to, _), (from, _)) = (self.pointer(operands[1])?, self.pointer(operands[2])?);
        let spaces = [to.space, from.space];
        matched(
            spaces.contains(&Space::Local) && spaces.contains(&Space::Global),
            "the copy is not between local and global memory",
        )?;
        let (size, rest) = match op {
            Op::GroupAsyncCopy => (program.types.layout(program.types.pointee(to))?.size, &operands[3..]),
            _ => (program.constants.literal_integer(operands[3])?, &operands[4..]),
        };
        if !size.is_power_of_two() || size > LARGEST_VECTOR.size() {
            return Err(inexpressible(format_args!("an asynchronous copy of elements of {size} bytes")));
        }
        let element = integers_of_size(size, program.types.pointee(to));
        let (to, from) = (self.pointing_to(operands[1], element)?, self.pointing_to(operands[2], element)?);
        let (count, event) = (self.integer(rest[0])?, self.typed(rest[2], Ty::Token(Token::Event))?);
        matched(self.result_type(instruction)? == Ty::Token(Token::Event), "the result is not an event")?;
        let call = match program.constants.known(rest[1]) {
            Some(1) => format!("async_work_group_copy({to}, {from}, {count}, {event})"),
            _ => format!(
                "async_work_group_strided_copy({to}, {from}, {count}, {}, {event})",
                self.integer(rest[1])?
            ),
        };
        self.define(instruction, &call).map(drop)
    }

    /// One at a time, since an array holds each event in the room of a pointer, whatever its size here.
    pub fn wait_events(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (types, operands) = (&self.program.types, instruction.operands);
        self.expect_work_group(operands[0])?;
        let space = self.pointer(operands[2])?.0.space;
        if !matches!(space, Space::Private | Space::Generic) {
            return Err(mismatch("the events are not in private memory"));
        }
        let events = self.pointing_to(operands[2], types.size_type())?;
        let index = self.open_loop(self.integer(operands[1])?);
        self.line(format_args!("wait_group_events(1, (private event_t *)({events} + {index}));"));
        self.close("");
        Ok(())
    }

    fn expect_work_group(&self, scope: Id) -> Result<()> {
        match self.execution_scope(scope)? {
            Scope::Workgroup => Ok(()),
            _ => Err(inexpressible("an asynchronous copy by a sub-group")),
        }
    }
}
