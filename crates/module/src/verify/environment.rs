//! What the API that runs a module asks of it, and `spirv-val` does not check.

use super::{Cause, Checked, Values, ensure_of_input, functions};
use crate::spirv::StorageClass;
use crate::table::{Kind, Type};
use crate::{Environment, Instruction, Target};

pub(super) fn kernel(values: &Values<'_>, target: &Target, kernel: Instruction<'_>) -> Checked {
    let (result, parameters) = functions::signature(values, kernel.result)?;
    ensure_of_input(values.declared(result)?.shape.kind == Kind::Void, "a kernel must return void")?;
    for (position, &parameter) in (1..).zip(parameters) {
        let refusal = match target.environment {
            Environment::OpenCl => opencl_refusal(values.declared(parameter)?),
            Environment::Vulkan => Some("a parameter of an entry point"),
        };
        if let Some(what) = refusal {
            let text = format!("parameter {position} of the kernel is {what}, which a host cannot pass");
            return Err(Box::new(Cause { text, is_of_input: true }));
        }
    }
    Ok(())
}

/// The OpenCL SPIR-V Environment Specification, "Kernel Arguments". Drivers also take generic pointers, and private
/// ones stand for arguments that are passed by value.
fn opencl_refusal(parameter: &Type) -> Option<&'static str> {
    match parameter.shape.kind {
        Kind::Bool => Some("a bool"),
        Kind::Array => Some("an array"),
        Kind::Event | Kind::DeviceEvent => Some("an event"),
        Kind::ReserveId => Some("a reservation of a pipe"),
        Kind::NamedBarrier => Some("a named barrier"),
        Kind::Pointer if parameter.storage == Some(StorageClass::Input) => {
            Some("a pointer to a built-in variable")
        }
        _ => None,
    }
}
