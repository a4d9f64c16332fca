//! A module on its device, and one launch of a kernel.

use std::collections::{BTreeMap, HashMap};
use std::ffi::CString;

use ash::vk;

use super::objects::{Buffer, Mapped, Objects};
use super::reflection::{self, *};
use super::{Outcome, printing};
use crate::{Argument, Launch, to_bytes};

const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;
const POINT: vk::PipelineBindPoint = vk::PipelineBindPoint::COMPUTE;

struct Device(ash::Device);

impl Drop for Device {
    fn drop(&mut self) {
        unsafe { self.0.destroy_device(None) }
    }
}

/// The fields are dropped in this order.
pub(super) struct Program {
    objects: Objects,
    device: Device,
    module: vk::ShaderModule,
    facts: Vec<Fact>,
    /// By the offset of its address.
    data: HashMap<u32, Buffer>,
    /// By kernel and specialization constants.
    pipelines: HashMap<(String, BTreeMap<u32, u32>), Pipeline>,
}

type Pipeline = (vk::Pipeline, vk::PipelineLayout, Vec<vk::DescriptorSetLayout>);
type Descriptor = (vk::DescriptorType, [vk::DescriptorImageInfo; 1], [vk::DescriptorBufferInfo; 1]);

/// What a launch passes.
#[derive(Default)]
struct Passed {
    pushed: Vec<u8>,
    specialized: BTreeMap<u32, u32>,
    /// By set and binding.
    descriptors: BTreeMap<(u32, u32), Descriptor>,
    /// By argument.
    results: HashMap<usize, Mapped>,
    printed: Option<Mapped>,
}

impl Passed {
    fn bind(&mut self, set: u32, binding: u32, kind: vk::DescriptorType, image: vk::DescriptorImageInfo) {
        self.descriptors.insert(
            (set, binding),
            (kind, [image.image_layout(vk::ImageLayout::GENERAL)], Default::default()),
        );
    }
}

