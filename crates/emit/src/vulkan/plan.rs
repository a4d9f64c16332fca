//! Settles where the host puts each thing that it passes.
//!
//! The push constants open with what all kernels get: the addresses of the module's buffers and the global offset.
//! Then come the words that go with a kernel's images and samplers, and last its arguments, if they fit. Literal
//! samplers have the first descriptor set, and a kernel's own descriptors the next.

use std::collections::{BTreeMap, BTreeSet};

use builtins::friendly::Friendly;
use builtins::space::{LOCAL, PRIVATE};
use builtins::vulkan::{CHANNEL_ORDER, CHANNEL_TYPE, Call, LITERAL_SAMPLER, PRINTED_TEXTS, PRINTING_BYTES};
use interface::{
    Argument, ArgumentBuffer, Descriptor, Interface, Kernel, LiteralSampler, Passing, PrintedText, Printing,
};
use ir::{Attribute, Function, Global, Instruction, Metadata, Slot, Type, TypeKind, Value};
use module::spirv::{AccessQualifier, BuiltIn, Dim, Op};
use module::{Diagnostic, ErrorKind};
use passes::analysis::Callee;
use passes::place_of_global;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Emitter, Result, symbols};

const WORD_BYTES: u32 = 4;
const ADDRESS_BYTES: u32 = 8;

/// No argument is aligned to more.
const MOST_ALIGNMENT: u32 = 16;

/// The least `maxUniformBufferRange`.
const BUFFER_BYTES: u64 = 16 << 10;

/// The specialization constants after the three for the size of a work-group.
const DIMENSIONS: u32 = 3;
const FIRST_LOCAL: u32 = 4;

#[derive(Default)]
pub(crate) struct Plan<'c> {
    pub(crate) interface: Interface,
    /// Each variable's buffer, and its offset there.
    pub(crate) places: FxHashMap<Global<'c>, (usize, u32)>,
    /// The position of each kernel in the interface.
    pub(crate) positions: FxHashMap<Function<'c>, usize>,
    /// By kernel, the bits that it reads at each ordinal and offset.
    pub(crate) reads: FxHashMap<Function<'c>, BTreeMap<(u32, u32), u32>>,
    /// The images whose texels are integers, by their kernels and ordinals.
    pub(crate) integer_images: FxHashSet<(Function<'c>, u32)>,
    /// Ours follow the specialization constants of the input.
    first_id: u32,
}

impl Plan<'_> {
    pub(crate) fn local_size_id(&self, position: u32) -> u32 {
        self.first_id + FIRST_LOCAL + position
    }
}

/// The constant operand of one of [`Call`].
pub(crate) fn number(call: Instruction<'_>, position: usize) -> Result<u32> {
    let given = call.arguments().get(position).and_then(|operand| operand.as_uint());
    given
        .map(|number| number as u32)
        .ok_or_else(|| Diagnostic::invalid("an operand must be a constant integer"))
}

/// Takes `bytes` from the room that ends at `end`, and returns their offset.
fn take(end: &mut u32, bytes: u32, alignment: u32) -> u32 {
    let offset = end.next_multiple_of(alignment);
    *end = offset + bytes.next_multiple_of(WORD_BYTES);
    offset
}

pub(crate) fn plan<'c>(emitter: &mut Emitter<'c>) -> Result<Plan<'c>> {
    let data = passes::lay_out_data(emitter.module)?;
    emitter.warnings.extend(data.warnings);
    let (mut plan, mut end) = (Plan { places: data.places, ..Plan::default() }, 0);
    let asked = Asked::of(emitter, &mut plan)?;
    let interface = &mut plan.interface;
    interface.buffers = data.buffers;
    interface
        .buffers
        .iter_mut()
        .for_each(|buffer| buffer.offset = take(&mut end, ADDRESS_BYTES, ADDRESS_BYTES));
    interface.printing = asked.prints.then(|| Printing {
        offset: take(&mut end, ADDRESS_BYTES, ADDRESS_BYTES),
        bytes: PRINTING_BYTES,
        texts: texts(emitter.module),
    });
    interface.global_offset = asked
        .inputs
        .contains(&(BuiltIn::GlobalOffset as u32))
        .then(|| take(&mut end, 3 * WORD_BYTES, WORD_BYTES));
    interface.dimensions_id =
        asked.inputs.contains(&(BuiltIn::WorkDim as u32)).then_some(plan.first_id + DIMENSIONS);
    let literal = |(binding, flags)| LiteralSampler { descriptor: Descriptor { set: 0, binding }, flags };
    interface.samplers = (0..).zip(asked.samplers).map(literal).collect();
    for function in
        emitter.module.functions().into_iter().filter(|own| own.is_kernel() && !own.is_declaration())
    {
        let kernel =
            kernel(emitter, &plan, function, end).map_err(|fault| fault.at(place_of_global(*function)))?;
        plan.positions.insert(function, plan.interface.kernels.len());
        plan.interface.kernels.push(kernel);
    }
    let mut sizes = plan.interface.kernels.iter().map(|kernel| kernel.required_work_group_size);
    let is_fixed = sizes.next().flatten().is_some_and(|first| sizes.all(|other| other == Some(first)));
    plan.interface.work_group_size_ids = (!is_fixed).then(|| [0, 1, 2].map(|lane| plan.first_id + lane));
    Ok(plan)
}

