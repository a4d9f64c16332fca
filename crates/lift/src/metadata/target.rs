//! The triple, the data layout, and the named metadata that describes the whole module.

use std::collections::BTreeSet;

use ir::Metadata;
use module::Diagnostic;
use module::spirv::{AddressingModel, Capability, Op, SourceLanguage};

use super::{Describer, Nodes};
use crate::Result;
use crate::words::text;

const LAYOUT_32: &str =
    "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";
const LAYOUT_64: &str =
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

/// The OpenCL extensions that a capability shows to be in use.
const EXTENSIONS: [(Capability, &str); 15] = [
    (Capability::Float16, "cl_khr_fp16"),
    (Capability::Int64Atomics, "cl_khr_int64_base_atomics"),
    (Capability::Int64Atomics, "cl_khr_int64_extended_atomics"),
    (Capability::ImageMipmap, "cl_khr_mipmap_image"),
    (Capability::SubgroupDispatch, "cl_khr_subgroups"),
    (Capability::GroupNonUniformVote, "cl_khr_subgroup_non_uniform_vote"),
    (Capability::GroupNonUniformBallot, "cl_khr_subgroup_ballot"),
    (Capability::GroupNonUniformArithmetic, "cl_khr_subgroup_non_uniform_arithmetic"),
    (Capability::GroupNonUniformShuffle, "cl_khr_subgroup_shuffle"),
    (Capability::GroupNonUniformShuffleRelative, "cl_khr_subgroup_shuffle_relative"),
    (Capability::GroupNonUniformClustered, "cl_khr_subgroup_clustered_reduce"),
    (Capability::GroupNonUniformRotateKHR, "cl_khr_subgroup_rotate"),
    (Capability::BitInstructions, "cl_khr_extended_bit_ops"),
    (Capability::DotProduct, "cl_khr_integer_dot_product"),
    (Capability::ShaderClockKHR, "cl_khr_kernel_clock"),
];

const CORE_FEATURES: [(Capability, &str); 2] =
    [(Capability::Float64, "cl_doubles"), (Capability::ImageBasic, "cl_images")];

/// OpSource writes a version as major × 100000 + minor × 1000, and the year of C++ for OpenCL times 100.
const OPENCL_1_2: u32 = 102_000;
const CPP_FOR_OPENCL_2021: u32 = 202_100;

impl<'a> Describer<'_, 'a> {
    pub(crate) fn set_target(&self) -> Result<()> {
        let Some(model) = self.survey.memory_model else { return Ok(()) };
        let (triple, layout) = match AddressingModel::from_u32(model.operands[0]) {
            Some(AddressingModel::Physical32) => ("spir-unknown-unknown", LAYOUT_32),
            Some(AddressingModel::Physical64) => ("spir64-unknown-unknown", LAYOUT_64),
            Some(AddressingModel::Logical) => ("", ""),
            _ => {
                return self
                    .survey
                    .at(model, Err(Diagnostic::unsupported("kernels do not have this addressing model")));
            }
        };
        self.output.set_triple(triple);
        let code = (self.settings.has_code_space && !layout.is_empty())
            .then(|| format!("-P{}", builtins::space::CODE));
        self.output.set_layout_string(&format!("{layout}{}", code.unwrap_or_default()));
        self.output.add_named_metadata("spirv.MemoryModel", &[self.context.numbers(model.operands)]);
        Ok(())
    }

    pub(crate) fn describe_module(&self) {
        let survey = self.survey;
        self.describe_source();
        let by_capability = |table: &[(Capability, &str)]| -> BTreeSet<String> {
            table
                .iter()
                .filter(|row| survey.capabilities.contains(&(row.0 as u32)))
                .map(|row| row.1.into())
                .collect()
        };
        let mut extensions = by_capability(&EXTENSIONS);
        extensions.extend(
            survey
                .source
                .iter()
                .filter(|note| note.opcode() == Op::SourceExtension)
                .map(|note| text(note.operands)),
        );
        for (name, words) in [
            ("opencl.used.extensions", extensions),
            ("opencl.used.optional.core.features", by_capability(&CORE_FEATURES)),
        ] {
            self.output.add_named_metadata(
                name,
                &[self.context.tuple(words.iter().map(|word| self.context.metadata_string(word)))],
            );
        }
        let generator = survey.input.generator();
        let halves = [generator >> 16, generator & 0xffff]
            .map(|half| Metadata::of(self.context.int(16).uint(half.into())));
        self.output.add_named_metadata("spirv.Generator", &[self.context.tuple(halves)]);
    }

    fn describe_source(&self) {
        use SourceLanguage::*;
        let source = self.survey.source.iter().find(|note| note.opcode() == Op::Source);
        let (number, version) =
            source.map_or((Unknown as u32, 0), |source| (source.operands[0], source.operands[1]));
        let Some(language @ (Unknown | OpenCL_C | OpenCL_CPP | CPP_for_OpenCL)) =
            SourceLanguage::from_u32(number)
        else {
            return;
        };
        let add = |name, pair: [u32; 2]| self.output.add_named_metadata(name, &[self.context.numbers(&pair)]);
        let major_and_minor = [version / 100_000, version / 1000 % 100];
        add("spirv.Source", [number, version]);
        add(
            "opencl.spir.version",
            if version <= OPENCL_1_2 && language != CPP_for_OpenCL { [1, 2] } else { [2, 0] },
        );
        match language {
            OpenCL_C => add("opencl.ocl.version", major_and_minor),
            CPP_for_OpenCL => {
                let is_2021 = version >= CPP_FOR_OPENCL_2021;
                add("opencl.ocl.version", [if is_2021 { 3 } else { 2 }, 0]);
                add("opencl.cxx.version", if is_2021 { [version / 100, 0] } else { major_and_minor });
            }
            _ => {}
        }
    }
}
