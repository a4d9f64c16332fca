//! The flags of `spirv-device`.

use super::Value::{File, Switch};
use super::{Group, Role, Tool, common, flag};

pub static DEVICE: Tool = Tool {
    name: "spirv-device",
    summary: "Lists this machine's OpenCL or Vulkan devices, or describes one as JSON for --spirv-device.",
    usage: "[flags] [NUMBER|NAME]",
    groups: &[MAIN, common::MESSAGES],
    examples: &[
        "spirv-device",
        "spirv-device 0 -o device.json",
        "spirv-device rusticl",
        "spirv-device --vulkan",
    ],
    two_inputs: Some("describe one device at a time"),
};

const MAIN: Group = Group {
    title: "Flags",
    role: Role::Main,
    flags: &[
        flag("o", File, "the output (default: standard output)"),
        flag("vulkan", Switch, "ask Vulkan instead of OpenCL"),
        common::HELP,
    ],
    sections: &[],
};