fn place(block: &mut Vec<u8>, offset: u32, size: u32, bytes: &[u8]) -> Outcome<()> {
    if bytes.len() != size as usize {
        return Err(format!("{} bytes are given where the kernel takes {size}", bytes.len()).into());
    }
    block.resize(block.len().max((offset + size).next_multiple_of(4) as usize), 0);
    block[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    Ok(())
}

impl Program {
    pub(super) fn new(device: ash::Device, module: &module::Module, words: &[u32]) -> Outcome<Self> {
        let (device, facts, mut data) = (Device(device), reflection::read(module), HashMap::new());
        let mut objects = Objects::new(&device.0);
        let module = unsafe {
            device.0.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?
        };
        let (module, mut last) = (objects.keep(module, ash::Device::destroy_shader_module), None::<Buffer>);
        for fact in &facts {
            match (fact.instruction, &fact.numbers[..], last) {
                (CONSTANTS | VARIABLES, &[offset, _], _) => {
                    let digits = (0..fact.text.len())
                        .step_by(2)
                        .map(|at| u8::from_str_radix(&fact.text[at..at + 2], 16));
                    data.insert(
                        offset,
                        *last.insert(objects.buffer(&digits.collect::<Result<Vec<_>, _>>()?)?),
                    );
                }
                (RELOCATION, &[target, at, size], Some(buffer)) => {
                    let mut contents = buffer.mapped.read();
                    place(&mut contents, at, size, &(buffer.address + u64::from(target)).to_le_bytes())?;
                    buffer.mapped.write(&contents);
                }
                _ => {}
            }
        }
        Ok(Self { objects, device, module, facts, data, pipelines: HashMap::new() })
    }

    pub(super) fn run(
        &mut self,
        kernel: &str,
        launch: Launch<'_>,
        offset: &[usize],
        arguments: &[Argument],
    ) -> Outcome<Vec<Vec<u8>>> {
        let (device, mut objects) = (self.device.0.clone(), Objects::new(&self.device.0));
        let passed = unsafe {
            let pool = objects.keep(
                device.create_command_pool(&Default::default(), None)?,
                ash::Device::destroy_command_pool,
            );
            let commands = device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1),
            )?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            let passed = self.pass(kernel, launch, offset, arguments, &mut objects, commands[0])?;
            self.bind(kernel, &passed, &mut objects, commands[0])?;
            let [x, y, z] =
                [0, 1, 2].map(|at| launch.global.get(at).map_or(1, |all| (all / launch.local[at]) as u32));
            device.cmd_dispatch(commands[0], x, y, z);
            device.end_command_buffer(commands[0])?;
            device.queue_submit(
                device.get_device_queue(0, 0),
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            device.device_wait_idle()?;
            passed
        };
        passed.printed.inspect(|buffer| printing::print(&self.facts, &buffer.read()));
        let after = |(index, argument): (usize, &Argument)| match argument {
            Argument::Value(bytes) => bytes.clone(),
            _ => passed.results.get(&index).map(|mapped| mapped.read()).unwrap_or_default(),
        };
        Ok(arguments.iter().enumerate().map(after).collect())
    }

    fn pass(
        &self,
        kernel: &str,
        launch: Launch<'_>,
        offset: &[usize],
        arguments: &[Argument],
        objects: &mut Objects,
        commands: vk::CommandBuffer,
    ) -> Outcome<Passed> {
        let three =
            |sizes: &[usize], rest| [0, 1, 2].map(|at| sizes.get(at).map_or(rest, |&size| size as u32));
        let (mut passed, mut block, mut block_place) = (Passed::default(), Vec::new(), None);
        // A module without reflection, such as one from GLSL, takes the addresses of its buffers in turn.
        let plain: Vec<_> = (0..arguments.len() as u32)
            .filter(|_| self.facts.is_empty())
            .map(|at| vec![at, 8 * at, 8])
            .collect();
        let own = self.facts.iter().filter(|fact| fact.kernel.as_ref().is_none_or(|name| name == kernel));
        let own: Vec<_> = own
            .map(|fact| (fact.instruction, &fact.numbers[..]))
            .chain(plain.iter().map(|own| (ADDRESS, &own[..])))
            .collect();
        for &(instruction, numbers) in &own {
            let argument = numbers.first().and_then(|&index| arguments.get(index as usize));
            let (mut bytes, index) = (Vec::new(), numbers.first().copied().unwrap_or(0) as usize);
            match (instruction, argument) {
                (ADDRESS | ADDRESS_IN_BUFFER, Some(Argument::Buffer(contents))) => {
                    let buffer = objects.buffer(contents)?;
                    passed.results.insert(index, buffer.mapped);
                    bytes = buffer.address.to_le_bytes().into();
                }
                (ADDRESS | ADDRESS_IN_BUFFER | VALUE | VALUE_IN_BUFFER, Some(Argument::Value(given))) => {
                    bytes = given.clone()
                }
                (SAMPLER_FLAGS, Some(Argument::Sampler(flags))) => bytes = flags.to_le_bytes().into(),
                (CHANNEL_ORDER, _) => bytes = opencl3::memory::CL_RGBA.to_le_bytes().into(),
                (CHANNEL_TYPE, Some(Argument::Image { channel_type, .. })) => {
                    bytes = channel_type.to_le_bytes().into()
                }
                _ => {}
            }
            match (instruction, numbers, argument) {
                (ADDRESS | VALUE | SAMPLER_FLAGS | CHANNEL_ORDER | CHANNEL_TYPE, &[_, at, size], _) => {
                    place(&mut passed.pushed, at, size, &bytes)?
                }
                (ADDRESS_IN_BUFFER | VALUE_IN_BUFFER, &[_, set, binding, at, size], _) => {
                    block_place = Some((set, binding));
                    place(&mut block, at, size, &bytes)?;
                }
                (LOCAL, &[_, id, element], Some(&Argument::Local(size))) => {
                    _ = passed.specialized.insert(id, size as u32 / element)
                }
                (SAMPLED_IMAGE | STORAGE_IMAGE, &[_, set, binding], Some(image)) => {
                    let (view, mapped) = match image {
                        Argument::Image { width, height, channel_type, texels } => {
                            objects.image(&[*width, *height], *channel_type, texels, commands)?
                        }
                        Argument::Volume(size, texels) => {
                            objects.image(size, opencl3::memory::CL_FLOAT, texels, commands)?
                        }
                        _ => return Err("the kernel takes an image".into()),
                    };
                    let kind = if instruction == SAMPLED_IMAGE {
                        vk::DescriptorType::SAMPLED_IMAGE
                    } else {
                        vk::DescriptorType::STORAGE_IMAGE
                    };
                    passed.results.insert(index, mapped);
                    passed.bind(set, binding, kind, vk::DescriptorImageInfo::default().image_view(view));
                }
                (SAMPLER, &[ordinal, set, binding], Some(&Argument::Sampler(flags))) => {
                    let is_normalized =
                        own.iter().any(|other| other.0 == SAMPLER_FLAGS && other.1[0] == ordinal);
                    let sampler = objects.sampler(flags | u32::from(is_normalized))?;
                    passed.bind(
                        set,
                        binding,
                        vk::DescriptorType::SAMPLER,
                        vk::DescriptorImageInfo::default().sampler(sampler),
                    );
                }
                (LITERAL_SAMPLER, &[set, binding, flags], _) => {
                    passed.bind(
                        set,
                        binding,
                        vk::DescriptorType::SAMPLER,
                        vk::DescriptorImageInfo::default().sampler(objects.sampler(flags)?),
                    );
                }
                (WORK_GROUP_SIZE, ids, _) => {
                    passed.specialized.extend(ids.iter().copied().zip(three(launch.local, 1)))
                }
                (DIMENSIONS, &[id], _) => _ = passed.specialized.insert(id, launch.global.len() as u32),
                (GLOBAL_OFFSET, &[at, size], _) => {
                    place(&mut passed.pushed, at, size, &to_bytes(&three(offset, 0)))?
                }
                (CONSTANTS | VARIABLES, &[at, size], _) => {
                    place(&mut passed.pushed, at, size, &self.data[&at].address.to_le_bytes())?
                }
                (PRINTING_BUFFER, &[at, size, room], _) => {
                    let buffer = objects.buffer(&vec![0; room as usize])?;
                    passed.printed = Some(buffer.mapped);
                    place(&mut passed.pushed, at, size, &buffer.address.to_le_bytes())?;
                }
                (REQUIRED_SIZE, size, _) if size == three(launch.local, 1) => {}
                (KERNEL | ARGUMENT_INFO | RELOCATION | PRINTED_TEXT, ..) => {}
                _ => {
                    return Err(format!(
                        "the launch does not fit instruction {instruction} {numbers:?} of the reflection"
                    )
                    .into());
                }
            }
        }
        if let Some(key) = block_place {
            let whole = vk::DescriptorBufferInfo::default()
                .buffer(objects.buffer(&block)?.handle)
                .range(vk::WHOLE_SIZE);
            passed.descriptors.insert(key, (vk::DescriptorType::UNIFORM_BUFFER, Default::default(), [whole]));
        }
        Ok(passed)
    }

    unsafe fn bind(
        &mut self,
        kernel: &str,
        passed: &Passed,
        objects: &mut Objects,
        commands: vk::CommandBuffer,
    ) -> Outcome<()> {
        let key = (kernel.to_string(), passed.specialized.clone());
        if !self.pipelines.contains_key(&key) {
            let made = self.pipeline(kernel, passed)?;
            self.pipelines.insert(key.clone(), made);
        }
        let (device, (pipeline, layout, set_layouts)) = (&self.device.0, &self.pipelines[&key]);
        unsafe {
            device.cmd_bind_pipeline(commands, POINT, *pipeline);
            if !passed.pushed.is_empty() {
                device.cmd_push_constants(commands, *layout, COMPUTE, 0, &passed.pushed);
            }
            if !set_layouts.is_empty() {
                let room: Vec<_> = passed
                    .descriptors
                    .values()
                    .map(|own| vk::DescriptorPoolSize { ty: own.0, descriptor_count: 1 })
                    .collect();
                let pool = device.create_descriptor_pool(
                    &vk::DescriptorPoolCreateInfo::default().max_sets(2).pool_sizes(&room),
                    None,
                )?;
                let pool = objects.keep(pool, ash::Device::destroy_descriptor_pool);
                let sets = device.allocate_descriptor_sets(
                    &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(set_layouts),
                )?;
                for (&(set, binding), (kind, image, buffer)) in &passed.descriptors {
                    let write = vk::WriteDescriptorSet::default()
                        .dst_set(sets[set as usize])
                        .dst_binding(binding)
                        .descriptor_type(*kind);
                    device.update_descriptor_sets(&[write.image_info(image).buffer_info(buffer)], &[]);
                }
                device.cmd_bind_descriptor_sets(commands, POINT, *layout, 0, &sets, &[]);
            }
        }
        Ok(())
    }

    fn pipeline(
        &mut self,
        kernel: &str,
        passed: &Passed,
    ) -> Outcome<(vk::Pipeline, vk::PipelineLayout, Vec<vk::DescriptorSetLayout>)> {
        let (device, mut set_layouts) = (&self.device.0, Vec::new());
        for set in 0..passed.descriptors.keys().last().map_or(0, |last| last.0 + 1) {
            let bindings = passed.descriptors.range((set, 0)..(set + 1, 0)).map(|(key, own)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(key.1)
                    .descriptor_type(own.0)
                    .descriptor_count(1)
                    .stage_flags(COMPUTE)
            });
            let bindings: Vec<_> = bindings.collect();
            let made = unsafe {
                device.create_descriptor_set_layout(
                    &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
                    None,
                )?
            };
            set_layouts.push(self.objects.keep(made, ash::Device::destroy_descriptor_set_layout));
        }
        let range = (!passed.pushed.is_empty()).then_some(vk::PushConstantRange {
            stage_flags: COMPUTE,
            offset: 0,
            size: passed.pushed.len() as u32,
        });
        let wanted = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(range.as_slice());
        let layout = self.objects.keep(
            unsafe { device.create_pipeline_layout(&wanted, None)? },
            ash::Device::destroy_pipeline_layout,
        );
        let entry = |(at, &constant_id): (u32, _)| vk::SpecializationMapEntry {
            constant_id,
            offset: 4 * at,
            size: 4,
        };
        let (entries, name): (Vec<_>, _) =
            ((0..).zip(passed.specialized.keys()).map(entry).collect(), CString::new(kernel)?);
        let values = to_bytes(&passed.specialized.values().copied().collect::<Vec<_>>());
        let specialized = vk::SpecializationInfo::default().map_entries(&entries).data(&values);
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(COMPUTE)
            .module(self.module)
            .name(&name)
            .specialization_info(&specialized);
        let wanted = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
        let made = unsafe { device.create_compute_pipelines(vk::PipelineCache::null(), &wanted, None) }
            .map_err(|failure| failure.1)?;
        Ok((self.objects.keep(made[0], ash::Device::destroy_pipeline), layout, set_layouts))
    }
}
