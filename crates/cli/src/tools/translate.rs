//! The flags of `spirv-translate`.

use super::Value::{Choice, File, OptionalText, Switch, Text};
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
        BOTH_WAYS,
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
    two_inputs: "translate one file at a time",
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
};

const MAIN: Group = Group {
    title: "Flags",
    role: Role::Main,
    flags: &[
        flag("o", File, "the output; - for standard output"),
        flag("S", Switch, "write LLVM IR as text"),
        flag(
            "spirv-max-version",
            Text("1.N"),
            "write the lowest version that suffices; read none later (default: 1.6)",
        ),
        common::DEVICE,
        flag("spirv-ext", Text("LIST"), "+NAME, -NAME, +all, -all (default: none to write, all to read)"),
        flag(
            "spirv-target-env",
            Choice(&["CL1.2", "CL2.0", "SPV-IR"]),
            "with -r, the built-in functions that the IR calls (default: CL1.2)",
        ),
        common::SPEC_CONST,
        common::EXPLAIN,
        common::VALIDATE,
        common::HELP,
    ],
};

const WRITING: Group = Group {
    title: "To SPIR-V",
    role: Role::Rare,
    flags: &[
        flag("spirv-text", Switch, "write assembly, to x.spt"),
        flag("spirv-tools-dis", Switch, "write assembly, to x.spv"),
        flag(
            "spirv-fp-contract",
            Choice(&["on", "off", "fast"]),
            "ContractionOff on the kernels that need it, on all, or on none",
        ),
        flag(
            "spirv-allow-unknown-intrinsics",
            OptionalText("PREFIXES"),
            "import these intrinsics, or any, instead of refusing them",
        ),
        common::EMULATE,
        common::AVOID,
    ],
};

const READING: Group = Group {
    title: "With -r",
    role: Role::Rare,
    flags: &[
        flag(
            "spirv-builtin-format",
            Choice(&["function", "global"]),
            "how the IR reads built-in variables (default: function)",
        ),
        flag("spirv-emit-function-ptr-addr-space", Switch, "put functions in address space 9"),
        flag("spirv-gen-kernel-arg-name-md", Switch, "write !kernel_arg_name"),
    ],
};

const BOTH_WAYS: Group = Group {
    title: "In both directions",
    role: Role::Rare,
    flags: &[flag(
        "preserve-ocl-kernel-arg-type-metadata-through-string",
        Switch,
        "keep the types of kernel arguments in the module's strings",
    )],
};

const VARIANTS: Group = Group {
    title: "With -r, for a module with function variants. What is left out matches every variant",
    role: Role::Rare,
    flags: &[
        flag(
            "fnvar-spec-enable",
            Switch,
            "keep only the variants for the device that the next flags describe",
        ),
        flag("fnvar-category", Text("N"), "the category of its architecture"),
        flag("fnvar-family", Text("N"), "the family of its architecture"),
        flag("fnvar-arch", Text("N"), "its architecture"),
        flag("fnvar-target", Text("N"), "its instruction set"),
        flag("fnvar-features", Text("N,..."), "the features that it has"),
        flag("fnvar-capabilities", Text("N,..."), "the SPIR-V capabilities that it has"),
        flag("fnvar-spv-out", File, "also save the SPIR-V that is left"),
    ],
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
};
