//! The flags of `spirv-device`.

use super::Value::File;
use super::{Group, Role, Tool, common, flag};

pub static DEVICE: Tool = Tool {
    name: "spirv-device",
    summary: "Lists this machine's OpenCL devices, or describes one as JSON for --spirv-device.",
    usage: "[flags] [NUMBER|NAME]",
    groups: &[MAIN, common::MESSAGES],
    examples: &["spirv-device", "spirv-device 0 -o device.json", "spirv-device rusticl"],
    two_inputs: Some("describe one device at a time"),
};

const MAIN: Group = Group {
    title: "Flags",
    role: Role::Main,
    flags: &[flag("o", File, "the output (default: standard output)"), common::HELP],
    sections: &[],
};
