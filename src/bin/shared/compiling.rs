//! The flags with which `spirv-llc` and `spirv-translate` both steer a compile.

use cli::Flag;
use spirvpasses::{Error, Options};

pub(crate) fn with_flag(options: Options, flag: &Flag) -> Result<Options, Error> {
    match flag.name() {
        "spirv-emulate" => options.emulate(&flag.text()),
        // Shader is needed only by the bit instructions, and their expansion avoids it.
        "avoid-spirv-capabilities" => match flag.text().as_str() {
            "Shader" => options.emulate("SPV_KHR_bit_instructions"),
            other => Err(flag.bad_value(other, "Shader").into()),
        },
        _ => Err(flag.unhandled().into()),
    }
}
