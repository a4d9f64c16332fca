//! Buffers, images and samplers in memory that the host can see, which on lavapipe is the first kind.

use ash::vk;

use super::Outcome;

const TEXEL_BYTES: usize = 16;

type End = Box<dyn FnOnce(&ash::Device)>;

/// What is destroyed together, last first.
pub(super) struct Objects {
    pub(super) device: ash::Device,
    ends: Vec<End>,
}

/// The host's view of a buffer, or of an image with the given distances between its rows and slices.
#[derive(Clone, Copy)]
pub(super) struct Mapped {
    start: *mut u8,
    size: [usize; 3],
    pitches: [usize; 2],
}

impl Mapped {
    fn rows(self) -> impl Iterator<Item = &'static mut [u8]> {
        let starts = (0..self.size[2])
            .flat_map(move |z| (0..self.size[1]).map(move |y| y * self.pitches[0] + z * self.pitches[1]));
        starts.map(move |offset| unsafe {
            std::slice::from_raw_parts_mut(self.start.add(offset), self.size[0])
        })
    }

    pub(super) fn read(self) -> Vec<u8> {
        self.rows().fold(Vec::new(), |all, row| [&all, &*row].concat())
    }

    pub(super) fn write(self, bytes: &[u8]) {
        self.rows().zip(bytes.chunks(self.size[0].max(1))).for_each(|(row, own)| row.copy_from_slice(own));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub(super) handle: vk::Buffer,
    pub(super) address: u64,
    pub(super) mapped: Mapped,
}

impl Objects {
    pub(super) fn new(device: &ash::Device) -> Self {
        Self { device: device.clone(), ends: Vec::new() }
    }

    pub(super) fn keep<T: Copy + 'static>(
        &mut self,
        handle: T,
        end: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>),
    ) -> T {
        self.ends.push(Box::new(move |device| unsafe { end(device, handle, None) }));
        handle
    }

    fn memory(&mut self, bytes: u64) -> Outcome<(vk::DeviceMemory, *mut u8)> {
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        unsafe {
            let memory = self.device.allocate_memory(
                &vk::MemoryAllocateInfo::default().allocation_size(bytes).push_next(&mut flags),
                None,
            )?;
            self.keep(memory, ash::Device::free_memory);
            Ok((
                memory,
                self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast(),
            ))
        }
    }

    pub(super) fn buffer(&mut self, bytes: &[u8]) -> Outcome<Buffer> {
        let usage = vk::BufferUsageFlags::UNIFORM_BUFFER | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let wanted =
            vk::BufferCreateInfo::default().size(bytes.len().max(1).next_multiple_of(4) as u64).usage(usage);
        unsafe {
            let handle = self.keep(self.device.create_buffer(&wanted, None)?, ash::Device::destroy_buffer);
            let (memory, start) = self.memory(self.device.get_buffer_memory_requirements(handle).size)?;
            self.device.bind_buffer_memory(handle, memory, 0)?;
            let mapped = Mapped { start, size: [bytes.len(), 1, 1], pitches: [0; 2] };
            mapped.write(bytes);
            Ok(Buffer {
                handle,
                address: self
                    .device
                    .get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(handle)),
                mapped,
            })
        }
    }

    /// It is 2D without a depth, and has four channels of 32 bits of a `cl_channel_type`.
    pub(super) fn image(
        &mut self,
        size: &[usize],
        channel_type: u32,
        texels: &[u8],
        commands: vk::CommandBuffer,
    ) -> Outcome<(vk::ImageView, Mapped)> {
        let format = match channel_type {
            opencl3::memory::CL_SIGNED_INT32 => vk::Format::R32G32B32A32_SINT,
            opencl3::memory::CL_UNSIGNED_INT32 => vk::Format::R32G32B32A32_UINT,
            _ => vk::Format::R32G32B32A32_SFLOAT,
        };
        let (kind, view_kind) = if size.len() == 3 {
            (vk::ImageType::TYPE_3D, vk::ImageViewType::TYPE_3D)
        } else {
            (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D)
        };
        let [width, height, depth] = [0, 1, 2].map(|at| size.get(at).copied().unwrap_or(1));
        let wanted = vk::ImageCreateInfo::default()
            .image_type(kind)
            .format(format)
            .extent(vk::Extent3D { width: width as u32, height: height as u32, depth: depth as u32 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(vk::ImageTiling::LINEAR)
            .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE)
            .initial_layout(vk::ImageLayout::PREINITIALIZED);
        let whole = vk::ImageSubresourceRange::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .level_count(1)
            .layer_count(1);
        unsafe {
            let image = self.keep(self.device.create_image(&wanted, None)?, ash::Device::destroy_image);
            let (memory, start) = self.memory(self.device.get_image_memory_requirements(image).size)?;
            self.device.bind_image_memory(image, memory, 0)?;
            let layout = self.device.get_image_subresource_layout(
                image,
                vk::ImageSubresource::default().aspect_mask(whole.aspect_mask),
            );
            let mapped = Mapped {
                start,
                size: [width * TEXEL_BYTES, height, depth],
                pitches: [layout.row_pitch as usize, layout.depth_pitch as usize],
            };
            mapped.write(texels);
            let change = vk::ImageMemoryBarrier::default()
                .image(image)
                .subresource_range(whole)
                .old_layout(wanted.initial_layout)
                .new_layout(vk::ImageLayout::GENERAL);
            let stages = vk::PipelineStageFlags::ALL_COMMANDS;
            self.device.cmd_pipeline_barrier(
                commands,
                stages,
                stages,
                vk::DependencyFlags::empty(),
                &[],
                &[],
                &[change],
            );
            let wanted = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(view_kind)
                .format(format)
                .subresource_range(whole);
            Ok((
                self.keep(self.device.create_image_view(&wanted, None)?, ash::Device::destroy_image_view),
                mapped,
            ))
        }
    }

    /// By its `CLK_` flags.
    pub(super) fn sampler(&mut self, flags: u32) -> Outcome<vk::Sampler> {
        type Mode = vk::SamplerAddressMode;
        let mode = [
            Mode::CLAMP_TO_EDGE,
            Mode::CLAMP_TO_EDGE,
            Mode::CLAMP_TO_BORDER,
            Mode::REPEAT,
            Mode::MIRRORED_REPEAT,
        ][flags as usize >> 1 & 7];
        let filter = if flags & 0x20 == 0 { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let wanted = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .unnormalized_coordinates(flags & 1 == 0);
        let sampler = unsafe {
            self.device.create_sampler(
                &wanted.address_mode_u(mode).address_mode_v(mode).address_mode_w(mode),
                None,
            )?
        };
        Ok(self.keep(sampler, ash::Device::destroy_sampler))
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        std::mem::take(&mut self.ends).into_iter().rev().for_each(|end| end(&self.device));
    }
}
