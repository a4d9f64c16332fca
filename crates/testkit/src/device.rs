//! Runs kernels on the first OpenCL device, in this process.

#![allow(unsafe_code)]

use std::ptr::null_mut;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, get_all_devices};
use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel, set_kernel_arg};
use opencl3::memory::{self, Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, ClMem, Image};
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format};

use crate::Argument;

/// Four channels of 32 bits.
const TEXEL_BYTES: usize = 16;

/// The work-items of a run.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    pub global: &'a [usize],
    pub local: &'a [usize],
}

impl Launch<'_> {
    pub const ONE: Self = Self { global: &[1], local: &[1] };
}

pub struct Device {
    context: Context,
    queue: Mutex<CommandQueue>,
}

impl Device {
    /// The device, or `None` after saying that the test is left out.
    pub fn get() -> Option<&'static Self> {
        if Self::first().is_none() {
            crate::leave_out("no OpenCL device");
        }
        Self::first()
    }

    pub(crate) fn first() -> Option<&'static Self> {
        static DEVICE: LazyLock<Option<Device>> = LazyLock::new(|| {
            let id = *get_all_devices(CL_DEVICE_TYPE_ALL).ok()?.first()?;
            let context = Context::from_device(&opencl3::device::Device::new(id)).ok()?;
            let queue = CommandQueue::create_default_with_properties(&context, 0, 0).ok()?;
            Some(Device { context, queue: Mutex::new(queue) })
        });
        DEVICE.as_ref()
    }

    /// Builds a SPIR-V module. The error is the driver's log.
    pub fn build(&self, spirv: &[u8]) -> Result<Program<'_>, String> {
        self.build_with(spirv, "")
    }

    pub fn build_with(&self, spirv: &[u8], options: &str) -> Result<Program<'_>, String> {
        let _one_at_a_time = self.queue();
        let built = opencl3::program::Program::create_and_build_from_il(&self.context, spirv, options)?;
        Ok(Program { device: self, built })
    }

    pub fn build_source(&self, source: &str, options: &str) -> Result<Program<'_>, String> {
        let _one_at_a_time = self.queue();
        let built = opencl3::program::Program::create_and_build_from_source(&self.context, source, options)?;
        Ok(Program { device: self, built })
    }

    fn queue(&self) -> MutexGuard<'_, CommandQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Program<'d> {
    device: &'d Device,
    built: opencl3::program::Program,
}

/// The object of the driver that an argument became.
enum Bound {
    Buffer(Buffer<u8>),
    Image(Image, [usize; 3]),
    Nothing,
}

impl Bound {
    /// # Safety
    ///
    /// `bytes` must be as large as the buffer or the image.
    unsafe fn read(&self, queue: &CommandQueue, bytes: &mut [u8]) -> Result<(), ClError> {
        // SAFETY: the reads are over when they return, and the caller has room for them.
        unsafe {
            match self {
                Self::Buffer(buffer) => {
                    queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, bytes, &[]).map(drop)
                }
                Self::Image(image, region) => {
                    let (origin, region, to) = ([0; 3], region.as_ptr(), bytes.as_mut_ptr().cast());
                    queue
                        .enqueue_read_image(image, CL_BLOCKING, origin.as_ptr(), region, 0, 0, to, &[])
                        .map(drop)
                }
                Self::Nothing => Ok(()),
            }
        }
    }
}

impl Program<'_> {
    /// Runs `kernel` and returns each argument's contents afterwards.
    #[track_caller]
    pub fn run(&self, kernel: &str, launch: Launch<'_>, arguments: &[Argument]) -> Vec<Vec<u8>> {
        self.try_run(kernel, launch, arguments).unwrap_or_else(|cause| panic!("running {kernel}: {cause}"))
    }

    pub(crate) fn try_run(
        &self,
        name: &str,
        launch: Launch<'_>,
        arguments: &[Argument],
    ) -> Result<Vec<Vec<u8>>, ClError> {
        assert_eq!(launch.global.len(), launch.local.len());
        let queue = self.device.queue();
        let kernel = Kernel::create(&self.built, name)?;
        let bound = (0..).zip(arguments).map(|(index, argument)| self.bind(&kernel, index, argument));
        let (mut contents, bound): (Vec<_>, Vec<_>) =
            bound.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
        let (global, local) = (launch.global.as_ptr(), launch.local.as_ptr());
        let dimensions = launch.global.len() as u32;
        // SAFETY: both sizes have an entry for each dimension.
        unsafe { queue.enqueue_nd_range_kernel(kernel.get(), dimensions, null_mut(), global, local, &[])? };
        for (bytes, bound) in contents.iter_mut().zip(&bound) {
            // SAFETY: `bind` made each object from these bytes, so they are as large as it is.
            unsafe { bound.read(&queue, bytes)? };
        }
        queue.finish()?;
        // SAFETY: a null pointer stands for all streams. A driver may leave what a kernel prints in C's buffer.
        unsafe { libc::fflush(null_mut()) };
        Ok(contents)
    }

    fn bind(&self, kernel: &Kernel, index: u32, argument: &Argument) -> Result<(Vec<u8>, Bound), ClError> {
        let (context, flags) = (&self.device.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR);
        // SAFETY: the driver copies from each pointer, within the length given with it.
        unsafe {
            Ok(match argument.clone() {
                Argument::Buffer(mut bytes) => {
                    let buffer =
                        Buffer::<u8>::create(context, flags, bytes.len(), bytes.as_mut_ptr().cast())?;
                    kernel.set_arg(index, &buffer.get())?;
                    (bytes, Bound::Buffer(buffer))
                }
                Argument::Value(bytes) => {
                    set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())?;
                    (bytes, Bound::Nothing)
                }
                Argument::Volume(..) | Argument::Sampler(_) => panic!("only the Vulkan host passes that"),
                Argument::Local(size) => {
                    kernel.set_arg_local_buffer(index, size)?;
                    (Vec::new(), Bound::Nothing)
                }
                Argument::Image { width, height, channel_type, mut texels } => {
                    assert_eq!(texels.len(), width * height * TEXEL_BYTES);
                    let format = cl_image_format {
                        image_channel_order: memory::CL_RGBA,
                        image_channel_data_type: channel_type,
                    };
                    let (image_type, zeroed) = (memory::CL_MEM_OBJECT_IMAGE2D, std::mem::zeroed());
                    let shape =
                        cl_image_desc { image_type, image_width: width, image_height: height, ..zeroed };
                    let image = Image::create(context, flags, &format, &shape, texels.as_mut_ptr().cast())?;
                    kernel.set_arg(index, &image.get())?;
                    (texels, Bound::Image(image, [width, height, 1]))
                }
            })
        }
    }
}
