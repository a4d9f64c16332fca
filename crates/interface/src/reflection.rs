//! Writes an interface into its module, as NonSemantic.ClspvReflection. Hosts such as clvk and AdaptiveCpp read that.

use module::Operand::{IdRef, LiteralBit32, LiteralExtInstInteger};
use module::spirv::Op;
use module::{Builder, Code, Id, Section};

use crate::{DataBuffer, Descriptor, Interface, Kernel, MOST_REFLECTED_BYTES, Passing, hexadecimal};

/// A host may refuse a later version than it knows, so the sixth is named only for its one instruction.
const SETS: [&str; 2] = ["NonSemantic.ClspvReflection.5", "NonSemantic.ClspvReflection.6"];

const MAY_USE_PRINTF: u32 = 1;
const ADDRESS_BYTES: u32 = 8;
const WORD_BYTES: u32 = 4;

/// The instructions, by their numbers in the set's specification.
#[derive(Clone, Copy)]
enum Fact {
    Kernel = 1,
    ArgumentInfo = 2,
    ArgumentPodUniform = 6,
    ArgumentPodPushConstant = 7,
    ArgumentSampledImage = 8,
    ArgumentStorageImage = 9,
    ArgumentSampler = 10,
    ArgumentWorkgroup = 11,
    SpecConstantWorkgroupSize = 12,
    SpecConstantWorkDim = 14,
    PushConstantGlobalOffset = 15,
    LiteralSampler = 23,
    PropertyRequiredWorkgroupSize = 24,
    ArgumentPointerPushConstant = 26,
    ArgumentPointerUniform = 27,
    ProgramScopeVariablePointerRelocation = 29,
    ImageArgumentInfoChannelOrderPushConstant = 30,
    ImageArgumentInfoChannelDataTypePushConstant = 31,
    ArgumentStorageTexelBuffer = 34,
    ArgumentUniformTexelBuffer = 35,
    ConstantDataPointerPushConstant = 36,
    ProgramScopeVariablePointerPushConstant = 37,
    PrintfInfo = 38,
    PrintfBufferPointerPushConstant = 40,
    NormalizedSamplerMaskPushConstant = 41,
}

struct Writer<'a> {
    out: &'a mut Builder,
    code: Code,
    set: Id,
}

impl Interface {
    /// Appends the reflection to a module whose functions have been written. `functions` are the kernels' ids.
    #[doc(hidden)]
    pub fn reflect(&self, out: &mut Builder, functions: &[Id]) {
        let mut passings =
            self.kernels.iter().flat_map(|kernel| &kernel.arguments).map(|argument| argument.passing);
        let has_flags =
            passings.any(|passing| matches!(passing, Passing::Sampler { flags_offset: Some(_), .. }));
        let set = out.import(SETS[usize::from(has_flags)]);
        let mut writer = Writer { out, code: Code::default(), set };
        writer.module(self);
        let large: Vec<_> =
            self.buffers.iter().filter(|buffer| buffer.bytes > MOST_REFLECTED_BYTES).collect();
        self.kernels
            .iter()
            .zip(functions)
            .for_each(|(kernel, &function)| writer.kernel(kernel, function, &large));
        writer.out.section(Section::FunctionDefinitions).append(&writer.code);
    }
}

