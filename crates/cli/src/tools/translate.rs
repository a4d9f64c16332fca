//! The flags of `spirv-translate`.

use options::Section;

use super::Value::{Choice, File, Switch};
use super::{Group, Role, Tool, common, flag, ignored};

pub static TRANSLATE: Tool = Tool {
    name: "spirv-translate",
    summary: "Translates between LLVM IR and SPIR-V, with llvm-spirv's command line.",
    usage: "[mode] [flags] [FILE]",
    groups: &[
        MODES,
        MAIN,
        WRITING,
        READING,
        VARIANTS,
        common::DEBUG_INFO,
        common::PASSES,
        common::MESSAGES,
        IGNORED,
    ],
    examples: &[
        "spirv-translate --spirv-max-version=1.2 kernel.bc -o kernel.spv",
        "spirv-translate -r -S --spirv-target-env=CL2.0 kernel.spv -o -",
    ],
    two_inputs: Some("translate one file at a time"),
};

const MODES: Group = Group {
    title: "Modes, and the output for x.in. Without one, LLVM IR becomes SPIR-V in x.spv",
    role: Role::Main,
    flags: &[
        flag("r", Switch, "SPIR-V, as a binary or as assembly, to LLVM IR: x.bc"),
        flag("s", Switch, "LLVM IR to legalized LLVM IR: x.regularized.bc"),
        flag("to-text", Switch, "binary SPIR-V to standard assembly: x.spt"),
        flag("to-binary", Switch, "standard assembly to binary SPIR-V: x.spv"),
        flag("spec-const-info", Switch, "list the specialization constants"),
        flag("spirv-print-report", Switch, "list the version, capabilities and extensions"),
    ],
    sections: &[],
};

const MAIN: Group = Group {
    title: "Flags",
    role: Role::Main,
    flags: &[
        flag("o", File, "the output; - for standard output"),
        flag("S", Switch, "write LLVM IR as text"),
        common::SPEC_CONST,
        common::INTERFACE,
        common::VALIDATE,
        common::HELP,
    ],
    sections: &[Section::Target, Section::Library],
};

const WRITING: Group = Group {
    title: "To SPIR-V",
    role: Role::Rare,
    flags: &[
        flag("spirv-text", Switch, "write assembly, to x.spt"),
        flag("spirv-tools-dis", Switch, "write assembly, to x.spv"),
    ],
    sections: &[Section::Program, Section::Writing],
};

const READING: Group =
    Group { title: "With -r", role: Role::Rare, flags: &[], sections: &[Section::Reading] };

const VARIANTS: Group = Group {
    title: "With -r, for a module with function variants. What is left out matches every variant",
    role: Role::Rare,
    flags: &[flag("fnvar-spv-out", File, "also save the SPIR-V that is left")],
    sections: &[Section::Variants],
};

/// They choose between translations with the same results, or ask for what may be dropped.
const IGNORED: Group = Group {
    title: "Flags of llvm-spirv that are accepted and ignored",
    role: Role::Ignored,
    flags: &[
        ignored("spirv-ext-inst", Choice(&["none", "OpenCL.std"])),
        ignored("spirv-lower-const-expr", Switch),
        ignored("spirv-mem2reg", Switch),
        ignored("spirv-replace-fmuladd-with-ocl-mad", Switch),
        ignored("spirv-use-llvm-backend-target", Switch),
    ],
    sections: &[],
};
