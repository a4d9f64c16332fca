//! Runs kernels on the first Vulkan device, under the validation layer.
//!
//! It learns how from the module's reflection, as other hosts do. And it enables only the features that the module is
//! said to need, so the layer checks that list too.

// Every call of Vulkan crosses a C boundary. All handles that are passed here were made by this instance or device, and
// are destroyed only when nothing runs. The validation layer checks the rest.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod launch;
mod objects;
mod printing;
mod reflection;

use std::ffi::{CString, c_void};
use std::sync::{LazyLock, Mutex, PoisonError};

use ash::vk;

use self::launch::Program;
use crate::worker::Host;
use crate::{Argument, Launch};

static COMPLAINTS: Mutex<String> = Mutex::new(String::new());

static INSTANCE: LazyLock<Option<(ash::Entry, ash::Instance, vk::PhysicalDevice)>> =
    LazyLock::new(|| unsafe {
        let (entry, application) =
            (ash::Entry::load().ok()?, vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3));
        let (layers, extensions) =
            ([c"VK_LAYER_KHRONOS_validation".as_ptr()], [ash::ext::debug_utils::NAME.as_ptr()]);
        let wanted = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions);
        let instance = entry.create_instance(&wanted, None).ok()?;
        let listener = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(
                vk::DebugUtilsMessageSeverityFlagsEXT::WARNING | vk::DebugUtilsMessageSeverityFlagsEXT::ERROR,
            )
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(complain));
        ash::ext::debug_utils::Instance::new(&entry, &instance)
            .create_debug_utils_messenger(&listener, None)
            .ok()?;
        let physical = *instance.enumerate_physical_devices().ok()?.first()?;
        Some((entry, instance, physical))
    });

unsafe extern "system" fn complain(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    said: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    _: *mut c_void,
) -> vk::Bool32 {
    let message = unsafe { (*said).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    COMPLAINTS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .push_str(&format!("the validation layer says: {message}\n"));
    vk::FALSE
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// `outcome`, unless the layer has had something to say.
fn silently<T>(outcome: Outcome<T>) -> Result<T, String> {
    let complaints = std::mem::take(&mut *COMPLAINTS.lock().unwrap_or_else(PoisonError::into_inner));
    if complaints.is_empty() { outcome.map_err(|cause| cause.to_string()) } else { Err(complaints) }
}

#[derive(Default)]
pub(crate) struct Vulkan(Option<Program>);

impl Host for Vulkan {
    fn has_device(&self) -> bool {
        INSTANCE.is_some()
    }

    fn build(&mut self, program: &[u8], _: bool, _: &str) -> Result<(), String> {
        self.0 = None;
        silently(build(program)).map(|program| self.0 = Some(program))
    }

    fn run(
        &mut self,
        kernel: &str,
        launch: Launch<'_>,
        offset: &[usize],
        arguments: &[Argument],
    ) -> Result<Vec<Vec<u8>>, String> {
        silently(self.0.as_mut().expect("a build before a run").run(kernel, launch, offset, arguments))
    }
}

fn build(spirv: &[u8]) -> Outcome<Program> {
    let ((_, instance, physical), module) = (
        INSTANCE.as_ref().ok_or("there is no device")?,
        module::Module::decode(spirv).map_err(|fault| fault.message)?,
    );
    let (mut needs, mut features) = (interface::Interface::default(), vulkan::Features::default());
    needs.add_needs(&module);
    for name in &needs.features {
        *features.named(name).ok_or(format!("there is no feature {name}"))? = vk::TRUE;
    }
    // The dot products have a structure of their own in Vulkan 1.3 too.
    let has = |name: &str| needs.extensions.iter().any(|own| own == name) || name.ends_with("dot_product");
    let names =
        needs.extensions.iter().map(|name| CString::new(name.as_str())).collect::<Result<Vec<_>, _>>()?;
    let (extensions, queues) = (
        Vec::from_iter(names.iter().map(|name| name.as_ptr())),
        [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])],
    );
    let mut wanted =
        vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
    wanted.p_next = std::ptr::from_mut(features.chain(has)).cast();
    let device = unsafe { instance.create_device(*physical, &wanted, None)? };
    Program::new(device, &module, &crate::from_bytes(spirv))
}
