//! The flags of `spirv-clc`.

use super::Value::{File, Switch, Text};
use super::{Group, Role, Tool, common, flag};

pub static CLC: Tool = Tool {
    name: "spirv-clc",
    summary: "Translates a SPIR-V kernel module to OpenCL C, whose first line says how to build it.",
    usage: "[flags] [FILE]",
    groups: &[MAIN, common::MESSAGES],
    examples: &["spirv-clc kernel.spv -o from-spirv.cl", "spirv-clc --asm --cl-std=CL1.2 kernel.spvasm"],
    two_inputs: Some("link them with spirv-llc or spirv-link"),
};

const MAIN: Group = Group {
    title: "Flags",
    role: Role::Main,
    flags: &[
        flag("o", File, "the output (default: standard output)"),
        flag("asm", Switch, "the input is SPIR-V assembly; spirv-as must be on the PATH"),
        flag("cl-std", Text("VERSION"), "refuse what needs more than CL1.2, CL2.0 or CL3.0"),
        flag("kernel", Text("NAME,..."), "translate only these kernels, and what they reach"),
        common::SPEC_CONST,
        common::VALIDATE,
        common::HELP,
    ],
    sections: &[],
};
