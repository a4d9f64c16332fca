//! What the module says of its source: the language, its extensions, and the types of kernels' arguments.

use builtins::hints::spellings::{ARGUMENT_QUALIFIERS, ARGUMENT_TYPES};
use ir::{Function, Metadata};
use module::Operand::{IdRef, LiteralBit32};
use module::grammar::{Enumerant, OperandKind};
use module::spirv::{AddressingModel, MemoryModel, Op, SourceLanguage};
use module::{Diagnostic, Id, Section};

use crate::{Emitter, symbols};

/// C++ for OpenCL has gone by years since this one, which OpSource writes times 100.
const FIRST_YEAR: u32 = 2021;

impl<'c> Emitter<'c> {
    fn nodes(&self, name: &str) -> Vec<Metadata<'c>> {
        self.module.named_metadata(name).unwrap_or_default()
    }

    /// The first node of `!name`, if that starts with two numbers.
    fn pair(&self, name: &str) -> Option<(u32, u32)> {
        let node = *self.nodes(name).first()?;
        Some((node.operand(0)?.uint()? as u32, node.operand(1)?.uint()? as u32))
    }

    pub(crate) fn describe_source(&mut self, addressing: AddressingModel) {
        if self
            .pair("spirv.MemoryModel")
            .is_some_and(|stated| stated != (addressing as u32, MemoryModel::OpenCL as u32))
        {
            let cause = format!(
                "!spirv.MemoryModel is not followed: the module is {addressing:?} OpenCL, by its triple"
            );
            self.warnings.push(Diagnostic::warning(cause));
        }
        let (language, version) = self.language();
        let file = self.nodes("spirv.Source").first().and_then(|node| node.operand(2)?.operand(0)?.string());
        let file = file.map(|name| IdRef(self.source_string(&name)));
        let operands: Vec<_> =
            [LiteralBit32(language), LiteralBit32(version)].into_iter().chain(file).collect();
        self.out.push(Section::Source, Op::Source, &operands);
        let lists = ["opencl.used.extensions", "spirv.SourceExtension"].map(|name| self.nodes(name));
        let mut written = rustc_hash::FxHashSet::default();
        for name in
            lists.into_iter().flatten().flat_map(Metadata::operands).filter(|&name| written.insert(name))
        {
            if let Some(name) = name.string() {
                self.out.push(Section::Source, Op::SourceExtension, &[symbols::literal(&name)]);
            }
        }
    }

    fn language(&self) -> (u32, u32) {
        let number =
            |(major, minor): (u32, u32)| major.wrapping_mul(100_000).wrapping_add(minor.wrapping_mul(1000));
        let stated = self.pair("spirv.Source").filter(|stated| {
            stated.0 != SourceLanguage::Unknown as u32
                && Enumerant::find(OperandKind::SourceLanguage, stated.0).is_some()
        });
        // Clang gives HIP the version 0.0. Drivers would take that for an old OpenCL C, with no generic atomics.
        let opencl = self.pair("opencl.ocl.version").filter(|&version| version != (0, 0));
        let (language, version) = match (self.pair("opencl.cxx.version"), opencl) {
            (Some((year @ FIRST_YEAR.., _)), _) => (SourceLanguage::CPP_for_OpenCL, year.wrapping_mul(100)),
            (Some(version), _) => (SourceLanguage::CPP_for_OpenCL, number(version)),
            (None, Some(version)) => (SourceLanguage::OpenCL_C, number(version)),
            (None, None) => (SourceLanguage::OpenCL_CPP, number((1, 0))),
        };
        stated.unwrap_or((language as u32, version))
    }

    /// Strings such as `kernel_arg_type.k.float*,uint,`, from which a driver answers `clGetKernelArgInfo`.
    pub(crate) fn argument_type_strings(&mut self, kernel: Function<'c>, name: &str) {
        if !self.hints.choices.writes_argument_types {
            return;
        }
        for kind in [ARGUMENT_TYPES, ARGUMENT_QUALIFIERS] {
            let Some(list) = kernel.metadata(kind) else { continue };
            let items: String = list.operands().map(|item| item.string().unwrap_or_default() + ",").collect();
            self.source_string(&format!("{kind}.{name}.{items}"));
        }
    }

    fn source_string(&mut self, text: &str) -> Id {
        let id = self.out.id();
        self.out.section(Section::Source).push(Op::String, &[id], &[symbols::literal(text)]);
        id
    }
}
