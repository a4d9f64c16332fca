//! The flags of `spirv-llc`.

use options::Section;

use super::Value::{Choice, File, Switch, Text};
use super::{Group, Role, Tool, common, flag, ignored};

pub static LLC: Tool = Tool {
    name: "spirv-llc",
    summary: "Compiles LLVM IR (text or bitcode) to SPIR-V for OpenCL or Vulkan, and links several inputs first.",
    usage: "[flags] [FILE...]",
    groups: &[MAIN, RARE, common::PASSES, common::DEBUG_INFO, common::MESSAGES, IGNORED],
    examples: &[
        "clang --target=spirv64 -O2 -c -emit-llvm kernel.cl -o - | spirv-llc -filetype=obj -o kernel.spv",
        "spirv-llc -mtriple=spirv64v1.2 --spirv-ext=+SPV_KHR_bit_instructions kernel.ll -o -",
        "spirv-llc --explain -filetype=null kernel.bc",
    ],
    two_inputs: None,
};

const MAIN: Group = Group {
    title: "Flags",
    role: Role::Main,
    flags: &[
        flag("o", File, "the output; - for standard output (default: the input's name with .s or .o)"),
        flag(
            "filetype",
            Choice(&["asm", "obj", "null"]),
            "assembly (the default), a binary module, or nothing",
        ),
        common::INTERFACE,
        common::VALIDATE,
        common::HELP,
    ],
    sections: &[Section::Target, Section::Program],
};

const RARE: Group =
    Group { title: "Rarely needed", role: Role::Rare, flags: &[], sections: &[Section::Writing] };

/// They steer parts of LLVM that are not used here. The driver optimizes.
const IGNORED: Group = Group {
    title: "Flags of llc that are accepted and ignored",
    role: Role::Ignored,
    flags: &[
        ignored("O0", Switch),
        ignored("O1", Switch),
        ignored("O2", Switch),
        ignored("O3", Switch),
        ignored("O", Text("LEVEL")),
        ignored("asm-verbose", Switch),
        ignored("code-model", Text("MODEL")),
        ignored("disable-cgp", Switch),
        ignored("disable-lsr", Switch),
        ignored("disable-verify", Switch),
        ignored("enable-new-pm", Switch),
        ignored("experimental-debuginfo-iterators", Switch),
        ignored("fast-isel", Switch),
        ignored("frame-pointer", Text("KIND")),
        ignored("global-isel", Switch),
        ignored("global-isel-abort", Text("MODE")),
        ignored("mattr", Text("LIST")),
        ignored("mcpu", Text("NAME")),
        ignored("opaque-pointers", Switch),
        ignored("relocation-model", Text("MODEL")),
        ignored("spirv-emit-op-names", Switch),
        ignored("spv-dump-deps", Switch),
        ignored("translator-compatibility-mode", Switch),
        ignored("verify-dom-info", Switch),
        ignored("verify-each", Switch),
        ignored("verify-loop-info", Switch),
        ignored("verify-machineinstrs", Switch),
        ignored("verify-regalloc", Switch),
        ignored("x", Text("LANGUAGE")),
    ],
    sections: &[],
};
