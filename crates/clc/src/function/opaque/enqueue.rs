//! Kernels that enqueue kernels.
//!
//! SPIR-V has a function and the bytes that it captures. OpenCL C wants a block, so that captures a copy of
//! the bytes and calls the function with their address.

use module::spirv::Op;
use module::{Id, Instruction};

use crate::function::memory::access::Access;
use crate::function::{Body, matched, mismatch};
use crate::instructions::block_operands;
use crate::syntax::primary;
use crate::types::{Kind, Num, Space, Token, Ty};
use crate::{Result, ensure, inexpressible};

const EVENT: Ty = Ty::Token(Token::DeviceEvent);
const QUEUE: Ty = Ty::Token(Token::Queue);
const RANGE_SIZE: &str = "sizeof(ndrange_t)";
/// The most that an `ndrange_t` holds: a count, and three sizes for each of three dimensions.
const RANGE_WORDS: u64 = 10;

impl Body<'_, '_> {
    pub fn enqueue(&mut self, instruction: Instruction<'_>, op: Op) -> Result<()> {
        use Op::*;
        let (dialect, operands) = (&self.program.dialect, instruction.operands);
        dialect.need_2_0("enqueuing from the device")?;
        let block =
            block_operands(instruction).map(|operands| self.block(operands)).transpose()?.unwrap_or_default();
        let (event, integer) = (|| self.typed(operands[0], EVENT), Some(Num::UINT.into()));
        let (call, result) = match op {
            BuildNDRange => return self.build_range(instruction),
            EnqueueMarker => (
                format!(
                    "enqueue_marker({}, {})",
                    self.typed(operands[0], QUEUE)?,
                    self.events(&operands[1..4])?
                ),
                integer,
            ),
            EnqueueKernel => (self.enqueue_kernel(operands, &block)?, integer),
            GetKernelNDrangeSubGroupCount | GetKernelNDrangeMaxSubGroupSize => {
                dialect.need_sub_groups()?;
                let name = if op == GetKernelNDrangeSubGroupCount {
                    "sub_group_count"
                } else {
                    "max_sub_group_size"
                };
                (format!("get_kernel_{name}_for_ndrange({}, {block})", self.range(operands[0])?), integer)
            }
            GetKernelWorkGroupSize => (format!("get_kernel_work_group_size({block})"), integer),
            GetKernelPreferredWorkGroupSizeMultiple => {
                (format!("get_kernel_preferred_work_group_size_multiple({block})"), integer)
            }
            RetainEvent => (format!("retain_event({})", event()?), None),
            ReleaseEvent => (format!("release_event({})", event()?), None),
            CreateUserEvent => ("create_user_event()".into(), Some(EVENT)),
            IsValidEvent => (format!("is_valid_event({})", event()?), Some(Num::BOOL.into())),
            SetUserEventStatus => {
                (format!("set_user_event_status({}, {})", event()?, self.signed_integer(operands[1])?), None)
            }
            CaptureEventProfilingInfo => {
                let (name, value) = (self.integer(operands[1])?, self.pointing_to(operands[2], "void")?);
                (format!("capture_event_profiling_info({}, {name}, (global void *){value})", event()?), None)
            }
            _ => ("get_default_queue()".into(), Some(QUEUE)),
        };
        let Some(result) = result else {
            self.line(format_args!("{call};"));
            return Ok(());
        };
        matched(self.result_type(instruction)? == result, "the result has the wrong type")?;
        self.define(instruction, &call).map(drop)
    }

    fn enqueue_kernel(&mut self, operands: &[Id], block: &str) -> Result<String> {
        let (function, local_sizes) = (operands[6], &operands[10..]);
        let (queue, flags) = (self.typed(operands[0], QUEUE)?, self.integer(operands[1])?);
        let (range, events) = (self.range(operands[2])?, self.events(&operands[3..6])?);
        let sizes = local_sizes.iter().map(|&size| Ok(format!(", (uint){}", self.local_size(size)?)));
        let sizes = sizes.collect::<Result<String>>()?;
        matched(
            self.program.function(function)?.parameters.len() == 1 + local_sizes.len(),
            "the local sizes do not match the kernel",
        )?;
        Ok(format!(
            "enqueue_kernel({queue}, (kernel_enqueue_flags_t){flags}, {range}, {events}, {block}{sizes})"
        ))
    }

    /// Producers give a pointer to the size as often as the size.
    fn local_size(&self, id: Id) -> Result<String> {
        match self.value(id)?.ty {
            Ty::Pointer(_) => self.read(id, self.program.types.size_type().into(), Access::default()),
            _ => Ok(self.integer(id)?.to_string()),
        }
    }