impl Writer<'_> {
    fn text(&mut self, text: &str) -> Id {
        let id = self.out.id();
        self.out.section(Section::Source).push(Op::String, &[id], &[text.replace('\0', "\u{FFFD}").into()]);
        id
    }

    /// Its operands are the ids `before`, then `numbers`, then the id `after`.
    fn fact(&mut self, fact: Fact, before: &[Id], numbers: &[u32], after: Option<Id>) -> Id {
        let void = self.out.intern(Op::TypeVoid, None, &[]);
        let word = self.out.intern(Op::TypeInt, None, &[LiteralBit32(32), LiteralBit32(0)]);
        let mut operands = vec![IdRef(self.set), LiteralExtInstInteger(fact as u32)];
        operands.extend(before.iter().copied().map(IdRef));
        operands.extend(
            numbers
                .iter()
                .map(|&number| IdRef(self.out.intern(Op::Constant, Some(word), &[LiteralBit32(number)]))),
        );
        operands.extend(after.map(IdRef));
        let id = self.out.id();
        self.code.push(Op::ExtInst, &[void, id], &operands);
        id
    }

    fn module(&mut self, interface: &Interface) {
        if let Some(ids) = interface.work_group_size_ids {
            self.fact(Fact::SpecConstantWorkgroupSize, &[], &ids, None);
        }
        if let Some(id) = interface.dimensions_id {
            self.fact(Fact::SpecConstantWorkDim, &[], &[id], None);
        }
        if let Some(offset) = interface.global_offset {
            self.fact(Fact::PushConstantGlobalOffset, &[], &[offset, 3 * WORD_BYTES], None);
        }
        for buffer in interface.buffers.iter().filter(|buffer| buffer.bytes <= MOST_REFLECTED_BYTES) {
            let fact = match buffer.is_writable {
                true => Fact::ProgramScopeVariablePointerPushConstant,
                false => Fact::ConstantDataPointerPushConstant,
            };
            let data = self
                .text(&(hexadecimal(&buffer.data) + &"00".repeat(buffer.bytes as usize - buffer.data.len())));
            self.fact(fact, &[], &[buffer.offset, ADDRESS_BYTES], Some(data));
            for relocation in &buffer.relocations {
                let numbers = [relocation.target, relocation.at, ADDRESS_BYTES];
                self.fact(Fact::ProgramScopeVariablePointerRelocation, &[], &numbers, None);
            }
        }
        for sampler in &interface.samplers {
            let Descriptor { set, binding } = sampler.descriptor;
            self.fact(Fact::LiteralSampler, &[], &[set, binding, sampler.flags], None);
        }
        let Some(printing) = &interface.printing else { return };
        self.fact(
            Fact::PrintfBufferPointerPushConstant,
            &[],
            &[printing.offset, ADDRESS_BYTES, printing.bytes],
            None,
        );
        let word = self.out.intern(Op::TypeInt, None, &[LiteralBit32(32), LiteralBit32(0)]);
        for text in &printing.texts {
            let before =
                [self.out.intern(Op::Constant, Some(word), &[LiteralBit32(text.id)]), self.text(&text.text)];
            self.fact(Fact::PrintfInfo, &before, &text.argument_sizes, None);
        }
    }

    fn kernel(&mut self, kernel: &Kernel, function: Id, large: &[&DataBuffer]) {
        let attributes = kernel
            .required_sub_group_size
            .map(|size| format!("__attribute__((intel_reqd_sub_group_size({size})))"));
        let (name, attributes) = (self.text(&kernel.name), self.text(&attributes.unwrap_or_default()));
        let numbers =
            [(kernel.arguments.len() + large.len()) as u32, if kernel.prints { MAY_USE_PRINTF } else { 0 }];
        let own = [self.fact(Fact::Kernel, &[function, name], &numbers, Some(attributes))];
        if let Some(size) = kernel.required_work_group_size {
            self.fact(Fact::PropertyRequiredWorkgroupSize, &own, &size, None);
        }
        for (ordinal, argument) in (0..).zip(&kernel.arguments) {
            let name = self.text(&argument.name);
            let info = self.fact(Fact::ArgumentInfo, &[name], &[], None);
            let (fact, numbers) = describe(kernel, argument.passing);
            self.fact(fact, &own, &[&[ordinal], &numbers[..]].concat(), Some(info));
            for (fact, offset) in pushed_with(argument.passing) {
                offset.inspect(|&offset| _ = self.fact(fact, &own, &[ordinal, offset, WORD_BYTES], None));
            }
        }
        // A host that does not know of these stops, since an argument is missing.
        for (ordinal, buffer) in (kernel.arguments.len() as u32..).zip(large) {
            let name = self.text(&format!("module data of {} bytes", buffer.bytes));
            let info = self.fact(Fact::ArgumentInfo, &[name], &[], None);
            self.fact(
                Fact::ArgumentPointerPushConstant,
                &own,
                &[ordinal, buffer.offset, ADDRESS_BYTES],
                Some(info),
            );
        }
    }
}

/// The instruction for an argument, and its operands after the ordinal.
fn describe(kernel: &Kernel, passing: Passing) -> (Fact, Vec<u32>) {
    let bytes = |[pushed, buffered]: [Fact; 2], offset, size| match kernel.argument_buffer {
        None => (pushed, vec![offset, size]),
        Some(buffer) => (buffered, vec![buffer.descriptor.set, buffer.descriptor.binding, offset, size]),
    };
    match passing {
        Passing::Address { offset } => {
            bytes([Fact::ArgumentPointerPushConstant, Fact::ArgumentPointerUniform], offset, ADDRESS_BYTES)
        }
        Passing::Value { offset, bytes: size } => {
            bytes([Fact::ArgumentPodPushConstant, Fact::ArgumentPodUniform], offset, size)
        }
        // With elements of one byte, it does not matter how a host rounds.
        Passing::Local { size_id } => (Fact::ArgumentWorkgroup, vec![size_id, 1]),
        Passing::Image { descriptor, is_storage, is_texel_buffer, .. } => {
            let fact = match (is_texel_buffer, is_storage) {
                (false, false) => Fact::ArgumentSampledImage,
                (false, true) => Fact::ArgumentStorageImage,
                (true, false) => Fact::ArgumentUniformTexelBuffer,
                (true, true) => Fact::ArgumentStorageTexelBuffer,
            };
            (fact, vec![descriptor.set, descriptor.binding])
        }
        Passing::Sampler { descriptor, .. } => {
            (Fact::ArgumentSampler, vec![descriptor.set, descriptor.binding])
        }
    }
}

/// The words that may go with a descriptor.
fn pushed_with(passing: Passing) -> Vec<(Fact, Option<u32>)> {
    match passing {
        Passing::Image { channel_order_offset, channel_type_offset, .. } => vec![
            (Fact::ImageArgumentInfoChannelOrderPushConstant, channel_order_offset),
            (Fact::ImageArgumentInfoChannelDataTypePushConstant, channel_type_offset),
        ],
        Passing::Sampler { flags_offset, .. } => {
            vec![(Fact::NormalizedSamplerMaskPushConstant, flags_offset)]
        }
        _ => Vec::new(),
    }
}
