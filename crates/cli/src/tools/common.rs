//! The flags that more than one tool has.

use super::Value::{Choice, Device, Switch, Text};
use super::{FlagRow, Group, Role, flag};

pub(super) const DEVICE: FlagRow = flag(
    "spirv-device",
    Device,
    "rusticl, intel-gpu, intel-cpu, pocl, opencl1.2, opencl3.0, or a file from spirv-device",
);
pub(super) const EMULATE: FlagRow =
    flag("spirv-emulate", Text("LIST"), "expand these extensions' built-ins where they are not enabled");
pub(super) const AVOID: FlagRow = flag(
    "avoid-spirv-capabilities",
    Text("LIST"),
    "do without these capabilities: lower what needs them, or report it",
);
pub(super) const SPEC_CONST: FlagRow = flag(
    "spec-const",
    Text("\"ID:TYPE:VALUE ...\""),
    "set specialization constants, as in \"7:i32:-5 8:f32:0.5\"",
);
pub(super) const EXPLAIN: FlagRow =
    flag("explain", Switch, "say why the module needs each capability and extension, and what is emulated");
pub(super) const VALIDATE: FlagRow = flag("validate", Switch, "check the SPIR-V with spirv-val");
pub(super) const HELP: FlagRow = flag("help", Switch, "print this; --help-hidden lists every flag");

pub(super) const PASSES: Group = Group {
    title: "Watching the passes",
    role: Role::Rare,
    flags: &[
        flag("list-passes", Switch, "list the passes in their order"),
        flag("print-after", Text("PASSES"), "print the IR after these passes"),
        flag("print-after-all", Switch, "print the IR after each pass that changes it"),
    ],
};

pub(super) const DEBUG_INFO: Group = Group {
    title: "Debug info",
    role: Role::Rare,
    flags: &[
        flag(
            "spirv-debug-info-version",
            Choice(&[
                "ocl-100",
                "legacy",
                "nonsemantic-shader-100",
                "nonsemantic-shader-200",
                "lines",
                "none",
            ]),
            "the form in which debug info is written (default: ocl-100)",
        ),
        flag("spv-emit-nonsemantic-debug-info", Switch, "the same as choosing nonsemantic-shader-100"),
        flag(
            "spirv-allow-extra-diexpressions",
            Switch,
            "write the operations of nonsemantic-shader-200 in any form",
        ),
        flag("spirv-preserve-auxdata", Switch, "carry attributes and metadata as NonSemantic.AuxData"),
    ],
};

pub(super) const MESSAGES: Group = Group {
    title: "Messages",
    role: Role::Rare,
    flags: &[
        flag("diagnostics-format", Choice(&["text", "json"]), "json writes one object a line, for tools"),
        flag("color", Choice(&["auto", "always", "never"]), "auto, the default, colours only on a terminal"),
        flag("time-passes", Switch, "print the time that each step took"),
        flag("h", Switch, "the same as --help"),
        flag("help-hidden", Switch, "list every flag"),
        flag("version", Switch, "print the version"),
    ],
};