    /// The number of events to wait for, their list, and where to put the new one.
    fn events(&self, operands: &[Id]) -> Result<String> {
        let [list, returned] = [1, 2].map(|position| self.generic_pointer(operands[position], "clk_event_t"));
        Ok(format!("{}, {}, {}", self.integer(operands[0])?, list?, returned?))
    }

    fn block(&mut self, operands: &[Id]) -> Result<String> {
        let (program, types) = (self.program, &self.program.types);
        let function = program.function(operands[0])?;
        if !function.passed.is_empty() {
            return Err(inexpressible("an enqueued kernel with work-group variables"));
        }
        let pointers = function.parameters.iter().map(|parameter| {
            parameter.ty.pointer().ok_or_else(|| mismatch("an enqueued kernel takes pointers"))
        });
        let pointers = pointers.collect::<Result<Vec<_>>>()?;
        let (&captures, locals) =
            pointers.split_first().ok_or_else(|| mismatch("an enqueued kernel takes its captures"))?;
        let (size, alignment) = (
            program.constants.literal_integer(operands[2])?,
            program.constants.literal_integer(operands[3])?,
        );
        ensure(size > 0 && alignment.is_power_of_two(), "the captures have no such layout")?;
        let bytes = types.byte_array(size)?;
        let source = self.read(operands[1], bytes, Access::default())?;
        // A block may not take the address of what it captures.
        let held = types.alias(bytes, alignment)?;
        let (captured, copy) = (self.temporary(&held, &source), self.temporary_name());
        let (mut parameters, mut arguments) =
            (Vec::new(), vec![self.cast_space(&format!("&{copy}"), Space::Private, captures)?]);
        for &local in locals {
            let name = self.temporary_name();
            arguments.push(self.cast_space(&name, Space::Local, local)?);
            parameters.push(format!("local void *{name}"));
        }
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        Ok(format!(
            "^({parameters}) {{ {held} {copy} = {captured}; {}({}); }}",
            function.name,
            arguments.join(", ")
        ))
    }

    /// The driver's `ndrange_t` lies in the module's struct, which has room for any.
    fn range(&mut self, id: Id) -> Result<String> {
        let value = self.value(id)?;
        let address = match value.ty {
            Ty::Pointer(_) => self.pointing_to(id, "uchar")?,
            _ => format!(
                "(private uchar *)&{}",
                self.temporary(self.program.types.spell(value.ty)?, &value.text)
            ),
        };
        let range = self.temporary("ndrange_t", "");
        self.copy_bytes(&format!("(private uchar *)&{range}"), &address, RANGE_SIZE);
        Ok(range)
    }

    fn build_range(&mut self, instruction: Instruction<'_>) -> Result<()> {
        let (types, operands) = (&self.program.types, instruction.operands);
        let (ty, result) = (self.value(operands[0])?.ty, self.result_type(instruction)?);
        matched(
            types.layout(result)?.size >= RANGE_WORDS * types.size_type().size(),
            "the result has no room for a range",
        )?;
        let dimensions = if ty.number().is_some() { 1 } else { types.part_count(ty)? };
        let lane = if ty.number().is_some() { Some(ty) } else { types.element(ty)? }.and_then(Ty::number);
        matched(
            dimensions <= 3 && lane.is_some_and(|lane| lane.kind == Kind::Integer && !lane.is_vector()),
            "the sizes have the wrong type",
        )?;
        let is_zero = |&id: &Id| self.program.constants.get(id).is_some_and(|constant| constant.is_zero());
        // A local size of zero leaves the choice to the driver, which C says by leaving it out.
        let order: &[usize] = if operands[1..].iter().all(is_zero) { &[0] } else { &[2, 0, 1] };
        let mut arguments = Vec::new();
        for &position in order {
            let sizes = primary(&self.typed(operands[position], ty)?);
            arguments.push(match ty {
                Ty::Number(_) => sizes,
                _ => {
                    let (name, sizes) =
                        (self.temporary_name(), (0..dimensions).map(|index| format!("{sizes}.e[{index}]")));
                    self.line(format_args!(
                        "size_t {name}[] = {{{}}};",
                        sizes.collect::<Vec<_>>().join(", ")
                    ));
                    name
                }
            });
        }
        let range = self.temporary("ndrange_t", &format!("ndrange_{dimensions}D({})", arguments.join(", ")));
        let name = self.define(instruction, "{}")?;
        self.copy_bytes(
            &format!("(private uchar *)&{name}"),
            &format!("(private uchar *)&{range}"),
            RANGE_SIZE,
        );
        Ok(())
    }
}
