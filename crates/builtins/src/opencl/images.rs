//! Image and sampler functions.

use module::spirv::{Op, SamplerAddressingMode, SamplerFilterMode};

use crate::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Read(Number),
    Write(Number),
    /// Width, height or depth.
    Extent(u32),
    Dimensions,
    ArraySize,
    /// A query whose OpenCL C answer is the instruction's plus `bias`.
    Query {
        op: Op,
        bias: u32,
    },
}

pub const FUNCTIONS: [(&str, Function); 17] = [
    ("read_imagef", Function::Read(Number::Float(32))),
    ("read_imageh", Function::Read(Number::Float(16))),
    ("read_imagei", Function::Read(Number::Signed(32))),
    ("read_imageui", Function::Read(Number::Unsigned(32))),
    ("write_imagef", Function::Write(Number::Float(32))),
    ("write_imageh", Function::Write(Number::Float(16))),
    ("write_imagei", Function::Write(Number::Signed(32))),
    ("write_imageui", Function::Write(Number::Unsigned(32))),
    ("get_image_width", Function::Extent(0)),
    ("get_image_height", Function::Extent(1)),
    ("get_image_depth", Function::Extent(2)),
    ("get_image_dim", Function::Dimensions),
    ("get_image_array_size", Function::ArraySize),
    // The biases are CLK_SNORM_INT8 and CLK_R, the first of each list.
    ("get_image_channel_data_type", Function::Query { op: Op::ImageQueryFormat, bias: 0x10D0 }),
    ("get_image_channel_order", Function::Query { op: Op::ImageQueryOrder, bias: 0x10B0 }),
    ("get_image_num_mip_levels", Function::Query { op: Op::ImageQueryLevels, bias: 0 }),
    ("get_image_num_samples", Function::Query { op: Op::ImageQuerySamples, bias: 0 }),
];

/// A constant sampler, which OpenCL C writes as `CLK_` flags in one integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    pub addressing: SamplerAddressingMode,
    pub is_normalized: bool,
    pub filter: SamplerFilterMode,
}

impl Sampler {
    pub fn from_flags(flags: u32) -> Option<Self> {
        Some(Self {
            addressing: SamplerAddressingMode::from_u32(flags >> 1 & 7)?,
            is_normalized: flags & 1 == 1,
            filter: SamplerFilterMode::from_u32((flags >> 4 & 3).saturating_sub(1))?,
        })
    }

    pub fn flags(self) -> u32 {
        (self.addressing as u32) << 1 | u32::from(self.is_normalized) | (self.filter as u32 + 1) << 4
    }
}
