//! The flags that more than one tool has.

use super::Value::{Choice, File, Switch, Text};
use super::{FlagRow, Group, Role, flag};

pub(super) const SPEC_CONST: FlagRow = flag(
    "spec-const",
    Text("\"ID:TYPE:VALUE ...\""),
    "set specialization constants, as in \"7:i32:-5 8:f32:0.5\"",
);
pub(super) const INTERFACE: FlagRow =
    flag("interface", File, "for Vulkan, also write how to launch the kernels, as JSON");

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
    sections: &[],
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
    sections: &[],
};

pub(super) const DEBUG_INFO: Group =
    Group { title: "Debug info", role: Role::Rare, flags: &[], sections: &[options::Section::DebugInfo] };
