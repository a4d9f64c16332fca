//! SPIR-V to LLVM IR, and `spirv-translate`.

mod accesses;
mod bad_input;
mod constants;
mod damaged;
mod decorations;
mod hip;
mod instructions;
mod kernels;
mod library;
mod module_level;
mod reached;
mod support;
mod symbols;
mod tool;
mod types;
mod undefined;
mod values;