/// What the module's calls ask of the host.
#[derive(Default)]
struct Asked {
    inputs: BTreeSet<u32>,
    samplers: BTreeSet<u32>,
    prints: bool,
}

impl Asked {
    fn of<'c>(emitter: &Emitter<'c>, plan: &mut Plan<'c>) -> Result<Self> {
        let mut asked = Self::default();
        for declaration in emitter.module.functions().into_iter().filter(|function| function.is_declaration())
        {
            let callee = emitter.analyses.callees.of(declaration);
            for call in declaration.users().into_iter().filter_map(Value::as_instruction) {
                match callee {
                    Callee::Vulkan(Call::Input) => _ = asked.inputs.insert(number(call, 0)?),
                    Callee::Vulkan(Call::PrintingBuffer) => asked.prints = true,
                    Callee::Vulkan(Call::Argument) => {
                        let reads = plan.reads.entry(call.function()).or_default();
                        reads.insert((number(call, 0)?, number(call, 1)?), call.ty().bits());
                    }
                    Callee::Vulkan(Call::Image) => {
                        let (image, sampler) = (number(call, 1)?, number(call, 2)?);
                        asked
                            .samplers
                            .extend((sampler & LITERAL_SAMPLER != 0).then_some(sampler ^ LITERAL_SAMPLER));
                        plan.integer_images.extend(
                            texel_of(call).filter(|ty| ty.is_int()).map(|_| (call.function(), image)),
                        );
                    }
                    Callee::Friendly(Friendly::Core { form, .. }, _) if form.opcode == Op::SpecConstant => {
                        plan.first_id = plan.first_id.max(number(call, 0)?.min(i32::MAX as u32) + 1);
                    }
                    _ => break,
                }
            }
        }
        Ok(asked)
    }
}

/// What a call of [`Call::Image`] reads or writes. `None` for a query.
pub(crate) fn texel_of(call: Instruction<'_>) -> Option<Type<'_>> {
    match Op::from_u32(number(call, 0).ok()?)? {
        Op::ImageWrite => call.arguments().get(4).map(|texel| texel.ty()),
        Op::ImageRead | Op::ImageFetch | Op::ImageSampleExplicitLod => Some(call.ty()),
        _ => None,
    }
}

fn texts(module: ir::Module<'_>) -> Vec<PrintedText> {
    let text = |(id, node): (u32, Metadata<'_>)| PrintedText {
        id,
        text: node.operand(0).and_then(Metadata::string).unwrap_or_default(),
        argument_sizes: node.operands().filter_map(Metadata::uint).map(|bytes| bytes as u32).collect(),
    };
    (1..).zip(module.named_metadata(PRINTED_TEXTS).unwrap_or_default()).map(text).collect()
}

/// `pushed` are the bytes of push constants that all kernels have.
fn kernel<'c>(
    emitter: &Emitter<'c>,
    plan: &Plan<'c>,
    function: Function<'c>,
    mut pushed: u32,
) -> Result<Kernel> {
    let mut kernel = Kernel::default();
    kernel.name = symbols::symbol(*function, plan.positions.len() as u32);
    let numbers = |kind| {
        function
            .metadata(kind)
            .map(|node| node.operands().filter_map(|own| Some(own.uint()? as u32)).collect::<Vec<_>>())
    };
    kernel.required_work_group_size = numbers("reqd_work_group_size")
        .map(|size| [0, 1, 2].map(|lane| size.get(lane).copied().unwrap_or(1)));
    kernel.required_work_group_size.iter().try_for_each(|size| emitter.check_work_group(size))?;
    kernel.required_sub_group_size =
        numbers("intel_reqd_sub_group_size").and_then(|size| size.first().copied());
    kernel.prints = plan.interface.printing.is_some();
    let (set, mut bindings, mut locals) = (u32::from(!plan.interface.samplers.is_empty()), 0.., 0..);
    let mut descriptor = || Descriptor { set, binding: bindings.next().unwrap_or_default() };
    let (mut bytes, mut alignment) = (0, WORD_BYTES);
    for (ordinal, parameter) in (0..).zip(function.parameters()) {
        let is_read =
            |offset| plan.reads.get(&function).is_some_and(|reads| reads.contains_key(&(ordinal, offset)));
        let mut word = |offset| is_read(offset).then(|| take(&mut pushed, WORD_BYTES, WORD_BYTES));
        let copied = function.attribute(Slot::Parameter(ordinal), "byval").and_then(Attribute::ty);
        let ty = copied.unwrap_or(parameter.ty());
        let passing = match (ty.kind(), &*handle_name(ty)) {
            (_, "spirv.Sampler") => Passing::Sampler { descriptor: descriptor(), flags_offset: word(0) },
            (_, "spirv.Image" | "spirv.SignedImage") => Passing::Image {
                descriptor: descriptor(),
                is_storage: ty
                    .integer_parameters()
                    .get(6)
                    .is_some_and(|&access| access != AccessQualifier::ReadOnly as u32),
                is_texel_buffer: ty.integer_parameters().first() == Some(&(Dim::DimBuffer as u32)),
                channel_order_offset: word(CHANNEL_ORDER),
                channel_type_offset: word(CHANNEL_TYPE),
            },
            (TypeKind::Pointer, _) if copied.is_none() && ty.space() == LOCAL => {
                Passing::Local { size_id: plan.local_size_id(locals.next().unwrap_or_default()) }
            }
            _ if ty.kind() == TypeKind::TargetExtension
                || copied.is_none() && ty.is_pointer() && ty.space() == PRIVATE =>
            {
                let cause = format!(
                    "parameter {} of the kernel is a {ty}, which a Vulkan host cannot pass",
                    ordinal + 1
                );
                return Err(
                    Diagnostic::unsupported(cause).with_help("change the code, or compile it for OpenCL")
                );
            }
            _ => {
                let (size, own) =
                    (emitter.layout.size(ty), emitter.layout.alignment(ty).clamp(WORD_BYTES, MOST_ALIGNMENT));
                if u64::from(bytes) + size > BUFFER_BYTES {
                    let cause = format!("the kernel's parameters are past the limit of {BUFFER_BYTES} bytes");
                    return Err(Diagnostic::error(ErrorKind::Limit, cause)
                        .with_help("pass the large ones in a buffer"));
                }
                let offset = take(&mut bytes, size as u32, own);
                alignment = alignment.max(own);
                if copied.is_none() && ty.is_pointer() {
                    Passing::Address { offset }
                } else {
                    Passing::Value { offset, bytes: size as u32 }
                }
            }
        };
        let stated = function.metadata("kernel_arg_name").and_then(|names| names.operand(ordinal)?.string());
        kernel.arguments.push(Argument { name: stated.unwrap_or_else(|| parameter.name()), passing });
    }
    let (start, room) = (pushed.next_multiple_of(alignment), emitter.target.push_constant_bytes);
    if u64::from(pushed) > room {
        let cause = format!(
            "the module's buffers and the kernel's images need {pushed} bytes of push constants, and there are {room}"
        );
        return Err(
            Diagnostic::error(ErrorKind::Limit, cause).with_help("pass large variables as arguments instead")
        );
    }
    if bytes == 0 || u64::from(start + bytes) <= room {
        for argument in &mut kernel.arguments {
            if let Passing::Address { offset } | Passing::Value { offset, .. } = &mut argument.passing {
                *offset += start;
            }
        }
        pushed = if bytes == 0 { pushed } else { start + bytes };
    } else {
        kernel.argument_buffer = Some(ArgumentBuffer { descriptor: descriptor(), bytes });
    }
    kernel.push_constant_bytes = pushed;
    Ok(kernel)
}

fn handle_name(ty: Type<'_>) -> String {
    if ty.kind() == TypeKind::TargetExtension { ty.name() } else { String::new() }
}
